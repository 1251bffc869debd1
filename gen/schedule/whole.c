/* Reductions of everything: the tiling of an element-wise kernel, and partial results. */
#include "schedule/schedules.h"

static bool choose(const Work *work, KernelPlan *kernel)
{
    if (work->scope != SCOPE_ALL)
        return false;
    if (!jagged_schedule.choose(work, kernel) && !stacks_schedule.choose(work, kernel) &&
        !squares_schedule.choose(work, kernel))
        packs_schedule.choose(work, kernel);
    kernel->fallback = (Tiling){0};
    return true;
}

const Schedule whole_schedule = {"whole",
                                 "whole",
                                 "whole",
                                 "partial results of a few tiles each, merged in order",
                                 "it reduces everything, which takes many blocks",
                                 .choose = choose};
