/* Reductions of everything, or of each plane: the tiling of an element-wise kernel, and partial
 * results. */
#include "schedule/schedules.h"

void choose_lone_tiling(const Work *work, KernelPlan *kernel, bool is_ordered)
{
    if (!jagged_schedule.choose(work, kernel) &&
        (is_ordered ||
         (!stacks_schedule.choose(work, kernel) && !squares_schedule.choose(work, kernel))))
        packs_schedule.choose(work, kernel);
    if (is_jagged(work->domain) && kernel->fallback.schedule)
        kernel->tiling.schedule = kernel->fallback.schedule;
    kernel->fallback = (Tiling){0};
    kernel->has_aligned_form = false;
    kernel->least_blocks = 0;
}

static bool choose(const Work *work, KernelPlan *kernel)
{
    if (!takes_whole_planes(work->scope))
        return false;
    choose_lone_tiling(work, kernel, false);
    return true;
}

const Schedule whole_schedule = {"whole",
                                 "whole",
                                 "whole",
                                 "partial results of a few tiles each, merged in order",
                                 "it reduces rows and columns together, which takes many blocks",
                                 .choose = choose};
