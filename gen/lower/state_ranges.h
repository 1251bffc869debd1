/* The ranges of the integers that are only as wide as they are to be safe. */
#ifndef LOWER_STATE_RANGES_H
#define LOWER_STATE_RANGES_H

#include "ir/program.h"

static inline bool is_elastic(const Value *value)
{
    return value->traits & IS_WIDENED || value->type == &types[TYPE_INT128];
}

/* For a LET. */
static inline bool declares_elastic(const Statement *let)
{
    return is_elastic(let->value) || (let->variable->value && is_elastic(let->variable->value));
}

/* check/ knows nothing of what a state holds. This finds that out for the elastic ones, and gives
 * all values the ranges that follow. Returns each variable's, by its number. */
const Range *refine_ranges(Program *program);

#endif
