// A bitonic sorting network over the registers of a team of threads. Thread t of a team has the
// items from t * Count on. Threads exchange them by shuffles within a warp, and through shared
// memory beyond it.
#ifndef C2D_SRC_CUDA_SORTING_NETWORK_CUH
#define C2D_SRC_CUDA_SORTING_NETWORK_CUH

#include "cuda2d/thread/device.cuh"
#include "driver/ordering.h"

C2D_DEVICE bool operator<(const c2d_item &a, const c2d_item &b)
{
    return a.key < b.key || (a.key == b.key && a.tag < b.tag);
}

C2D_DEVICE uint32_t c2d_from_lane_xor(uint32_t word, int bits)
{
    return __shfl_xor_sync(c2d_whole_warp, word, bits);
}

C2D_DEVICE uint64_t c2d_from_lane_xor(uint64_t word, int bits)
{
    const uint64_t high = c2d_from_lane_xor((uint32_t)(word >> 32), bits);
    return high << 32 | c2d_from_lane_xor((uint32_t)word, bits);
}

C2D_DEVICE c2d_item c2d_from_lane_xor(c2d_item item, int bits)
{
    return {c2d_from_lane_xor(item.key, bits), c2d_from_lane_xor(item.tag, bits)};
}

template <class Item> C2D_DEVICE void c2d_put_in_order(Item &first, Item &second)
{
    const bool swaps = second < first;
    const Item lesser = swaps ? second : first;
    second = swaps ? first : second;
    first = lesser;
}

// With `InBlock`, the one team starts at thread 0, and the whole block makes each call. Without it,
// a warp may have several teams.
template <class Item, int Count, bool InBlock> struct c2d_network {
    Item (&items)[Count];
    int threads;  // of a team, as a power of two
    Item *shared; // for Count items of each

    C2D_DEVICE void sort() const
    {
        if (is_busy())
            sort_own<Count>();
        C2D_DO_NOT_UNROLL
        for (int merged = 2; merged <= threads; merged *= 2) {
            exchange</*IsMirrored=*/true>(merged - 1, merged / 2);
            merge_from(merged / 4);
        }
    }

    // For items that first rise and then fall.
    C2D_DEVICE void merge() const { merge_from(threads / 2); }

private:
    C2D_DEVICE bool is_busy() const
    {
        return !InBlock || (int)(threadIdx.x & ~(C2D_WARP - 1U)) < threads;
    }

    template <int Distance> C2D_DEVICE void merge_own() const
    {
        if constexpr (Distance > 0) {
            C2D_UNROLL
            for (int k = 0; k < Count; k++)
                if (!(k & Distance))
                    c2d_put_in_order(items[k], items[k | Distance]);
            merge_own<Distance / 2>();
        }
    }

    template <int Size> C2D_DEVICE void sort_own() const
    {
        if constexpr (Size > 1) {
            sort_own<Size / 2>();
            C2D_UNROLL
            for (int k = 0; k < Count; k++)
                if (!(k & Size / 2))
                    c2d_put_in_order(items[k], items[k ^ (Size - 1)]);
            merge_own<Size / 4>();
        }
    }

    C2D_DEVICE void merge_from(int first_distance) const
    {
        C2D_DO_NOT_UNROLL
        for (int distance = first_distance; distance > 0; distance /= 2)
            exchange</*IsMirrored=*/false>(distance, distance);
        if (is_busy())
            merge_own<Count / 2>();
    }

    // With the thread whose number differs in `bits`. The one that has `side` keeps the greater.
    template <bool IsMirrored> C2D_DEVICE void exchange(int bits, int side) const
    {
        const int own = (int)threadIdx.x;
        const bool is_across_warps = InBlock && bits >= C2D_WARP;
        Item others[Count];
        if (is_across_warps) {
            __syncthreads();
            C2D_UNROLL
            for (int k = 0; k < Count; k++)
                if (is_busy())
                    shared[k * threads + own] = items[k];
            __syncthreads();
        }
        if (!is_busy())
            return;
        if (is_across_warps) {
            C2D_UNROLL
            for (int k = 0; k < Count; k++)
                others[k] = shared[(IsMirrored ? Count - 1 - k : k) * threads + (own ^ bits)];
        } else {
            C2D_UNROLL
            for (int k = 0; k < Count; k++)
                others[k] = c2d_from_lane_xor(items[IsMirrored ? Count - 1 - k : k], bits);
        }
        C2D_UNROLL
        for (int k = 0; k < Count; k++)
            items[k] = (others[k] < items[k]) == !(own & side) ? others[k] : items[k];
    }
};

#endif
