/* Which of the CPU's stages run as buffered loops; see loops/buffers.h. */
#ifndef SCHEDULE_BUFFERED_H
#define SCHEDULE_BUFFERED_H

#include "schedule/stage_plan.h"

/* NULL where the plan that goes row by row is better. */
StagePlan *plan_buffered_stage(const StagePlan *by_rows);

#endif
