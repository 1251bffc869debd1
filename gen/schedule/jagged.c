/* Jagged values, cut evenly whatever their rows. */
#include "schedule/schedules.h"

static const Schedule values_schedule = {"values", .header = "values"};
static const Schedule long_jagged_schedule = {"long_jagged", "jagged", .finds_rows = true};
static const Schedule indexed_schedule = {"jagged", "jagged", .finds_rows = true};

static bool choose(const Work *work, KernelPlan *kernel)
{
    if (!is_jagged(work->domain))
        return false;
    const int width = work->width;
    if (work->first->is_flat) {
        packs_schedule.choose(work, kernel);
        kernel->tiling.schedule = &values_schedule;
        return true;
    }
    kernel->tiling = (Tiling){&indexed_schedule,
                              width > 4 ? 1 : packs_for(work, width, BYTES_IN_FLIGHT, 2), width};
    if (work->uses_j)
        kernel->fallback = (Tiling){&long_jagged_schedule, 1, smaller(width, 4)};
    return true;
}

const Schedule jagged_schedule = {"jagged",
                                  NULL,
                                  "jagged",
                                  "equal tiles of the jagged values",
                                  "the rows differ in length, and the work should not",
                                  .choose = choose};
