// Sorts lines, or pieces of lines, in the registers of teams of threads. See merges.cu for the
// rest.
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
template <bool InQuads> C2D_DEVICE int place_of(const share &own, int nth)
{
    return InQuads ? C2D_QUAD * own.lane() + nth / C2D_QUAD * C2D_QUAD * own.team + nth % C2D_QUAD
                   : own.lane() + nth * own.team;
}

template <bool InQuads> C2D_DEVICE bool has(const share &own, int nth)
{
    const int first = InQuads ? nth / C2D_QUAD * C2D_QUAD : nth;
    return first * own.team < own.count - place_of<InQuads>(own, 0);
}

template <bool InQuads, class Key, int Count>
C2D_DEVICE void load_bits(Key (&bits)[Count], const c2d_order_job &job, const share &own)
{
    char *next = c2d_in_line(&job, &own.line, C2D_ORDER_KEYS,
                             own.start + (own.count ? place_of<InQuads>(own, 0) : 0));
    const int64_t step = own.team * job.arrays[C2D_ORDER_KEYS].step;
    if constexpr (InQuads) {
        C2D_UNROLL
        for (int nth = 0; nth < Count; nth += C2D_QUAD) {
            const auto quad = has<true>(own, nth) ? c2d_read_aligned<16>(next + nth * own.team * 4)
                                                  : c2d_bytes<16>{};
            C2D_UNROLL
            for (int k = 0; k < C2D_QUAD; k++)
                bits[nth + k] = (Key)quad.words[k];
        }
        return;
    }
    c2d_for_bytes(job.keys.bytes, [&](auto type) {
        using T = decltype(type);
        if constexpr (sizeof(T) <= sizeof(Key)) {
            T loaded[Count] = {};
            C2D_UNROLL
            for (int nth = 0; nth < Count; nth++, next = c2d_moved_on(next, step))
                if (has<false>(own, nth))
                    loaded[nth] = *(const T *)next;
            C2D_UNROLL
            for (int nth = 0; nth < Count; nth++)
                bits[nth] = c2d_top_bits<Key>(loaded[nth]);
        }
    });
}

template <bool InQuads, class Word, int Count>
C2D_DEVICE void pad(Word (&words)[Count], const share &own)
{
    C2D_UNROLL
    for (int nth = 0; nth < Count; nth++)
        words[nth] = has<InQuads>(own, nth) ? words[nth] : c2d_padding<Word>();
}

// Zeros of both signs keep their order. So for a while their keys are their tags, and the positive
// ones make room, which the unused keys of NaN leave.
constexpr int room_for_zeros = 2 * C2D_THREADS * C2D_SORTED_BYTES_OF_THREAD / 4;

// Returns whether the zeros are tagged so.
template <bool InQuads, class Word, int Count>
C2D_DEVICE bool load_plain(Word (&words)[Count], const c2d_order_job &job, const share &own,
                           bool spans_warps)
{
    const c2d_key_form form = c2d_in_registers(job.keys);
    load_bits<InQuads>(words, job, own);
    // Most lines have neither NaN nor -0, and three extremes show that.
    Word least = 0, most = 0;
    std::make_unsigned_t<Word> most_bits = 0;
    C2D_UNROLL
    for (const Word bits : words) {
        least = c2d_earlier(least, bits), most = c2d_later(most, bits);
        most_bits = c2d_later(most_bits, (decltype(most_bits))bits);
    }
    const Word largest = (Word)(form.largest >> (64 - 8 * sizeof(Word)));
    const bool is_odd =
        c2d_is_minus_zero(form, least) || c2d_later(most, (Word)(most_bits << 1 >> 1)) > largest;
    const bool is_any_odd =
        spans_warps ? __syncthreads_or(is_odd) : __ballot_sync(c2d_whole_warp, is_odd);
    if (is_any_odd) {
        C2D_UNROLL
        for (int nth = 0; nth < Count; nth++) {
            const Word key = c2d_plain_key(form, words[nth]);
            words[nth] = key < -1  ? key
                         : key > 0 ? key + room_for_zeros
                                   : 2 * place_of<InQuads>(own, nth) - key;
        }
    } else {
        C2D_UNROLL
        for (Word &word : words)
            word = c2d_key_of_number(form, word);
    }
    pad<InQuads>(words, own);
    return is_any_odd;
}

template <bool InQuads, class Word, int Count>
C2D_DEVICE bool load(Word (&words)[Count], const c2d_order_job &job, const c2d_order_plan &plan,
                     const share &own, bool spans_warps)
{
    if constexpr (sizeof(Word) == 4 || (sizeof(Word) == 8 && !InQuads))
        if (!plan.has_tags || InQuads)
            return load_plain<InQuads>(words, job, own, spans_warps);
    using Tagged = c2d_tagged<Word>;
    const c2d_key_form form = c2d_in_registers(job.keys);
    typename Tagged::key bits[Count] = {};
    load_bits<InQuads>(bits, job, own);
    C2D_UNROLL
    for (int nth = 0; nth < Count; nth++)
        words[nth] = Tagged::of_element(
            form, bits[nth], (typename Tagged::tag)own.start + place_of<InQuads>(own, nth));
    pad<InQuads>(words, own);
    return false;
}

// ---- The sort ----

template <bool AreMixed, class Word, int Count>
C2D_DEVICE void sort(Word (&words)[Count], const c2d_order_job &job, const c2d_order_plan &plan,
                     const share &own, int largest, bool is_idle)
{
    constexpr bool may_load_quads = !AreMixed && sizeof(Word) < 16;
    const bool tags_zeros = may_load_quads && plan.loads_quads
                                ? load<may_load_quads>(words, job, plan, own, largest > C2D_WARP)
                                : load<false>(words, job, plan, own, largest > C2D_WARP);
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

// The warp has whole lines from `first_line` on, which adjoin in the results, and so are stored as
// one.
template <class Word, int Count>
C2D_DEVICE c2d_ranks<Word, Count> stage_as_one(const Word (&words)[Count], const c2d_order_job &job,
                                               const c2d_order_plan &plan, const share &own,
                                               const c2d_line &first_line)
{
    const int lane = (int)threadIdx.x % C2D_WARP;
    const int64_t *const starts = job.arrays[C2D_ORDER_KEYS].starts;
    const int offset =
        (int)(job.length * (job.span ? starts[own.line.group] - starts[first_line.group]
                                     : lane >> (31 - __clz(own.team))));
    const unsigned lanes_with_lines = __ballot_sync(c2d_whole_warp, own.line.length >= 0);
    const int count = (int)__shfl_sync(c2d_whole_warp, (uint32_t)(offset + own.count),
                                       31 - __clz((int)(lanes_with_lines | 1)));
    Word *const staged =
        ((c2d_staged<Word, Count> *)C2D_LAUNCHED_SHARED_MEMORY + (threadIdx.x - lane))->words;
    const int left = own.count - own.lane() * Count;
    C2D_UNROLL
    for (int nth = 0; nth < Count; nth++)
        if (nth < left)
            staged[offset + own.lane() * Count + nth] = words[nth];
    __syncwarp();
    return {job, plan, staged, 0, 0, lanes_with_lines ? count : 0, lane, C2D_WARP};
}

template <class Word, int Count>
C2D_DEVICE void put_quantile(const c2d_order_job &job, const c2d_line &line,
                             const c2d_ranks<Word, Count> &ranks)
{
    if constexpr (sizeof(Word) < 16) {
        const c2d_quantile quantile = line.length ? c2d_quantile_in(&job, &line) : c2d_quantile{};
        int64_t keys[C2D_QUANTILE_RANKS];
        C2D_UNROLL
        for (int k = 0; k < C2D_QUANTILE_RANKS; k++)
            keys[k] = (int64_t)((uint64_t)ranks[(int)quantile.ranks[k]] << (64 - 8 * sizeof(Word)));
        c2d_put_quantile(&job, &line, quantile.weight, keys);
    }
}

// `run` is NULL unless the share is one of several pieces. `adjoining` is the warp's first line, if
// its lines are to be stored as one, and else -1.
template <class Word, int Count>
C2D_DEVICE void put(const Word (&words)[Count], const c2d_order_job &job,
                    const c2d_order_plan &plan, share own, Word *run, int64_t adjoining)
{
    const c2d_line line = adjoining < 0 ? own.line : c2d_line_at(&job, adjoining);
    const auto ranks = adjoining < 0 ? c2d_stage_ranks(job, plan, words, own.team, 0,
                                                       (int)c2d_min_i64(own.count, job.wanted))
                                     : stage_as_one(words, job, plan, own, line);
    if (line.length < 0)
        return;
    if (run) {
        ranks.copy_to(run);
    } else if (job.form != C2D_QUANTILE) {
        ranks.put_results(line);
        for (int64_t rank = own.count + own.lane(); job.form == C2D_TOP && rank < job.wanted;
             rank += own.team)
            c2d_put_nothing(&job, &own.line, rank);
    } else if (ranks.lane == 0) {
        put_quantile(job, own.line, ranks);
    }
}

// ---- Kernels ----

// All teams have `team` threads. Listed pieces take a block each, or as much of it as they need.
template <class Word, int Count>
__global__ void __launch_bounds__(C2D_THREADS, Count * sizeof(Word) > 64 ? 3 : 4)
    c2d_sort_pieces(const c2d_order_job job, const c2d_order_plan plan, const int team)
{
    const int shift = 31 - __clz(team), teams = (int)blockDim.x >> shift;
    c2d_await_earlier_kernels();
    const int64_t count = c2d_count_pieces(&job, &plan);
    for (int64_t first = (int64_t)blockIdx.x * teams; first < count;
         first += (int64_t)gridDim.x * teams) {
        const int64_t index = first + (threadIdx.x >> shift);
        const c2d_order_piece piece =
            index < count ? c2d_piece_at(&plan, index) : c2d_order_piece{job.lines, 0};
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
        const bool adjoins =
            plan.results_adjoin && !plan.list && team <= (plan.stores_quads ? 1 : C2D_WARP / 8);
        put(words, job, plan, own,
            own.line.length > plan.span ? (Word *)plan.runs[0] + index * plan.kept : nullptr,
            adjoins ? index - (threadIdx.x % C2D_WARP >> shift) : -1);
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
__global__ void __launch_bounds__(threads_for_mixed_lines, sizeof(Word) == 4 ? 8 : 6)
    c2d_sort_mixed_lines(const c2d_order_job job, const c2d_order_plan plan,
                         const int lines_of_warp)
{
    __shared__ signed char all_heads[threads_for_mixed_lines];
    const int lane = (int)threadIdx.x % C2D_WARP;
    signed char *const heads = all_heads + (threadIdx.x - lane);
    c2d_await_earlier_kernels();
    if (!c2d_is_as_planned(&job))
        return;
    const int64_t first_line =
        ((int64_t)blockIdx.x * threads_for_mixed_lines + threadIdx.x) / C2D_WARP * lines_of_warp;
    share own = {c2d_line_at(&job, lane < lines_of_warp ? first_line + lane : job.lines), 0, 0, 1};
    const int64_t length = own.line.length;
    if (length > C2D_WARP * Count)
        list_pieces(plan, first_line + lane, length);
    if (length >= 0) { // a line's offsets and then its values would keep the warp waiting twice
        constexpr int lines_ahead = 1 << 16;
        const int64_t *const starts = job.arrays[C2D_ORDER_KEYS].starts;
        if (own.line.group + 2 * lines_ahead < job.lines && job.lines_in_group == 1) {
            c2d_prefetch(starts + own.line.group + 2 * lines_ahead);
            c2d_prefetch(c2d_moved_on(c2d_in_line(&job, &own.line, C2D_ORDER_KEYS, 0), 2 << 20));
        }
    }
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
            own.line = c2d_line_at(&job, done + lane < total
                                             ? first_line + heads[lane - __clz((int)earlier)]
                                             : job.lines);
            own.team = team_for<Count>((int)own.line.length);
        }
        own.count = (int)c2d_max_i64(own.line.length, 0);
        Word words[Count];
        sort</*AreMixed=*/true>(words, job, plan, own,
                                (int)__shfl_sync(c2d_whole_warp, (uint32_t)own.team, 0), false);
        put<Word>(words, job, plan, own, nullptr,
                  are_tiny && plan.results_adjoin ? first_line : -1);
    }
}

// ---- Launches ----

template <class Word, int Count>
c2d_status launch_pieces(const c2d_order_job &job, const c2d_order_plan &plan, c2d_stream stream)
{
    const int team = team_for<Count>((int)c2d_min_i64(job.longest, plan.span));
    const int threads = plan.list ? team : c2d_max_i32(team, C2D_THREADS / 2);
    return c2d_launch_own(c2d_sort_pieces<Word, Count>,
                          {c2d_blocks_for_pieces(&plan, c2d_ceil_div(plan.count, threads / team)),
                           threads, threads * (int)sizeof(c2d_staged<Word, Count>)},
                          nullptr, stream, job, plan, team);
}

// Takes the smallest of the counts whose teams are no larger than those of the first. The smallest
// teams would load and store parts of sectors, and so get more threads.
template <class Word, int Count, int... Smaller>
c2d_status launch_tightest(const c2d_order_job &job, const c2d_order_plan &plan, c2d_stream stream)
{
    if constexpr (sizeof...(Smaller) > 0) {
        constexpr int next[] = {Smaller...};
        const int longest = (int)c2d_min_i64(job.longest, plan.span);
        if (!plan.list && (team_for<next[0]>(longest) == team_for<Count>(longest) ||
                           (sizeof(Word) == 4 && longest <= 32 && longest > 24)))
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
    return c2d_launch_own(
        c2d_sort_mixed_lines<Word, count>,
        {c2d_ceil_div(job.lines, lines_of_warp * threads_for_mixed_lines / C2D_WARP),
         threads_for_mixed_lines, threads_for_mixed_lines * (int)sizeof(c2d_staged<Word, count>)},
        nullptr, stream, job, plan, lines_of_warp);
}

} // namespace

c2d_status c2d_gpu_sort_mixed_lines(const c2d_order_job *job, const c2d_order_plan *plan,
                                    c2d_stream stream)
{
    return (plan->word_bytes == 4   ? launch_mixed<int32_t>
            : plan->word_bytes == 8 ? launch_mixed<int64_t>
                                    : launch_mixed<c2d_wide_word>)(*job, *plan, stream);
}

c2d_status c2d_gpu_sort_pieces(const c2d_order_job *job, const c2d_order_plan *plan,
                               c2d_stream stream)
{
    return (plan->word_bytes == 4   ? launch_tightest<int32_t, 32, 24, 16>
            : plan->word_bytes == 8 ? launch_tightest<int64_t, 16, 12>
                                    : launch_tightest<c2d_wide_word, 8>)(*job, *plan, stream);
}
