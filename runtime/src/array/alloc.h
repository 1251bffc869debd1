#ifndef C2D_SRC_ALLOC_H
#define C2D_SRC_ALLOC_H

#include "cuda2d.h"

/* c2d_alloc and c2d_alloc_jagged for a settled device. Messages call the array `name`. */
c2d_status c2d_alloc_named(c2d_array *array, const char *name, c2d_type type, int64_t rows,
                           int64_t cols, c2d_layout layout, c2d_device device);
c2d_status c2d_alloc_jagged_named(c2d_array *array, const char *name, c2d_type type,
                                  const c2d_offsets *structure);

#endif
