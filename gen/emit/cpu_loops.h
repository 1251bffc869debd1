/* Template data for a stage's loop on the CPU. */
#ifndef EMIT_CPU_LOOPS_H
#define EMIT_CPU_LOOPS_H

#include "emit/elements.h"

void set_cpu_loop(OpBuilder *builder, Data *record, const StagePlan *plan, int stage_index);

/* Its running total before the first term. */
const char *print_start_of_scan(Arena *arena, const Reduction *scan);

#endif
