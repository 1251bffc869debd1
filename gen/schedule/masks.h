/* A mask is an `if` that depends on the element's position alone, as one that spares a stencil's
 * edge does. Nearly all elements pass it, so a window's loops run before it, where they can be
 * jammed. */
#ifndef SCHEDULE_MASKS_H
#define SCHEDULE_MASKS_H

#include "schedule/stage_plan.h"

/* Whether the block surely ends soon. A window's loop does, or else its tile would not fit. */
bool may_run_in_vain(const StagePlan *plan, Block block);

void hoist_out_of_masks(StagePlan *plan);

#endif
