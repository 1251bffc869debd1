#include "schedule/trip_sheets.h"

#include "ir/walks.h"
#include "schedule/halos.h"
#include "schedule/jam.h"

const Value *picked_by(Arena *arena, const Value *read)
{
    return read->access->crosses_planes ? read->operands[PLANES]
                                        : with_only_counters(arena, read->operands[ROWS]);
}

static bool is_rolled_counter(const void *unused, const Value *value)
{
    (void)unused;
    return is_counter(value) && !value->variable->loop->is_unrolled;
}

bool moves_in_rolled_loop(const Value *value)
{
    return any_in_value(value, is_rolled_counter, NULL);
}

static bool is_own_counter(const void *plan, const Value *value)
{
    return is_counter(value) && !is_uniform(plan, value);
}

/* In unrolled trips it is a slice. */
static bool is_trip_row(const StagePlan *plan, const Value *read)
{
    Arena *const arena = plan->program->arena;
    const Array *const array = read->access->array;
    const Domain domain = plan->stage->domain;
    if (plan->device != ON_GPU || read->access->is_history || read->access->is_rare ||
        !is_rectangular(domain) || !is_rectangular(domain_of(array)) ||
        array->cols != domain.cols || !is_own_along(read->access, domain, COLS))
        return false;
    const Value *const row = picked_by(arena, read);
    return row && !row->varies_along[COLS] && moves_in_rolled_loop(row) &&
           !any_in_value(row, is_own_counter, plan) && !tile_for(arena, plan, read);
}

bool is_trip_sheet(const void *context, const Value *value)
{
    const StagePlan *const plan = context;
    if (value->kind == VALUE_READ && !value->access->crosses_planes)
        return is_trip_row(plan, value);
    if (value->kind != VALUE_READ || !value->operands[PLANES])
        return false;
    const Array *const array = value->access->array;
    const Domain domain = plan->stage->domain;
    /* A missing sheet reads as zeros. Where the planes' border is a number, check/edges.c has made
     * a choice of that. Under the other borders, only an array without any planes lacks one. */
    bool is = (array->edges[PLANES].border >= BORDER_NUMBER || !innermost_number(array)) &&
              !has_jagged_planes(domain) && is_uniform(plan, value->operands[PLANES]);
    FOR_EACH_DIMENSION (d)
        is &= size_in(array, d) == size_along(domain, d) && is_own_along(value->access, domain, d);
    return is;
}
