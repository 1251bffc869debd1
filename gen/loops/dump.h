/* A plan's loops as text, for `--dump-ir`. */
#ifndef LOOPS_DUMP_H
#define LOOPS_DUMP_H

#include "loops/loops.h"

void dump_loops(Text *out, const Plan *plan);

#endif
