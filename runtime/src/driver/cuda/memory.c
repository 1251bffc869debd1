/* Device and pinned memory. */
#include "driver/cuda/calls.h"

c2d_status c2d_gpu_alloc(void **memory, size_t *pitch, size_t rows, bool choose_pitch)
{
    void *made = NULL;
    /* CUDA's pitches stop at 2^31 - 1. */
    C2D_TRY(choose_pitch && *pitch <= INT32_MAX
                ? C2D_CUDA_CALL(cudaMallocPitch, &made, pitch, *pitch, rows)
                : C2D_CUDA_CALL(cudaMalloc, &made, *pitch * rows));
    /* Without the wait, the zeroing would race with a non-blocking stream. */
    cudaError_t result = cudaMemsetAsync(made, 0, *pitch * rows, cudaStreamPerThread);
    if (result == cudaSuccess)
        result = C2D_BESIDE_CAPTURES(cudaStreamSynchronize(cudaStreamPerThread));
    if (result == cudaSuccess)
        *memory = made;
    else
        C2D_BESIDE_CAPTURES(cudaFree(made));
    return c2d_cuda_status(result, "zeroing the memory");
}

c2d_status c2d_gpu_alloc_raw(void **memory, size_t bytes)
{
    return C2D_CUDA_CALL(cudaMalloc, memory, bytes);
}

c2d_status c2d_gpu_clear(void *memory, size_t bytes, c2d_stream stream)
{
    return c2d_cuda_status(cudaMemsetAsync(memory, 0, bytes, stream), "zeroing the memory");
}

c2d_status c2d_gpu_free(void *memory) { return C2D_CUDA_CALL(cudaFree, memory); }

c2d_status c2d_gpu_alloc_pinned(void **memory, size_t bytes)
{
    return C2D_CUDA_CALL(cudaMallocHost, memory, bytes);
}

c2d_status c2d_gpu_free_pinned(void *memory) { return C2D_CUDA_CALL(cudaFreeHost, memory); }
