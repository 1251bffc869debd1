/* A filter's stage on the CPU. */
#ifndef C2D_SRC_CPU_FILTERS_H
#define C2D_SRC_CPU_FILTERS_H

#include "cpu/stages.h"

/* Stores what passes, and sets the targets' rows. */
c2d_status c2d_run_filter(const c2d_binding *binding, const c2d_plane_work *work);

#endif
