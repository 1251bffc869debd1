#include "loops/steps.h"

static Walk walk_on_gpu(const KernelPlan *kernel, const StagePlan *plan)
{
    if (plan->program->op->along != ALONG_NOTHING)
        return WALK_ALONG_LINE;
    if (plan->has_patch && !plan->tiles.count && kernel->tiling.packs > 1)
        return WALK_BY_COLUMNS;
    return combines(plan->stage) && plan->cost <= MOST_WHOLE_PLACE_COST ? WALK_WHOLE_PLACES
                                                                        : WALK_BY_NUMBER;
}

static void start_loops(StagePlan *plan)
{
    const Program *const program = plan->program;
    plan->loops = NEW(program->arena, StageLoops);
    if (!plan->jammed.count)
        return;
    plan->loops->has_room = NEW_ARRAY(program->arena, bool, program->variables.count);
    plan->loops->jammed = nest_jammed_loops(plan);
}

static void build_kernel(const KernelPlan *kernel)
{
    FOR_EACH (StagePlan, plan, kernel->stages) {
        start_loops(plan);
        plan->loops->loads = order_loads(kernel, plan);
        plan->loops->walk = walk_on_gpu(kernel, plan);
        FOR_EACH (StagePlan, terms, plan->scan_terms) {
            start_loops(terms);
            terms->loops->walk = walk_on_gpu(kernel, terms);
        }
    }
    if (kernel->otherwise)
        build_kernel(kernel->otherwise);
    if (kernel->joint)
        build_kernel(kernel->joint);
}

void build_loops(Plan *plan)
{
    FOR_EACH (KernelPlan, kernel, plan->kernels)
        build_kernel(kernel);
    FOR_EACH (StagePlan, first, plan->stages[ON_CPU]) {
        for (StagePlan *stage = first; stage; stage = stage->otherwise) {
            start_loops(stage);
            shape_cpu_loop(stage);
        }
    }
    for (int k = 0; plan->cpu_boxes && k < plan->cpu_boxes->forms.count; k++) {
        StagePlan *const stage = plan->cpu_boxes->forms.items[k]->stage;
        start_loops(stage);
        stage->loops->has_room =
            NEW_ARRAY(stage->program->arena, bool, stage->program->variables.count);
        stage->loops->lanes = lay_out_lanes(stage->form, stage->loops->has_room);
    }
}
