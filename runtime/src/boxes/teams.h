/* How a block's threads share a box. */
#ifndef C2D_SRC_TEAMS_H
#define C2D_SRC_TEAMS_H

#include "base/powers.h"
#include "boxes/layout.h"

enum { WARP = 32, MOST_THREADS = 256 };

typedef struct c2d_box_choice {
    c2d_box_shape box;
    int serial;
    int order[C2D_NEST_AXES], order_count; /* the parallel axes, by the lead's rising strides */
    int lines, threads;
    int lanes, warps;  /* of a team: in one warp, and those warps */
    int layer_lanes;   /* of those, that take different layers */
    int pieces, parts; /* as c2d_box_grid has them, like the next two */
    bool is_spread, is_interleaved;
} c2d_box_choice;

/* Fills in the rest of a choice that has its box, pieces and parts. */
void c2d_choose_teams(const c2d_space *space, c2d_box_choice *choice, int64_t box_bytes);

/* Whether one thread has all of a line. */
static inline bool c2d_is_alone(const c2d_space *space, const c2d_box_choice *choice)
{
    return choice->lanes * choice->warps * choice->parts * choice->pieces == 1 &&
           !(space->nest->traits & C2D_SCANS &&
             choice->box.extents[choice->serial] < space->extents[choice->serial]);
}

/* Whether the elements of each step are one aligned vector of the tile. */
bool c2d_is_wide(const c2d_space *space, const c2d_footprint *footprint,
                 const c2d_box_choice *choice);

#endif
