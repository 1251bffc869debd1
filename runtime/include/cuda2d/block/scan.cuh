// Scans among a block's threads. As in merge.cuh, the order is fixed, so the bits repeat.
#ifndef C2D_BLOCK_SCAN_CUH
#define C2D_BLOCK_SCAN_CUH

#include "cuda2d/block/merge.cuh"

template <class Reducer> C2D_DEVICE Reducer c2d_merged(Reducer earlier, const Reducer &later)
{
    earlier.merge(later);
    return earlier;
}

// For each of `Count` scans that run side by side.
template <class Reducer, int Count> struct c2d_prefixes {
    Reducer before[Count]; // this thread
    Reducer all[Count];
};

// A line is the threads that are `stride` apart, in a group of `span` consecutive ones. Both are
// powers of two. The whole warp calls this.
template <class Reducer, int Count>
C2D_DEVICE auto c2d_scan_in_warp(const Reducer (&own)[Count], int stride, int span)
{
    span = c2d_min_i32(span, C2D_WARP);
    const int lane = (int)threadIdx.x % C2D_WARP, place = lane & (span - 1);
    c2d_prefixes<Reducer, Count> found;
    C2D_UNROLL
    for (int k = 0; k < Count; k++)
        found.before[k] = Reducer::none(), found.all[k] = own[k];
    C2D_UNROLL
    for (int bit = 1; bit < C2D_WARP; bit *= 2) {
        if (bit >= span)
            break;
        if (bit < stride)
            continue;
        C2D_UNROLL
        for (int k = 0; k < Count; k++) {
            const Reducer theirs = c2d_exchange(found.all[k], bit);
            if (place & bit)
                found.before[k] = c2d_merged(theirs, found.before[k]);
            found.all[k] = c2d_merged(place & bit ? theirs : found.all[k],
                                      place & bit ? found.all[k] : theirs);
        }
    }
    return found;
}

// The same for groups of any size. Above a warp's, the whole block calls it. `Slots` is at least
// the block's warps times the stride, or else its threads.
template <int Slots, class Reducer, int Count>
C2D_DEVICE auto c2d_scan_in_block(const Reducer (&own)[Count], int stride, int span)
{
    auto found = c2d_scan_in_warp(own, stride, span);
    const int unit = c2d_max_i32(stride, C2D_WARP); // threads that have been scanned together
    if (span <= unit)
        return found;
    using Slot = Reducer[Count];
    Slot *const slots = (Slot *)c2d_merge_buffer<(Slots * sizeof(Slot) + 15) / 16>();
    const int thread = (int)threadIdx.x, shift = 31 - __clz(unit), line = thread & (stride - 1);
    __syncthreads();
    C2D_UNROLL
    for (int k = 0; k < Count; k++)
        if ((thread & (unit - 1)) < stride)
            slots[(thread >> shift) * stride + line][k] = found.all[k];
    __syncthreads();

    Reducer so_far[Count];
    C2D_UNROLL
    for (Reducer &reducer : so_far)
        reducer = Reducer::none();
    const int first = (thread & -span) >> shift;
    for (int other = first; other < first + (span >> shift); other++) {
        C2D_UNROLL
        for (int k = 0; k < Count; k++) {
            if (other == thread >> shift)
                found.before[k].merge(so_far[k]);
            so_far[k].merge(slots[other * stride + line][k]);
        }
    }
    C2D_UNROLL
    for (int k = 0; k < Count; k++)
        found.all[k] = so_far[k];
    return found;
}

// Scans a place's terms, after `so_far`, which moves on past them. They are `Runs` runs of
// consecutive elements of a row: first every thread's first run, and so on. `among_threads` is one
// of the two functions above.
template <int Runs, class Reducer, class Place, class T, class Scan>
C2D_DEVICE auto c2d_scan_runs(Reducer &so_far, const Place &at,
                              const c2d_outputs<T, 1, Place::size> &terms,
                              const Scan &among_threads)
{
    constexpr int length = Place::size / Runs;
    Reducer within[Place::size], totals[Runs];
    C2D_UNROLL
    for (int e = 0; e < Place::size; e++) {
        const Reducer term = at.has(e) ? Reducer::of(terms.values[e], 0) : Reducer::none();
        totals[e / length] = within[e] = e % length ? c2d_merged(within[e - 1], term) : term;
    }
    const auto found = among_threads(totals);
    c2d_repeated<T, 1, Place::size, 1> results;
    C2D_UNROLL
    for (int run = 0; run < Runs; run++) {
        const Reducer before = c2d_merged(so_far, found.before[run]);
        C2D_UNROLL
        for (int e = run * length; e < (run + 1) * length; e++)
            results.values[e].channels[0] = c2d_merged(before, within[e]).result(0);
        so_far.merge(found.all[run]);
    }
    return results;
}

#endif
