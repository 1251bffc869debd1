/* Everything that the rest of the runtime asks of CUDA. cuda/ implements it, and no_gpu.c takes
 * its place in a build without the toolkit. */
#ifndef C2D_SRC_GPU_H
#define C2D_SRC_GPU_H

#include "strip.h"

/* C2D_ERROR_NO_DEVICE unless the current GPU can run this build's kernels. */
c2d_status c2d_gpu_probe(void);

/* Whether the runtime has met a GPU, so that asking CUDA something will not start it up. */
bool c2d_gpu_in_use(void);

void c2d_gpu_name(char *name, size_t capacity);
c2d_status c2d_gpu_sync(c2d_stream stream);
c2d_status c2d_gpu_classify(const void *pointer, c2d_memory *memory);

/* Zeroed and ready for any stream. With `choose_pitch`, cudaMallocPitch may raise *pitch. */
c2d_status c2d_gpu_alloc(void **memory, size_t *pitch, size_t rows, bool choose_pitch);
c2d_status c2d_gpu_free(void *memory);
c2d_status c2d_gpu_alloc_pinned(void **memory, size_t bytes);
c2d_status c2d_gpu_free_pinned(void *memory);

c2d_status c2d_gpu_alloc_scratch(void **memory, size_t bytes, c2d_stream stream);
c2d_status c2d_gpu_free_scratch(void *memory, c2d_stream stream);

typedef enum c2d_wait {
    C2D_WAIT_NOT,        /* unless pageable memory forces it */
    C2D_WAIT_FOR_HOST,   /* until the host's side may be reused or read */
    C2D_WAIT_FOR_ARRIVAL /* until the data is there for any stream */
} c2d_wait;

/* At least one of the strips is on the GPU. */
c2d_status c2d_gpu_copy(c2d_strip dst, c2d_strip src, c2d_stream stream, c2d_wait wait);

typedef struct c2d_kernel_facts {
    bool awaits; /* it was compiled to wait for the kernel before it */
    int most_threads;
} c2d_kernel_facts;

c2d_status c2d_gpu_kernel_facts(const void *kernel, c2d_kernel_facts *facts);
c2d_status c2d_gpu_launch_status(int cuda_error);

#endif
