/* A nest with its indices turned into strides, and with the axes joined that adjoin everywhere. */
#ifndef C2D_SRC_SPACE_H
#define C2D_SRC_SPACE_H

#include "cuda2d/call/boxes.h"

/* One direction in which a tile extends. A window's has a halo. */
typedef struct c2d_side {
    int64_t stride; /* in bytes, from one index to the next */
    int axis, scale, halo;
    int window;       /* or -1 */
    int64_t size;     /* of the array's dimension, for a window */
    bool is_reversed; /* the index falls as the axis rises */
} c2d_side;

typedef struct c2d_footprint {
    const c2d_nest_tile *tile;
    int64_t first; /* bytes to the first element, apart from those of its windows */
    int count;
    c2d_side sides[C2D_NEST_AXES + 3]; /* by rising stride */
    bool has_windows;
} c2d_footprint;

typedef struct c2d_space {
    const c2d_nest *nest;
    int64_t extents[C2D_NEST_AXES]; /* 1 for an axis that has been joined to another */
    int serial, layers;             /* axes, or -1 */
    c2d_footprint footprints[C2D_NEST_TILES];
    const c2d_footprint *source,
        *lead; /* the largest input; the first target, unless it is small */
} c2d_space;

/* Returns false if the nest is empty, has a stride below 0 that its kernel cannot take, or leaves
 * an array without a window. */
bool c2d_open_space(c2d_space *space, const c2d_nest *nest);

/* Roughly, of all boxes together. */
double c2d_bytes_in(const c2d_space *space, const c2d_footprint *footprint);

static inline int64_t c2d_layers_in_line(const c2d_space *space)
{
    return space->layers < 0 ? 1 : space->extents[space->layers];
}

/* Of a box with those extents. With a `serial` of -1, it counts the elements. */
int64_t c2d_lines_in_box(const c2d_space *space, const int64_t *extents, int serial);

/* Whether several lines read each element of it, as those of a product do. */
bool c2d_shares_source(const c2d_space *space);

/* In bytes, or 0 if the footprint does not move along the axis. */
int64_t c2d_stride_along(const c2d_footprint *footprint, int axis);

#endif
