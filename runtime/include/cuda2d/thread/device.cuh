// What all device code starts from.
#ifndef C2D_THREAD_DEVICE_CUH
#define C2D_THREAD_DEVICE_CUH

#include <cuda_runtime.h>

#include "cuda2d/element/element.h"

#if defined(__CUDACC__) && C2D_CUDA_MAJOR && CUDART_VERSION / 1000 != C2D_CUDA_MAJOR
#error "cuda2dgen was built with another major version of CUDA: build it again with this one"
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 750
#error "cuda2dgen's kernels need sm_75 or later, and CUDA 12's default is older: pass -arch=sm_75"
#endif

#define C2D_DEVICE __device__ __forceinline__

// For host code that every launch calls. A copy for each kernel would only slow the build.
#define C2D_COMPILED_ONCE static __attribute__((noinline, unused))

enum { C2D_WARP = 32, C2D_THREADS = 256, C2D_SECTOR_BYTES = 32 };
constexpr unsigned c2d_whole_warp = 0xffffffff;

// For launch bounds: the blocks that a multiprocessor's registers must suffice for. nvcc warns if
// they have more threads than the architecture can run.
__host__ C2D_DEVICE constexpr int c2d_blocks_at_once(int wanted, int threads = C2D_THREADS)
{
#ifdef __CUDA_ARCH__
    constexpr int architecture = __CUDA_ARCH__;
#else
    constexpr int architecture = 0;
#endif
    const bool is_large =
        architecture == 0 || architecture == 800 || architecture / 100 == 9 || architecture == 1000;
    const int most = (is_large ? 2048 : architecture == 750 ? 1024 : 1536) / threads;
    return wanted < most ? wanted : most;
}

// From sm_90 on, a kernel is launched while the one before it still runs, and waits here. It
// lets the next one start only after that, so that no kernel ever overlaps the one before last.
C2D_DEVICE void c2d_await_earlier_kernels([[maybe_unused]] bool lets_next_start = true)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
    if (lets_next_start)
        asm volatile("griddepcontrol.launch_dependents;");
#endif
}

C2D_DEVICE void c2d_pause([[maybe_unused]] unsigned cycles)
{
#ifdef __CUDA_ARCH__
    for (const unsigned start = (unsigned)clock(); (unsigned)clock() - start < cycles;)
        continue;
#endif
}

// NULL is the legacy stream, even in a file compiled with --default-stream per-thread.
static inline cudaStream_t c2d_cuda_stream(c2d_stream stream)
{
    return stream ? stream : cudaStreamLegacy;
}

// The least power of two that is at least `wanted`, or else `most`.
static inline int c2d_lanes_for(int64_t wanted, int most)
{
    int lanes = 1;
    while (lanes < wanted && lanes < most)
        lanes *= 2;
    return lanes;
}

// For a team that merges its results. Rather than two warps, one takes a second step, which costs
// less than barriers.
static inline int c2d_lanes_that_merge(int64_t wanted, int most)
{
    const int lanes = c2d_lanes_for(wanted, most);
    return lanes == 2 * C2D_WARP ? C2D_WARP : lanes;
}

// How many of a block's threads lie side by side, when the others lie below them.
static inline int c2d_lanes_across(int64_t across, int64_t down, int preferred)
{
    const int spare = C2D_THREADS / c2d_lanes_for(down, C2D_THREADS);
    return c2d_lanes_for(across, spare > preferred ? spare : preferred);
}

// Division by a multiplication and a shift, for dividends that are not negative.
struct c2d_divisor {
    int64_t value;
    uint64_t multiplier;
    uint32_t short_multiplier; // for when both numbers fit in an int32_t
    int shift;
};

static inline c2d_divisor c2d_make_divisor(int64_t value)
{
    const uint64_t divisor = value > 0 ? (uint64_t)value : 1;
    const int shift = divisor == 1 ? 0 : 64 - __builtin_clzll(divisor - 1);
    const uint64_t excess = (UINT64_C(1) << shift) - divisor;
    const uint64_t fraction = (uint64_t)(((unsigned __int128)excess << 64) / divisor);
    return {(int64_t)divisor, fraction + 1, (uint32_t)(fraction >> 32) + 1, shift};
}

C2D_DEVICE int64_t c2d_divide(int64_t dividend, const c2d_divisor &divisor)
{
    const uint64_t n = (uint64_t)dividend;
    return (int64_t)((__umul64hi(n, divisor.multiplier) + n) >> divisor.shift);
}

C2D_DEVICE int32_t c2d_divide(int32_t dividend, const c2d_divisor &divisor)
{
    const uint32_t n = (uint32_t)dividend;
    return (int32_t)((__umulhi(n, divisor.short_multiplier) + n) >> divisor.shift);
}

#endif
