/* Cuts a program into stages: one for each level of reductions, and one for each shape of target.
 *
 * All reductions come before all stores. Indexed stores come first among those, and ordinary ones
 * go from the largest shape to the smallest. No stage can read a target that is larger than its own
 * domain, so every stage sees the values that the arrays had before the op.
 *
 * A stage computes again the locals that it needs, and runs the scans that it needs. If it cannot,
 * since they go another way or have another shape, an earlier stage keeps those in an array. */
#include "ir/needs.h"
#include "lower/passes.h"
#include "lower/stage_bodies.h"

typedef struct Cutter {
    Program *program;
    ReductionSet needs[MOST_REDUCTIONS]; /* the results that each one's term uses */
    ReductionSet scans, kept_scans;
    ReductionSet waiting; /* those that need a stage, and have none yet */
    LIST(Stage) storing;
} Cutter;

/* ---- Scans ---- */

/* Those results, and what the scans among them use that are not kept. */
static ReductionSet with_scans_run(const Cutter *cutter, ReductionSet used)
{
    for (int k = cutter->program->reductions.count - 1; k >= 0; k--)
        if (used & cutter->scans & ~cutter->kept_scans &
            set_of(cutter->program->reductions.items[k]))
            used |= cutter->needs[k];
    return used;
}

/* Keeps the scans that a stage over `domain` cannot run. It can go along one `scope`, or with
 * SCOPE_NONE along any one. */
static void keep_other_scans(Cutter *cutter, ReductionSet used, Domain domain, Scope scope)
{
    for (int k = cutter->program->reductions.count - 1; k >= 0; k--) {
        const Reduction *const scan = cutter->program->reductions.items[k];
        if (!(used & cutter->scans & ~cutter->kept_scans & set_of(scan)))
            continue;
        const bool can_run =
            same_domain(scan->domain, domain) && (scope == SCOPE_NONE || scope == scan->scope);
        scope = can_run ? scan->scope : scope;
        used |= can_run ? cutter->needs[k] : 0;
        cutter->kept_scans |= can_run ? 0 : set_of(scan);
    }
}

/* A result is used only by what has a higher number, so one pass down the numbers settles all. */
static void find_needs(Cutter *cutter)
{
    const Program *const program = cutter->program;
    FOR_EACH (Reduction, reduction, program->reductions) {
        const Reduction *only[] = {reduction};
        cutter->needs[reduction->number] = results_for(program, &(Stage){.reductions = {only, 1}});
        cutter->scans |= reduction->is_scan ? set_of(reduction) : 0;
        cutter->kept_scans |= reduction->scope == SCOPE_NONE ? set_of(reduction) : 0;
    }
    ReductionSet needed = 0;
    FOR_EACH (Stage, stage, cutter->storing) {
        const ReductionSet used = results_for(program, stage);
        const bool has_own_schedule = combines(stage) || has_target(stage, TARGET_COLLECTED);
        keep_other_scans(cutter, used, stage->domain, has_own_schedule ? SCOPE_ALL : SCOPE_NONE);
        needed |= used;
    }
    for (int k = program->reductions.count - 1; k >= 0; k--) {
        const Reduction *const reduction = program->reductions.items[k];
        needed |= needed & set_of(reduction) ? cutter->needs[k] : 0;
        if (!(needed & set_of(reduction) & (~cutter->scans | cutter->kept_scans)))
            continue;
        cutter->waiting |= set_of(reduction);
        keep_other_scans(cutter, cutter->needs[k], reduction->domain,
                         reduction->is_scan || reduction->scope == SCOPE_EACH_ROW ? reduction->scope
                                                                                  : SCOPE_ALL);
    }
}

static void add_scans(const Cutter *cutter, Stage *stage, ReductionSet left)
{
    const Program *const program = cutter->program;
    while (left) {
        Reductions *const level = NEW(program->arena, Reductions);
        FOR_EACH (Reduction, scan, program->reductions) {
            if (left & set_of(scan) && !(cutter->needs[scan->number] & left))
                PUSH(program->arena, *level, scan);
        }
        FOR_EACH (const Reduction, scan, *level)
            left &= ~set_of(scan);
        PUSH(program->arena, stage->scans, level);
    }
}

static ReductionSet scans_to_run(const Cutter *cutter, ReductionSet used)
{
    return with_scans_run(cutter, used) & cutter->scans & ~cutter->kept_scans;
}

Array *array_of_results(Arena *arena, const Reduction *scan)
{
    Array *const array = NEW(arena, Array);
    *array = (Array){reduction_text(arena, scan),   "",
                     .type = scan->result_type,     .channels = 1,
                     .rows = scan->domain.rows,     .cols = scan->domain.cols,
                     .planes = scan->domain.planes, .kept_from = scan};
    return array;
}

/* A shared form finds that of the op's first form. */
static const Array *temporary_for(Program *program, const Reduction *scan)
{
    Arena *const arena = program->arena;
    const int index = INT32_MAX - MOST_REDUCTIONS + scan->number;
    FOR_EACH (const Array, known, program->temporaries) {
        if (known->index == index)
            return known;
    }
    Array *const array = scan->kept_in ? (Array *)scan->kept_in : array_of_results(arena, scan);
    array->name = unused_name(program, format(arena, "kept_%s", reduction_text(arena, scan)));
    array->index = index;
    PUSH(arena, program->temporaries, array);
    return array;
}

static const Target *add_temporary(Program *program, Reduction *scan)
{
    Arena *const arena = program->arena;
    const Array *const array = scan->kept_in = temporary_for(program, scan);
    Target *const target = NEW(arena, Target);
    *target = (Target){NEW(arena, Access), .domain = scan->domain};
    target->access->array = array;
    FOR_EACH_AXIS (d) {
        target->indices[d] = make_axis(arena, d);
        target->access->indices[d] = normal_form(arena, target->indices[d], d);
    }
    const Value *const result =
        scan->scope == SCOPE_NONE ? term_of(program, scan) : make_result(arena, scan);
    add_statement(arena, &program->body,
                  (Statement){STATEMENT_STORE, .value = result, .target = target});
    return target;
}

/* ---- The stages, in order ---- */

static bool is_ready(const Cutter *cutter, const Reduction *reduction)
{
    return cutter->waiting & set_of(reduction) &&
           !(with_scans_run(cutter, cutter->needs[reduction->number]) & cutter->waiting);
}

/* Whether it reduces columns, and the stores of its own shape could join its stage. */
static bool may_come_last(const Cutter *cutter, const Reduction *reduction)
{
    if (reduction->scope != SCOPE_EACH_COLUMN || cutter->scans ||
        !is_rectangular(reduction->domain) || has_planes(reduction->domain))
        return false;
    ReductionSet used = 0;
    bool has_stores = false;
    FOR_EACH (Reduction, other, cutter->program->reductions)
        used |= cutter->needs[other->number];
    FOR_EACH (Stage, stage, cutter->storing) {
        if (same_domain(stage->domain, reduction->domain))
            has_stores = true, used |= results_for(cutter->program, stage);
    }
    return has_stores && !(used & set_of(reduction));
}

/* Row reductions go together, and late, where the stores can join their kernel. */
static const Reduction *next_reduction(const Cutter *cutter)
{
    const Program *const program = cutter->program;
    const Stage *const last =
        program->stages.count ? program->stages.items[program->stages.count - 1] : NULL;
    const Reduction *best = NULL;
    int best_rank = 0;
    FOR_EACH (Reduction, reduction, program->reductions) {
        const bool continues =
            last && last->scope == reduction->scope && same_domain(last->domain, reduction->domain);
        const int rank = may_come_last(cutter, reduction)     ? 1
                         : reduction->scope != SCOPE_EACH_ROW ? 3
                         : continues                          ? 4
                         : reduction->is_scan                 ? 3
                                                              : 2;
        if (is_ready(cutter, reduction) && rank > best_rank) {
            best = reduction;
            best_rank = rank;
        }
    }
    return best;
}

/* For all that are ready, and of the same kind as `first`. */
static void add_reducing_stage(Cutter *cutter, const Reduction *first)
{
    Program *const program = cutter->program;
    Stage *const stage = NEW(program->arena, Stage);
    *stage = (Stage){.domain = first->domain, .scope = first->is_scan ? SCOPE_NONE : first->scope};
    ReductionSet own = 0;
    ReductionSet used = 0;
    FOR_EACH (Reduction, reduction, program->reductions) {
        if (!is_ready(cutter, reduction) || reduction->scope != first->scope ||
            reduction->is_scan != first->is_scan || !same_domain(reduction->domain, stage->domain))
            continue;
        own |= set_of(reduction);
        used |= cutter->needs[reduction->number];
        if (reduction->is_scan)
            PUSH(program->arena, stage->targets, add_temporary(program, reduction));
        else
            PUSH(program->arena, stage->reductions, reduction);
    }
    add_scans(cutter, stage, scans_to_run(cutter, used) | (first->scope ? own & cutter->scans : 0));
    cutter->waiting &= ~own;
    PUSH(program->arena, program->stages, stage);
}

static int rank_of(const Target *target)
{
    return target->access->array->is_computed ? 0
           : target->kind != TARGET_ORDINARY
               ? 1
               : 2 + 4 * is_one(target->domain.planes) + 2 * is_one(target->domain.rows) +
                     is_one(target->domain.cols);
}

static Stage *storing_stage_for(Cutter *cutter, const Target *target)
{
    for (int k = cutter->storing.count - 1; k >= 0 && rank_of(target) > 0; k--) {
        Stage *const stage = cutter->storing.items[k];
        const int rank = rank_of(stage->targets.items[stage->targets.count - 1]);
        if (rank > 0 && same_domain(stage->domain, target->domain))
            return stage;
        if (rank != rank_of(target))
            break;
    }
    Stage *const stage = NEW(cutter->program->arena, Stage);
    stage->domain = target->domain;
    PUSH(cutter->program->arena, cutter->storing, stage);
    return stage;
}

static void plan_storing_stages(Cutter *cutter)
{
    enum { RANKS = 10 };
    for (int rank = 0; rank < RANKS; rank++) {
        FOR_EACH (const Target, target, cutter->program->targets) {
            Stage *const stage = rank_of(target) == rank ? storing_stage_for(cutter, target) : NULL;
            if (stage)
                PUSH(cutter->program->arena, stage->targets, target);
        }
    }
}

void cut_into_stages(Program *program)
{
    Cutter cutter = {.program = program};
    plan_storing_stages(&cutter);
    find_needs(&cutter);
    const int computed = count_computed_stages(program);
    for (int k = 0; k < computed; k++)
        PUSH(program->arena, program->stages, cutter.storing.items[k]);
    for (const Reduction *next = next_reduction(&cutter); next; next = next_reduction(&cutter))
        add_reducing_stage(&cutter, next);
    for (int k = computed; k < cutter.storing.count; k++) {
        Stage *const stage = cutter.storing.items[k];
        add_scans(&cutter, stage, scans_to_run(&cutter, results_for(program, stage)));
        PUSH(program->arena, program->stages, stage);
    }
    FOR_EACH (Stage, stage, program->stages)
        fill_stage(program, stage);
    if (program->shared)
        program->shared->temporaries = program->temporaries;
}
