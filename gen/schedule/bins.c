/* Indexed stores that combine, which blocks gather in shared memory. */
#include "schedule/schedules.h"

static bool choose(const Work *work, KernelPlan *kernel)
{
    if (!combines(work->first->stage))
        return false;
    choose_lone_tiling(work, kernel, false);
    if (!work->has_patch && !work->transposes)
        kernel->tiling.packs = packs_for(work, kernel->tiling.width, BYTES_IN_FLIGHT_REDUCING, 4);
    return true;
}

const Schedule bins_schedule = {"binned",
                                "bins",
                                "bins",
                                "bins in each block's shared memory, merged at its end",
                                "it combines values at indices that many elements may share",
                                .choose = choose};
