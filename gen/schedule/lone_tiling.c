/* The element-wise tiling of a kernel that is compiled in one form only. */
#include "schedule/schedules.h"

void choose_lone_tiling(const Work *work, KernelPlan *kernel, bool is_ordered)
{
    if (!jagged_schedule.choose(work, kernel) &&
        (is_ordered ||
         (!stacks_schedule.choose(work, kernel) && !squares_schedule.choose(work, kernel))))
        packs_schedule.choose(work, kernel);
    if (is_jagged(work->domain) && kernel->fallback.schedule)
        kernel->tiling.schedule = kernel->fallback.schedule;
    kernel->fallback = kernel->stacked = (Tiling){0};
    kernel->has_aligned_form = false;
    kernel->least_blocks = 0;
}
