/* Slices: reads such as x[i][j + D], a[2 * i][2 * j + 1] and table[ids][j]. Their row is the same
 * for all of a pack, and their column moves evenly with j, so a GPU loads them in wide accesses. */
#ifndef SCHEDULE_SLICES_H
#define SCHEDULE_SLICES_H

#include "schedule/stage_plan.h"

bool fits_slice(const StagePlan *plan, const Region *region);

/* Elements of the array from one j to the next, whichever way they go. */
int stride_of(const Region *slice);

/* Sets the input's source. Returns false if a kernel cannot compute that before it loads. */
bool spell_source(Arena *arena, Input *input);

#endif
