/* Row reductions of jagged arrays: short rows in bundles, and long ones as rows.c has them. */
#include "schedule/schedules.h"

static Walked walk_of(const KernelPlan *kernel, const Array *array)
{
    Walked walked = {.array = array};
    FOR_EACH (StagePlan, plan, kernel->stages) {
        walked.is_read |= find_input(plan, INPUT_ELEMENT, array) != NULL;
        FOR_EACH (const Target, target, plan->stage->targets)
            walked.is_written |= target->access->array == array && !scatters(target);
    }
    return walked;
}

static void add_walked(Arena *arena, KernelPlan *kernel, const Array *array, int *buffered_bytes)
{
    Walked walked = walk_of(kernel, array);
    if (!is_jagged(domain_of(array)) || (!walked.is_read && !walked.is_written))
        return;
    walked.is_buffered = *buffered_bytes + element_bytes(array) <= MOST_BUNDLE_BYTES;
    *buffered_bytes += walked.is_buffered ? element_bytes(array) : 0;
    PUSH(arena, kernel->walked, memcpy(NEW(arena, Walked), &walked, sizeof walked));
}

static bool choose(const Work *work, KernelPlan *kernel)
{
    if (!is_jagged(work->domain) || !rows_schedule.choose(work, kernel))
        return false;
    int buffered_bytes = 0;
    FOR_EACH (const Array, array, work->program->arrays)
        add_walked(work->program->arena, kernel, array, &buffered_bytes);
    FOR_EACH (const Array, array, work->program->temporaries)
        add_walked(work->program->arena, kernel, array, &buffered_bytes);
    kernel->walks = true;
    return true;
}

const Schedule bundles_schedule = {"bundles",
                                   "bundles",
                                   "bundles",
                                   "bundles of short rows, and a team of threads on each long one",
                                   "it reduces or scans jagged rows, which may be of any length",
                                   .choose = choose};
