/* Ops with `keep`. */
#include "schedule/schedules.h"

static bool choose(const Work *work, KernelPlan *kernel)
{
    if (!has_target(work->first->stage, TARGET_COLLECTED))
        return false;
    choose_lone_tiling(work, kernel, true);
    /* Each tile waits for those before it, so large ones do better. */
    Tiling *const tiling = &kernel->tiling;
    tiling->packs = work->has_patch ? 1
                                    : packs_for(work, tiling->width, BYTES_IN_FLIGHT_FILTERING,
                                                MOST_FILTERED_PACKS);
    while (tiling->packs > 1 &&
           (tiling->packs * tiling->width > MOST_THREAD_ELEMENTS ||
            tiling->packs * tiling->width * work->stored > BYTES_IN_FLIGHT_FILTERING))
        tiling->packs /= 2;
    return true;
}

const Schedule filter_schedule = {"filter",
                                  "filter",
                                  "filter",
                                  "tiles in order, each after what those before it kept",
                                  "it stores side by side what passes",
                                  .choose = choose};
