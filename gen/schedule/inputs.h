/* What a stage reads, and the cheapest way to reach each of those things. */
#ifndef SCHEDULE_INPUTS_H
#define SCHEDULE_INPUTS_H

#include "schedule/stage_plan.h"

void find_inputs(StagePlan *plan);

/* For a form whose `prelude` runs before its body. */
void find_inputs_without_places(StagePlan *plan, Block prelude);

#endif
