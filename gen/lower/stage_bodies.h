/* What each stage has of its program. */
#ifndef LOWER_STAGE_BODIES_H
#define LOWER_STAGE_BODIES_H

#include "ir/program.h"

/* Gives a stage the statements that its reductions and targets need, and their cost. */
void fill_stage(const Program *program, Stage *stage);

/* The results that a stage without scans uses. */
ReductionSet results_for(const Program *program, const Stage *stage);

#endif
