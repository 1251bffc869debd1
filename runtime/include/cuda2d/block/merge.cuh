// How threads merge their reducers. The order depends only on the kernel, shape and alignment, so
// the bits repeat from run to run.
#ifndef C2D_BLOCK_MERGE_CUH
#define C2D_BLOCK_MERGE_CUH

#include "cuda2d/thread/reducers.cuh"

template <class Reducer> C2D_DEVICE Reducer c2d_exchange(const Reducer &mine, int lane_bit)
{
    uint32_t words[(sizeof(Reducer) + 3) / 4] = {};
    memcpy(words, &mine, sizeof mine);
    C2D_UNROLL
    for (uint32_t &word : words)
        word = __shfl_xor_sync(c2d_whole_warp, word, lane_bit);
    Reducer theirs;
    memcpy(&theirs, words, sizeof theirs);
    return theirs;
}

// A kernel's merges share one buffer, with room for `Count` of the largest reducer.
template <int Count> C2D_DEVICE void *c2d_merge_buffer()
{
    __shared__ uint4 buffer[Count];
    return buffer;
}

// Merges within each group of `lanes` consecutive threads, and gives all of them the result.
// `lanes` is a power of two. The whole warp calls this, and above 32 lanes the whole block.
// Unrolled, it ends sooner, but takes registers that cost a kernel of many short rows a block.
template <bool IsUnrolled = true, class Reducer>
C2D_DEVICE void c2d_merge_in_warp(Reducer &reducer, int lanes)
{
    C2D_UNROLL_BY(IsUnrolled ? 5 : 1)
    for (int bit = 1; bit < C2D_WARP && bit < lanes; bit *= 2)
        reducer.merge(c2d_exchange(reducer, bit));
}

template <bool IsUnrolled = true, class Reducer>
C2D_DEVICE void c2d_merge_lanes(Reducer &reducer, int lanes, bool is_first = false)
{
    c2d_merge_in_warp<IsUnrolled>(reducer, lanes);
    if (lanes <= C2D_WARP)
        return;
    Reducer *const of_warp = (Reducer *)c2d_merge_buffer<C2D_WARP>();
    const unsigned warp = threadIdx.x / C2D_WARP, last = (unsigned)lanes / C2D_WARP - 1;
    if (!is_first) // of the kernel's merges, so that nobody still reads the buffer
        __syncthreads();
    if (threadIdx.x % C2D_WARP == 0)
        of_warp[warp] = reducer;
    __syncthreads();
    reducer = of_warp[(warp & ~last) | (threadIdx.x & last)];
    c2d_merge_in_warp<IsUnrolled>(reducer, lanes / C2D_WARP);
}

// Merges the threads that are `stride` apart among a block's blockDim.x. The first `stride` get the
// results.
template <class Reducer> C2D_DEVICE void c2d_merge_strided(Reducer &reducer, int stride)
{
    const int threads = (int)blockDim.x;
    for (int bit = stride; bit < C2D_WARP && bit < threads; bit *= 2)
        reducer.merge(c2d_exchange(reducer, bit));
    if (threads <= c2d_max_i32(stride, C2D_WARP))
        return;
    Reducer *const of_thread = (Reducer *)c2d_merge_buffer<C2D_THREADS>();
    const int thread = (int)threadIdx.x, step = c2d_max_i32(stride, C2D_WARP);
    __syncthreads();
    of_thread[thread] = reducer;
    __syncthreads();
    C2D_UNROLL
    for (int k = 1; k < C2D_THREADS / C2D_WARP; k++)
        if (thread < stride && k * step < threads)
            reducer.merge(of_thread[thread + k * step]);
}

#endif
