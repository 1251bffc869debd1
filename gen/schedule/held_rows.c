/* Rows that are swept several times, and are held in shared memory meanwhile. */
#include "schedule/schedules.h"

static int sweeps_of(const Work *work, const KernelPlan *kernel)
{
    int sweeps = 0;
    FOR_EACH (StagePlan, plan, kernel->stages)
        sweeps += same_domain(plan->stage->domain, work->domain);
    return sweeps;
}

static bool choose(const Work *work, KernelPlan *kernel)
{
    if (sweeps_of(work, kernel) < 2 || !rows_schedule.choose(work, kernel))
        return false;
    FOR_EACH (const Array, array, work->program->arrays) {
        bool is_read = false;
        FOR_EACH (StagePlan, plan, kernel->stages)
            is_read |= find_input(plan, INPUT_ELEMENT, array) != NULL;
        if (is_read && same_domain(domain_of(array), work->domain))
            PUSH(work->program->arena, kernel->held, array);
    }
    if (!kernel->held.count)
        return false;
    kernel->fallback = kernel->tiling;
    kernel->fallback.packs = smaller(kernel->fallback.packs, 2); /* rare, so quick to compile */
    kernel->tiling = (Tiling){&held_rows_schedule, 1, work->width};
    return true;
}

const Schedule held_rows_schedule = {"held_rows", "held_rows", "held_rows",
                                     "each row held on chip by a team of threads",
                                     .choose = choose};
