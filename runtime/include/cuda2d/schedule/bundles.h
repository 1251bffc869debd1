/* The tables that share jagged rows between bundles.cuh and rows.cuh. src/schedule/bundles.c
 * derives them from a row structure. */
#ifndef C2D_SCHEDULE_BUNDLES_H
#define C2D_SCHEDULE_BUNDLES_H

#include "cuda2d/element/arithmetic.h"

enum { C2D_BUNDLE_VALUES = 2048, C2D_BUNDLE_ROWS = 768 }; /* at most */

/* Consecutive short rows of a jagged array, which one block reduces in shared memory. */
typedef struct c2d_bundle {
    int64_t first_row, first_value;
    int32_t rows, values;
} c2d_bundle;

/* Part `part` of the `parts` into which a long row is cut. */
typedef struct c2d_segment {
    int64_t row;
    int32_t part, parts;
} c2d_segment;

typedef struct c2d_row_groups {
    const int64_t *starts;
    const c2d_bundle *bundles;
    const c2d_segment *segments; /* of the rows too long for a bundle. Split ones come first. */
    int64_t bundle_count, segment_count, split_count;
} c2d_row_groups;

/* Splitting costs a pass over memory for each sweep, so a row of a few parts stays whole. Every
 * block merges all of its row's partial results, which bounds their number. */
C2D_FUNCTION int c2d_parts_of_row(int64_t length, int64_t part_values)
{
    const int64_t parts = c2d_ceil_div(length, part_values);
    return parts <= 4 ? 1 : (int)c2d_min_i64(parts, 1024);
}

#endif
