/* Cuts a stage without reductions into runs that are tiles of lines and columns. */
#ifndef C2D_SRC_CPU_TILES_H
#define C2D_SRC_CPU_TILES_H

#include "cpu/stages.h"
#include "spec/sizes.h"

static inline bool c2d_goes_in_tiles(const c2d_plane_work *work)
{
    return work->stage->buffering.elements && !work->stage->reduction_count &&
           !c2d_is_lengths(work->stage->cols);
}

/* In so many planes from `first` on. */
c2d_status c2d_run_in_tiles(const c2d_plane_work *first, int64_t planes);

#endif
