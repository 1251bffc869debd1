/* Indexed stores that combine, which blocks gather in shared memory. */
#include "schedule/schedules.h"

static bool choose(const Work *work, KernelPlan *kernel)
{
    if (!combines(work->first->stage))
        return false;
    choose_lone_tiling(work, kernel, false);
    if (!work->has_patch && !work->transposes)
        kernel->tiling.packs = packs_for(work, kernel->tiling.width, BYTES_IN_FLIGHT_REDUCING, 4);
    /* Such targets are seldom small. A warp's atomics in memory should then fill whole sectors. */
    if (kernel->tiling.schedule != &packs_schedule || !has_indexed_store(work->first->body, true))
        return true;
    kernel->stores_rows =
        is_rectangular(work->domain) && !has_indexed_store(work->first->body, false);
    kernel->tiling = (Tiling){kernel->stores_rows ? &stacks_schedule : &packs_schedule,
                              packs_for(work, 1, BYTES_IN_FLIGHT, kernel->stores_rows ? 8 : 4), 1};
    return true;
}

const Schedule bins_schedule = {"binned",
                                "bins",
                                "bins",
                                "bins in each block's shared memory, merged at its end",
                                "it combines values at indices that many elements may share",
                                .choose = choose};
