#include "schedule/trip_sheets.h"

#include "schedule/jam.h"

bool is_trip_sheet(const void *context, const Value *value)
{
    const StagePlan *const plan = context;
    if (value->kind != VALUE_READ || !value->access->crosses_planes || !value->operands[PLANES])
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
