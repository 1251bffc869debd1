// Launches. Every kernel takes a schedule and the op's arguments, and starts with
// c2d_await_earlier_kernels().
//
// Each shared library has a CUDA runtime of its own, which knows only that library's kernels. So
// whatever hands a kernel to CUDA is here and static, and cannot be bound to another's copy.
#ifndef C2D_LAUNCH_CUH
#define C2D_LAUNCH_CUH

#include "cuda2d/call/call.h"
#include "cuda2d/thread/device.cuh"

// From sm_90 on, a kernel is launched while the one before it still runs, and waits here. It
// lets the next one start only after that, so that no kernel ever overlaps the one before last.
C2D_DEVICE void c2d_await_earlier_kernels()
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

static inline void c2d_note_result(c2d_call *call, cudaError_t result)
{
    if (result == cudaSuccess)
        return;
    cudaGetLastError();
    c2d_call_failed(call, result);
}

struct c2d_kernel_facts {
    bool awaits;      // it was compiled to wait for the kernel before it
    int most_threads; // in a block, as a power of two, for which its registers suffice
};

static inline c2d_kernel_facts c2d_facts_of(c2d_call *call, const void *kernel)
{
    constexpr int remembered = 31;
    static thread_local struct {
        const void *kernel;
        int ordinal;
        c2d_kernel_facts facts;
    } answers[remembered];

    int ordinal = 0;
    auto &answer = answers[(uintptr_t)kernel % remembered];
    cudaError_t result = cudaGetDevice(&ordinal);
    if (result == cudaSuccess && (answer.kernel != kernel || answer.ordinal != ordinal)) {
        cudaFuncAttributes attributes;
        result = cudaFuncGetAttributes(&attributes, kernel);
        // The GPU's generation does not settle the first: it may run an older architecture's PTX.
        if (result == cudaSuccess)
            answer = {kernel,
                      ordinal,
                      {attributes.ptxVersion >= 90,
                       1 << (31 - __builtin_clz((unsigned)attributes.maxThreadsPerBlock))}};
    }
    c2d_note_result(call, result);
    return result == cudaSuccess ? answer.facts : c2d_kernel_facts{false, C2D_THREADS};
}

template <class Schedule, class Args> using c2d_kernel = void (*)(Schedule, Args);

template <class Schedule, class Args>
static void c2d_launch_blocks(c2d_call *call, c2d_kernel<Schedule, Args> kernel, int64_t blocks,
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
    config.stream = c2d_cuda_stream(c2d_call_stream(call));
    config.attrs = &overlap;
    config.numAttrs = c2d_facts_of(call, (const void *)kernel).awaits ? 1 : 0;
    if (c2d_call_status(call) == C2D_OK)
        c2d_note_result(call, cudaLaunchKernelEx(&config, kernel, schedule, args));
}

// An element-wise stage, with a block for each tile.
template <class Schedule, class Args>
static void c2d_launch(c2d_call *call, int stage, const Args &args,
                       c2d_kernel<Schedule, Args> kernel)
{
    const Schedule schedule(c2d_call_shape(call, stage));
    c2d_launch_blocks(call, kernel, schedule.tiles(), C2D_THREADS, schedule, args);
}

// The same with a second kernel, for the views that the first one's schedule does not suit.
template <class Schedule, class Other, class Args>
static void c2d_launch(c2d_call *call, int stage, const Args &args,
                       c2d_kernel<Schedule, Args> kernel, c2d_kernel<Other, Args> other)
{
    const Schedule schedule(c2d_call_shape(call, stage));
    if (schedule.suits())
        c2d_launch_blocks(call, kernel, schedule.tiles(), C2D_THREADS, schedule, args);
    else
        c2d_launch(call, stage, args, other);
}

#endif
