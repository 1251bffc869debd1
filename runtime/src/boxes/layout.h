/* How a box's tiles lie in shared memory. */
#ifndef C2D_SRC_LAYOUT_H
#define C2D_SRC_LAYOUT_H

#include "boxes/space.h"

/* How far a box extends along each axis, and how many steps along it a warp's lanes span. */
typedef struct c2d_box_shape {
    int64_t extents[C2D_NEST_AXES];
    int in_warp[C2D_NEST_AXES]; /* all 0 until the lanes are chosen */
    bool shifts;                /* those tiles that c2d_may_shift */
} c2d_box_shape;

/* The arrays go by the footprint's sides. */
typedef struct c2d_tile_shape {
    int64_t counts[C2D_NEST_AXES + 3], steps[C2D_NEST_AXES + 3];
    int in_run;   /* sides, which are the first */
    int run_axes; /* the other sides that have several indices */
    int64_t run_bytes, runs, bytes;
    bool is_aligned; /* every run starts a chunk */
    bool is_shifted; /* or is moved there */
} c2d_tile_shape;

c2d_tile_shape c2d_shape_tile(const c2d_space *space, const c2d_footprint *footprint,
                              const c2d_box_shape *box);

/* Whether narrow elements are read so often that shifting them into aligned vectors pays. */
bool c2d_may_shift(const c2d_space *space, const c2d_footprint *footprint);

/* The input whose tile a target can overwrite, or -1. */
int c2d_overwritten_by(const c2d_space *space, int target);

#endif
