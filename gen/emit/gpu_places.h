/* Template data for a stage's work at one thread's place: its loads, its call and its stores. */
#ifndef EMIT_GPU_PLACES_H
#define EMIT_GPU_PLACES_H

#include "emit/elements.h"

/* The functions with a kernel's pitch arithmetic: one for each view that it loads or stores. */
typedef struct Offsets {
    Data *list;
    Map listed;
} Offsets;

/* Returns `levels`, which has the call that gives each level of scans its terms. */
Data *set_gpu_place(OpBuilder *builder, Data *record, const KernelPlan *kernel,
                    const StagePlan *plan, Offsets *offsets);

/* Sets `held`, the arrays whose rows a team holds, and `held_pack_bytes`. */
void set_held_rows(OpBuilder *builder, Data *record, const KernelPlan *kernel, Offsets *offsets);

#endif
