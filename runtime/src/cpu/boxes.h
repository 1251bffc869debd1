#ifndef C2D_SRC_CPU_BOXES_H
#define C2D_SRC_CPU_BOXES_H

#include "cuda2d/call/tables.h"
#include "cuda2d/cpu/boxes.h"

/* Returns false, and has done nothing, if the op's other loops are to run. */
bool c2d_run_boxes_on_cpu(const c2d_op *op, c2d_nest_draft *draft, const void *args);

#endif
