/* A kernel's traffic with memory, for `--explain`. */
#ifndef SCHEDULE_FOOTPRINT_H
#define SCHEDULE_FOOTPRINT_H

#include "schedule/plan.h"

typedef struct Footprint {
    double bytes;                 /* for each element of the kernel's domain */
    LIST(const Array) open_reads; /* of which loops read as much more as their trips say */
} Footprint;

/* When the arrays are large. What a cache serves is not counted: an array gives as many elements as
 * are read, but never more than it has. */
Footprint footprint_of(const Program *program, const KernelPlan *kernel);

#endif
