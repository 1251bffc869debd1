/* Lets threads share a stage whose indexed stores keep an axis, as y[ids][j] keeps j. */
#ifndef C2D_SRC_CPU_SLABS_H
#define C2D_SRC_CPU_SLABS_H

#include "cpu/stages.h"

/* A slab is a range of one of the domain's axes. Stores from different slabs never meet. */
typedef struct c2d_slabs {
    const c2d_plane_work *work;
    int axis;
    int64_t count;
} c2d_slabs;

/* As many as pay, which may be one. */
c2d_slabs c2d_cut_slabs(const c2d_plane_work *work);

/* Threads take a slab at a time. */
void c2d_run_slabs(const c2d_slabs *slabs);

#endif
