/* Sorts, selections and quantiles on the CPU. Threads take whole lines. */
#ifndef C2D_SRC_CPU_SORTING_H
#define C2D_SRC_CPU_SORTING_H

#include "call/call.h"

void c2d_order_on_cpu(c2d_call *call, const c2d_order_job *job);

#endif
