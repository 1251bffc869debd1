/* A window whose size is set at run time could have any number of terms, and so its sum is an
 * int64. But one that fits in a tile has few, and there a sum of bytes needs only 32 bits. */
#ifndef SCHEDULE_WINDOW_SUMS_H
#define SCHEDULE_WINDOW_SUMS_H

#include "schedule/stage_plan.h"

/* Finds such sums among the jammed loops, and has them held in int32. */
void narrow_window_sums(StagePlan *plan);

static inline const Type *held_type(const StagePlan *plan, const Variable *variable)
{
    return plan->facts[variable->number].is_held_in_int32 ? &types[TYPE_INT32] : variable->type;
}

#endif
