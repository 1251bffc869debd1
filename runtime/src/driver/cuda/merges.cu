// Merges the sorted runs of a line's pieces in pairs, with a launch for each doubling.
#include "driver/cuda/own_launch.cuh"
#include "driver/cuda/sorted_words.cuh"

namespace {

template <class Word> struct run_pair {
    const Word *first, *second;
    int64_t first_count, second_count;
    bool ties_zeros; // since they are the plain keys of reals

    // Of equal words, those of the first run come first.
    C2D_DEVICE bool overtakes(Word later, Word earlier) const
    {
        if constexpr (sizeof(Word) < 16)
            return later < earlier && !(ties_zeros && later == -1 && earlier == 0);
        else
            return later < earlier;
    }

    // How many of the merged run's words before that rank come from the first. A warp finds that
    // together, in a fifth of the waits for memory.
    C2D_DEVICE int64_t split(int64_t rank) const
    {
        int64_t low = c2d_max_i64(rank - second_count, 0), high = c2d_min_i64(rank, first_count);
        while (low < high) {
            const int64_t step = (high - low + C2D_WARP - 1) / C2D_WARP;
            const int64_t tried = low + step * (threadIdx.x % C2D_WARP + 1) - 1;
            const int stays = __popc(
                __ballot_sync(c2d_whole_warp,
                              tried < high && !overtakes(second[rank - 1 - tried], first[tried])));
            low += stays * step;
            high = c2d_min_i64(high, low + step - 1);
        }
        return low;
    }
};

// Gives each thread its words among the merged run's `count` from `begin` on.
template <class Word, int Count>
C2D_DEVICE void merge_part(Word (&words)[Count], const run_pair<Word> &runs, int64_t begin,
                           int count)
{
    __shared__ int64_t splits[2];
    const int own = (int)threadIdx.x;
    // The gaps are for ordered data, in which all threads go through one run in step.
    const auto at = [](int nth) -> Word & {
        return ((Word *)C2D_LAUNCHED_SHARED_MEMORY)[nth + (unsigned)nth / Count];
    };
    __syncthreads();
    if (own < 2 * C2D_WARP) {
        const int64_t split = runs.split(begin + own / C2D_WARP * count);
        if (own % C2D_WARP == 0)
            splits[own / C2D_WARP] = split;
    }
    __syncthreads();
    const int middle = (int)(splits[1] - splits[0]);
    const Word *const first = runs.first + splits[0], *const second =
                                                          runs.second + (begin - splits[0]);
    C2D_UNROLL_BY(8)
    for (int nth = own; nth < count; nth += C2D_THREADS) {
        const Word *const source = nth < middle ? first + nth : second + (nth - middle);
        __pipeline_memcpy_async(&at(nth), source, sizeof(Word));
    }
    c2d_await_tiles();

    const int rank = c2d_min_i32(own * Count, count);
    int left = c2d_max_i32(rank - (count - middle), 0);
    for (int high = c2d_min_i32(rank, middle); left < high;) {
        const int tried = (left + high) / 2;
        if (runs.overtakes(at(middle + rank - 1 - tried), at(tried)))
            high = tried;
        else
            left = tried + 1;
    }
    int right = middle + rank - left;
    const auto peek = [&](int nth) { return at(c2d_min_i32(nth, count - 1)); };
    Word from_left = peek(left), from_right = peek(right);
    C2D_UNROLL
    for (Word &word : words) {
        const bool takes_right =
            right < count && (left >= middle || runs.overtakes(from_right, from_left));
        word = takes_right ? from_right : from_left;
        const Word next = peek(takes_right ? ++right : ++left);
        from_right = takes_right ? next : from_right, from_left = takes_right ? from_left : next;
    }
    __syncthreads();
}

// Each run so far stands for 1 << level pieces. A block makes one piece's share of the next.
template <class Word>
__global__ void __launch_bounds__(C2D_THREADS, 4)
    c2d_merge_runs(const c2d_order_job job, const c2d_order_plan plan, const int level)
{
    const int64_t width = INT64_C(1) << level, covered = width * plan.span;
    c2d_await_earlier_kernels();
    const int64_t split_pieces = c2d_is_as_planned(&job) ? c2d_count_split_pieces(&plan) : 0;
    for (int64_t index = blockIdx.x; index < split_pieces; index += gridDim.x) {
        const c2d_order_piece piece = c2d_piece_at(&plan, index);
        const c2d_line line = c2d_line_at(&job, piece.line);
        const int64_t within = piece.number & (2 * width - 1);
        const int64_t left = line.length - (piece.number - within) * plan.span;
        const int64_t most = c2d_min_i64(covered, job.wanted);
        const Word *const first =
            (const Word *)(level % 2 ? plan.runs[1] : plan.runs[0]) + (index - within) * plan.kept;
        const int64_t begin = within * plan.kept;
        const int64_t count = c2d_min_i64(c2d_min_i64(left, job.wanted) - begin, plan.kept);
        if (line.length <= covered || count <= 0)
            continue;
        Word words[C2D_SORTED_BYTES_OF_THREAD / sizeof(Word)];
        merge_part(words,
                   {first, left > covered ? first + width * plan.kept : first,
                    c2d_min_i64(left, most), c2d_clamp_i64(left - covered, 0, most),
                    !plan.has_tags && job.keys.flips},
                   begin, (int)count);
        const auto ranks = c2d_stage_ranks(job, plan, words, C2D_THREADS, begin, (int)count);
        if (line.length > 2 * covered) {
            ranks.copy_to((Word *)(level % 2 ? plan.runs[0] : plan.runs[1]) +
                          (index - within) * plan.kept);
            continue;
        }
        ranks.put_results(line);
        for (int64_t rank = line.length + threadIdx.x;
             begin == 0 && job.form == C2D_TOP && rank < job.wanted; rank += C2D_THREADS)
            c2d_put_nothing(&job, &line, rank);
    }
}

} // namespace

c2d_status c2d_gpu_merge_runs(const c2d_order_job *job, const c2d_order_plan *plan,
                              c2d_stream stream)
{
    const auto kernel = plan->word_bytes == 4   ? c2d_merge_runs<int32_t>
                        : plan->word_bytes == 8 ? c2d_merge_runs<int64_t>
                                                : c2d_merge_runs<c2d_wide_word>;
    for (int level = 0; plan->in_line > INT64_C(1) << level; level++)
        C2D_TRY(c2d_launch_own(kernel,
                               {c2d_blocks_for_pieces(plan, plan->split_count), C2D_THREADS,
                                C2D_THREADS * (C2D_SORTED_BYTES_OF_THREAD + 16)},
                               nullptr, stream, *job, *plan, level));
    return C2D_OK;
}
