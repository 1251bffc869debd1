/* What a kernel does for each element of its domain, which is all that schedules are chosen by. */
#ifndef SCHEDULE_WORK_H
#define SCHEDULE_WORK_H

#include "schedule/plan.h"
#include "schedule/tuning.h"

struct Work {
    const Program *program;
    const StagePlan *first; /* stage */
    Domain domain;
    Scope scope;
    int loaded, stored, per_column; /* bytes */
    int cost;
    int width; /* the most elements that a pack should have */
    bool has_patch, has_slice, has_gather, transposes, uses_j;
};

static inline int larger(int a, int b) { return a > b ? a : b; }
static inline int smaller(int a, int b) { return a < b ? a : b; }

Work work_of(const Program *program, const KernelPlan *kernel);

/* The most packs, up to `most`, that keep `bytes_wanted` or less in flight for a thread. */
int packs_for(const Work *work, int width, int bytes_wanted, int most);

#endif
