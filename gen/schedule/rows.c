/* Row reductions, and the stages that follow them along the same rows. */
#include "schedule/schedules.h"

static bool choose(const Work *work, KernelPlan *kernel)
{
    if (work->scope != SCOPE_EACH_ROW)
        return false;
    const int packs =
        work->has_patch ? 1 : packs_for(work, work->width, BYTES_IN_FLIGHT_REDUCING, 4);
    kernel->tiling = (Tiling){&rows_schedule, packs, work->width};
    return true;
}

const Schedule rows_schedule = {
    "rows",
    "rows",
    "rows",
    "a team of threads on each row",
    "it reduces or scans rows, and has nothing to keep for a second sweep",
    .choose = choose,
    .jagged_planes = JAGGED_PLANES_BY_ROW};
