/* Reductions of everything, or of each plane: the tiling of an element-wise kernel, and partial
 * results. */
#include "schedule/schedules.h"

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
