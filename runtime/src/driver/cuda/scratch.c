/* Scratch memory for an op's kernels. It comes from a stream-ordered pool where it can. */
#include <pthread.h>

#include "driver/cuda/calls.h"

enum { MOST_GPUS = 64, SCRATCH_BYTES_KEPT = 256 << 20 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cudaMemPool_t pools[MOST_GPUS];
static bool has_made_pools;

/* A pool of our own, because the default one hands its memory back at every synchronisation. */
static c2d_status make_pool(cudaMemPool_t *pool, int ordinal)
{
    const struct cudaMemPoolProps properties = {
        .allocType = cudaMemAllocationTypePinned,
        .location = {.type = cudaMemLocationTypeDevice, .id = ordinal}};
    uint64_t kept = SCRATCH_BYTES_KEPT;
    cudaMemPool_t made = NULL;
    C2D_TRY(C2D_CUDA_CALL(cudaMemPoolCreate, &made, &properties));
    const c2d_status status =
        C2D_CUDA_CALL(cudaMemPoolSetAttribute, made, cudaMemPoolAttrReleaseThreshold, &kept);
    if (status == C2D_OK)
        *pool = made;
    else
        C2D_BESIDE_CAPTURES(cudaMemPoolDestroy(made));
    has_made_pools = true;
    return status;
}

/* Leaves *pool null if the current GPU has no pools. */
static c2d_status find_pool(cudaMemPool_t *pool)
{
    int ordinal = 0;
    int has_pools = 0;
    C2D_TRY(c2d_cuda_status(cudaGetDevice(&ordinal), "cudaGetDevice"));
    C2D_TRY(c2d_cuda_status(
        cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, ordinal),
        "cudaDeviceGetAttribute"));
    if (!has_pools || ordinal >= MOST_GPUS)
        return C2D_OK;
    pthread_mutex_lock(&lock);
    const c2d_status status = pools[ordinal] ? C2D_OK : make_pool(&pools[ordinal], ordinal);
    *pool = pools[ordinal];
    pthread_mutex_unlock(&lock);
    return status;
}

static c2d_status take_for_capture(c2d_scratch *scratch, size_t bytes, c2d_stream stream)
{
    unsigned long long capture = 0;
    cudaGraph_t graph = NULL;
    C2D_TRY(c2d_cuda_describe_capture(stream, &capture, &graph));
    return c2d_cuda_lease_for_graph(scratch, bytes, stream, capture, graph);
}

c2d_status c2d_gpu_take_scratch(c2d_scratch *scratch, size_t bytes, c2d_stream stream)
{
    bool is_capturing = false;
    C2D_TRY(c2d_cuda_is_capturing(stream, &is_capturing));
    if (is_capturing)
        return take_for_capture(scratch, bytes, stream);
    cudaMemPool_t pool = NULL;
    C2D_TRY(find_pool(&pool));
    scratch->is_pooled = pool != NULL;
    return pool ? C2D_CUDA_CALL(cudaMallocFromPoolAsync, &scratch->memory, bytes, pool, stream)
                : C2D_CUDA_CALL(cudaMalloc, &scratch->memory, bytes);
}

c2d_status c2d_gpu_return_scratch(c2d_scratch scratch, c2d_stream stream)
{
    if (scratch.lease) {
        c2d_cuda_end_use_of_lease(scratch.lease);
        return C2D_OK;
    }
    if (scratch.is_pooled)
        return C2D_CUDA_CALL(cudaFreeAsync, scratch.memory, stream);
    const c2d_status waited = c2d_gpu_sync(stream);
    const c2d_status freed = c2d_gpu_free(scratch.memory);
    return waited != C2D_OK ? waited : freed;
}

/* So that a plug-in which is loaded again and again does not fill the GPU. */
__attribute__((destructor)) static void destroy_pools(void)
{
    if (!has_made_pools || !c2d_gpu_context_id())
        return;
    pthread_mutex_lock(&lock);
    for (int ordinal = 0; ordinal < MOST_GPUS; ordinal++) {
        if (pools[ordinal])
            C2D_BESIDE_CAPTURES(cudaMemPoolDestroy(pools[ordinal]));
        pools[ordinal] = NULL;
    }
    pthread_mutex_unlock(&lock);
}
