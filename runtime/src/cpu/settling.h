/* The totals of an indexed sum, before and after its op; see element/totals.h. */
#ifndef C2D_SRC_CPU_SETTLING_H
#define C2D_SRC_CPU_SETTLING_H

#include "cuda2d/element/totals.h"

void c2d_clear_totals_on_cpu(const c2d_totals *totals);
void c2d_settle_totals_on_cpu(const c2d_totals *totals);

#endif
