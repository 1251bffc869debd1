/* Lays a box's tiles out across its lanes, and takes its targets' tiles back. */
#ifndef C2D_SRC_CPU_BOX_TILES_H
#define C2D_SRC_CPU_BOX_TILES_H

#include "cpu/box_at_hand.h"

/* That a task needs for its tiles. */
int64_t c2d_bytes_of_rooms(const c2d_box_shape *shape);
/* `memory` is all zeros, so that lanes without a line have something to compute with. */
void c2d_share_out_rooms(c2d_box_at_hand *own, char *memory);

/* These go by `starts` and `counts`. */
void c2d_open_box(c2d_box_at_hand *own);
void c2d_close_box(c2d_box_at_hand *own);
/* For a nest whose first tile is only copied to its second. */
void c2d_copy_box(c2d_box_at_hand *own);

#endif
