/* The schedules. Each has a file here, which rows_and_columns shares with held_rows, and a header
 * of the same name in the runtime's schedule/. */
#ifndef SCHEDULE_SCHEDULES_H
#define SCHEDULE_SCHEDULES_H

#include "schedule/work.h"

extern const Schedule bins_schedule, column_scans_schedule, filter_schedule, bundles_schedule,
    columns_schedule, held_rows_schedule, jagged_schedule, lines_schedule, packs_schedule,
    rows_schedule, rows_and_columns_schedule, squares_schedule, stacks_schedule, terms_schedule,
    tiles_schedule, whole_schedule;

/* Sets an element-wise tiling that serves for any views, for a schedule whose blocks each take
 * several tiles. With `is_ordered`, the tiles go row after row. */
void choose_lone_tiling(const Work *work, KernelPlan *kernel, bool is_ordered);

/* Gives the kernel a form for views with column strides, if it is simple enough. */
void plan_for_strides(const Program *program, KernelPlan *kernel);

#endif
