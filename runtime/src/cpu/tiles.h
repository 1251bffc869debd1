/* Cuts a buffered stage without reductions into runs, which are tiles of lines and columns. */
#ifndef C2D_SRC_CPU_TILES_H
#define C2D_SRC_CPU_TILES_H

#include "cpu/stages.h"

/* In so many planes from `first` on. */
c2d_status c2d_run_in_tiles(const c2d_plane_work *first, int64_t planes);

#endif
