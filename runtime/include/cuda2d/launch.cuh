// Launches. Every kernel takes a schedule and the op's arguments, and starts with
// c2d_await_earlier_kernels().
#ifndef C2D_LAUNCH_CUH
#define C2D_LAUNCH_CUH

#include "bytes.cuh"

// From sm_90 on, a kernel is launched while the one before it still runs, and waits here.
C2D_DEVICE void c2d_await_earlier_kernels()
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

template <class Schedule, class Args> using c2d_kernel = void (*)(Schedule, Args);

template <class Schedule, class Args>
void c2d_launch_blocks(c2d_call *call, c2d_kernel<Schedule, Args> kernel, int64_t blocks,
                       int threads, const Schedule &schedule, const Args &args)
{
    if (!c2d_call_may_launch(call, blocks))
        return;
    cudaLaunchAttribute overlap = {};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config = {};
    config.gridDim = dim3((unsigned)blocks);
    config.blockDim = dim3((unsigned)threads);
    config.stream = c2d_call_stream(call);
    config.attrs = &overlap;
    config.numAttrs = c2d_call_may_overlap(call, (const void *)kernel) ? 1 : 0;
    if (c2d_call_status(call) == C2D_OK)
        c2d_call_launched(call, cudaLaunchKernelEx(&config, kernel, schedule, args));
}

// An element-wise stage, with a block for each tile.
template <class Schedule, class Args>
void c2d_launch(c2d_call *call, int stage, const Args &args, c2d_kernel<Schedule, Args> kernel)
{
    const Schedule schedule(call, stage);
    c2d_launch_blocks(call, kernel, schedule.tiles(), C2D_THREADS, schedule, args);
}

// The same with a second kernel, for the views that the first one's schedule does not suit.
template <class Schedule, class Other, class Args>
void c2d_launch(c2d_call *call, int stage, const Args &args, c2d_kernel<Schedule, Args> kernel,
                c2d_kernel<Other, Args> other)
{
    const Schedule schedule(call, stage);
    if (schedule.suits())
        c2d_launch_blocks(call, kernel, schedule.tiles(), C2D_THREADS, schedule, args);
    else
        c2d_launch(call, stage, args, other);
}

#endif
