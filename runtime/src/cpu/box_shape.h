/* The shape of the CPU's boxes. No result depends on it, since each line is in one lane. */
#ifndef C2D_SRC_CPU_BOX_SHAPE_H
#define C2D_SRC_CPU_BOX_SHAPE_H

#include "boxes/space.h"
#include "cuda2d/cpu/boxes.h"

typedef struct c2d_box_shape {
    const c2d_cpu_boxes *boxes;
    const c2d_lane_form *form;
    const c2d_nest_draft *draft;
    c2d_space space;
    int serial;     /* or -1, if no lines are swept */
    int64_t length; /* of a line */
    /* The axes that have several boxes or lanes: first those that go across lanes, from the closest
     * on, and then those of which a box has one step. */
    int axes[C2D_NEST_AXES], lane_axes, axis_count;
    int64_t extents[C2D_NEST_AXES]; /* of a box. The serial axis's is that of a piece. */
    int64_t margins[C2D_NEST_AXES]; /* the lanes that windows add along each axis */
    int64_t strides[C2D_NEST_TILES][C2D_NEST_AXES]; /* in bytes, apart from those of windows */
    bool is_reused; /* a tile's elements are, by several walks or boxes */
    int64_t tasks;
} c2d_box_shape;

/* Returns false if the nest is not worth boxes, or cannot have them. */
bool c2d_shape_boxes(c2d_box_shape *shape, const c2d_op *op, c2d_nest_draft *draft);

static inline bool c2d_is_common(const c2d_box_shape *shape, int tile)
{
    return shape->form->common >> tile & 1;
}

static inline bool c2d_is_widened(const c2d_box_shape *shape, int tile)
{
    return shape->boxes->widened >> tile & 1;
}

/* A window whose index grows by more than 1 has a layer for each remainder, so that neighbouring
 * lanes still read side by side. */
static inline int c2d_phases_of(const c2d_side *side)
{
    return c2d_min_i32(side->scale, side->halo + 1);
}

/* How many sets of lanes a box needs of the tile: for its places, whole axes and phases. */
int64_t c2d_layers_of(const c2d_box_shape *shape, int tile);

#endif
