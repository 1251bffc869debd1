// Launches of the runtime's own kernels. Like an op's, each starts with
// c2d_await_earlier_kernels().
#ifndef C2D_SRC_CUDA_OWN_LAUNCH_CUH
#define C2D_SRC_CUDA_OWN_LAUNCH_CUH

#include "cuda2d/launch/launch.cuh"
#include "driver/cuda/calls.h"

// If `loops_over` is given, the kernel takes that many blocks' work in as many as it gets.
template <class... Parameters>
static c2d_status c2d_launch_own(void (*kernel)(Parameters...), c2d_blocks blocks,
                                 const c2d_extent *loops_over, c2d_stream stream,
                                 const Parameters &...arguments)
{
    c2d_kernel_facts facts;
    C2D_TRY(c2d_gpu_launch_status(c2d_recall_facts(&facts, (const void *)kernel)));
    if (loops_over)
        blocks.count =
            c2d_blocks_for(blocks.count, *loops_over, facts, /*for_each_multiprocessor=*/32);
    cudaLaunchAttribute attributes[2] = {};
    cudaLaunchConfig_t config = {};
    if (blocks.shared_bytes > 40 << 10) // beyond 48 KB in all, a launch needs leave
        C2D_TRY(c2d_gpu_launch_status(
            cudaFuncSetAttribute((const void *)kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 facts.most_shared_bytes)));
    c2d_describe_launch(config, attributes, facts, blocks, stream);
    return c2d_gpu_launch_status(cudaLaunchKernelEx(&config, kernel, arguments...));
}

#endif
