/* A loop that walks across planes, as in sum(p, 0, P - 1, a[p][i][j]), reads another sheet in each
 * trip. Such a loop is jammed, and each trip then takes its sheet's elements in whole packs or
 * runs. */
#ifndef SCHEDULE_TRIP_SHEETS_H
#define SCHEDULE_TRIP_SHEETS_H

#include "schedule/stage_plan.h"

/* Whether the value is such a read. It needs plan->facts. The context is the plan. */
bool is_trip_sheet(const void *context, const Value *value);

#endif
