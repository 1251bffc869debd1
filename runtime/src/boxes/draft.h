#ifndef C2D_SRC_BOXES_DRAFT_H
#define C2D_SRC_BOXES_DRAFT_H

#include "cuda2d/call/tables.h"

/* For an op that has a nest. `args` has its views. Returns whether the call's sizes and params
 * allow it. */
bool c2d_describe_nest(c2d_nest_draft *draft, const c2d_op *op, const void *args);

#endif
