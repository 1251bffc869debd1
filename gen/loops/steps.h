/* What build_loops is made of. */
#ifndef LOOPS_STEPS_H
#define LOOPS_STEPS_H

#include "loops/loops.h"

Loads order_loads(const KernelPlan *kernel, const StagePlan *plan);
Steps nest_jammed_loops(const StagePlan *plan);
void shape_cpu_loop(const StagePlan *plan);

Step *add_step(Arena *arena, Steps *steps, Step model);

/* What one pass over the elements works out before it starts. */
typedef struct Hoister {
    const StagePlan *plan;
    Steps *before;
    int first;               /* of the steps there that are this pass's */
    int *variables;          /* that the plan has got so far */
    const Variable *counter; /* of a leap */
    int trip, trips;
} Hoister;

/* The block for the hoister's trip, with uses of what it has added to `before`. */
Block with_common_parts_hoisted(Hoister *hoister, Block block);

#endif
