/* What the files that call CUDA share. */
#ifndef C2D_SRC_CUDA_CALLS_H
#define C2D_SRC_CUDA_CALLS_H

/* NULL is the legacy stream, whatever flags the runtime is compiled with. */
#ifndef __CUDACC__
#undef CUDA_API_PER_THREAD_DEFAULT_STREAM
#endif
#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "base/error.h"
#include "driver/gpu.h"

/* Turns CUDA's result into a status and message, and leaves cudaGetLastError clean. */
c2d_status c2d_cuda_status(cudaError_t result, const char *doing);

/* Whether the error lasts until the process ends. */
bool c2d_cuda_ruins_context(cudaError_t result);

/* While any thread captures a graph in CUDA's default mode, a call that allocates or waits fails
 * and spoils that capture, unless its own thread has said that the call has no part in it. */
#define C2D_BESIDE_CAPTURES(call) (c2d_cuda_relax(), c2d_cuda_unrelax(call))
void c2d_cuda_relax(void);
cudaError_t c2d_cuda_unrelax(cudaError_t result);

/* The status of such a call. */
#define C2D_CUDA_CALL(function, ...)                                                               \
    c2d_cuda_status(C2D_BESIDE_CAPTURES(function(__VA_ARGS__)), #function)

c2d_status c2d_cuda_is_capturing(c2d_stream stream, bool *is_capturing);
/* Of a stream that is. */
c2d_status c2d_cuda_describe_capture(c2d_stream stream, unsigned long long *capture,
                                     cudaGraph_t *graph);

/* The thread's current context, for another thread to work in. */
c2d_status c2d_cuda_get_context(void **context);
c2d_status c2d_cuda_set_context(void *context);

/* Scratch memory for the capture on `stream`, which `graph` and all that is made from it keep. */
c2d_status c2d_cuda_lease_for_graph(c2d_scratch *scratch, size_t bytes, c2d_stream stream,
                                    unsigned long long capture, cudaGraph_t graph);

/* Later ops of the same capture and stream may then use it again. */
void c2d_cuda_end_use_of_lease(struct c2d_graph_lease *used);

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
c2d_status c2d_launch_copy_box(const c2d_box_copy *copy, c2d_stream stream);

#ifdef __cplusplus
}
#endif

#endif
