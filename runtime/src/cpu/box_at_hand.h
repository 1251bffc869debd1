/* The box that a task is working on. */
#ifndef C2D_SRC_CPU_BOX_AT_HAND_H
#define C2D_SRC_CPU_BOX_AT_HAND_H

#include "base/move.h"
#include "cpu/box_shape.h"

/* How a tile gets between its array and the lanes. */
typedef enum c2d_tile_way {
    C2D_IN_PLACE,
    C2D_ONLY_CONVERTED, /* it lies in its array as in its room, but is narrow */
    C2D_MOVED,
    C2D_THROUGH_WINDOWS
} c2d_tile_way;

typedef struct c2d_tile_room {
    char *values;
    char *narrow; /* the same before it is widened, or else `values` */
    /* The rest holds as long as the boxes have the same counts. */
    c2d_tile_way way;
    int64_t scalars;     /* that it takes here, in each phase */
    int64_t bytes_ahead; /* that are fetched for the next box */
    c2d_walks walks;     /* from its array, apart from its windows */
    c2d_move move;
    int64_t offsets[3][C2D_WIDEST_WINDOW];
} c2d_tile_room;

typedef struct c2d_box_at_hand {
    c2d_cpu_box box; /* first, since the loops pass that back */
    const c2d_box_shape *shape;
    int64_t starts[C2D_NEST_AXES], counts[C2D_NEST_AXES];
    int64_t lane_steps[C2D_NEST_AXES];
    int64_t layer; /* the lanes of one, with room for the last group's windows */
    bool has_new_counts;
    unsigned keeps; /* the tiles that are as they were in the last box */
    c2d_tile_room rooms[C2D_NEST_TILES];
} c2d_box_at_hand;

static inline const c2d_footprint *c2d_footprint_of(const c2d_box_at_hand *own, int tile)
{
    return &own->shape->space.footprints[tile];
}

static inline bool c2d_has_window_along(const c2d_footprint *footprint, int axis)
{
    bool has = false;
    for (int k = 0; k < footprint->count; k++)
        has |= footprint->sides[k].axis == axis && footprint->sides[k].window >= 0;
    return has;
}

#endif
