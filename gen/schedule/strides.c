/* Views with column strides. A form for them in every kernel would nearly double the time to
 * compile, so only plain element-wise ops have one. Others get dense copies from the runtime, which
 * lets them keep their wide accesses. */
#include "schedule/schedules.h"

static const Schedule strides_schedule = {"strides", .header = "strides"};

void plan_for_strides(const Program *program, KernelPlan *kernel)
{
    const Work work = work_of(program, kernel);
    if (program->kernels.count == 1 && kernel->schedule == &packs_schedule &&
        !work.first->regions.count && !has_jagged_planes(work.domain) &&
        work.cost <= MOST_STRIDED_COST)
        kernel->strided = (Tiling){&strides_schedule, packs_for(&work, 1, BYTES_IN_FLIGHT, 4), 1};
}
