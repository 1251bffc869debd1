/* Device, pinned and scratch memory. */
#include <pthread.h>

#include "calls.h"

enum { MOST_GPUS = 64, SCRATCH_BYTES_KEPT = 256 << 20 };

c2d_status c2d_gpu_alloc(void **memory, size_t *pitch, size_t rows, bool choose_pitch)
{
    void *made = NULL;
    /* CUDA's pitches stop at 2^31 - 1. */
    C2D_TRY(choose_pitch && *pitch <= INT32_MAX
                ? c2d_cuda_status(cudaMallocPitch(&made, pitch, *pitch, rows), "cudaMallocPitch")
                : c2d_cuda_status(cudaMalloc(&made, *pitch * rows), "cudaMalloc"));
    /* Without the wait, the zeroing would race with a non-blocking stream. */
    cudaError_t result = cudaMemsetAsync(made, 0, *pitch * rows, cudaStreamPerThread);
    if (result == cudaSuccess)
        result = cudaStreamSynchronize(cudaStreamPerThread);
    if (result == cudaSuccess)
        *memory = made;
    else
        cudaFree(made);
    return c2d_cuda_status(result, "zeroing the memory");
}

c2d_status c2d_gpu_free(void *memory) { return c2d_cuda_status(cudaFree(memory), "cudaFree"); }

c2d_status c2d_gpu_alloc_pinned(void **memory, size_t bytes)
{
    return c2d_cuda_status(cudaMallocHost(memory, bytes), "cudaMallocHost");
}

c2d_status c2d_gpu_free_pinned(void *memory)
{
    return c2d_cuda_status(cudaFreeHost(memory), "cudaFreeHost");
}

/* A pool of our own, because the default one hands its memory back at every synchronisation. */
static cudaError_t make_pool(cudaMemPool_t *pool, int ordinal)
{
    const struct cudaMemPoolProps properties = {
        .allocType = cudaMemAllocationTypePinned,
        .location = {.type = cudaMemLocationTypeDevice, .id = ordinal}};
    uint64_t kept = SCRATCH_BYTES_KEPT;
    /* The first op may run under capture, where these calls are otherwise refused. */
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&mode);
    cudaMemPool_t made = NULL;
    cudaError_t result = cudaMemPoolCreate(&made, &properties);
    if (result == cudaSuccess) {
        result = cudaMemPoolSetAttribute(made, cudaMemPoolAttrReleaseThreshold, &kept);
        if (result == cudaSuccess)
            *pool = made;
        else
            cudaMemPoolDestroy(made);
    }
    cudaThreadExchangeStreamCaptureMode(&mode);
    return result;
}

c2d_status c2d_gpu_alloc_scratch(void **memory, size_t bytes, c2d_stream stream)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static cudaMemPool_t pools[MOST_GPUS];

    int ordinal = 0;
    C2D_TRY(c2d_cuda_status(cudaGetDevice(&ordinal), "cudaGetDevice"));
    if (ordinal >= MOST_GPUS)
        return C2D_FAIL(C2D_ERROR_CUDA, "reductions run on the first %d GPUs only", MOST_GPUS);
    pthread_mutex_lock(&lock);
    const cudaError_t result = pools[ordinal] ? cudaSuccess : make_pool(&pools[ordinal], ordinal);
    cudaMemPool_t pool = pools[ordinal];
    pthread_mutex_unlock(&lock);
    C2D_TRY(c2d_cuda_status(result, "making a memory pool"));
    return c2d_cuda_status(cudaMallocFromPoolAsync(memory, bytes, pool, stream),
                           "taking scratch memory");
}

c2d_status c2d_gpu_free_scratch(void *memory, c2d_stream stream)
{
    return c2d_cuda_status(cudaFreeAsync(memory, stream), "returning scratch memory");
}
