#include "schedule/work.h"

#include "ir/walks.h"
#include "schedule/slices.h"

/* Three channels fill three packs between them. */
static int grain_of(const Array *array)
{
    return array->channels == 3 ? array->type->bytes : element_bytes(array);
}

static bool is_loaded_once(const Input *input)
{
    return input->kind == INPUT_ELEMENT || input->kind == INPUT_PATCH ||
           input->kind == INPUT_TILE || input->has_trip_sheets;
}

/* All rows read it, so it stays in the cache. */
static bool is_per_column(const Input *input)
{
    return input->kind == INPUT_PER_COLUMN ||
           (input->kind == INPUT_SLICE && is_constant_index(&input->region->origin[ROWS]));
}

/* The bytes of an element that decide how many fit in a pack. What comes from the cache, or gives
 * several values to each element, may take several accesses. */
static int pack_share_of(const Input *input)
{
    const int grain = grain_of(input->array);
    if (input->kind == INPUT_SLICE) {
        const Index *const col = &input->region->origin[COLS];
        const int stride = stride_of(input->region);
        return grain * stride / (int)col->divisor /
               (is_per_column(input)         ? 4
                : stride > 1 || col->modulus ? 2
                                             : 1);
    }
    return input->kind == INPUT_PER_COLUMN ? grain / 4 : is_loaded_once(input) ? grain : 0;
}

static int bytes_loaded_for(const Input *input)
{
    const int bytes = element_bytes(input->array);
    if (input->kind == INPUT_SLICE && input->region->origin[COLS].divisor == 1)
        return bytes * stride_of(input->region) * extent_of(input->region->reach[ROWS]) /
               (is_per_column(input) ? 4 : 1);
    return input->has_trip_sheets ? SHEETS_IN_A_PASS * bytes : is_loaded_once(input) ? bytes : 0;
}

static bool is_costly_for_a_column(const void *plan, const Value *value)
{
    return value->varies_along[COLS] && !value->varies_along[ROWS] &&
           own_cost(value, ((const StagePlan *)plan)->program->op->is_fast) > 1;
}

/* Returns the largest share of a pack. */
static int count_stage(Work *work, const StagePlan *plan)
{
    int widest = 1;
    int loaded = 0;
    FOR_EACH (Input, input, plan->inputs) {
        work->uses_j |= input->kind == INPUT_AXIS && input->dimension == COLS;
        work->has_slice |= input->kind == INPUT_SLICE;
        if (!input->array)
            continue;
        widest = larger(widest, pack_share_of(input));
        loaded += bytes_loaded_for(input);
        work->per_column += input->kind == INPUT_PER_COLUMN ? element_bytes(input->array) : 0;
    }
    FOR_EACH (const Target, target, plan->stage->targets) {
        if (target->kind == TARGET_INDEXED)
            continue;
        widest = larger(widest, grain_of(target->access->array));
        work->stored += element_bytes(target->access->array);
        work->stores_triples |= target->access->array->channels == 3;
    }
    work->loaded = larger(work->loaded, loaded);
    int cost = plan->cost + REDUCER_COST * plan->stage->reductions.count;
    FOR_EACH (Reductions, level, plan->stage->scans) {
        FOR_EACH (const Reduction, scan, *level)
            widest =
                larger(widest, scan->term_type->bytes / 2); /* a thread holds all of its terms */
        cost += SCAN_COST * level->count;
    }
    work->cost = larger(work->cost, cost);
    work->has_scans |= plan->stage->scans.count > 0;
    work->has_costly_columns |= any_in_block(plan->body, is_costly_for_a_column, plan);
    work->has_patch |= plan->has_patch;
    work->has_gather |= plan->has_gather;
    work->transposes |= plan->transposes;
    return widest;
}

Work work_of(const Program *program, const KernelPlan *kernel)
{
    const StagePlan *const first = kernel->stages.items[0];
    Work work = {program, first, first->stage->domain, grouping_of(first->stage),
                 .width = PACK_BYTES};
    int widest = 1;
    FOR_EACH (StagePlan, plan, kernel->stages) {
        if (!same_domain(plan->stage->domain, work.domain))
            continue;
        widest = larger(widest, count_stage(&work, plan));
        work.sweeps++;
    }
    if (is_bound_by_split_stores(&work))
        widest *= 2;
    if (work.has_gather)
        work.width = work.transposes                                   ? WIDEST_TRANSPOSE
                     : WIDEST_GATHER * work.cost > MOST_GATHERING_COST ? WIDEST_GATHER / 2
                                                                       : WIDEST_GATHER;
    while (work.width > 1 &&
           (work.width * widest > PACK_BYTES || work.width * work.cost > MOST_THREAD_COST))
        work.width /= 2;
    return work;
}

static bool goes_along_row(const Statement *at)
{
    return is_axis(at->last, COLS) && !at->value->varies_along[COLS] &&
           at->value->varies_along[ROWS];
}

bool has_indexed_store(Block block, bool along_row)
{
    FOR_EACH (Statement, statement, block) {
        if (statement->kind == STATEMENT_AT
                ? goes_along_row(statement) == along_row
                : has_indexed_store(statement->body, along_row) ||
                      has_indexed_store(statement->otherwise, along_row))
            return true;
    }
    return false;
}

int packs_for(const Work *work, int width, int bytes_wanted, int most)
{
    int packs = 1;
    while (packs < most && 2 * packs * width * larger(work->loaded, 1) <= bytes_wanted &&
           2 * packs * width * work->cost <= MOST_THREAD_COST &&
           2 * packs * width <= MOST_THREAD_ELEMENTS)
        packs *= 2;
    return packs;
}
