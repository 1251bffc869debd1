/* Four consecutive counters of `random` share one block of its generator. Where the counter moves
 * with j, a GPU therefore draws a pack's numbers together, before the element function. */
#ifndef SCHEDULE_DRAWS_H
#define SCHEDULE_DRAWS_H

#include "schedule/stage_plan.h"

/* The input that gives the call's result, or NULL. */
Input *draw_for(const StagePlan *plan, const Value *call);
/* The same, but it adds one if the call can have it. */
Input *need_draw(Arena *arena, StagePlan *plan, const Value *call);

#endif
