// Sets a row structure without the host. Each block copies and checks a chunk of the offsets, and
// shares its rows out into bundles and segments. The last block to finish sums up, and after bad
// input makes every row empty.
#include "cuda2d/block/scan.cuh"
#include "driver/cuda/own_launch.cuh"

namespace {

constexpr int threads = 512, warps = threads / C2D_WARP;
constexpr int per_thread = C2D_ROWS_IN_A_CHUNK / threads,
              chunk_words = C2D_ROWS_IN_A_CHUNK / C2D_WARP;
using total = c2d_sum<int64_t>;

struct chunk {
    int64_t first_row;
    int rows;
};

C2D_DEVICE chunk own_chunk(int64_t rows)
{
    const int64_t chunk_rows = c2d_rows_in_a_chunk(rows), first_row = blockIdx.x * chunk_rows;
    return {first_row, (int)c2d_min_i64(rows - first_row, chunk_rows)};
}

C2D_DEVICE int own_row(int turn) { return turn * threads + (int)threadIdx.x; }

// For what other blocks of this launch have written.
template <class T> C2D_DEVICE T fresh(const T *value) { return *(const volatile T *)value; }

// Whether this block is the last to get here. It then sees what the others wrote before.
C2D_DEVICE bool comes_last(c2d_row_tally *tally)
{
    __shared__ bool is_last;
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        is_last = gridDim.x == 1 || atomicAdd(&tally->blocks_done, 1ULL) == gridDim.x - 1;
        if (is_last)
            tally->blocks_done = 0;
        __threadfence();
    }
    __syncthreads();
    return is_last;
}

// ---- The chunk's offsets, from each kind of input ----

// How many elements a filter has kept before a row of its source.
C2D_DEVICE int64_t kept_before(const c2d_kept_slots &kept, int64_t row)
{
    const int64_t first = kept.starts ? kept.starts[0] : 0;
    const int64_t earlier = kept.starts ? kept.starts[row] - first : row * kept.per_row;
    if (earlier <= 0)
        return 0;
    const int64_t slot = earlier - 1 + (kept.lead_in + (unsigned)first * kept.step) % kept.width;
    const c2d_kept_word word = kept.words[slot / 32];
    const int64_t tile = slot >> kept.tile_shift;
    return (int64_t)(tile ? kept.tallies[tile - 1] >> C2D_TALLY_FLAG_BITS : 0) + word.before +
           __popc(word.bits << (31 - slot % 32));
}

// Entries [first, first + count), or 0 for those beyond. All of a thread's loads are in flight
// together.
template <int Count>
C2D_DEVICE void load_entries(total (&entries)[Count], const c2d_row_input &input, int64_t first,
                             int count)
{
    const auto load = [&](auto entry_at) {
        C2D_UNROLL
        for (int turn = 0; turn < Count; turn++)
            entries[turn] = {own_row(turn) < count ? entry_at(first + own_row(turn)) : 0};
    };
    const auto load_as = [&](c2d_type type) {
        load([&](int64_t k) { return c2d_row_entry(input.entries, type, k); });
    };
    if (input.source == C2D_FROM_FILTER)
        load([&](int64_t row) {
            return c2d_min_i64(kept_before(input.kept, row * input.kept.together), input.kept.most);
        });
    else if (!input.entries)
        load([&](int64_t) { return input.uniform; });
    else if (input.type == C2D_INT64)
        load_as(C2D_INT64);
    else if (input.type == C2D_INT32)
        load_as(C2D_INT32);
    else
        load_as(input.type);
}

// Gives each entry the sum of `so_far` and all entries up to itself. Sums after a bad length may
// wrap, which does no harm, since the first bad row is the one that counts.
template <int Count> C2D_DEVICE void add_up(total (&entries)[Count], total &so_far)
{
    const auto found = c2d_scan_in_block<warps>(entries, 1, threads);
    C2D_UNROLL
    for (int turn = 0; turn < Count; turn++) {
        entries[turn].merge(c2d_merged(so_far, found.before[turn]));
        so_far.merge(found.all[turn]);
    }
}

// For lengths in several chunks: finds where each chunk starts.
__global__ void __launch_bounds__(threads)
    c2d_add_chunks(const c2d_row_tables tables, const c2d_row_input input)
{
    c2d_await_earlier_kernels();
    const chunk own = own_chunk(input.rows);
    total lengths[per_thread], sum = total::none();
    load_entries(lengths, input, own.first_row, own.rows);
    C2D_UNROLL
    for (const total length : lengths)
        sum.merge(length);
    c2d_merge_lanes(sum, threads);
    if (threadIdx.x == 0)
        tables.chunk_starts[blockIdx.x + 1] = sum.total;
    if (!comes_last(tables.tally))
        return;
    total so_far = total::none();
    for (unsigned first = 0; first < gridDim.x; first += threads) {
        const unsigned next = first + threadIdx.x + 1;
        total end[] = {{next <= gridDim.x ? fresh(tables.chunk_starts + next) : 0}};
        add_up(end, so_far);
        if (next <= gridDim.x)
            tables.chunk_starts[next] = end[0].total;
    }
}

template <bool IsFromLengths>
C2D_DEVICE void load_offsets(int64_t *offsets, const c2d_row_tables &tables,
                             const c2d_row_input &input, chunk own)
{
    total ends[per_thread], start[] = {total::none()};
    if constexpr (IsFromLengths) {
        load_entries(ends, input, own.first_row, own.rows);
        start[0].total = blockIdx.x ? tables.chunk_starts[blockIdx.x] : 0;
        total so_far = start[0];
        add_up(ends, so_far);
    } else {
        load_entries(start, input, own.first_row, 1);
        load_entries(ends, input, own.first_row + 1, own.rows);
    }
    if (threadIdx.x == 0)
        offsets[0] = start[0].total;
    C2D_UNROLL
    for (int turn = 0; turn < per_thread; turn++)
        offsets[own_row(turn) + 1] = ends[turn].total;
}

// ---- Bundles and segments ----

// The end of the longest run of rows from `first` that fits a bundle. A whole warp searches for it.
C2D_DEVICE int end_of_bundle(const int64_t *offsets, int first, int limit)
{
    const uint64_t origin = (uint64_t)offsets[first];
    limit = c2d_min_i32(limit, first + C2D_BUNDLE_ROWS);
    const auto leap = [&](int from, int step) {
        const int end = from + ((int)threadIdx.x % C2D_WARP + 1) * step;
        const bool fits = end <= limit && (uint64_t)offsets[end] - origin <= C2D_BUNDLE_VALUES;
        return from + step * __popc(__ballot_sync(c2d_whole_warp, fits));
    };
    const int end = leap(first, 1);
    return end < first + C2D_WARP ? end : leap(leap(end, C2D_BUNDLE_ROWS / C2D_WARP), 1);
}

// Filling one bundle after another is serial, so several warps each take some of the rows. Each
// leaves its last bundle half empty, and so they are only as many as have `least_bundles` to fill.
C2D_DEVICE void mark_bundles(const int64_t *offsets, int rows, uint32_t values, int least_bundles,
                             uint32_t *cuts, uint32_t *heads)
{
    const int sharers = c2d_clamp_i32((int)values / (least_bundles * C2D_BUNDLE_VALUES), 1, warps);
    const int share = ((rows - 1) / (sharers * C2D_WARP) + 1) * C2D_WARP;
    const int first = (int)threadIdx.x / C2D_WARP * share, limit = c2d_min_i32(first + share, rows);
    for (int r = first; r < limit;) {
        const int end = end_of_bundle(offsets, r, limit);
        if (threadIdx.x % C2D_WARP == 0) {
            atomicOr(&cuts[r / C2D_WARP], 1U << r % C2D_WARP);
            atomicOr(&heads[r / C2D_WARP], (uint32_t)(end > r) << r % C2D_WARP);
        }
        r = c2d_max_i32(end, r + 1);
    }
    __syncthreads();
}

C2D_DEVICE void list_long_row(const c2d_row_tables &tables, int64_t row, int64_t length)
{
    const int parts = tables.splits_rows ? c2d_parts_of_row(length, C2D_PART_VALUES) : 1;
    const int64_t at = (int64_t)atomicAdd(
        parts > 1 ? &tables.tally->parts : &tables.tally->long_rows, (unsigned long long)parts);
    if (at + parts > (parts > 1 ? tables.room.parts : tables.room.long_rows))
        return;
    for (int part = 0; part < parts; part++)
        (parts > 1 ? tables.parts : tables.long_rows)[at + part] = {row, part, parts};
}

// `cuts` has a bit for each row that starts a bundle or is too long for one, and `heads` for the
// former.
C2D_DEVICE void list_bundles(const c2d_row_tables &tables, chunk own, const int64_t *offsets,
                             int64_t origin, const uint32_t *cuts, const uint32_t *heads)
{
    __shared__ int64_t first_entry;
    const int word = (int)threadIdx.x;
    uint32_t left = word < chunk_words ? heads[word] : 0;
    const c2d_sum<int32_t> count[] = {{__popc(left)}};
    const auto found = c2d_scan_in_block<warps>(count, 1, chunk_words);
    if (word == 0)
        first_entry =
            (int64_t)atomicAdd(&tables.tally->bundles, (unsigned long long)found.all[0].total);
    __syncthreads();
    for (int64_t at = first_entry + found.before[0].total; left && at < tables.room.bundles;
         left &= left - 1) {
        const int bit = __ffs((int)left) - 1, r = word * C2D_WARP + bit;
        int next_word = word;
        uint32_t later = cuts[word] & ~1U << bit;
        while (!later && ++next_word < chunk_words)
            later = cuts[next_word];
        const int end = later ? next_word * C2D_WARP + __ffs((int)later) - 1 : own.rows;
        tables.bundles[at++] = {own.first_row + r, c2d_sub_i64(offsets[r], origin), end - r,
                                (int32_t)c2d_sub_i64(offsets[end], offsets[r])};
    }
}

// ---- The whole ----

struct length_summary {
    uint64_t longest;
    uint32_t bundled; // values
    C2D_DEVICE void merge(length_summary other)
    {
        longest = c2d_max_u64(longest, other.longest);
        bundled += other.bundled;
    }
};

struct hash_sum {
    c2d_hash hash;
    C2D_DEVICE void merge(hash_sum other)
    {
        hash = {hash.low + other.hash.low, hash.high + other.hash.high};
    }
};

C2D_DEVICE void make_rows_empty(const c2d_row_tables &tables, int64_t rows)
{
    for (int64_t row = threadIdx.x; row <= rows; row += threads) {
        tables.offsets[row] = 0;
        tables.low_starts[row] = 0;
        if (row < rows && row % C2D_BUNDLE_ROWS == 0)
            tables.bundles[row / C2D_BUNDLE_ROWS] = {
                row, 0, (int32_t)c2d_min_i64(rows - row, C2D_BUNDLE_ROWS), 0};
    }
}

// The first fault stays until the host has taken it.
C2D_DEVICE void post(c2d_row_notice *notice, const c2d_row_fault &fault)
{
    if (!notice || fresh(&notice->is_posted))
        return;
    notice->fault = fault;
    __threadfence_system();
    *(volatile int *)&notice->is_posted = 1;
}

C2D_DEVICE void sum_up(const c2d_row_tables &tables, const c2d_row_input &input, int64_t origin)
{
    __shared__ bool is_bad;
    const int64_t rows = input.rows;
    if (threadIdx.x == 0) {
        const auto offset_of = [&](int64_t row) {
            return c2d_add_i64(fresh((tables.starts ? tables.starts : tables.offsets) + row),
                               origin);
        };
        const volatile c2d_row_tally &tally = *tables.tally;
        const int64_t first = offset_of(0), end = offset_of(rows),
                      bad_row = (int64_t)~tally.not_bad_row;
        c2d_row_facts facts = {{rows, first, c2d_sub_i64(end, first), (int64_t)tally.longest,
                                (int64_t)tally.bundles, (int64_t)tally.parts,
                                (int64_t)tally.long_rows},
                               {},
                               rows ? (int64_t)~tally.not_shortest : 0,
                               {tally.hash_low, tally.hash_high}};
        is_bad = bad_row >= 0;
        if (is_bad) {
            facts.fault = {true, input.source, bad_row, offset_of(bad_row),
                           offset_of(bad_row + (rows > 0))};
            facts.counts = {rows, 0, 0, 0, c2d_ceil_div(rows, C2D_BUNDLE_ROWS), 0, 0};
            post(tables.notice, facts.fault);
        }
        *tables.facts = facts;
        *tables.tally = {};
    }
    __syncthreads();
    if (is_bad && !tables.starts)
        make_rows_empty(tables, rows);
}

// Only a structure that never changes has `starts`, and is compared with others.
template <bool IsFromLengths, bool IsFixed>
__global__ void __launch_bounds__(threads, c2d_blocks_at_once(IsFromLengths ? 2 : 3, threads))
    c2d_set_rows(const c2d_row_tables tables, const c2d_row_input input)
{
    __shared__ int64_t offsets[C2D_ROWS_IN_A_CHUNK + 1];
    __shared__ uint32_t cuts[chunk_words], heads[chunk_words];
    c2d_await_earlier_kernels();
    const chunk own = own_chunk(input.rows);
    const int64_t origin =
        IsFixed && !IsFromLengths ? c2d_row_entry(input.entries, input.type, 0) : 0;
    load_offsets<IsFromLengths>(offsets, tables, input, own);
    __syncthreads();

    const auto copy = [&](int r, int64_t offset) {
        if (!IsFixed || tables.offsets)
            tables.offsets[own.first_row + r] = offset;
        if (IsFixed)
            tables.starts[own.first_row + r] = c2d_sub_i64(offset, origin);
        tables.low_starts[own.first_row + r] = (uint16_t)c2d_sub_i64(offset, origin);
    };
    const auto check = [&](int r, int64_t start, int64_t end) {
        const bool is_sound = c2d_is_sound_row(start, end, tables.most_values);
        const auto complement = ~(unsigned long long)(own.first_row + r);
        if (!is_sound && fresh(&tables.tally->not_bad_row) < complement)
            atomicMax(&tables.tally->not_bad_row, complement);
        return is_sound;
    };
    if (threadIdx.x == 0 && blockIdx.x == gridDim.x - 1)
        copy(own.rows, offsets[own.rows]);
    if (threadIdx.x == 0 && input.rows == 0)
        check(0, offsets[0], offsets[0]);

    if (threadIdx.x < chunk_words)
        cuts[threadIdx.x] = heads[threadIdx.x] = 0;

    length_summary lengths = {};
    c2d_max<uint64_t> not_shortest = {0};
    hash_sum hashed = {};
    C2D_UNROLL_BY(2)
    for (int r = (int)threadIdx.x; r < own.rows; r += threads) {
        const int64_t start = offsets[r], end = offsets[r + 1];
        copy(r, start);
        const int64_t length = check(r, start, end) ? end - start : 0;
        const bool is_long = length > C2D_BUNDLE_VALUES;
        lengths.merge({(uint64_t)length, is_long ? 0 : (uint32_t)length});
        not_shortest.merge({~(uint64_t)length});
        c2d_hash_row(&hashed.hash, own.first_row + r, length);
        if (is_long)
            list_long_row(tables, own.first_row + r, length);
    }
    c2d_merge_lanes(lengths, threads); // whose barriers share the cleared bits too
    if (threadIdx.x == 0)
        atomicMax(&tables.tally->longest, (unsigned long long)lengths.longest);
    if constexpr (IsFixed) {
        c2d_merge_lanes(not_shortest, threads);
        c2d_merge_lanes(hashed, threads);
        if (threadIdx.x == 0) {
            atomicMax(&tables.tally->not_shortest, (unsigned long long)not_shortest.best);
            atomicAdd(&tables.tally->hash_low, (unsigned long long)hashed.hash.low);
            atomicAdd(&tables.tally->hash_high, (unsigned long long)hashed.hash.high);
        }
    }
    const int least_bundles = input.rows <= C2D_FEW_ROWS ? C2D_LEAST_BUNDLES_IN_A_SHARE
                              : IsFixed                  ? 64
                                                         : 24;
    mark_bundles(offsets, own.rows, lengths.bundled, least_bundles, cuts, heads);
    list_bundles(tables, own, offsets, origin, cuts, heads);
    if (comes_last(tables.tally))
        sum_up(tables, input, origin);
}

__global__ void c2d_compare_rows(const c2d_extent extent, c2d_row_notice *const notice)
{
    c2d_await_earlier_kernels();
    const int64_t planned = extent.bounds.rows, found = extent.latest->rows;
    if (found != planned)
        post(notice, {true, C2D_FROM_OTHER_PLAN, 0, planned, found});
}

} // namespace

c2d_status c2d_gpu_check_plan(const c2d_extent *extent, c2d_row_notice *notice, c2d_stream stream)
{
    return c2d_launch_own(c2d_compare_rows, {1, 1}, nullptr, stream, *extent, notice);
}

c2d_status c2d_gpu_set_rows(const c2d_row_tables *tables, const c2d_row_input *input,
                            c2d_stream stream)
{
    const c2d_blocks blocks = {
        c2d_max_i64(c2d_ceil_div(input->rows, c2d_rows_in_a_chunk(input->rows)), 1), threads};
    const bool is_from_lengths = input->source == C2D_FROM_LENGTHS;
    if (is_from_lengths && blocks.count > 1)
        C2D_TRY(c2d_launch_own(c2d_add_chunks, blocks, nullptr, stream, *tables, *input));
    const auto kernel =
        is_from_lengths ? (tables->starts ? c2d_set_rows<true, true> : c2d_set_rows<true, false>)
                        : (tables->starts ? c2d_set_rows<false, true> : c2d_set_rows<false, false>);
    return c2d_launch_own(kernel, blocks, nullptr, stream, *tables, *input);
}
