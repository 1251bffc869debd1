/* Chooses how a copy that involves the GPU is made. */
#include "calls.h"

enum {
    NARROW_ROW_BYTES = 256,  /* the copy engines spend a fixed time on each row */
    MANY_ROWS = 4096,        /* from here on, that time outweighs a launch or staging */
    STAGING_BYTES = 4 << 20, /* from here on, several threads beat CUDA's own staging */
    PROMPT_BYTES = 64 << 10  /* CUDA may return from a larger pageable upload before it lands */
};

static bool needs_kernel(const c2d_block_copy *block)
{
    return (block->row_bytes < NARROW_ROW_BYTES && block->rows >= MANY_ROWS) ||
           (block->rows > 1 && (block->dst_pitch > INT32_MAX || block->src_pitch > INT32_MAX));
}

static c2d_status copy_by_engine(c2d_block_copy block, c2d_stream stream)
{
    const cudaError_t result =
        block.rows == 1 ? cudaMemcpyAsync(block.dst, block.src, (size_t)block.row_bytes,
                                          cudaMemcpyDefault, stream)
                        : cudaMemcpy2DAsync(block.dst, (size_t)block.dst_pitch, block.src,
                                            (size_t)block.src_pitch, (size_t)block.row_bytes,
                                            (size_t)block.rows, cudaMemcpyDefault, stream);
    return c2d_cuda_status(result, "the copy");
}

/* Registered host memory may have another address on the GPU. */
static c2d_status address_on_gpu(const char *pointer, char **on_gpu)
{
    struct cudaPointerAttributes attributes;
    C2D_TRY(c2d_cuda_status(cudaPointerGetAttributes(&attributes, pointer),
                            "cudaPointerGetAttributes"));
    *on_gpu = attributes.devicePointer;
    return C2D_OK;
}

c2d_status c2d_cuda_copy_block(c2d_block_copy block, c2d_stream stream)
{
    if (!needs_kernel(&block))
        return copy_by_engine(block, stream);
    char *dst = NULL;
    char *src = NULL;
    C2D_TRY(address_on_gpu(block.dst, &dst));
    C2D_TRY(address_on_gpu(block.src, &src));
    if (!dst || !src)
        return copy_by_engine(block, stream);
    block.dst = dst;
    block.src = src;
    return c2d_cuda_status(c2d_launch_copy_kernel(block, stream), "the copy");
}

/* A contiguous strip takes on the other one's rows. */
static c2d_block_copy as_block(const c2d_strip *dst, const c2d_strip *src)
{
    const int64_t row_bytes = dst->row_bytes < src->row_bytes ? dst->row_bytes : src->row_bytes;
    return (c2d_block_copy){.dst = dst->data,
                            .dst_pitch = c2d_is_contiguous(dst) ? row_bytes : dst->pitch,
                            .src = src->data,
                            .src_pitch = c2d_is_contiguous(src) ? row_bytes : src->pitch,
                            .row_bytes = row_bytes,
                            .rows = src->bytes / row_bytes};
}

/* A graph would replay from staging memory that has long been reused. */
static c2d_status refuse_capture(c2d_stream stream)
{
    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    if (stream)
        C2D_TRY(c2d_cuda_status(cudaStreamIsCapturing(stream, &capture), "cudaStreamIsCapturing"));
    if (capture != cudaStreamCaptureStatusNone)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "this copy blocks, and cannot be captured into a graph; use c2d_copy with "
                        "memory from c2d_alloc_pinned");
    return C2D_OK;
}

c2d_status c2d_gpu_copy(c2d_strip dst, c2d_strip src, c2d_stream stream, c2d_wait wait)
{
    const c2d_strip *const host = dst.device == C2D_CPU   ? &dst
                                  : src.device == C2D_CPU ? &src
                                                          : NULL;
    c2d_memory memory = host ? C2D_MEMORY_PAGEABLE : C2D_MEMORY_DEVICE;
    if (host && !host->table)
        C2D_TRY(c2d_gpu_classify(host->data, &memory));
    if (memory == C2D_MEMORY_PAGEABLE || wait != C2D_WAIT_NOT)
        C2D_TRY(refuse_capture(stream));
    if (host && host->table)
        return c2d_cuda_copy_staged(&dst, &src, stream);

    const c2d_block_copy block = as_block(&dst, &src);
    if (memory != C2D_MEMORY_PAGEABLE) {
        C2D_TRY(c2d_cuda_copy_block(block, stream));
        return wait == C2D_WAIT_NOT ? C2D_OK : c2d_gpu_sync(stream);
    }
    if (src.bytes >= STAGING_BYTES || needs_kernel(&block))
        return c2d_cuda_copy_staged(&dst, &src, stream);
    C2D_TRY(copy_by_engine(block, stream));
    const bool is_done = host == &src && src.bytes <= PROMPT_BYTES && wait != C2D_WAIT_FOR_ARRIVAL;
    return is_done ? C2D_OK : c2d_gpu_sync(stream);
}
