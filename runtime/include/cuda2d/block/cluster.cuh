// Merges among the blocks of a cluster, which can write to each other's shared memory. Launches
// make clusters only of kernels that were compiled for sm_90 or later.
#ifndef C2D_BLOCK_CLUSTER_CUH
#define C2D_BLOCK_CLUSTER_CUH

#include "cuda2d/block/merge.cuh"

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define C2D_IF_CLUSTERS_EXIST(...) __VA_ARGS__
#else
#define C2D_IF_CLUSTERS_EXIST(...)
#endif

enum { C2D_MOST_CLUSTER_BLOCKS = 8 }; // which every GPU with clusters allows

// Where a block receives the other blocks' results of one reduction.
struct c2d_mailbox {
    uint4 letters[C2D_MOST_CLUSTER_BLOCKS];
};

// No block may be written to before it runs. So every thread calls the first of these when it
// starts, and the second before its first merge.
C2D_DEVICE void c2d_announce_block() { C2D_IF_CLUSTERS_EXIST(__cluster_barrier_arrive_relaxed();) }
C2D_DEVICE void c2d_await_other_blocks() { C2D_IF_CLUSTERS_EXIST(__cluster_barrier_wait();) }

// A barrier for all threads of the cluster.
C2D_DEVICE void c2d_meet_other_blocks()
{
    C2D_IF_CLUSTERS_EXIST(__cluster_barrier_arrive(); __cluster_barrier_wait();)
}

// The same place in the shared memory of another block.
template <class T> C2D_DEVICE T *c2d_in_block(T *own, [[maybe_unused]] int block)
{
    C2D_IF_CLUSTERS_EXIST(own = (T *)__cluster_map_shared_rank(own, (unsigned)block);)
    return own;
}

// Every thread brings its block's result, and leaves with the cluster's. A mailbox serves once.
template <class Reducer>
C2D_DEVICE void c2d_merge_blocks(Reducer &reducer, int blocks, c2d_mailbox *mailbox)
{
    const unsigned last = (unsigned)blocks - 1;
    if (threadIdx.x <= last)
        *(Reducer *)c2d_in_block(&mailbox->letters[blockIdx.x & last], (int)threadIdx.x) = reducer;
    c2d_meet_other_blocks();
    reducer = *(const Reducer *)&mailbox->letters[threadIdx.x & last];
    c2d_merge_in_warp(reducer, blocks);
}

#endif
