/* A plan as text, for `--dump-ir`. */
#ifndef SCHEDULE_DUMP_H
#define SCHEDULE_DUMP_H

#include "ir/routine.h"
#include "schedule/plan.h"

/* As in "patch u". */
const char *input_text(Arena *arena, const Input *input);

void dump_plan(Text *out, const Plan *plan);
void dump_chains(Text *out, const Routine *routine);

#endif
