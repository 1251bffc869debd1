/* A kernel's arithmetic, and the reads that it cannot make in wide accesses, for `--explain`. */
#ifndef SCHEDULE_EFFORT_H
#define SCHEDULE_EFFORT_H

#include "schedule/plan.h"

/* A loop, together with those around it. Operations are rough counts of a GPU's instructions. */
typedef struct LoopEffort {
    const Variable *counter;
    const char *counters; /* "u and v" */
    double trips;         /* for one element, or 0 if they are known only at run time */
    double operations;    /* in a trip, without the loops inside */
    bool is_shared;       /* neighbouring elements do their common trips once */
} LoopEffort;

/* An array that each element reads by itself, with all the arithmetic of its index and border. */
typedef struct SingleRead {
    const Array *array;
    const char *reason;
} SingleRead;

typedef struct Effort {
    double operations; /* for one element, with the loops whose trips are known */
    LIST(LoopEffort) loops;
    LIST(SingleRead) single_reads;
} Effort;

Effort effort_of(const Program *program, const KernelPlan *kernel);

#endif
