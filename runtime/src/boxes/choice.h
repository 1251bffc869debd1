/* Which boxes a nest is cut into, and how a block's threads share one. */
#ifndef C2D_SRC_CHOICE_H
#define C2D_SRC_CHOICE_H

#include "boxes/layout.h"

typedef struct c2d_box_choice {
    c2d_box_shape box;
    int serial;
    int order[C2D_NEST_AXES], order_count; /* the parallel axes, by the lead's rising strides */
    int lines, threads;
    int lanes, warps;  /* of a team: in one warp, and those warps */
    int pieces, parts; /* as c2d_box_grid has them */
    bool is_interleaved;
} c2d_box_choice;

/* Returns false where no box fits, or the op's other kernels are faster. */
bool c2d_choose_boxes(const c2d_space *space, c2d_box_choice *choice);

/* Whether the elements of each step are one aligned vector of the tile. */
bool c2d_is_wide(const c2d_space *space, const c2d_footprint *footprint,
                 const c2d_box_choice *choice);

#endif
