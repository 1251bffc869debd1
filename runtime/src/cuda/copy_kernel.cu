// Copies rows that the copy engines are slow on (narrow ones) or refuse (pitches of 2 GiB).
#include <cuda_runtime.h>

#include "calls.h"
#include "cuda2d/schedules.cuh"

constexpr int units_per_thread = 4;

template <class Unit>
static __global__ void __launch_bounds__(C2D_THREADS)
    c2d_copy_kernel(c2d_block_copy block, c2d_divisor per_row)
{
    const int64_t first = (int64_t)blockIdx.x * C2D_THREADS * units_per_thread + threadIdx.x;
    int64_t rows[units_per_thread], cols[units_per_thread];
    Unit units[units_per_thread] = {};
    C2D_UNROLL
    for (int k = 0; k < units_per_thread; k++) {
        const int64_t number = first + (int64_t)k * C2D_THREADS;
        rows[k] = c2d_divide(number, per_row);
        cols[k] = number - rows[k] * per_row.value;
        if (rows[k] < block.rows)
            units[k] = ((const Unit *)(block.src + rows[k] * block.src_pitch))[cols[k]];
    }
    C2D_UNROLL
    for (int k = 0; k < units_per_thread; k++)
        if (rows[k] < block.rows)
            ((Unit *)(block.dst + rows[k] * block.dst_pitch))[cols[k]] = units[k];
}

template <class Unit> static cudaError_t launch(c2d_block_copy block, c2d_stream stream)
{
    const c2d_divisor per_row = c2d_make_divisor(block.row_bytes / (int64_t)sizeof(Unit));
    cudaLaunchConfig_t config = {};
    config.gridDim = dim3((unsigned)c2d_ceil_div(block.rows * per_row.value,
                                                 (int64_t)C2D_THREADS * units_per_thread));
    config.blockDim = dim3(C2D_THREADS);
    config.stream = stream;
    return cudaLaunchKernelEx(&config, c2d_copy_kernel<Unit>, block, per_row);
}

cudaError_t c2d_launch_copy_kernel(c2d_block_copy block, c2d_stream stream)
{
    const uint64_t alignment = (uintptr_t)block.dst | (uintptr_t)block.src |
                               (uint64_t)(block.dst_pitch | block.src_pitch | block.row_bytes);
    return alignment % 16 == 0  ? launch<uint4>(block, stream)
           : alignment % 4 == 0 ? launch<uint32_t>(block, stream)
                                : launch<uint8_t>(block, stream);
}

cudaError_t c2d_load_copy_kernel(void)
{
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, (const void *)c2d_copy_kernel<uint4>);
}
