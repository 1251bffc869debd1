/* The CPU back end. */
#ifndef C2D_SRC_CPU_STAGES_H
#define C2D_SRC_CPU_STAGES_H

#include "call/call.h"

/* `results` are the views, within `args`, of the op's reductions. */
void c2d_run_on_cpu(c2d_call *call, const void *args, const c2d_view *results);

#endif
