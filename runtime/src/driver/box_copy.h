/* A copy between any strides. */
#ifndef C2D_SRC_DRIVER_BOX_COPY_H
#define C2D_SRC_DRIVER_BOX_COPY_H

#include "base/move.h"

typedef struct c2d_box_copy {
    char *dst;
    const char *src;
    c2d_walk walks[3]; /* from the outermost to the innermost */
    int64_t item_bytes;
} c2d_box_copy;

/* Makes the destination's closest dimension the innermost, and the source's the next. */
void c2d_order_walks(c2d_box_copy *copy);

/* Whether the source is closer along the middle walk. Tiles then serve both sides. */
C2D_FUNCTION bool c2d_is_turned(const c2d_box_copy *copy)
{
    return copy->walks[1].count > 1 &&
           c2d_abs_i64(copy->walks[1].src_stride) < c2d_abs_i64(copy->walks[2].src_stride);
}

/* Whether the innermost walk is one run of bytes on both sides. */
C2D_FUNCTION bool c2d_has_runs(const c2d_box_copy *copy)
{
    return copy->walks[2].dst_stride == copy->item_bytes &&
           copy->walks[2].src_stride == copy->item_bytes;
}

void c2d_copy_box_on_host(const c2d_box_copy *copy);

#endif
