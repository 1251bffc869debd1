/* The pinned buffers that pageable copies pass through. They are made on first use, kept until the
 * runtime is unloaded, and shared by all threads: 64 MiB at most. */
#ifndef C2D_SRC_CUDA_STAGING_POOL_H
#define C2D_SRC_CUDA_STAGING_POOL_H

#include "driver/cuda/calls.h"

enum { C2D_STAGING_BUFFER_BYTES = 2 << 20 };

/* Takes between 1 and `wanted` pairs of buffers, waiting if none is free. Returns how many. */
int c2d_staging_take(int *pairs, int wanted);

/* Takes a pair that may be held for long, or returns -1. Some are always left for the above. */
int c2d_staging_try_take(void);

void c2d_staging_return(int pair);

/* The memory of a pair that the caller has taken: two buffers, back to back. Should CUDA refuse
 * to pin it, or forget that it did, only the copy engines can reach it, and slowly. */
c2d_status c2d_staging_memory(int pair, char **memory);

/* Makes sure that such memory is pinned, which cudaDeviceReset undoes. */
c2d_status c2d_staging_pin_again(char *memory);

#endif
