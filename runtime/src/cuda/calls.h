/* What the files that call CUDA share. */
#ifndef C2D_SRC_CUDA_CALLS_H
#define C2D_SRC_CUDA_CALLS_H

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "../error.h"
#include "../gpu.h"

/* Turns CUDA's result into a status and message, and leaves cudaGetLastError clean. */
c2d_status c2d_cuda_status(cudaError_t result, const char *doing);

/* A rectangle of bytes between pointers that the GPU can reach. */
typedef struct c2d_block_copy {
    char *dst;
    int64_t dst_pitch;
    const char *src;
    int64_t src_pitch;
    int64_t row_bytes, rows;
} c2d_block_copy;

/* By cudaMemcpyAsync or cudaMemcpy2DAsync, which take pageable memory too. */
c2d_status c2d_cuda_copy_by_engine(c2d_block_copy block, c2d_stream stream);

/* Those refuse pitches of 2 GiB. */
static inline bool c2d_is_too_far_apart(const c2d_block_copy *block)
{
    return block->rows > 1 && (block->dst_pitch > INT32_MAX || block->src_pitch > INT32_MAX);
}

/* Asynchronous. Both sides are device, managed or pinned memory. */
c2d_status c2d_cuda_copy_block(c2d_block_copy block, c2d_stream stream);

/* Up to here, staging takes no threads or streams of its own. */
enum { C2D_ONE_PIECE_BYTES = 1 << 20 };

/* Between pageable host memory and the GPU. Returns when the data has arrived. */
c2d_status c2d_cuda_copy_staged(const c2d_strip *dst, const c2d_strip *src, c2d_stream stream);

/* These take addresses as the GPU sees them. */
cudaError_t c2d_launch_copy_tiles(c2d_block_copy block, bool crosses_link, c2d_stream stream);
cudaError_t c2d_launch_copy_rows(c2d_block_copy block, c2d_stream stream);

/* Fails unless this build holds code that the current GPU can run. */
cudaError_t c2d_load_copy_kernel(void);

#ifdef __cplusplus
}
#endif

#endif
