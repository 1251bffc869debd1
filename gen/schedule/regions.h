/* Reads that lie near each other are served together, by a patch or a slice. */
#ifndef SCHEDULE_REGIONS_H
#define SCHEDULE_REGIONS_H

#include "schedule/stage_plan.h"

/* A read as a small shift from an origin. The shift is constant, or changes with loops' counters.
 */
typedef struct Placement {
    Region region;
    Sum shift[RANK];
} Placement;

/* Returns false if the read has no such form on the plan's device. */
bool place_read(Arena *arena, const StagePlan *plan, const Value *read, Placement *placement);

/* Fills in plan->regions. They do not depend on the order of the reads. */
void find_regions(Arena *arena, StagePlan *plan);

/* The tile, patch or slice that holds what is read, or NULL. */
Input *region_for(Arena *arena, const StagePlan *plan, const Value *read);

#endif
