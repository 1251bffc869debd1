/* A kernel's traffic with memory, for `--explain`. */
#ifndef SCHEDULE_FOOTPRINT_H
#define SCHEDULE_FOOTPRINT_H

#include "schedule/plan.h"

/* For each element of its domain, when the arrays are large. What a cache serves is not counted: an
 * array gives as many elements as are read, but never more than it has. */
double bytes_per_element(const Program *program, const KernelPlan *kernel);

#endif
