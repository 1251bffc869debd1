/* Scans down columns. */
#include "schedule/schedules.h"

static bool choose(const Work *work, KernelPlan *kernel)
{
    if (work->scope != SCOPE_EACH_COLUMN || !work->has_scans)
        return false;
    const int width = is_jagged(work->domain) ? 1 : smaller(work->width, WIDEST_COLUMN_SCAN);
    const int packs = work->has_patch ? 1 : packs_for(work, width, BYTES_IN_FLIGHT_SCANNING, 8);
    kernel->tiling = (Tiling){&column_scans_schedule, packs, width};
    if (width > 1 && !work->has_patch)
        kernel->fallback =
            (Tiling){&column_scans_schedule, packs_for(work, 1, BYTES_IN_FLIGHT_SCANNING, 8), 1};
    return true;
}

const Schedule column_scans_schedule = {
    "column_scans",
    "column_scans",
    "column_scans",
    "a block on each band of columns",
    "it scans columns, and neighbouring threads must still read neighbouring elements",
    .choose = choose};
