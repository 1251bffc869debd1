/* What the CPU does with one group of a box's lanes. Each loop runs once for all of them, and so
 * does each value that is the same in all. Between those lie passes over the lanes. */
#ifndef LOOPS_LANES_H
#define LOOPS_LANES_H

#include "schedule/cpu_boxes.h"

typedef enum LaneStepKind {
    LANES_ONCE, /* runs `statement` */
    LANES_FIND, /* `variable` is the lanes' elements of `tile`, or else the one that they share */
    LANES_PASS, /* runs `block` in each lane */
    LANES_LOOP  /* the head of `statement`, which may be a walk, around `steps` */
} LaneStepKind;

typedef LIST(struct LaneStep) LaneSteps;

typedef struct LaneStep {
    LaneStepKind kind;
    const Statement *statement;
    const Variable *variable;
    const NestTile *tile;
    const Value *read; /* whose operands are its offsets and counters, or NULL for a target */
    Block block;
    LaneSteps steps;
} LaneStep;

/* It marks the variables that need room for each lane. */
LaneSteps lay_out_lanes(const LaneForm *form, bool *has_room);

#endif
