// Sorts, selections and quantiles. Warps take the short lines, several at a time. Blocks take the
// pieces of the others, whose runs are then merged in pairs, with a launch for each doubling.
#include <type_traits>

#include "cuda2d/thread/shared.cuh"
#include "driver/cuda/own_launch.cuh"
#include "driver/cuda/sorting_network.cuh"

namespace {

// ---- Items ----

// Where key and tag have 32 bits each, an item is one word, and so compares in two instructions.
template <class Item> constexpr bool is_wide = std::is_same_v<Item, c2d_item>;
template <class Item> constexpr int of_thread = C2D_ITEM_BYTES_OF_THREAD / (int)sizeof(Item);
template <class Item> constexpr int of_warp = C2D_WARP *of_thread<Item>;
template <class Item> constexpr int of_block = C2D_THREADS *of_thread<Item>;

template <class Item> C2D_DEVICE Item packed(c2d_item item)
{
    if constexpr (is_wide<Item>)
        return item;
    else
        return item.key >> 32 << 32 | (uint32_t)item.tag;
}

C2D_DEVICE c2d_item unpacked(c2d_item item) { return item; }
C2D_DEVICE c2d_item unpacked(uint64_t item) { return {item >> 32 << 32, (uint32_t)item}; }

template <class Item> C2D_DEVICE Item padding() { return packed<Item>({UINT64_MAX, UINT64_MAX}); }

// Where an item lies in shared memory. The gaps keep the threads' items in different banks.
template <class Item> __host__ C2D_DEVICE constexpr int spread(int number)
{
    return number + (int)((unsigned)number / of_thread<Item>);
}

// The least shift that makes 1 as large as the number.
__host__ C2D_DEVICE int shift_for(int64_t number)
{
    int shift = 0;
    while (number > INT64_C(1) << shift)
        shift++;
    return shift;
}

template <class Item> __host__ C2D_DEVICE int team_shift_for(int64_t count)
{
    return shift_for((int64_t)(((uint64_t)count + of_thread<Item> - 1) / of_thread<Item>));
}

// A thread's share of `count` elements from `start` on. Any share does, so this one loads well.
template <class Item, int Count>
C2D_DEVICE void load(Item (&items)[Count], const c2d_order_job &job, const c2d_line &line,
                     int64_t start, int count, int thread, int threads)
{
    const int64_t step = job.arrays[C2D_ORDER_KEYS].step;
    const char *const first = line.arrays[C2D_ORDER_KEYS];
    uint64_t bits[Count];
    // All loads are in flight before the first is needed.
    const auto load_as = [&](auto word) {
        C2D_UNROLL
        for (int k = 0; k < Count; k++)
            bits[k] =
                k * threads + thread < count
                    ? c2d_load_bits(first + (start + k * threads + thread) * step, sizeof word)
                    : 0;
    };
    if (is_wide<Item> && job.keys.bytes == 8)
        load_as(uint64_t());
    else if (job.keys.bytes == 4)
        load_as(uint32_t());
    else if (job.keys.bytes == 2)
        load_as(uint16_t());
    else
        load_as(uint8_t());
    C2D_UNROLL
    for (int k = 0; k < Count; k++)
        items[k] = k * threads + thread < count
                       ? packed<Item>(c2d_item_of(&job.keys, bits[k], start + k * threads + thread))
                       : padding<Item>();
}

template <class Item, int Count>
C2D_DEVICE void store_to_shared(Item *shared, const Item (&items)[Count], int thread)
{
    C2D_UNROLL
    for (int k = 0; k < Count; k++)
        shared[spread<Item>(thread * Count) + k] = items[k];
}

// Where only values are wanted and none is -0, the keys are sorted alone, in half the time. They
// then all get the tag of `start`, which keeps them in order with other pieces.
template <bool InBlock, class Item, int Count>
C2D_DEVICE void sort(Item (&items)[Count], int threads, Item *shared, const c2d_order_job &job,
                     bool may_drop_tags, int64_t start)
{
    if constexpr (!is_wide<Item>) {
        bool needs_tags =
            !may_drop_tags || job.arrays[C2D_ORDER_PLACES].data || job.arrays[C2D_ORDER_RANKS].data;
        uint32_t keys[Count];
        C2D_UNROLL
        for (int k = 0; k < Count; k++) {
            keys[k] = (uint32_t)(items[k] >> 32);
            needs_tags |= (items[k] & 1) && keys[k] != UINT32_MAX;
        }
        if (!(InBlock ? (unsigned)__syncthreads_or(needs_tags)
                      : __ballot_sync(c2d_whole_warp, needs_tags))) {
            c2d_network<uint32_t, Count, InBlock>{keys, threads, (uint32_t *)shared}.sort();
            C2D_UNROLL
            for (int k = 0; k < Count; k++)
                items[k] = (uint64_t)keys[k] << 32 | (uint32_t)(2 * start);
            return;
        }
    }
    c2d_network<Item, Count, InBlock>{items, threads, shared}.sort();
}

// ---- Results ----

template <class ItemAt>
C2D_DEVICE void put_quantile(const c2d_order_job &job, const c2d_line &line, const ItemAt &item_at)
{
    const c2d_quantile quantile = line.length ? c2d_quantile_in(&line) : c2d_quantile{};
    c2d_item items[C2D_QUANTILE_RANKS] = {};
    C2D_UNROLL
    for (int k = 0; k < C2D_QUANTILE_RANKS; k++)
        if (line.length)
            items[k] = unpacked(item_at(quantile.ranks[k]));
    c2d_put_quantile(&job, &line, quantile.weight, items);
}

// The block writes the ranks from `first` on, whose items are in shared memory.
template <class Item>
C2D_DEVICE void put_ranks(const c2d_order_job &job, const c2d_line &line, const Item *shared,
                          int64_t first, int count)
{
    for (int k = (int)threadIdx.x; k < count; k += (int)blockDim.x)
        c2d_put_item(&job, &line, first + k, unpacked(shared[spread<Item>(k)]));
    for (int64_t rank = line.length + threadIdx.x;
         first == 0 && job.form == C2D_TOP && rank < job.wanted; rank += blockDim.x)
        c2d_put_nothing(&job, &line, rank);
}

C2D_DEVICE bool is_as_planned(const c2d_order_job &job)
{
    return !job.extent.latest || job.extent.latest->rows == job.extent.bounds.rows;
}

// ---- Short lines ----

constexpr int warps_for_short_lines = 4;

C2D_DEVICE void list_pieces(const c2d_order_pieces &pieces, int64_t line, int64_t length)
{
    const int64_t count = c2d_ceil_div(length, pieces.span);
    const auto earlier =
        (int64_t)atomicAdd(pieces.listed + (count == 1), (unsigned long long)count);
    for (int64_t number = 0; number < count; number++)
        pieces.list[count == 1 ? pieces.count - 1 - earlier : earlier + number] = {line, number};
}

// A warp's lines, each of which has 1 << shift items in shared memory.
template <class Item>
C2D_DEVICE void put_lines(const c2d_order_job &job, const c2d_line *lines, int count, int shift,
                          const Item *shared)
{
    const int lane = (int)threadIdx.x % C2D_WARP;
    if (job.form == C2D_QUANTILE) {
        if (lane < count)
            put_quantile(job, lines[lane], [&](int64_t rank) {
                return shared[spread<Item>((lane << shift) + (int)rank)];
            });
        return;
    }
    const int wanted_shift =
        job.form == C2D_TOP ? c2d_min_i32(shift_for(job.wanted), shift) : shift;
    C2D_UNROLL_BY(4)
    for (int k = lane; k < count << wanted_shift; k += C2D_WARP) {
        const int own = k >> wanted_shift, rank = k - (own << wanted_shift);
        if (rank < lines[own].length && rank < job.wanted)
            c2d_put_item(&job, &lines[own], rank,
                         unpacked(shared[spread<Item>((own << shift) + rank)]));
    }
    for (int own = 0; job.form == C2D_TOP && own < count; own++)
        for (int64_t rank = lines[own].length + lane; rank < job.wanted; rank += C2D_WARP)
            c2d_put_nothing(&job, &lines[own], rank);
}

// Each lane looks at one line. Those that need teams of the same size are then sorted together.
template <class Item>
__global__ void __launch_bounds__(warps_for_short_lines *C2D_WARP)
    c2d_order_short_lines(const c2d_order_job job, const c2d_order_pieces pieces,
                          const int lines_of_warp)
{
    __shared__ Item all_items[warps_for_short_lines][spread<Item>(of_warp<Item>)];
    __shared__ c2d_line all_lines[warps_for_short_lines][C2D_WARP];
    const int warp = (int)threadIdx.x / C2D_WARP, lane = (int)threadIdx.x % C2D_WARP;
    Item *const shared = all_items[warp];
    c2d_line *const lines = all_lines[warp];
    c2d_await_earlier_kernels();
    if (!is_as_planned(job))
        return;

    const int64_t number =
        lane < lines_of_warp
            ? ((int64_t)blockIdx.x * warps_for_short_lines + warp) * lines_of_warp + lane
            : job.lines;
    const int64_t length = c2d_line_at(&job, number).length;
    if (length > of_warp<Item>)
        list_pieces(pieces, number, length);
    int own_shift = length < 0 || length > of_warp<Item> ? -1 : team_shift_for<Item>(length);
    for (int shift = shift_for(C2D_WARP); shift >= 0;) {
        const unsigned waiting = __ballot_sync(c2d_whole_warp, own_shift >= 0);
        const unsigned alike = __ballot_sync(c2d_whole_warp, own_shift == shift);
        if (!alike) {
            shift = waiting ? shift - 1 : -1;
            continue;
        }
        const int teams = C2D_WARP >> shift;
        const unsigned chosen = __popc(waiting) <= teams ? waiting : alike;
        const int turn = __popc(chosen & ((1U << lane) - 1));
        const int count = c2d_min_i32(__popc(chosen), teams);
        __syncwarp();
        if (chosen >> lane & 1 && turn < teams) {
            lines[turn] = c2d_line_at(&job, number);
            own_shift = -1;
        }
        __syncwarp();

        const int team = lane >> shift;
        const c2d_line &line = lines[team < count ? team : 0];
        Item items[of_thread<Item>];
        load(items, job, line, 0, team < count ? (int)line.length : 0, lane - (team << shift),
             1 << shift);
        sort</*InBlock=*/false>(items, 1 << shift, shared, job, /*may_drop_tags=*/true, 0);
        store_to_shared(shared, items, lane);
        __syncwarp();
        put_lines(job, lines, count, shift + shift_for(of_thread<Item>), shared);
    }
}

// ---- Pieces ----

C2D_DEVICE int64_t count_split_pieces(const c2d_order_pieces &pieces)
{
    return pieces.list ? (int64_t)pieces.listed[0] : pieces.split_count;
}

C2D_DEVICE c2d_order_piece piece_at(const c2d_order_pieces &pieces, int64_t index)
{
    if (!pieces.list)
        return {index / pieces.in_line, index % pieces.in_line};
    const int64_t whole = index - count_split_pieces(pieces);
    return pieces.list[whole < 0 ? index : pieces.count - 1 - whole];
}

// Adds the elements that come before the bound to the `held` items in shared memory, half a tile at
// a time, until there may be no room for more. The steps jump about, so that ordered elements do
// not all pass.
template <class Item>
C2D_DEVICE int gather_candidates(Item *shared, int held, const c2d_order_job &job,
                                 const c2d_line &line, int64_t start, int64_t count, int64_t &step,
                                 int64_t steps)
{
    constexpr int half = of_block<Item> / 2;
    __shared__ int shared_held;
    const Item bound = held >= job.wanted ? shared[spread<Item>(held - 1)] : padding<Item>();
    if (threadIdx.x == 0)
        shared_held = held;
    const int64_t stride = steps * 158 / 256 | 1;
    for (; step < steps && held <= half; step++) {
        const int64_t first = (step * stride & (steps - 1)) * half;
        Item items[of_thread<Item> / 2];
        load(items, job, line, start + first, (int)c2d_clamp_i64(count - first, 0, half),
             (int)threadIdx.x, C2D_THREADS);
        __syncthreads();
        C2D_UNROLL
        for (const Item &item : items)
            if (item < bound)
                shared[spread<Item>(atomicAdd(&shared_held, 1))] = item;
        __syncthreads();
        held = shared_held;
    }
    return held;
}

// Leaves the first of `count` elements from `start` on in shared memory, in order.
template <class Item>
C2D_DEVICE void sort_piece(Item *shared, const c2d_order_job &job, const c2d_line &line,
                           int64_t start, int64_t count)
{
    const int own = (int)threadIdx.x;
    const bool fits = count <= of_block<Item>;
    const int64_t steps = fits ? 0 : (INT64_C(1) << shift_for(count)) / (of_block<Item> / 2);
    int64_t step = 0;
    int held = 0;
    do {
        held = fits ? (int)count
                    : gather_candidates(shared, held, job, line, start, count, step, steps);
        const int threads = 1 << team_shift_for<Item>(held);
        Item items[of_thread<Item>];
        if (fits) {
            load(items, job, line, start, own < threads ? held : 0, own, threads);
        } else {
            C2D_UNROLL
            for (int k = 0; k < of_thread<Item>; k++)
                items[k] = own < threads && k * threads + own < held
                               ? shared[spread<Item>(k * threads + own)]
                               : padding<Item>();
        }
        sort</*InBlock=*/true>(items, threads, shared, job, /*may_drop_tags=*/fits, start);
        __syncthreads();
        if (own < threads)
            store_to_shared(shared, items, own);
        __syncthreads();
        held = (int)c2d_min_i64(held, job.wanted);
    } while (step < steps);
}

template <class Item>
__global__ void __launch_bounds__(C2D_THREADS, 3)
    c2d_order_pieces_of_lines(const c2d_order_job job, const c2d_order_pieces pieces)
{
    Item *const shared = (Item *)C2D_LAUNCHED_SHARED_MEMORY;
    c2d_await_earlier_kernels();
    const int64_t count = !is_as_planned(job) ? 0
                          : pieces.list       ? (int64_t)(pieces.listed[0] + pieces.listed[1])
                                              : pieces.count;
    for (int64_t index = blockIdx.x; index < count; index += gridDim.x) {
        const c2d_order_piece piece = piece_at(pieces, index);
        const c2d_line line = c2d_line_at(&job, piece.line);
        if (line.length < 0)
            continue;
        const int64_t start = piece.number * pieces.span;
        const int64_t elements = c2d_min_i64(line.length - start, pieces.span);
        const int kept = (int)c2d_min_i64(elements, c2d_min_i64(pieces.kept, job.wanted));
        __syncthreads();
        sort_piece(shared, job, line, start, elements);
        if (line.length > pieces.span) {
            for (int k = (int)threadIdx.x; k < kept; k += (int)blockDim.x)
                ((Item *)pieces.runs[0])[index * pieces.kept + k] = shared[spread<Item>(k)];
        } else if (job.form != C2D_QUANTILE) {
            put_ranks(job, line, shared, 0, kept);
        } else if (threadIdx.x == 0) {
            put_quantile(job, line, [&](int64_t rank) { return shared[spread<Item>((int)rank)]; });
        }
    }
}

// ---- Merges ----

template <class Item> struct run_pair {
    const Item *first, *second;
    int64_t first_count, second_count;

    // How many of the merged run's items before that rank come from the first.
    C2D_DEVICE int64_t split(int64_t rank) const
    {
        int64_t low = c2d_max_i64(rank - second_count, 0), high = c2d_min_i64(rank, first_count);
        while (low < high) {
            const int64_t middle = (low + high) / 2;
            if (second[rank - 1 - middle] < first[middle])
                high = middle;
            else
                low = middle + 1;
        }
        return low;
    }

    C2D_DEVICE Item operator()(int64_t rank) const
    {
        const int64_t taken = split(rank);
        return taken < split(rank + 1) ? first[taken] : second[rank - taken];
    }
};

// Leaves `count` items of the merged run, from `begin` on, in shared memory.
template <class Item>
C2D_DEVICE void merge_part(Item *shared, const run_pair<Item> &runs, int64_t begin, int count)
{
    __shared__ int64_t splits[2];
    const int own = (int)threadIdx.x, threads = 1 << team_shift_for<Item>(count);
    const int size = threads * of_thread<Item>;
    __syncthreads();
    if (own < 2)
        splits[own] = runs.split(begin + own * count);
    __syncthreads();
    const int from_first = (int)(splits[1] - splits[0]);
    C2D_UNROLL_BY(8)
    for (int k = own; k < size; k += C2D_THREADS) // the second run's part goes in backward
        shared[spread<Item>(k)] = k < from_first ? runs.first[splits[0] + k]
                                  : size - k <= count - from_first
                                      ? runs.second[begin - splits[0] + size - 1 - k]
                                      : padding<Item>();
    __syncthreads();
    Item items[of_thread<Item>];
    C2D_UNROLL
    for (int k = 0; k < of_thread<Item>; k++)
        items[k] =
            own < threads ? shared[spread<Item>(own * of_thread<Item>) + k] : padding<Item>();
    c2d_network<Item, of_thread<Item>, /*InBlock=*/true>{items, threads, shared}.merge();
    __syncthreads();
    if (own < threads)
        store_to_shared(shared, items, own);
    __syncthreads();
}

// Each run so far stands for 1 << level pieces. A block makes one piece's share of the next.
template <class Item>
__global__ void __launch_bounds__(C2D_THREADS, 3)
    c2d_merge_runs(const c2d_order_job job, const c2d_order_pieces pieces, const int level)
{
    __shared__ Item shared[spread<Item>(of_block<Item>)];
    const int64_t width = INT64_C(1) << level, covered = width * pieces.span;
    c2d_await_earlier_kernels();
    const int64_t split_pieces = is_as_planned(job) ? count_split_pieces(pieces) : 0;
    for (int64_t index = blockIdx.x; index < split_pieces; index += gridDim.x) {
        const c2d_order_piece piece = piece_at(pieces, index);
        const c2d_line line = c2d_line_at(&job, piece.line);
        const int64_t within = piece.number & (2 * width - 1);
        const int64_t left = line.length - (piece.number - within) * pieces.span;
        const int64_t most = c2d_min_i64(covered, job.wanted);
        const Item *const first = (const Item *)(level % 2 ? pieces.runs[1] : pieces.runs[0]) +
                                  (index - within) * pieces.kept;
        const run_pair<Item> runs = {first, left > covered ? first + width * pieces.kept : first,
                                     c2d_min_i64(left, most),
                                     c2d_clamp_i64(left - covered, 0, most)};
        const int64_t begin = within * pieces.kept;
        const int64_t count = c2d_min_i64(c2d_min_i64(left, job.wanted) - begin, pieces.kept);
        const bool is_last = line.length <= 2 * covered;
        if (line.length <= covered || count <= 0)
            continue;
        if (is_last && job.form == C2D_QUANTILE) {
            if (within == 0 && threadIdx.x == 0)
                put_quantile(job, line, runs);
            continue;
        }
        merge_part(shared, runs, begin, (int)count);
        if (is_last)
            put_ranks(job, line, shared, begin, (int)count);
        for (int k = (int)threadIdx.x; !is_last && k < count; k += C2D_THREADS)
            ((Item *)(level % 2 ? pieces.runs[0] : pieces.runs[1]))[index * pieces.kept + k] =
                shared[spread<Item>(k)];
    }
}

// ---- Launches ----

template <class Item> int lines_for_a_warp(const c2d_order_job &job)
{
    constexpr int sorts_to_even_out = 4; // lines of different lengths
    return job.span
               ? (int)c2d_clamp_i64(sorts_to_even_out * of_warp<Item> / (job.total / job.lines + 1),
                                    1, C2D_WARP)
               : C2D_WARP >> team_shift_for<Item>(job.length);
}

template <class Item>
c2d_status order(const c2d_order_job &job, const c2d_order_pieces &pieces, c2d_stream stream)
{
    if (job.span || !pieces.count) {
        const int lines_of_warp = lines_for_a_warp<Item>(job);
        C2D_TRY(c2d_launch_own(c2d_order_short_lines<Item>,
                               {c2d_ceil_div(job.lines, lines_of_warp * warps_for_short_lines),
                                warps_for_short_lines * C2D_WARP},
                               nullptr, stream, job, pieces, lines_of_warp));
    }
    if (!pieces.count)
        return C2D_OK;
    const int64_t most_blocks = pieces.list ? 2048 : INT32_MAX; // since most may find no piece
    const int threads = 1 << team_shift_for<Item>(c2d_min_i64(job.longest, of_block<Item>));
    C2D_TRY(c2d_launch_own(c2d_order_pieces_of_lines<Item>,
                           {c2d_min_i64(pieces.count, most_blocks), threads,
                            spread<Item>(threads * of_thread<Item>) * (int)sizeof(Item)},
                           nullptr, stream, job, pieces));
    for (int level = 0; level < shift_for(pieces.in_line); level++)
        C2D_TRY(c2d_launch_own(c2d_merge_runs<Item>, {c2d_min_i64(pieces.split_count, most_blocks)},
                               nullptr, stream, job, pieces, level));
    return C2D_OK;
}

} // namespace

c2d_status c2d_gpu_order(const c2d_order_job *job, const c2d_order_pieces *pieces,
                         c2d_stream stream)
{
    return pieces->item_bytes == sizeof(c2d_item) ? order<c2d_item>(*job, *pieces, stream)
                                                  : order<uint64_t>(*job, *pieces, stream);
}
