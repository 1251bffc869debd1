/* A c2d_index over a run. It is the sum of a part for each line and one for each column. */
#ifndef C2D_SRC_CPU_INDICES_H
#define C2D_SRC_CPU_INDICES_H

#include "cuda2d/cpu/buffers.h"

/* Ends included, as if nothing wrapped. */
typedef struct c2d_bounds {
    c2d_i128 low, high;
} c2d_bounds;

c2d_variation c2d_variation_of(const c2d_index *index);

/* Of an index without tables. They may be too wide. */
c2d_bounds c2d_bounds_of(const c2d_run *run, const c2d_index *index);

/* Each part is times `scale`, and is added to what is there. `first` goes to the lines. */
void c2d_add_line_parts(const c2d_run *run, const c2d_index *index, int64_t scale, int64_t *parts);
void c2d_add_column_parts(const c2d_run *run, const c2d_index *index, int64_t scale,
                          int64_t *parts);

#endif
