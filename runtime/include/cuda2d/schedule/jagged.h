/* The table that jagged.cuh reads. src/schedule/jagged.c derives it from a row structure. */
#ifndef C2D_SCHEDULE_JAGGED_H
#define C2D_SCHEDULE_JAGGED_H

#include "cuda2d.h"

enum { C2D_MARKED_VALUES = 64, C2D_MARKS_OVERRUN = 1 << 15 };

/* Where rows start among C2D_MARKED_VALUES consecutive values of a jagged array. An empty row has
 * no bit, so near one `row` is negative, and counts from the end of a table of the other rows. */
typedef struct __attribute__((aligned(16))) c2d_row_marks {
    uint64_t starts; /* a bit for each value that starts a row, other than the very first */
    int32_t row;     /* that runs into these values */
    int32_t j;       /* that the first of them has in that row */
} c2d_row_marks;

/* The marks run from one before the first value to C2D_MARKS_OVERRUN values after the last. */
typedef struct c2d_row_index {
    int64_t total;
    const c2d_row_marks *marks;
    const uint32_t *filled_rows_end;
    const int64_t *starts; /* by row, or NULL if every j fits in the marks */
} c2d_row_index;

#endif
