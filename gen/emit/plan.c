/* Orders an op's reductions and stores into stages, and groups the stages into kernels.
 *
 * All reductions come before all stores, and stores go from the largest shape to the smallest.
 * No stage can read an array larger than its own domain, so every stage sees the values that the
 * arrays had before the op. */
#include "emit/plan.h"

typedef struct Planner {
    Arena *arena;
    Plan *plan;
    uint64_t done; /* a bit for each reduction that has its stage */
} Planner;

static Kernel *last_kernel(const Plan *plan)
{
    return plan->kernels.count ? plan->kernels.items[plan->kernels.count - 1] : NULL;
}
static Stage *last_stage(const Plan *plan)
{
    return plan->stages.count ? plan->stages.items[plan->stages.count - 1] : NULL;
}

static uint64_t reductions_of(const Stage *stage)
{
    uint64_t bits = 0;
    FOR_EACH (const Reduction, reduction, stage->reductions)
        bits |= UINT64_C(1) << reduction->index;
    return bits;
}

static void add_stage(Planner *planner, Stage *stage, bool joins_kernel)
{
    Plan *const plan = planner->plan;
    if (!joins_kernel) {
        Kernel *const kernel = NEW(planner->arena, Kernel);
        kernel->first_stage = plan->stages.count;
        PUSH(planner->arena, plan->kernels, kernel);
    }
    Kernel *const kernel = last_kernel(plan);
    PUSH(planner->arena, kernel->stages, stage);
    PUSH(planner->arena, plan->stages, stage);
    find_inputs(planner->arena, plan->op, stage);
    planner->done |= reductions_of(stage);
}

static bool is_ready(const Planner *planner, const Reduction *reduction)
{
    return !(planner->done >> reduction->index & 1) &&
           !(reduction->argument->reductions & ~planner->done);
}

static bool continues_rows(const Plan *plan, Domain domain)
{
    const Stage *const last = last_stage(plan);
    return last && last->axis == AXIS_EACH_ROW && same_domain(last->domain, domain);
}

/* Row reductions go together, and last, where the stores can join their kernel. */
static const Reduction *next_reduction(const Planner *planner)
{
    const Reduction *best = NULL;
    int best_rank = 0;
    FOR_EACH (Reduction, reduction, planner->plan->op->reductions) {
        const int rank = reduction->axis != AXIS_EACH_ROW                   ? 2
                         : continues_rows(planner->plan, reduction->domain) ? 3
                                                                            : 1;
        if (is_ready(planner, reduction) && rank > best_rank) {
            best = reduction;
            best_rank = rank;
        }
    }
    return best;
}

static void plan_reductions(Planner *planner)
{
    for (const Reduction *first = next_reduction(planner); first; first = next_reduction(planner)) {
        Stage *const stage = NEW(planner->arena, Stage);
        *stage = (Stage){.domain = first->domain, .axis = first->axis};
        FOR_EACH (Reduction, reduction, planner->plan->op->reductions) {
            if (is_ready(planner, reduction) && reduction->axis == stage->axis &&
                same_domain(reduction->domain, stage->domain))
                PUSH(planner->arena, stage->reductions, reduction);
        }
        add_stage(planner, stage,
                  stage->axis == AXIS_EACH_ROW && continues_rows(planner->plan, stage->domain));
    }
}

/* Whether the stage reads something with one value a row, which a store of that shape might be
 * overwriting in another thread. */
static bool reads_by_row(const Stage *stage)
{
    FOR_EACH (Input, input, stage->inputs) {
        if (input->array && (input->access == ACCESS_PER_ROW || input->access == ACCESS_SINGLE ||
                             input->reads_elements))
            return true;
    }
    return false;
}

static bool may_join_rows(const Plan *plan, Domain domain)
{
    const Kernel *const kernel = last_kernel(plan);
    if (!kernel || kernel->stages.items[0]->axis != AXIS_EACH_ROW)
        return false;
    const Stage *const last = last_stage(plan);
    const bool is_one_a_row = domain.rows == last->domain.rows && is_one(domain.cols);
    return continues_rows(plan, domain) ||
           (is_one_a_row && (last->axis == AXIS_EACH_ROW || !reads_by_row(last)));
}

/* A Jacobi step and its residual, say, then take one pass. */
static bool may_share_stage(const Stage *last, const Stage *stores)
{
    if (!last || last->axis != AXIS_ALL || !same_domain(last->domain, stores->domain))
        return false;
    uint64_t needed = 0;
    FOR_EACH (const Store, store, stores->stores) {
        for (int c = 0; c < store->array->channels; c++)
            needed |= store->channels[c]->reductions;
    }
    return !(needed & reductions_of(last));
}

static void plan_stores(Planner *planner, bool has_one_row, bool has_one_column)
{
    Plan *const plan = planner->plan;
    Stage *const stage = NEW(planner->arena, Stage);
    FOR_EACH (Store, store, plan->op->stores) {
        if (is_one(store->domain.rows) == has_one_row &&
            is_one(store->domain.cols) == has_one_column) {
            stage->domain = store->domain;
            PUSH(planner->arena, stage->stores, store);
        }
    }
    if (!stage->stores.count)
        return;
    Stage *const last = last_stage(plan);
    if (may_share_stage(last, stage)) {
        memcpy(&last->stores, &stage->stores, sizeof last->stores);
        find_inputs(planner->arena, plan->op, last);
    } else {
        add_stage(planner, stage, may_join_rows(plan, stage->domain));
    }
}

static void place_results(Plan *plan, const Kernel *kernel)
{
    uint64_t own = 0;
    FOR_EACH (Stage, stage, kernel->stages) {
        FOR_EACH (Input, input, stage->inputs) {
            const uint64_t bit = input->reduction ? UINT64_C(1) << input->reduction->index : 0;
            input->is_in_register = (bit & own) != 0;
            plan->kept_reductions |= bit & ~own;
        }
        if (stage->axis == AXIS_EACH_ROW)
            own |= reductions_of(stage);
        else
            plan->kept_reductions |= reductions_of(stage);
    }
}

/* The reductions whose results reach no store. */
static uint64_t unused_reductions(const CheckedOp *op)
{
    uint64_t used = 0;
    FOR_EACH (Store, store, op->stores) {
        for (int c = 0; c < store->array->channels; c++)
            used |= store->channels[c]->reductions;
    }
    for (int index = op->reductions.count - 1; index >= 0; index--)
        if (used >> index & 1)
            used |= op->reductions.items[index]->argument->reductions;
    return ~used;
}

Plan *plan_op(Arena *arena, const CheckedOp *op)
{
    Plan *const plan = NEW(arena, Plan);
    plan->op = op;
    Planner planner = {arena, plan, unused_reductions(op)};
    plan_reductions(&planner);
    plan_stores(&planner, false, false);
    plan_stores(&planner, false, true);
    plan_stores(&planner, true, false);
    plan_stores(&planner, true, true);
    FOR_EACH (Kernel, kernel, plan->kernels) {
        place_results(plan, kernel);
        choose_tiling(kernel);
    }
    return plan;
}
