// The device side of the stand-in for CUDA: a .cu file that includes this is host C++.
//
// Blocks run one after another, and a block's threads are fibers that switch at barriers and
// shuffles. Every other block runs its warps and lanes backwards, so that a missing barrier shows.
#ifndef STANDIN_CUDA_RUNTIME_H
#define STANDIN_CUDA_RUNTIME_H

#include <stdint.h>

#include "cuda_runtime_api.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's
#define __global__
#define __device__
#define __host__
#define __shared__ static
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __builtin_assume(truth) ((truth) ? (void)0 : __builtin_trap())

struct alignas(8) uint2 {
    uint32_t x, y;
};
struct alignas(16) uint4 {
    uint32_t x, y, z, w;
};
inline uint2 make_uint2(uint32_t x, uint32_t y) { return {x, y}; }
inline uint4 make_uint4(uint32_t x, uint32_t y, uint32_t z, uint32_t w) { return {x, y, z, w}; }

struct dim3 {
    unsigned x, y, z;
    dim3(unsigned across = 1, unsigned down = 1, unsigned deep = 1) : x(across), y(down), z(deep) {}
};
extern dim3 threadIdx, blockIdx, blockDim, gridDim;

inline unsigned standin_thread() { return threadIdx.y * blockDim.x + threadIdx.x; }

// Ends the program unless a GPU could make this access.
void standin_check_access(const void *address, int bytes);
#define C2D_CHECK_ACCESS(address, bytes) standin_check_access(address, bytes)

// Waits for the whole warp, and returns the word that each lane gave.
const uint32_t *standin_exchange(unsigned mask, uint32_t word);
void __syncthreads();

char *standin_shared_memory();
#define C2D_LAUNCHED_SHARED_MEMORY standin_shared_memory()

// A cluster's blocks take turns between its barriers. They share what is declared __shared__.
inline void __cluster_barrier_arrive() {}
inline void __cluster_barrier_arrive_relaxed() {}
void __cluster_barrier_wait();
void *__cluster_map_shared_rank(const void *own, unsigned rank);

inline uint32_t __shfl_xor_sync(unsigned mask, uint32_t value, int bits)
{
    return standin_exchange(mask, value)[(standin_thread() ^ (unsigned)bits) & 31];
}

inline uint32_t __shfl_sync(unsigned mask, uint32_t value, int lane)
{
    return standin_exchange(mask, value)[lane & 31];
}

inline unsigned __ballot_sync(unsigned mask, bool vote)
{
    const uint32_t *const votes = standin_exchange(mask, vote);
    unsigned result = 0;
    for (int lane = 0; lane < 32; lane++)
        result |= votes[lane] << lane;
    return result;
}

inline int __syncthreads_or(int vote)
{
    static int any;
    __syncthreads();
    any = 0;
    __syncthreads();
    any |= vote;
    __syncthreads();
    return any;
}

inline void __syncwarp() { __ballot_sync(~0U, true); }

// One thread runs at a time, so any update is atomic.
inline void __threadfence() {}
inline void __threadfence_system() {}
template <class T> T atomicExch(T *address, T value)
{
    const T old = *address;
    *address = value;
    return old;
}
template <class T> T atomicAdd(T *address, T value)
{
    return atomicExch(address, *address + value);
}
template <class T> T atomicMin(T *address, T value)
{
    return atomicExch(address, *address < value ? *address : value);
}
template <class T> T atomicMax(T *address, T value)
{
    return atomicExch(address, *address > value ? *address : value);
}
template <class T> T atomicAnd(T *address, T value)
{
    return atomicExch(address, *address & value);
}
template <class T> T atomicOr(T *address, T value) { return atomicExch(address, *address | value); }
template <class T> T atomicXor(T *address, T value)
{
    return atomicExch(address, *address ^ value);
}
template <class T> T atomicCAS(T *address, T expected, T value)
{
    return atomicExch(address, *address == expected ? value : *address);
}

inline long long clock64()
{
    static long long ticks;
    return ++ticks;
}

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(uint64_t x) { return __builtin_popcountll(x); }
inline int __clzll(long long x) { return x ? __builtin_clzll((uint64_t)x) : 64; }
inline int __clz(int x) { return x ? __builtin_clz((unsigned)x) : 32; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline uint32_t __umulhi(uint32_t a, uint32_t b) { return (uint32_t)((uint64_t)a * b >> 32); }
inline uint64_t __umul64hi(uint64_t a, uint64_t b)
{
    return (uint64_t)((unsigned __int128)a * b >> 64);
}

inline uint32_t __funnelshift_lc(uint32_t low, uint32_t high, unsigned shift)
{
    return (uint32_t)(((uint64_t)high << 32 | low) << (shift < 32 ? shift : 32) >> 32);
}

inline uint32_t __funnelshift_r(uint32_t low, uint32_t high, unsigned shift)
{
    return (uint32_t)(((uint64_t)high << 32 | low) >> (shift & 31));
}

inline uint32_t __byte_perm(uint32_t low, uint32_t high, uint32_t selector)
{
    uint32_t result = 0;
    for (int byte = 0; byte < 4; byte++)
        result |= (uint32_t)(((uint64_t)high << 32 | low) >> 8 * (selector >> 4 * byte & 7) & 0xff)
                  << 8 * byte;
    return result;
}

enum { cudaLaunchAttributeProgrammaticStreamSerialization, cudaLaunchAttributeClusterDimension };

struct cudaLaunchAttribute {
    int id;
    struct {
        int programmaticStreamSerializationAllowed;
        struct {
            unsigned x, y, z;
        } clusterDim;
    } val;
};

struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
    cudaLaunchAttribute *attrs;
    unsigned numAttrs;
};

cudaError_t cudaOccupancyMaxPotentialClusterSize(int *blocks, const void *kernel,
                                                 const cudaLaunchConfig_t *config);

cudaError_t standin_launch(const cudaLaunchConfig_t &config, const void *kernel,
                           void (*thread)(const void *), const void *closure);

template <class... Parameters>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                               const Parameters &...arguments)
{
    static_assert((sizeof arguments + ...) <= 32764, "a kernel's parameters are limited");
    const auto thread = [&] { kernel(arguments...); };
    return standin_launch(
        *config, (const void *)kernel, [](const void *closure) { (*(decltype(&thread))closure)(); },
        &thread);
}

// NOLINTEND(bugprone-reserved-identifier)

#endif
