/* One sweep of reductions over jagged rows whose terms gather, as a sparse product's do. */
#include "schedule/schedules.h"

/* Whether the terms can be worked out without knowing where a value is. */
static bool has_flat_terms(const StagePlan *plan)
{
    FOR_EACH (Input, input, plan->inputs) {
        if (needs_position(input))
            return false;
    }
    int bytes = 0;
    FOR_EACH (const Reduction, reduction, plan->stage->reductions)
        bytes += reduction->term_type->bytes;
    return bytes <= MOST_BUNDLE_BYTES;
}

static bool choose(const Work *work, KernelPlan *kernel)
{
    if (!is_jagged(work->domain) || !work->has_gather || work->sweeps > 1 || work->has_scans ||
        !has_flat_terms(work->first) || !rows_schedule.choose(work, kernel))
        return false;
    kernel->fallback = kernel->tiling;
    const int width = smaller(work->width, PACK_BYTES / 4);
    kernel->tiling =
        (Tiling){&terms_schedule, packs_for(work, width, BYTES_IN_FLIGHT_GATHERING, 4), width};
    return true;
}

const Schedule terms_schedule = {"terms",
                                 "terms",
                                 "terms",
                                 "bundles of short rows, with all their gathers in flight at once",
                                 "the terms of its jagged rows are gathered from another array",
                                 .choose = choose};
