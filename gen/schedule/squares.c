/* Reads that go down a column as j grows. */
#include "schedule/schedules.h"

static bool choose(const Work *work, KernelPlan *kernel)
{
    if (!work->transposes || has_jagged_planes(work->domain))
        return false;
    const int packs = packs_for(work, work->width, 2 * BYTES_IN_FLIGHT, 2);
    kernel->tiling = (Tiling){&squares_schedule, packs, work->width};
    return true;
}

const Schedule squares_schedule = {"squares",
                                   "squares",
                                   "elements",
                                   "square tiles, for reads down a column",
                                   "it reads down a column as j grows",
                                   .choose = choose};
