/* Rows that are swept several times, and are held in shared memory meanwhile. */
#include "schedule/schedules.h"

static void hold(const Work *work, KernelPlan *kernel, InputKind kind)
{
    FOR_EACH (const Array, array, work->program->arrays) {
        const Input *input = NULL;
        for (int k = 0; k < work->sweeps && !input; k++)
            input = find_input(kernel->stages.items[k], kind, array);
        if (input)
            PUSH(work->program->arena, kernel->held, input);
    }
}

static bool choose(const Work *work, KernelPlan *kernel)
{
    if (work->sweeps < 2 || work->has_scans || has_jagged_planes(work->domain) ||
        !rows_schedule.choose(work, kernel))
        return false;
    hold(work, kernel, INPUT_ELEMENT);
    if (!kernel->held.count)
        return false;
    hold(work, kernel, INPUT_PER_ROW); /* so that no sweep starts with a wait for memory */
    kernel->fallback = kernel->tiling;
    kernel->fallback.packs = smaller(kernel->fallback.packs, 2); /* rare, so quick to compile */
    kernel->tiling = (Tiling){&held_rows_schedule, 1, work->width};
    kernel->has_aligned_form = true;
    return true;
}

const Schedule held_rows_schedule = {
    "held_rows",
    "held_rows",
    "held_rows",
    "each row held on chip by a team of threads",
    "it goes along each row more than once, and should read memory only once",
    .choose = choose};

static bool choose_with_columns(const Work *work, KernelPlan *kernel)
{
    bool suits = !work->has_patch && !work->has_slice && choose(work, kernel);
    kernel->tiling.schedule = &rows_and_columns_schedule;
    kernel->fallback = (Tiling){0};
    kernel->has_aligned_form = false;
    FOR_EACH (StagePlan, stage, kernel->stages)
        suits &= same_domain(stage->stage->domain, work->domain) && !stage->tiles.count;
    return suits;
}

const Schedule rows_and_columns_schedule = {
    "rows_and_columns",
    "rows_and_columns",
    "rows_and_columns",
    "rows held on chip in turn, by teams that also reduce their columns",
    "it reduces columns after rows, and should read memory only once",
    .choose = choose_with_columns};
