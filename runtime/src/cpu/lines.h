/* Recurrences, and scans down columns, on the CPU. */
#ifndef C2D_SRC_CPU_LINES_H
#define C2D_SRC_CPU_LINES_H

#include "call/call.h"
#include "call/domain.h"

void c2d_run_lines(c2d_call *call, const c2d_stage *stage, c2d_domain domain, const void *args,
                   int64_t most_tasks);

#endif
