/* Wide windows. A GPU copies a block's tile of the array, with the halo around it, to shared
 * memory. The CPU reads it in place, and near an edge from a copy. */
#ifndef SCHEDULE_HALOS_H
#define SCHEDULE_HALOS_H

#include "schedule/stage_plan.h"

/* Fills in plan->tiles, with one for each array that is read in a wide window. */
void find_tiles(Arena *arena, StagePlan *plan);

/* Gives the plan the tiles that its computed arrays read, and drops those arrays that nothing
 * reads. Returns false if the tiles or their halos are too many. */
bool add_halos_of_computed(Arena *arena, StagePlan *plan);

/* NULL if the array has none. */
Input *tile_of(const StagePlan *plan, const Array *array);

/* Among plan->tiles, which must have it. */
int tile_number(const StagePlan *plan, const Array *array);

/* The tile that holds what is read, or NULL. */
Input *tile_for(Arena *arena, const StagePlan *plan, const Value *read);

/* How far from i or j a read of a tile is. It has no variables but loops' counters. */
const Value *shift_in_tile(Arena *arena, const Value *read, Dimension dimension);

/* Whether the halo is the same in every call. Then it has one spread in each dimension. */
bool is_constant_halo(const Halo *halo);

/* Whether columns' offsets are unknown to the compiler, so that it cannot merge neighbours' reads.
 */
bool reads_singly(const StagePlan *plan);

/* The bytes of a copy of rows x cols elements with their constant halo. */
int64_t tile_bytes(const Input *tile, int rows, int cols);

#endif
