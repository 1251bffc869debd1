// Sorts lines, or pieces of lines, in the registers of teams of threads. See merges.cu for the rest.
#include "driver/cuda/own_launch.cuh"
#include "driver/cuda/sorted_words.cuh"
#include "driver/cuda/sorting_network.cuh"

namespace {

// What one team sorts.
struct share {
    c2d_line line;
    int64_t start;
    int count, team;

    C2D_DEVICE int lane() const { return (int)threadIdx.x & (team - 1); }
};

// The least power of two of threads that hold so many words.
template <int Count> __host__ C2D_DEVICE int team_for(int count)
{
    int team = 1;
    while (team * Count < count)
        team *= 2;
    return team;
}

// ---- Loads ----

// A thread's words may be any of the share's, so they are those that load well.
struct places {
    int first, step, in_quad; // the last is 1 for quads, and else a quarter of `step`

    C2D_DEVICE places(const share &own, bool in_quads)
        : first(in_quads ? C2D_QUAD * own.lane() : own.lane()), step(C2D_QUAD * own.team),
          in_quad(in_quads ? 1 : own.team)
    {
    }

    C2D_DEVICE int operator[](int nth) const
    {
        return first + nth / C2D_QUAD * step + nth % C2D_QUAD * in_quad;
    }
};

template <class Key, int Count>
C2D_DEVICE void load_bits(Key (&bits)[Count], const c2d_order_job &job, const share &own, bool in_quads)
{
    const int64_t step = job.arrays[C2D_ORDER_KEYS].step;
    const char *const first = own.count ? own.line.arrays[C2D_ORDER_KEYS] + own.start * step : nullptr;
    c2d_for_bytes(job.keys.bytes, [&](auto type) {
        using T = decltype(type);
        if (sizeof(Key) == 4 && sizeof(T) == 4 && in_quads) {
            C2D_UNROLL
            for (int nth = 0; nth < Count; nth += C2D_QUAD) {
                const int place = C2D_QUAD * own.lane() + nth * own.team;
                const auto quad = place < own.count ? c2d_read_aligned<16>(first + 4 * place) : c2d_bytes<16>{};
                C2D_UNROLL
                for (int k = 0; k < C2D_QUAD; k++)
                    bits[nth + k] = (Key)quad.words[k];
            }
        } else if constexpr (sizeof(T) <= sizeof(Key)) {
            C2D_UNROLL
            for (int nth = 0; nth < Count; nth++) {
                const int place = own.lane() + nth * own.team;
                bits[nth] = place < own.count ? c2d_top_bits<Key>(*(const T *)(first + place * step)) : 0;
            }
        }
    });
}

template <class Word, int Count>
C2D_DEVICE void load_tagged(Word (&words)[Count], const c2d_order_job &job, const share &own, bool in_quads)
{
    using Tagged = c2d_tagged<Word>;
    typename Tagged::key bits[Count] = {};
    load_bits(bits, job, own, in_quads);
    const places at(own, in_quads);
    C2D_UNROLL
    for (int nth = 0; nth < Count; nth++)
        words[nth] = at[nth] < own.count
                         ? Tagged::of_element(job.keys, bits[nth], (typename Tagged::tag)(own.start + at[nth]))
                         : c2d_padding<Word>();
}

// Returns whether it has met a -0.
template <class Word, int Count>
C2D_DEVICE bool load_plain(Word (&words)[Count], const c2d_order_job &job, const share &own, bool in_quads)
{
    load_bits(words, job, own, in_quads);
    const places at(own, in_quads);
    bool has_minus_zero = false;
    C2D_UNROLL
    for (int nth = 0; nth < Count; nth++) {
        has_minus_zero |= c2d_is_minus_zero(job.keys, words[nth]);
        words[nth] = at[nth] < own.count ? c2d_plain_key(job.keys, words[nth]) : c2d_padding<Word>();
    }
    return has_minus_zero;
}

// ---- The sort ----

// Zeros of both signs keep their order. So for a while their keys are their tags, and the positive
// ones make room, which the unused keys of NaN leave.
constexpr int room_for_zeros = 2 * C2D_THREADS * C2D_SORTED_BYTES_OF_THREAD / 4;

template <bool AreMixed, class Word, int Count>
C2D_DEVICE void sort(Word (&words)[Count], const c2d_order_job &job, const c2d_order_plan &plan,
                     const share &own, int largest, bool is_idle)
{
    const bool in_quads = !AreMixed && sizeof(Word) < 16 && plan.loads_quads;
    bool tags_zeros = false;
    if (sizeof(Word) == 16 || plan.has_tags) {
        load_tagged(words, job, own, in_quads);
    } else if constexpr (sizeof(Word) < 16) {
        tags_zeros = load_plain(words, job, own, in_quads) && job.form == C2D_SORT;
        tags_zeros = largest > C2D_WARP ? __syncthreads_or(tags_zeros) : __ballot_sync(c2d_whole_warp, tags_zeros);
        if (tags_zeros) {
            const places at(own, in_quads);
            C2D_UNROLL
            for (int nth = 0; nth < Count; nth++) {
                const Word key = words[nth];
                words[nth] = key < -1 || key == c2d_padding<Word>() ? key
                             : key > 0 ? key + room_for_zeros : 2 * at[nth] - key;
            }
        }
    }
    c2d_network<Word, Count>{words, is_idle ? 0 : own.team, (Word *)C2D_LAUNCHED_SHARED_MEMORY}
        .template sort<AreMixed>(largest);
    if constexpr (sizeof(Word) < 16) {
        if (tags_zeros) {
            C2D_UNROLL
            for (Word &key : words)
                key = key < 0 ? key : key < room_for_zeros ? -(key & 1) : key - room_for_zeros;
        }
    }
}

// ---- Results ----

// The warp has whole lines that adjoin in the results, and so stores them as one.
template <class Word, int Count>
C2D_DEVICE void put_adjoining(const Word (&words)[Count], const c2d_order_job &job,
                              const c2d_order_plan &plan, const share &own)
{
    const int lane = (int)threadIdx.x % C2D_WARP;
    const unsigned lanes_with_lines = __ballot_sync(c2d_whole_warp, own.line.length >= 0);
    if (!lanes_with_lines)
        return;
    c2d_line all = {};
    int offset = 0;
    C2D_UNROLL
    for (int role = C2D_ORDER_VALUES; role <= C2D_ORDER_PLACES; role++) {
        if (!job.arrays[role].data)
            continue;
        const int bytes = (int)((uint32_t)(uintptr_t)own.line.arrays[role] -
                                __shfl_sync(c2d_whole_warp, (uint32_t)(uintptr_t)own.line.arrays[role], 0));
        offset = bytes >> (__ffs(job.arrays[role].bytes) - 1);
        const uintptr_t address = (uintptr_t)own.line.arrays[role];
        const uint64_t high = __shfl_sync(c2d_whole_warp, (uint32_t)(address >> 32), 0);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it has come from another lane
        all.arrays[role] = c2d_global((char *)(high << 32 | (uint32_t)(address - (uint32_t)bytes)));
    }
    const int count = (int)__shfl_sync(c2d_whole_warp, (uint32_t)(offset + own.count), 31 - __clz((int)lanes_with_lines));
    Word *const staged = ((c2d_staged<Word, Count> *)C2D_LAUNCHED_SHARED_MEMORY + (threadIdx.x - lane))->words;
    C2D_UNROLL
    for (int nth = 0; nth < Count; nth++)
        if (own.lane() * Count + nth < own.count)
            staged[offset + own.lane() * Count + nth] = words[nth];
    __syncwarp();
    c2d_ranks<Word, Count>{job, plan, staged, Count, 0, count, lane, C2D_WARP}.put_results(all);
}

template <class Word, int Count>
C2D_DEVICE void put_quantile(const c2d_order_job &job, const c2d_line &line, const c2d_ranks<Word, Count> &ranks)
{
    if constexpr (sizeof(Word) < 16) {
        const c2d_quantile quantile = line.length ? c2d_quantile_in(&line) : c2d_quantile{};
        int64_t keys[C2D_QUANTILE_RANKS];
        C2D_UNROLL
        for (int k = 0; k < C2D_QUANTILE_RANKS; k++)
            keys[k] = (int64_t)((uint64_t)ranks[(int)quantile.ranks[k]] << (64 - 8 * sizeof(Word)));
        c2d_put_quantile(&job, &line, quantile.weight, keys);
    }
}

// `run` is NULL unless the share is one of several pieces.
template <class Word, int Count>
C2D_DEVICE void put(const Word (&words)[Count], const c2d_order_job &job, const c2d_order_plan &plan,
                    const share &own, Word *run)
{
    const auto ranks = c2d_stage_ranks(job, plan, words, own.team, 0, (int)c2d_min_i64(own.count, job.wanted));
    if (own.line.length < 0)
        return;
    if (run) {
        ranks.copy_to(run);
    } else if (job.form != C2D_QUANTILE) {
        ranks.put_results(own.line);
        for (int64_t rank = own.count + own.lane(); job.form == C2D_TOP && rank < job.wanted; rank += own.team)
            c2d_put_nothing(&job, &own.line, rank);
    } else if (ranks.lane == 0) {
        put_quantile(job, own.line, ranks);
    }
}

// ---- Kernels ----

// All teams have `team` threads. Listed pieces take a block each, or as much of it as they need.
template <class Word, int Count>
__global__ void __launch_bounds__(C2D_THREADS, 3)
    c2d_sort_pieces(const c2d_order_job job, const c2d_order_plan plan, const int team)
{
    const int shift = 31 - __clz(team), teams = (int)blockDim.x >> shift;
    c2d_await_earlier_kernels();
    const int64_t count = c2d_count_pieces(&job, &plan);
    for (int64_t first = (int64_t)blockIdx.x * teams; first < count; first += (int64_t)gridDim.x * teams) {
        const int64_t index = first + (threadIdx.x >> shift);
        const c2d_order_piece piece = index < count ? c2d_piece_at(&plan, index) : c2d_order_piece{job.lines, 0};
        share own = {c2d_line_at(&job, piece.line), piece.number * plan.span, 0, team};
        own.count = (int)c2d_clamp_i64(own.line.length - own.start, 0, plan.span);
        if (plan.list)
            own.team = c2d_max_i32(team_for<Count>(own.count), C2D_WARP);
        const int largest = own.team;
        const bool is_idle = plan.list && (int)threadIdx.x >= own.team;
        if (is_idle)
            own.count = 0, own.line.length = -1;
        Word words[Count];
        sort</*AreMixed=*/false>(words, job, plan, own, largest, is_idle);
        if (largest > C2D_WARP)
            __syncthreads();
        if (plan.results_adjoin && !plan.list && team <= C2D_WARP / 4)
            put_adjoining(words, job, plan, own);
        else
            put(words, job, plan, own,
                own.line.length > plan.span ? (Word *)plan.runs[0] + index * plan.kept : nullptr);
        if (plan.list)
            __syncthreads();
    }
}

C2D_DEVICE void list_pieces(const c2d_order_plan &plan, int64_t line, int64_t length)
{
    const int64_t count = c2d_ceil_div(length, plan.span);
    const auto earlier = (int64_t)atomicAdd(plan.listed + (count == 1), (unsigned long long)count);
    for (int64_t number = 0; number < count; number++)
        plan.list[count == 1 ? plan.count - 1 - earlier : earlier + number] = {line, number};
}

constexpr int threads_for_mixed_lines = 128;

// Each lane looks at one line, and lists it if it is long. The others get teams as large as they
// need, which the warp takes 32 lanes at a time, the largest first.
template <class Word, int Count>
__global__ void __launch_bounds__(threads_for_mixed_lines)
    c2d_sort_mixed_lines(const c2d_order_job job, const c2d_order_plan plan, const int lines_of_warp)
{
    __shared__ signed char all_heads[threads_for_mixed_lines];
    const int lane = (int)threadIdx.x % C2D_WARP;
    signed char *const heads = all_heads + (threadIdx.x - lane);
    c2d_await_earlier_kernels();
    if (!c2d_is_as_planned(&job))
        return;
    const int64_t first_line = ((int64_t)blockIdx.x * threads_for_mixed_lines + threadIdx.x) / C2D_WARP * lines_of_warp;
    share own = {c2d_line_at(&job, lane < lines_of_warp ? first_line + lane : job.lines), 0, 0, 1};
    const int64_t length = own.line.length;
    if (length > C2D_WARP * Count)
        list_pieces(plan, first_line + lane, length);
    const bool are_tiny = !__ballot_sync(c2d_whole_warp, length > Count);
    const int wanted = length < 0 || length > C2D_WARP * Count ? 0 : team_for<Count>((int)length);
    int position = 0, total = are_tiny ? 1 : 0;
    for (int size = C2D_WARP; !are_tiny && size > 0; size /= 2) {
        const unsigned alike = __ballot_sync(c2d_whole_warp, wanted == size);
        position = wanted == size ? total + size * __popc(alike & ((1U << lane) - 1)) : position;
        total += size * __popc(alike);
    }
    for (int done = 0; done < total; done += C2D_WARP) {
        if (!are_tiny) {
            __syncwarp();
            heads[lane] = -1;
            __syncwarp();
            if (wanted && (unsigned)(position - done) < C2D_WARP)
                heads[position - done] = (signed char)lane;
            __syncwarp();
            const unsigned earlier = __ballot_sync(c2d_whole_warp, heads[lane] >= 0) << (31 - lane);
            own.line = c2d_line_at(&job, done + lane < total ? first_line + heads[lane - __clz((int)earlier)] : job.lines);
            own.team = team_for<Count>((int)own.line.length);
        }
        own.count = (int)c2d_max_i64(own.line.length, 0);
        Word words[Count];
        sort</*AreMixed=*/true>(words, job, plan, own, (int)__shfl_sync(c2d_whole_warp, (uint32_t)own.team, 0), false);
        if (are_tiny && plan.results_adjoin)
            put_adjoining(words, job, plan, own);
        else
            put<Word>(words, job, plan, own, nullptr);
    }
}

// ---- Launches ----

template <class Word, int Count>
c2d_status launch_pieces(const c2d_order_job &job, const c2d_order_plan &plan, c2d_stream stream)
{
    const int team = team_for<Count>((int)c2d_min_i64(job.longest, plan.span));
    const int threads = plan.list ? team : c2d_max_i32(team, 2 * C2D_WARP);
    return c2d_launch_own(c2d_sort_pieces<Word, Count>,
                          {c2d_blocks_for_pieces(&plan, c2d_ceil_div(plan.count, threads / team)), threads,
                           threads * (int)sizeof(c2d_staged<Word, Count>)},
                          nullptr, stream, job, plan, team);
}

// Takes the smallest of the counts whose teams are no larger than those of the first.
template <class Word, int Count, int... Smaller>
c2d_status launch_tightest(const c2d_order_job &job, const c2d_order_plan &plan, c2d_stream stream)
{
    if constexpr (sizeof...(Smaller) > 0) {
        constexpr int next[] = {Smaller...};
        const int longest = (int)c2d_min_i64(job.longest, plan.span);
        if (!plan.list && team_for<next[0]>(longest) == team_for<Count>(longest))
            return launch_tightest<Word, Smaller...>(job, plan, stream);
    }
    return launch_pieces<Word, Count>(job, plan, stream);
}

template <class Word>
c2d_status launch_mixed(const c2d_order_job &job, const c2d_order_plan &plan, c2d_stream stream)
{
    constexpr int count = C2D_MIXED_WORDS_OF_THREAD(sizeof(Word)), rounds_to_even_out = 8;
    const int lines_of_warp = (int)c2d_clamp_i64(
        rounds_to_even_out * C2D_WARP * count / (job.total / job.lines + 1), 1, C2D_WARP);
    return c2d_launch_own(c2d_sort_mixed_lines<Word, count>,
                          {c2d_ceil_div(job.lines, lines_of_warp * threads_for_mixed_lines / C2D_WARP),
                           threads_for_mixed_lines, threads_for_mixed_lines * (int)sizeof(c2d_staged<Word, count>)},
                          nullptr, stream, job, plan, lines_of_warp);
}

} // namespace

c2d_status c2d_gpu_sort_mixed_lines(const c2d_order_job *job, const c2d_order_plan *plan, c2d_stream stream)
{
    return (plan->word_bytes == 4   ? launch_mixed<int32_t>
            : plan->word_bytes == 8 ? launch_mixed<int64_t>
                                    : launch_mixed<c2d_wide_word>)(*job, *plan, stream);
}

c2d_status c2d_gpu_sort_pieces(const c2d_order_job *job, const c2d_order_plan *plan, c2d_stream stream)
{
    return (plan->word_bytes == 4   ? launch_tightest<int32_t, 32, 24, 16>
            : plan->word_bytes == 8 ? launch_tightest<int64_t, 16, 12>
                                    : launch_tightest<c2d_wide_word, 8>)(*job, *plan, stream);
}
