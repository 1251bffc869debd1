/* Chooses how a copy that involves the GPU is made, and how long its caller waits. */
#include "driver/cuda/calls.h"

enum {
    THREADED_BYTES = 6 << 20, /* from here on, several threads beat CUDA's own staging */
    /* CUDA takes a third of a microsecond for each pageable row that is narrower than this. */
    NARROW_ROW_BYTES = 1024,
    /* With fewer rows or bytes, that is less than our wait for the arrival. */
    FEW_ROWS = 16,
    FEW_BYTES = 2048,
    PROMPT_BYTES = 64 << 10 /* CUDA may return from a larger upload well before it lands */
};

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
    bool is_capturing = false;
    C2D_TRY(c2d_cuda_is_capturing(stream, &is_capturing));
    if (is_capturing)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "this copy blocks, and cannot be captured into a graph; use c2d_copy with "
                        "memory from c2d_alloc_pinned");
    return C2D_OK;
}

static bool is_better_staged(const c2d_block_copy *block, bool is_upload)
{
    const int64_t bytes = block->rows * block->row_bytes;
    const bool has_narrow_rows =
        block->row_bytes < NARROW_ROW_BYTES && block->rows >= FEW_ROWS && bytes >= FEW_BYTES;
    return has_narrow_rows || bytes >= THREADED_BYTES || c2d_is_too_far_apart(block) ||
           (!is_upload && bytes <= C2D_ONE_PIECE_BYTES);
}

/* Whoever names no stream is spared a race with non-blocking ones. A GPU that cannot read pageable
 * memory leaves CUDA no choice but to take an upload's bytes before the call returns. */
static c2d_status must_wait_for_upload(const c2d_block_copy *block, c2d_stream stream,
                                       c2d_wait wait, bool *must_wait)
{
    const bool may_race = !stream && block->rows * block->row_bytes > PROMPT_BYTES;
    if (may_race || wait == C2D_WAIT_FOR_ARRIVAL) {
        *must_wait = true;
        return C2D_OK;
    }
    int ordinal = 0;
    int reads_pageable = 0;
    C2D_TRY(c2d_cuda_status(cudaGetDevice(&ordinal), "cudaGetDevice"));
    C2D_TRY(c2d_cuda_status(
        cudaDeviceGetAttribute(&reads_pageable, cudaDevAttrPageableMemoryAccess, ordinal),
        "cudaDeviceGetAttribute"));
    *must_wait = reads_pageable;
    return C2D_OK;
}

static c2d_status copy_pageable(const c2d_strip *dst, const c2d_strip *src, c2d_stream stream,
                                c2d_wait wait)
{
    C2D_TRY(refuse_capture(stream));
    if (dst->table || src->table)
        return c2d_cuda_copy_staged(dst, src, stream);
    const c2d_block_copy block = as_block(dst, src);
    const bool is_upload = dst->device == C2D_CUDA;
    if (is_better_staged(&block, is_upload))
        return c2d_cuda_copy_staged(dst, src, stream);
    bool must_wait = true;
    if (is_upload)
        C2D_TRY(must_wait_for_upload(&block, stream, wait, &must_wait));
    C2D_TRY(c2d_cuda_copy_by_engine(block, stream));
    return must_wait ? c2d_gpu_sync(stream) : C2D_OK;
}

c2d_status c2d_gpu_copy(c2d_strip dst, c2d_strip src, c2d_stream stream, c2d_wait wait)
{
    c2d_strip *const host = dst.device == C2D_CPU ? &dst : src.device == C2D_CPU ? &src : NULL;
    if (host && host->memory == C2D_MEMORY_UNKNOWN)
        C2D_TRY(c2d_gpu_classify(host->data, &host->memory, NULL));
    if (host && host->memory == C2D_MEMORY_PAGEABLE)
        return copy_pageable(&dst, &src, stream, wait);
    if (wait != C2D_WAIT_NOT)
        C2D_TRY(refuse_capture(stream));
    C2D_TRY(c2d_cuda_copy_block(as_block(&dst, &src), stream));
    return wait == C2D_WAIT_NOT ? C2D_OK : c2d_gpu_sync(stream);
}
