/* Forms for views that a kernel's own tiling cannot take, or takes badly. One in every kernel would
 * nearly double the time to compile, so only plain element-wise ops have them. For column strides,
 * others get dense copies from the runtime, which lets them keep their wide accesses. */
#include "schedule/schedules.h"

static const Schedule strides_schedule = {"strides", .header = "strides"};
static const Schedule flat_schedule = {"flat", .header = "flat"};

/* Draws, jammed loops and gathers share work among elements of one row. */
static bool needs_packs_within_rows(const StagePlan *plan)
{
    bool does = false;
    FOR_EACH (Input, input, plan->inputs)
        does |= input->kind == INPUT_DRAW || input->kind == INPUT_LOOP || input->kind == INPUT_VIEW;
    return does;
}

void plan_for_special_views(const Program *program, KernelPlan *kernel)
{
    const Work work = work_of(program, kernel);
    if (program->kernels.count > 1 || kernel->schedule != &packs_schedule ||
        work.first->regions.count || has_jagged_planes(work.domain) ||
        work.cost > MOST_STRIDED_COST)
        return;
    kernel->strided = (Tiling){&strides_schedule, packs_for(&work, 1, BYTES_IN_FLIGHT, 4), 1};
    if (kernel->fallback.schedule && !work.first->is_flat && !is_one(work.domain.cols) &&
        !is_one(work.domain.rows) && !needs_packs_within_rows(work.first))
        kernel->flat = (Tiling){&flat_schedule, kernel->tiling.packs, kernel->tiling.width};
}
