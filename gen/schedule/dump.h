/* A plan as text, for `--dump-ir`. */
#ifndef SCHEDULE_DUMP_H
#define SCHEDULE_DUMP_H

#include "schedule/plan.h"

void dump_plan(Text *out, const Plan *plan);

#endif
