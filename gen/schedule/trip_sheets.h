/* A loop that walks across planes, as in sum(p, 0, P - 1, a[p][i][j]), reads another sheet in each
 * trip. Such a loop is jammed, and each trip then takes its sheet's elements in whole packs or
 * runs. On a GPU, so does a loop that picks a row in each trip, as sum(k, 0, K - 1, w[at[i][k]][j])
 * does. */
#ifndef SCHEDULE_TRIP_SHEETS_H
#define SCHEDULE_TRIP_SHEETS_H

#include "schedule/stage_plan.h"

/* Whether the value is a read of either kind. It needs plan->facts. The context is the plan. */
bool is_trip_sheet(const void *context, const Value *value);

/* The plane or the row that such a read picks. */
const Value *picked_by(Arena *arena, const Value *read);

/* Whether the value changes with the trips of a loop that is not unrolled. */
bool moves_in_rolled_loop(const Value *value);

#endif
