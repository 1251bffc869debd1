/* How a GPU runs a program's nest. The shape of the boxes is left to each call. */
#ifndef SCHEDULE_BOXES_H
#define SCHEDULE_BOXES_H

#include "ir/nest.h"
#include "schedule/plan.h"

/* What the program's other kernels are good at, as the runtime's call/nest.h has it. */
typedef enum Rival {
    NO_RIVAL,
    RIVAL_ROWS,
    RIVAL_BUSY_ROWS,
    RIVAL_COLUMNS,
    RIVAL_PLANES,
    RIVAL_PACKS,
    RIVAL_ELEMENTS,
    RIVAL_GATHERS,
    RIVAL_BUSY_GATHERS
} Rival;

typedef struct BoxPlan {
    const Nest *nest;
    StagePlan *stage;
    int step;         /* the elements of a line that a thread takes at once */
    bool streams;     /* its one walk may have a line a piece at a time */
    bool merges_once; /* and has one total, so that any number of blocks may share it */
    bool may_reread;  /* each of several walks may, if a block cannot hold the line */
    bool slides;      /* its one walk takes only whole steps, whose elements share their reads */
    bool scans;       /* its one walk is shared by lanes, and by boxes */
    bool is_one_step; /* each line is, and so has one lane */
    bool has_one_lane;
    int longest_unrolled; /* of the lengths of a line that have code of their own, or 0 */
    int reducer_bytes;    /* of the largest that lanes merge, or of all scans together, or 0 */
    bool sweeps, keeps_order, adds_reals;
    int least_blocks; /* that its registers must allow on a multiprocessor */
    Rival rival;
} BoxPlan;

/* NULL if the program has no nest. */
BoxPlan *plan_boxes(const Plan *plan);

/* Of one element, in the costliest walk. */
int cost_of_walk(const Nest *nest);

#endif
