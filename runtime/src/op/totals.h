/* The totals of an op's indexed sums of reals; see cuda2d/element/totals.h. */
#ifndef C2D_SRC_OP_TOTALS_H
#define C2D_SRC_OP_TOTALS_H

#include "call/call.h"

/* Gives cleared totals to the views of the operands that need them. `totals` has room for all. */
void c2d_open_totals(c2d_call *call, c2d_view *views, c2d_totals *totals);
/* Adds them to their targets. */
void c2d_settle_totals(c2d_call *call, const c2d_totals *totals);

#endif
