#ifndef C2D_SRC_ALLOC_H
#define C2D_SRC_ALLOC_H

#include "cuda2d.h"

/* `like` is a dense view without data, on a settled device. Messages call the array `name`. */
c2d_status c2d_alloc_named(c2d_array *array, const char *name, c2d_array like, c2d_layout layout);
c2d_status c2d_alloc_jagged_named(c2d_array *array, const char *name, c2d_array like);

#endif
