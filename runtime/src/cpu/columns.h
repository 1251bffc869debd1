/* Reductions down columns. A task takes a band of them, in one layer of the rows. */
#ifndef C2D_SRC_CPU_COLUMNS_H
#define C2D_SRC_CPU_COLUMNS_H

#include "cpu/stage_work.h"

/* A band's rows are long enough for the processor to fetch ahead along them. */
static inline int64_t band_width(const stage_work *work) { return work->longest_run; }

static inline int64_t band_count(const stage_work *work)
{
    return c2d_ceil_div(work->domain.cols, band_width(work));
}

static inline bool has_short_columns(const stage_work *work)
{
    return work->domain.rows > 0 && work->domain.rows <= C2D_ROWS_IN_A_PART;
}

void c2d_reduce_columns(const stage_work *work, int64_t task, value_buffers *buffers);

/* For a band, or for whole planes, whose columns are short enough for parts. */
void c2d_reduce_short_columns(const stage_work *work, c2d_run run, value_buffers *buffers);

#endif
