/* Groups stages into kernels, so that they share a pass over memory. */
#include "ir/walks.h"
#include "lower/passes.h"
#include "lower/stage_bodies.h"

/* Whether any kernel's threads can run it, wherever they have its elements. */
static bool is_plain(const Stage *stage)
{
    return !stage->scans.count && !combines(stage) && !has_target(stage, TARGET_COLLECTED);
}

/* A Jacobi step and its residual, say, can be one stage. */
static bool may_merge(const Stage *last, const Stage *stores)
{
    const ReductionSet needed = results_in(stores->body);
    FOR_EACH (const Reduction, reduction, last->reductions) {
        if (needed & set_of(reduction))
            return false;
    }
    const bool has_room = takes_whole_planes(last->scope) ||
                          (last->scope == SCOPE_EACH_COLUMN && is_rectangular(last->domain));
    return has_room && stores->scope == SCOPE_NONE && is_plain(stores) &&
           same_domain(last->domain, stores->domain);
}

static bool is_read_by_row(const void *context, const Value *value)
{
    (void)context;
    return value->kind == VALUE_READ && !follows_axis(&value->access->indices[COLS], COLS);
}

/* Whether the stage may read what a store with one value a row overwrites in another thread. */
static bool reads_by_row(const Stage *stage)
{
    return any_in_block(stage->body, is_read_by_row, NULL);
}

/* Whether the threads that have reduced a row can go on to this stage's part of it. */
static bool continues_rows(const Kernel *kernel, const Stage *stage)
{
    const Stage *const last = kernel->stages.items[kernel->stages.count - 1];
    if (grouping_of(kernel->stages.items[0]) != SCOPE_EACH_ROW ||
        runs_along(grouping_of(stage), ROWS) || combines(stage) ||
        has_target(stage, TARGET_COLLECTED))
        return false;
    if (last->scope == SCOPE_EACH_ROW && same_domain(last->domain, stage->domain))
        return true;
    return stage->scope == SCOPE_NONE && is_plain(stage) &&
           stage->domain.planes == last->domain.planes && stage->domain.rows == last->domain.rows &&
           is_one(stage->domain.cols) &&
           !same_domain(stage->domain, kernel->stages.items[0]->domain) &&
           (last->scope == SCOPE_EACH_ROW || !reads_by_row(last));
}

/* Whether the threads that finish a kernel's column or whole reductions can store this stage. */
static bool follows_results(const Kernel *kernel, const Stage *stage)
{
    const Stage *const first = kernel->stages.items[0];
    const bool has_same_planes = first->scope == SCOPE_ALL
                                     ? is_one(stage->domain.planes)
                                     : stage->domain.planes == first->domain.planes;
    const bool has_same_cols = takes_whole_planes(first->scope)
                                   ? is_one(stage->domain.cols)
                                   : stage->domain.cols == first->domain.cols;
    return kernel->stages.count == 1 && runs_along(first->scope, ROWS) &&
           stage->scope == SCOPE_NONE && is_plain(stage) && is_one(stage->domain.rows) &&
           has_same_cols && has_same_planes && !same_domain(stage->domain, first->domain);
}

void fuse_stages(Program *program)
{
    Arena *const arena = program->arena;
    Kernel *kernel = NULL;
    int kept = 0;
    FOR_EACH (Stage, stage, program->stages) {
        Stage *const last = kept ? program->stages.items[kept - 1] : NULL;
        if (last && may_merge(last, stage)) {
            FOR_EACH (const Target, target, stage->targets)
                PUSH(arena, last->targets, target);
            fill_stage(program, last);
            continue;
        }
        /* In a kernel of rows, it would have to make its shared calls for each element. */
        const bool needs_tiles = program->shared && stage->cost >= LEAST_COST_APART;
        if (!kernel || needs_tiles ||
            !(continues_rows(kernel, stage) || follows_results(kernel, stage))) {
            kernel = NEW(arena, Kernel);
            PUSH(arena, program->kernels, kernel);
        }
        PUSH(arena, kernel->stages, stage);
        program->stages.items[kept++] = stage;
    }
    program->stages.count = kept;
}
