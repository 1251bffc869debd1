/* A strip is one side of a copy: a sequence of bytes that may be broken into rows. */
#ifndef C2D_SRC_STRIP_H
#define C2D_SRC_STRIP_H

#include "cuda2d.h"

typedef enum c2d_memory {
    C2D_MEMORY_UNKNOWN,
    C2D_MEMORY_PAGEABLE,
    C2D_MEMORY_PINNED,
    C2D_MEMORY_MANAGED,
    C2D_MEMORY_DEVICE
} c2d_memory;

typedef struct c2d_strip {
    c2d_device device;
    c2d_memory memory; /* saves asking CUDA twice */
    int64_t bytes;
    char *data;
    int64_t row_bytes, pitch; /* equal when the bytes are contiguous */

    /* Instead of `data`, separately allocated host rows. */
    char *const *table;
    /* If those differ in length: where each starts, in elements. */
    const int64_t *starts;
    int64_t rows, element_bytes;
} c2d_strip;

c2d_strip c2d_flat_strip(const void *data, int64_t bytes, c2d_device device);

static inline bool c2d_is_contiguous(const c2d_strip *strip)
{
    return !strip->table && strip->pitch == strip->row_bytes;
}

/* Copies `bytes` bytes, from `offset` on, out of a host strip into `packed`, or the other way. */
void c2d_gather_strip(char *packed, const c2d_strip *strip, int64_t offset, int64_t bytes);
void c2d_scatter_strip(const c2d_strip *strip, const char *packed, int64_t offset, int64_t bytes);

void c2d_copy_on_host(const c2d_strip *dst, const c2d_strip *src);

#endif
