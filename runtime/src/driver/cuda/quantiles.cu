// Quantiles of long lines. A block counts the keys by their first digit, finds the one that has the
// wanted rank, and goes on with the next digit of the keys that have that. The pieces of a split
// line add their counts in scratch memory, with a launch for each digit and one for the result.
#include "cuda2d/block/scan.cuh"
#include "cuda2d/thread/stretch.cuh"
#include "driver/cuda/own_launch.cuh"

namespace {

constexpr int threads = 128;
using counter = unsigned long long;

// Keys count up from the least there is. NaN is left where its bits put it, since it spoils any
// result.
template <class T> struct digits {
    using Key = std::make_unsigned_t<c2d_key_for<T>>;
    static constexpr int size = 8 * sizeof(Key), width = C2D_DIGIT_BITS(sizeof(T));
    static constexpr int count = C2D_DIGITS(sizeof(T)), bins = 1 << width;

    // The last digit may be short.
    static C2D_DEVICE int shift_of(int digit)
    {
        return c2d_max_i32(size - (digit + 1) * width, size - 8 * (int)sizeof(T));
    }

    static C2D_DEVICE int64_t widened(Key key) { return (int64_t)((uint64_t)key << (64 - size)); }
};

// What the last digit's pass learns besides. Both are maxima, so that zeros can start them.
struct extremes {
    counter magnitude; // which shows a NaN
    counter not_gap;   // from the keys that are counted to the next one

    C2D_DEVICE void merge(const extremes &other)
    {
        magnitude = c2d_later(magnitude, other.magnitude),
        not_gap = c2d_later(not_gap, other.not_gap);
    }
};

// Of the keys from `low` to `low + range`.
template <class T, bool IsLast>
C2D_DEVICE extremes count_digit(unsigned *bins, const c2d_stretch<c2d_stored_keys<T>> &stretch,
                                const c2d_key_form &form, typename digits<T>::Key low,
                                typename digits<T>::Key range, int shift)
{
    using Key = typename digits<T>::Key;
    Key magnitude = 0, least_gap = ~(Key)0;
    stretch.for_own_quads((int)threadIdx.x, threads, [&](const auto &quad, bool is_whole) {
        C2D_UNROLL
        for (int k = 0; k < C2D_QUAD; k++) {
            const Key distance = (Key)c2d_key_of_number(form, quad.bits[k]) - low;
            if (distance <= range && (is_whole || stretch.has(quad.first + k)))
                atomicAdd(bins + (distance >> shift), 1U);
            if (IsLast) { // a key that is not beyond wraps around, to a wider gap than any
                magnitude = c2d_later(magnitude, (Key)((Key)quad.bits[k] << 1));
                least_gap = c2d_earlier(least_gap, (Key)(distance - range - 1));
            }
        }
    });
    return {magnitude, ~(counter)least_gap};
}

// Leaves in found[n] the bin that has the rank `rank + n`, if any does, and in `before` how many
// lie before the first of those.
template <int Bins, class Count>
C2D_DEVICE void find_bins(const Count *bins, int64_t rank, int *found, int64_t *before)
{
    constexpr int own_bins = Bins / threads;
    Count counts[own_bins], total = 0;
    C2D_UNROLL
    for (int k = 0; k < own_bins; k++)
        total += counts[k] = bins[threadIdx.x * own_bins + k];
    using Sum = c2d_sum<std::conditional_t<sizeof(Count) == 8, int64_t, int32_t>>;
    const Sum own[] = {Sum::of(total, 0)};
    int64_t earlier = c2d_scan_in_block<threads / C2D_WARP>(own, 1, threads).before[0].result(0);
    if (rank + 1 >= earlier && rank < earlier + (int64_t)total) {
        C2D_UNROLL
        for (int k = 0; k < own_bins; earlier += (int64_t)counts[k++]) {
            if ((uint64_t)(rank - earlier) < counts[k])
                found[0] = (int)threadIdx.x * own_bins + k, *before = earlier;
            if ((uint64_t)(rank + 1 - earlier) < counts[k])
                found[1] = (int)threadIdx.x * own_bins + k;
        }
    }
    __syncthreads();
}

template <class T>
C2D_DEVICE void find_quantile(const c2d_order_job &job, const c2d_line &line,
                              const c2d_stretch<c2d_stored_keys<T>> &stretch, counter *totals,
                              int launch)
{
    using Digits = digits<T>;
    using Key = typename Digits::Key;
    alignas(16) __shared__ unsigned bins[Digits::bins];
    __shared__ int found[2];
    __shared__ int64_t before;
    const c2d_quantile quantile = c2d_quantile_in(&job, &line);
    extremes *const all_ends =
        totals ? (extremes *)(totals + Digits::count * Digits::bins) : nullptr;
    extremes ends = {};
    int64_t rank = quantile.ranks[0];
    Key low = (Key)1 << (Digits::size - 1), range = ~(Key)0;
    for (int digit = 0;; digit++) {
        const int shift = Digits::shift_of(digit);
        const bool is_last = digit == Digits::count - 1;
        __syncthreads();
        if (threadIdx.x == 0)
            found[1] = -1;
        const c2d_key_form form = c2d_in_registers(job.keys);
        if (digit < launch) {
            find_bins<Digits::bins>(totals + digit * Digits::bins, rank, found, &before);
            ends = *all_ends;
        } else {
            for (int bin = (int)threadIdx.x; bin < Digits::bins; bin += threads)
                bins[bin] = 0;
            __syncthreads();
            if (is_last) {
                ends = count_digit<T, true>(bins, stretch, form, low, range, shift);
                c2d_merge_lanes(ends, threads);
            } else {
                count_digit<T, false>(bins, stretch, form, low, range, shift);
                __syncthreads();
            }
            if (totals) {
                for (int bin = (int)threadIdx.x; bin < Digits::bins; bin += threads)
                    if (bins[bin])
                        atomicAdd(totals + digit * Digits::bins + bin, (counter)bins[bin]);
                if (is_last && threadIdx.x == 0)
                    atomicMax(&all_ends->magnitude, ends.magnitude),
                        atomicMax(&all_ends->not_gap, ends.not_gap);
                return;
            }
            find_bins<Digits::bins>(bins, rank, found, &before);
        }
        if (is_last)
            break;
        rank -= before, low += (Key)found[0] << shift, range = ((Key)1 << shift) - 1;
    }
    if (threadIdx.x)
        return;
    const int shift = Digits::shift_of(Digits::count - 1);
    const Key own = low + ((Key)found[0] << shift);
    const Key next = quantile.ranks[1] == quantile.ranks[0] ? own
                     : found[1] >= 0                        ? low + ((Key)found[1] << shift)
                                                            : low + range + 1 + (Key)~ends.not_gap;
    const int64_t keys[] = {Digits::widened(own), Digits::widened(next),
                            Digits::widened((Key)ends.magnitude >> 1)};
    c2d_put_quantile(&job, &line, quantile.weight, keys);
}

template <class T>
__global__ void __launch_bounds__(threads, sizeof(T) == 8 ? 4 : 8)
    c2d_find_quantiles(const c2d_order_job job, const c2d_order_plan plan, const int launch)
{
    c2d_await_earlier_kernels();
    const int64_t count = c2d_count_pieces(&job, &plan), step = job.arrays[C2D_ORDER_KEYS].step;
    for (int64_t turn = blockIdx.x; turn < count; turn += gridDim.x) {
        // A launch starts with what the one before it has left in the cache.
        const int64_t index = launch % 2 ? count - 1 - turn : turn;
        const c2d_order_piece piece = c2d_piece_at(&plan, index);
        const c2d_line line = c2d_line_at(&job, piece.line);
        const bool is_split = line.length > plan.span;
        if (line.length < 0 || (is_split ? launch == digits<T>::count && piece.number : launch > 0))
            continue;
        const int64_t start = piece.number * plan.span;
        const int64_t slot = plan.list ? index - piece.number : piece.line;
        find_quantile<T>(job, line,
                         {{c2d_in_line(&job, &line, C2D_ORDER_KEYS, start), step},
                          (int)c2d_min_i64(line.length - start, plan.span)},
                         is_split ? (counter *)plan.runs[0] + slot * C2D_DIGIT_COUNTERS(sizeof(T))
                                  : nullptr,
                         launch);
    }
}

} // namespace

c2d_status c2d_gpu_find_quantiles(const c2d_order_job *job, const c2d_order_plan *plan,
                                  c2d_stream stream)
{
    return c2d_for_bytes(job->keys.bytes, [&](auto bits) {
        using T = decltype(bits);
        for (int launch = 0; launch <= (plan->in_line > 1 ? digits<T>::count : 0); launch++)
            C2D_TRY(c2d_launch_own(c2d_find_quantiles<T>,
                                   {c2d_blocks_for_pieces(plan, plan->count), threads}, nullptr,
                                   stream, *job, *plan, launch));
        return C2D_OK;
    });
}
