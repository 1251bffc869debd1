/* Template data for a stage's loop on the CPU. */
#ifndef EMIT_CPU_LOOPS_H
#define EMIT_CPU_LOOPS_H

#include "emit/elements.h"

void set_cpu_loop(OpBuilder *builder, Data *record, const StagePlan *plan, int stage_index);

#endif
