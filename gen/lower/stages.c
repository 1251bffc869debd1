/* Cuts a program into stages: one for each level of reductions, and one for each shape of target.
 *
 * All reductions come before all stores, and stores go from the largest shape to the smallest.
 * No stage can read an array larger than its own domain, so every stage sees the values that the
 * arrays had before the op. A stage computes again the locals that it needs. */
#include "ir/needs.h"
#include "lower/passes.h"

typedef struct Cutter {
    Program *program;
    ReductionSet needs[MOST_REDUCTIONS]; /* the results that each one's term needs */
    ReductionSet waiting;                /* those that are needed, and have no stage yet */
} Cutter;

static bool belongs_to(const Stage *stage, const Statement *statement)
{
    FOR_EACH (const Reduction, reduction, stage->reductions) {
        if (statement->kind == STATEMENT_FEED && statement->reduction == reduction)
            return true;
    }
    return statement->kind == STATEMENT_STORE
               ? stage->targets.count && same_domain(statement->target->domain, stage->domain)
               : statement->kind != STATEMENT_FEED;
}

void fill_stage(const Program *program, Stage *stage)
{
    enum { GREATEST_COST = 1 << 24 };
    Block candidates = {0};
    FOR_EACH (Statement, statement, program->body) {
        if (belongs_to(stage, statement))
            PUSH(program->arena, candidates, statement);
    }
    stage->body = needed_part(program, candidates, NULL, NULL, NULL);
    stage->cost = 0;
    FOR_EACH (Statement, statement, stage->body)
        stage->cost += stage->cost < GREATEST_COST ? statement->cost : 0;
}

/* The results that a reduction's term needs, or with NULL that the stores do. */
static ReductionSet results_for(const Program *program, const Reduction *reduction)
{
    Arena scratch = {0};
    Program trial = *program;
    trial.arena = &scratch;
    Block candidates = {0};
    FOR_EACH (Statement, statement, program->body) {
        if (statement->kind == STATEMENT_FEED ? statement->reduction == reduction
                                              : statement->kind != STATEMENT_STORE || !reduction)
            PUSH(&scratch, candidates, statement);
    }
    const ReductionSet results = results_in(needed_part(&trial, candidates, NULL, NULL, NULL));
    arena_release(&scratch);
    return results;
}

static void find_needs(Cutter *cutter)
{
    const Program *const program = cutter->program;
    FOR_EACH (Reduction, reduction, program->reductions)
        cutter->needs[reduction->number] = results_for(program, reduction);
    cutter->waiting = program->reductions.count ? results_for(program, NULL) : 0;
    for (int k = program->reductions.count - 1; k >= 0; k--)
        if (cutter->waiting & set_of(program->reductions.items[k]))
            cutter->waiting |= cutter->needs[k];
}

static bool is_ready(const Cutter *cutter, const Reduction *reduction)
{
    return cutter->waiting & set_of(reduction) &&
           !(cutter->needs[reduction->number] & cutter->waiting);
}

/* Row reductions go together, and last, where the stores can join their kernel. */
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
        const int rank = reduction->scope != SCOPE_EACH_ROW ? 2 : continues ? 3 : 1;
        if (is_ready(cutter, reduction) && rank > best_rank) {
            best = reduction;
            best_rank = rank;
        }
    }
    return best;
}

static void add_reducing_stage(Cutter *cutter, const Reduction *first)
{
    Program *const program = cutter->program;
    Stage *const stage = NEW(program->arena, Stage);
    *stage = (Stage){.domain = first->domain, .scope = first->scope};
    FOR_EACH (Reduction, reduction, program->reductions) {
        if (is_ready(cutter, reduction) && reduction->scope == stage->scope &&
            same_domain(reduction->domain, stage->domain))
            PUSH(program->arena, stage->reductions, reduction);
    }
    FOR_EACH (const Reduction, reduction, stage->reductions)
        cutter->waiting &= ~set_of(reduction);
    PUSH(program->arena, program->stages, stage);
}

static void add_storing_stage(Program *program, bool has_one_row, bool has_one_column)
{
    Stage stage = {0};
    FOR_EACH (const Target, target, program->targets) {
        if (!target->access->array->is_computed && is_one(target->domain.rows) == has_one_row &&
            is_one(target->domain.cols) == has_one_column) {
            stage.domain = target->domain;
            PUSH(program->arena, stage.targets, target);
        }
    }
    if (stage.targets.count)
        PUSH(program->arena, program->stages,
             memcpy(NEW(program->arena, Stage), &stage, sizeof stage));
}

void cut_into_stages(Program *program)
{
    Cutter cutter = {.program = program};
    find_needs(&cutter);
    for (const Reduction *next = next_reduction(&cutter); next; next = next_reduction(&cutter))
        add_reducing_stage(&cutter, next);
    FOR_EACH (const Target, target, program->targets) {
        if (!target->access->array->is_computed)
            continue;
        Stage *const stage = NEW(program->arena, Stage);
        stage->domain = target->domain;
        PUSH(program->arena, stage->targets, target);
        PUSH(program->arena, program->stages, stage);
    }
    add_storing_stage(program, false, false);
    add_storing_stage(program, false, true);
    add_storing_stage(program, true, false);
    add_storing_stage(program, true, true);
    FOR_EACH (Stage, stage, program->stages)
        fill_stage(program, stage);
}
