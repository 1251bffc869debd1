#include "schedule/plan.h"

#include "ir/walks.h"
#include "schedule/boxes.h"
#include "schedule/buffered.h"
#include "schedule/cpu_boxes.h"
#include "schedule/cpu_jam.h"
#include "schedule/halos.h"
#include "schedule/schedules.h"

static void place_results(Plan *plan, const KernelPlan *kernel)
{
    ReductionSet own = 0;
    FOR_EACH (StagePlan, stage, kernel->stages) {
        FOR_EACH (Input, input, stage->inputs) {
            const ReductionSet result =
                input->reduction && !input->reduction->is_scan ? set_of(input->reduction) : 0;
            input->is_in_register |= (result & own) != 0;
            plan->kept |= result & ~own;
        }
        FOR_EACH (const Reduction, reduction, stage->stage->reductions)
            own |= set_of(reduction);
    }
}

/* The first that suits a kernel gets it. */
static const Schedule *const schedules[] = {
    &lines_schedule,  &filter_schedule,  &bins_schedule,    &column_scans_schedule,
    &tiles_schedule,  &terms_schedule,   &bundles_schedule, &held_rows_schedule,
    &rows_schedule,   &columns_schedule, &whole_schedule,   &jagged_schedule,
    &stacks_schedule, &squares_schedule, &packs_schedule,
};

static void choose_schedule(const Program *program, KernelPlan *kernel)
{
    const Work work = work_of(program, kernel);
    for (int k = 0; !kernel->schedule; k++)
        kernel->schedule = schedules[k]->choose(&work, kernel) ? schedules[k] : NULL;
    kernel->planes = !has_jagged_planes(work.domain)   ? PLANES_BY_GRID
                     : kernel->schedule->jagged_planes ? kernel->schedule->jagged_planes
                                                       : JAGGED_PLANES_BY_GRID;
}

static void plan_otherwise(const Program *program, KernelPlan *kernel)
{
    StagePlan *const stage = kernel->stages.items[0];
    if (kernel->always_fits)
        stage->otherwise = NULL;
    if (!stage->otherwise)
        return;
    kernel->otherwise = NEW(program->arena, KernelPlan);
    kernel->otherwise->source = kernel->source;
    kernel->otherwise->first_stage = kernel->first_stage;
    PUSH(program->arena, kernel->otherwise->stages, stage->otherwise);
    kernel->otherwise->stands_by = true;
    choose_schedule(program, kernel->otherwise);
    /* It seldom runs, so it is not worth compiling twice. */
    if (kernel->otherwise->fallback.schedule) {
        kernel->otherwise->schedule = kernel->otherwise->fallback.schedule;
        kernel->otherwise->tiling = kernel->otherwise->fallback;
        kernel->otherwise->fallback = (Tiling){0};
    }
    kernel->otherwise->has_aligned_form = false;
    kernel->otherwise->stacked = (Tiling){0};
}

static bool has_long_rolled_loop(const StagePlan *plan, Block block)
{
    FOR_EACH (Statement, statement, block) {
        if (statement->kind == STATEMENT_LOOP &&
            plan->facts[statement->variable->number].is_rolled &&
            constant_trips(statement) > TRIPS_AT_ONCE)
            return true;
        if (has_long_rolled_loop(plan, statement->body))
            return true;
    }
    return false;
}

/* Whether the calls do well as they are. In a small window that is unrolled, a GPU's compiler
 * finds what a thread's elements have in common, which beats a round trip to shared memory. */
static bool shares_enough(const StagePlan *pasted)
{
    if (pasted->stage->cost < LEAST_SHARED_COST ||
        (pasted->is_separated_along[ROWS] && pasted->is_separated_along[COLS]))
        return true;
    bool is_small = pasted->device == ON_GPU && pasted->cost <= MOST_PASTED_COST &&
                    !has_long_rolled_loop(pasted, pasted->jammed);
    FOR_EACH (Input, tile, pasted->tiles)
        is_small &= is_constant_halo(tile->halo) &&
                    tile_bytes(tile, 1, 1) / tile->array->type->bytes <= MOST_PASTED_SCALARS;
    return is_small;
}

static Freedom freedom_of(const Program *program, const Kernel *kernel, const Stage *stage,
                          Device device)
{
    /* Its elements must run in any order, and only leave results for their own places. */
    if (program->op->along != ALONG_NOTHING || stage->scans.count ||
        has_target(stage, TARGET_INDEXED) || has_target(stage, TARGET_COLLECTED))
        return ONLY_PACKS;
    const Stage *const first = kernel->stages.items[0];
    if (device == ON_CPU)
        return MAY_STACK_PACKS;
    if (has_jagged_planes(first->domain))
        return ONLY_PACKS;
    return grouping_of(first) == SCOPE_NONE   ? MAY_STACK_PACKS
           : takes_whole_planes(stage->scope) ? MAY_HAVE_TILES
                                              : ONLY_PACKS;
}

static StagePlan *best_plan(const Program *program, const Kernel *kernel, const Stage *stage,
                            Device device)
{
    StagePlan *const pasted =
        plan_stage(program, stage, device, freedom_of(program, kernel, stage, device));
    StagePlan *const untiled = pasted->otherwise ? pasted->otherwise : pasted;
    StagePlan *const shared =
        stage->shared && !shares_enough(pasted)
            ? plan_shared_stage(program->shared, stage->shared, device, untiled)
            : NULL;
    StagePlan *const buffered = device == ON_CPU && !shared ? plan_buffered_stage(pasted) : NULL;
    if (buffered)
        return buffered;
    untiled->stands_by = shared || untiled != pasted;
    if (device == ON_CPU && untiled != pasted)
        merge_body_channels(pasted);
    if (device == ON_CPU)
        merge_body_channels(untiled);
    return shared ? shared : pasted;
}

static bool looks_up_rows(const Program *program, const Kernel *kernel)
{
    bool does = false;
    FOR_EACH (const Array, array, program->arrays)
        does |= is_lengths(array->rows) || is_lengths(array->cols);
    return does &&
           !has_jagged_planes(kernel->stages.items[0]->domain); /* or it has waited before */
}

/* Gives `rows` a kernel that also runs the first stage of `columns`, if those are what they reduce.
 */
static void plan_joint(Plan *plan, KernelPlan *rows, const KernelPlan *columns)
{
    const Program *const program = plan->program;
    const Stage *const last = columns->stages.items[0]->stage;
    if (grouping_of(rows->stages.items[0]->stage) != SCOPE_EACH_ROW ||
        columns->schedule != &columns_schedule || !is_rectangular(last->domain) ||
        is_planar(rows->source) || is_planar(columns->source))
        return;
    KernelPlan *const joint = NEW(program->arena, KernelPlan);
    *joint = (KernelPlan){rows->source, .first_stage = rows->first_stage,
                          .schedule = &rows_and_columns_schedule};
    FOR_EACH (StagePlan, stage, rows->stages)
        PUSH(program->arena, joint->stages, best_plan(program, rows->source, stage->stage, ON_GPU));
    PUSH(program->arena, joint->stages, best_plan(program, columns->source, last, ON_GPU));
    place_results(plan, joint);
    const Work work = work_of(program, joint);
    rows->joint = joint->schedule->choose(&work, joint) ? joint : NULL;
}

Plan *plan_program(const Program *program)
{
    Arena *const arena = program->arena;
    Plan *const plan = NEW(arena, Plan);
    plan->program = program;
    FOR_EACH (Kernel, kernel, program->kernels) {
        KernelPlan *const planned = NEW(arena, KernelPlan);
        planned->first_stage = plan->stages[ON_GPU].count;
        planned->source = kernel;
        FOR_EACH (Stage, stage, kernel->stages) {
            StagePlan *const on_gpu = best_plan(program, kernel, stage, ON_GPU);
            PUSH(arena, planned->stages, on_gpu);
            PUSH(arena, plan->stages[ON_GPU], on_gpu);
            PUSH(arena, plan->stages[ON_CPU], best_plan(program, kernel, stage, ON_CPU));
        }
        place_results(plan, planned);
        choose_schedule(program, planned);
        plan_otherwise(program, planned);
        plan_for_strides(program, planned);
        planned->awaits_on_entry = looks_up_rows(program, kernel);
        if (plan->kernels.count)
            plan_joint(plan, plan->kernels.items[plan->kernels.count - 1], planned);
        PUSH(arena, plan->kernels, planned);
    }
    plan->boxes = plan_boxes(plan);
    plan->cpu_boxes = plan_cpu_boxes(plan);
    return plan;
}

bool stays_in_registers(const Plan *plan, const Array *array)
{
    bool is_temporary = false;
    FOR_EACH (const Array, temporary, plan->program->temporaries)
        is_temporary |= temporary == array;
    const StagePlan *const stage = plan->stages[ON_GPU].items[0];
    return is_temporary && plan->program->op->along != ALONG_NOTHING &&
           same_domain(stage->stage->domain, domain_of(array)) &&
           !find_input(stage, INPUT_VIEW, array);
}
