/* Jagged values whose row or column matters. */
#include "schedule/schedules.h"

static const Schedule long_jagged_schedule = {
    "long_jagged", "jagged", .summary = "equal tiles of the jagged values", .finds_rows = true};

static bool choose(const Work *work, KernelPlan *kernel)
{
    if (!is_jagged(work->domain) || work->first->is_flat)
        return false;
    const int width = work->width;
    /* A reduction has one kernel, which must serve for any length. */
    kernel->tiling = (Tiling){work->scope == SCOPE_ALL ? &long_jagged_schedule : &jagged_schedule,
                              width > 4 ? 1 : packs_for(work, width, BYTES_IN_FLIGHT, 2), width};
    if (work->uses_j)
        kernel->fallback = (Tiling){&long_jagged_schedule, 1, smaller(width, 4)};
    return true;
}

const Schedule jagged_schedule = {
    "jagged",
    "jagged",
    "elements",
    "equal tiles of the jagged values",
    "the rows differ in length, and each value must know its row or column",
    .choose = choose,
    .finds_rows = true};
