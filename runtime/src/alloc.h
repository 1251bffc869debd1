#ifndef C2D_SRC_ALLOC_H
#define C2D_SRC_ALLOC_H

#include "cuda2d.h"

/* Zeroed host memory, or a failure with its message. */
c2d_status c2d_host_alloc(void *result_pointer, int64_t count, size_t item_bytes);

/* c2d_alloc and c2d_alloc_jagged for a settled device. Messages call the array `name`. */
c2d_status c2d_alloc_named(c2d_array *array, const char *name, c2d_type type, int64_t rows,
                           int64_t cols, c2d_layout layout, c2d_device device);
c2d_status c2d_alloc_jagged_named(c2d_array *array, const char *name, c2d_type type,
                                  const c2d_offsets *structure);

c2d_status c2d_release(void *allocation, c2d_device device);

#endif
