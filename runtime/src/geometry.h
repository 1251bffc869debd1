/* How long rows are split for row reductions, on rectangles and jagged arrays alike. */
#ifndef C2D_SRC_GEOMETRY_H
#define C2D_SRC_GEOMETRY_H

#include "cuda2d/geometry.h"

enum { C2D_JAGGED_PART_VALUES = 8192, C2D_MOST_PARTS = 1024 };

/* Splitting costs a pass over memory for each sweep, so a row of a few parts stays whole. Every
 * block merges all of its row's partial results, which bounds their number. */
static inline int c2d_parts_of_row(int64_t length, int64_t part_values)
{
    const int64_t parts = (length + part_values - 1) / part_values;
    return parts <= 4 ? 1 : (int)c2d_min_i64(parts, C2D_MOST_PARTS);
}

#endif
