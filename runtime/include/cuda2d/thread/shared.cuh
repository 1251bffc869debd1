// Copies from an array to shared memory. From sm_80 on they pass through no registers, so that a
// thread can have any number of them in flight.
#ifndef C2D_THREAD_SHARED_CUH
#define C2D_THREAD_SHARED_CUH

#include <cuda_pipeline_primitives.h>

#include "cuda2d/thread/bytes.cuh"

// The shared memory that the launch asked for. The tests' stand-in for CUDA has its own.
#ifndef C2D_LAUNCHED_SHARED_MEMORY
extern __shared__ uint4 c2d_launched_shared_memory[];
#define C2D_LAUNCHED_SHARED_MEMORY ((char *)c2d_launched_shared_memory)
#endif

// Keeps the compiler from working the address out again at each use.
C2D_DEVICE char *c2d_shared_address_in_a_register(char *address)
{
#ifdef __CUDA_ARCH__
    address = (char *)__cvta_shared_to_generic(
        c2d_in_a_register((uint32_t)__cvta_generic_to_shared(address)));
#endif
    return address;
}

// Tells the compiler what it cannot see of an address that was worked out as a number.
C2D_DEVICE char *c2d_global(char *address)
{
#ifdef __CUDA_ARCH__
    address = (char *)__cvta_global_to_generic((size_t)address);
#endif
    return address;
}

// For an address in global memory that goes up in steps, perhaps beyond its array. The compiler
// would work out each from the first.
C2D_DEVICE char *c2d_moved_on(char *address, int64_t step)
{
    const int64_t moved = c2d_hidden((int64_t)((uintptr_t)address + (uintptr_t)step));
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its object
    return c2d_global((char *)(uintptr_t)moved);
}

// A place in shared memory is a number. Were it a pointer, the compiler would work out where that
// memory starts again at each use.
C2D_DEVICE int c2d_start_of_shared()
{
#ifdef __CUDA_ARCH__
    return (int)c2d_in_a_register((uint32_t)__cvta_generic_to_shared(C2D_LAUNCHED_SHARED_MEMORY));
#else
    return 0;
#endif
}

C2D_DEVICE char *c2d_shared_at(int place)
{
#ifdef __CUDA_ARCH__
    return (char *)__cvta_shared_to_generic((uint32_t)place);
#else
    return C2D_LAUNCHED_SHARED_MEMORY + place;
#endif
}

// Room for a few bytes, aligned for the widest accesses to them.
template <int Bytes>
struct alignas(c2d_bytes<Bytes>::unit > 4 ? c2d_bytes<Bytes>::unit : 4) c2d_slot {
    c2d_bytes<Bytes> bytes;
};

template <int Unit, int Bytes>
C2D_DEVICE void c2d_start_copy_in_units(c2d_slot<Bytes> *slot, const char *source)
{
    C2D_UNROLL
    for (int at = 0; at < Bytes; at += Unit)
        __pipeline_memcpy_async((char *)slot + at, source + at, Unit);
}

template <class T> C2D_DEVICE void c2d_start_scalar_copy(T *target, const T *source)
{
    if constexpr (sizeof(T) >= 4)
        __pipeline_memcpy_async(target, source, sizeof(T));
    else
        *target = *source;
}

// One aligned unit. The way through the first-level cache is faster, if shared memory leaves that
// room.
template <bool ThroughCache>
C2D_DEVICE void c2d_start_unit_copy(c2d_slot<16> *slot, const char *source)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    if constexpr (ThroughCache)
        asm volatile("cp.async.ca.shared.global [%0], [%1], 16;"
                     :
                     : "r"((unsigned)__cvta_generic_to_shared(slot)),
                       "l"(__cvta_generic_to_global(source))
                     : "memory");
    else
#endif
        c2d_start_copy_in_units<16>(slot, source);
}

// Starts to copy the scalars at `offset`, with the same care as c2d_read.
template <class T, int Bytes>
C2D_DEVICE void c2d_start_copy(c2d_slot<Bytes> *slot, const c2d_view &view, int64_t offset,
                               bool is_inside = false)
{
    if constexpr (constexpr int unit = c2d_bytes<Bytes>::unit; unit >= 4) {
        const unsigned address = (unsigned)(uintptr_t)view.data + (unsigned)offset;
        if (is_inside && address % unit == 0)
            return c2d_start_copy_in_units<unit>(slot, view.data + offset);
        if (const bool is_held = c2d_holds(view, offset, Bytes); is_held && address % unit == 0)
            return c2d_start_copy_in_units<unit>(slot, view.data + offset);
        else if (is_held && address % 4 == 0)
            return c2d_start_copy_in_units<4>(slot, view.data + offset);
    }
    slot->bytes = c2d_read<T, Bytes / sizeof(T)>(view, offset);
}

// For a plane's own small array, such as its weights, which a block reads only after it has waited
// for its main loads. Unlike an array that all planes share, it is seldom in the first-level cache.
template <class T, int Channels = 1>
C2D_DEVICE void c2d_prefetch_small([[maybe_unused]] const c2d_view &view)
{
#ifdef __CUDA_ARCH__
    constexpr int64_t most_bytes = 16 << 10;
    const int64_t bytes =
        (view.rows - 1) * view.pitch + view.cols * (int64_t)(Channels * sizeof(T));
    if (bytes > most_bytes || !c2d_holds(view, 0, bytes))
        return;
    C2D_DO_NOT_UNROLL
    for (int at = (int)threadIdx.x * C2D_SECTOR_BYTES; at < bytes;
         at += (int)blockDim.x * C2D_SECTOR_BYTES)
        asm volatile("prefetch.global.L1 [%0];" : : "l"(view.data + at));
#endif
}

// Waits for the calling thread's own copies.
C2D_DEVICE void c2d_await_copies()
{
    __pipeline_commit();
    __pipeline_wait_prior(0);
}

// And for those of the whole block.
C2D_DEVICE void c2d_await_tiles()
{
    c2d_await_copies();
    __syncthreads();
}

#endif
