/* Element types and sizes: their limits, and their names in messages. */
#ifndef C2D_SRC_BASE_TYPES_H
#define C2D_SRC_BASE_TYPES_H

#include "cuda2d.h"

/* No size or byte count may pass this. Generated code relies on it to add indices plainly. */
#define C2D_LARGEST_SIZE (INT64_C(1) << 60)

typedef struct c2d_type_text {
    char text[32];
} c2d_type_text;

c2d_type_text c2d_describe_type(c2d_type type);
const char *c2d_describe_device(c2d_device device);

/* `name` is how messages call the thing, without quotes. */
c2d_status c2d_check_sizes(c2d_type type, int64_t rows, int64_t cols, const char *name);

c2d_status c2d_check_planes(int64_t planes, int64_t rows, int64_t row_bytes, const char *name);

/* 0 is "planes", 1 "rows" and 2 "cols". */
const char *c2d_dimension_name(int dimension);

/* Whether a * b is at most C2D_LARGEST_SIZE. */
bool c2d_product_fits(int64_t a, int64_t b);

#endif
