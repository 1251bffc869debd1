/* How the CPU runs a program's nest, with a line in each lane; see the runtime's cpu/boxes.h. */
#ifndef SCHEDULE_CPU_BOXES_H
#define SCHEDULE_CPU_BOXES_H

#include "ir/nest.h"
#include "schedule/plan.h"

/* It has a bit for each of a nest's tiles. */
typedef unsigned TileSet;

/* As the runtime's c2d_cpu_rival. */
typedef enum CpuRival {
    NO_CPU_RIVAL,
    RIVAL_FOLDS,
    RIVAL_SLOW_FOLDS,
    RIVAL_SCANS,
    RIVAL_PATCHES
} CpuRival;

/* In a product, either operand may be the one whose lines go across the lanes. */
typedef struct LaneForm {
    const struct CpuBoxPlan *boxes;
    TileSet common; /* those that have one value for all lanes */
    StagePlan *stage;
} LaneForm;

typedef struct CpuBoxPlan {
    const Nest *nest;
    LIST(LaneForm) forms; /* none, if the nest only copies its first tile to its second */
    int walks;            /* or 0 if it sweeps no lines, and so has an element in each lane */
    int group;            /* the lanes that it takes at once */
    int weight;
    TileSet widened; /* of float16, which the runtime converts from and to float32 */
    CpuRival rival;
} CpuBoxPlan;

/* NULL if the program has no nest, or one that lanes cannot take. */
CpuBoxPlan *plan_cpu_boxes(const Plan *plan);

TileSet set_of_tile(const Nest *nest, const NestTile *tile);

/* The read or the float32 within a conversion that the runtime makes, or else the value itself. */
const Value *without_widening(const CpuBoxPlan *boxes, const Value *value);
const Value *stored_value(const CpuBoxPlan *boxes, const Statement *store);

#endif
