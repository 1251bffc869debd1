/* Column reductions. */
#include "schedule/schedules.h"

static bool choose(const Work *work, KernelPlan *kernel)
{
    if (work->scope != SCOPE_EACH_COLUMN)
        return false;
    int width = work->width; /* a thread has a reducer for each element of a pack */
    while (width > 1 && width * work->first->stage->reductions.count > MOST_COLUMN_REDUCERS)
        width /= 2;
    const int packs = work->has_patch ? 1 : packs_for(work, width, BYTES_IN_FLIGHT_REDUCING, 4);
    kernel->tiling = (Tiling){&columns_schedule, packs, width};
    if (width > 1 && !work->has_patch)
        kernel->fallback =
            (Tiling){&columns_schedule, packs_for(work, 1, BYTES_IN_FLIGHT_REDUCING, 8), 1};
    return true;
}

const Schedule columns_schedule = {
    "columns",
    "columns",
    "columns",
    "bands of columns",
    "it reduces columns, and neighbouring threads must still read neighbouring elements",
    .choose = choose,
    .jagged_planes = JAGGED_PLANES_BY_PIECE};
