/* Copies a block of items that fits in the caches, between any strides. */
#ifndef C2D_SRC_BASE_MOVE_H
#define C2D_SRC_BASE_MOVE_H

#include "base/gather.h"

/* One dimension. The strides are in bytes. */
typedef struct c2d_walk {
    int64_t count, dst_stride, src_stride;
} c2d_walk;

enum { C2D_MOST_WALKS = 11, C2D_MOST_LISTED = 256 };

typedef struct c2d_walks {
    int count;
    c2d_walk each[C2D_MOST_WALKS]; /* in any order, and none of them empty */
} c2d_walks;

static inline void c2d_add_walk(c2d_walks *walks, c2d_walk walk)
{
    if (walk.count != 1)
        walks->each[walks->count++] = walk;
}

/* It points into itself, and serves any number of blocks of one shape. */
typedef struct c2d_move {
    c2d_gathering job;
    c2d_walks outer;
    int64_t rows, steps; /* that the job has for each step of the first outer walk, and of those */
    int64_t items[C2D_MOST_LISTED], src_rows[C2D_MOST_LISTED], dst_rows[C2D_MOST_LISTED];
} c2d_move;

/* It leaves the walks in another order. `end` is as that of a c2d_gathering. */
void c2d_plan_move(c2d_move *move, c2d_walks *walks, int64_t item_bytes, intptr_t end);
void c2d_make_move(c2d_move *move, char *dst, const char *src);

#endif
