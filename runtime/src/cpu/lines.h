/* Recurrences, and scans down columns, on the CPU. */
#ifndef C2D_SRC_CPU_LINES_H
#define C2D_SRC_CPU_LINES_H

#include "call/call.h"
#include "call/domain.h"

c2d_status c2d_run_lines(const c2d_stage *stage, c2d_domain domain, const void *args,
                         int64_t most_tasks);

#endif
