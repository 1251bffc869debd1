/* How the CPU takes a nest in boxes; see call/nest.h.
 *
 * Each line of a box gets a lane of the vectors, so a line's statements keep their order and still
 * vectorise. A nest that sweeps no lines has an element in each lane. The runtime lays each tile
 * out so that neighbouring lanes lie side by side, unless it lies so in its array. */
#ifndef C2D_CPU_BOXES_H
#define C2D_CPU_BOXES_H

#include "cuda2d/call/nest.h"

#pragma GCC visibility push(default)

enum { C2D_WIDEST_WINDOW = 65 };

/* Steps and offsets count its scalars. */
typedef struct c2d_lane_tile {
    void *values;
    int64_t step; /* along a line */
    int64_t whole_steps[C2D_WHOLE_AXES];
    const int64_t *windows[3]; /* for each offset of the plane, row and column, from the least on */
} c2d_lane_tile;

typedef struct c2d_cpu_box {
    int64_t lanes;                /* in whole groups. Those without a line compute in vain. */
    int64_t length, piece_length; /* of a line, and of what the tiles hold of it at one time */
    c2d_lane_tile tiles[C2D_NEST_TILES];
} c2d_cpu_box;

/* The places of a line that a walk has at hand. */
typedef struct c2d_line_piece {
    int64_t first, count;
} c2d_line_piece;

/* Sets of tiles have a bit for each. */
#define C2D_TILE(number) (1u << (number))

void c2d_swap_pieces(c2d_cpu_box *box, unsigned tiles, c2d_line_piece done, c2d_line_piece next)
    C2D_OF_THIS_RELEASE(c2d_swap_pieces);

/* Moves on, unless the line has ended. `tiles` are those that the walk uses. */
C2D_FUNCTION bool c2d_next_piece(c2d_cpu_box *box, c2d_line_piece *piece, unsigned tiles)
{
    const c2d_line_piece done = *piece;
    piece->first += done.count;
    piece->count = c2d_min_i64(box->length - piece->first, box->piece_length);
    if (box->piece_length < box->length)
        c2d_swap_pieces(box, tiles, done, *piece);
    return piece->count > 0;
}

typedef struct c2d_lane_form {
    void (*run)(const void *args, c2d_cpu_box *box); /* or NULL, if the nest only copies */
    unsigned common; /* the tiles that have one value for all lanes */
} c2d_lane_form;

/* What the op's other loops are good at. */
typedef enum c2d_cpu_rival {
    C2D_NO_CPU_RIVAL,
    C2D_RIVAL_FOLDS,      /* along long rows, and down large planes */
    C2D_RIVAL_SLOW_FOLDS, /* many, or ordered: only down wide planes or along a few rows */
    C2D_RIVAL_SCANS,      /* down wide planes */
    C2D_RIVAL_PATCHES     /* which they read in place */
} c2d_cpu_rival;

typedef struct c2d_cpu_boxes {
    c2d_lane_form forms[2]; /* the second may have no function */
    int group;              /* of lanes, that a form takes at once */
    int walks;              /* along a line, or 0 if it sweeps none */
    int weight;             /* as that of a c2d_stage */
    unsigned widened;       /* the tiles of float16 that it has as float32 */
    c2d_cpu_rival rival;
} c2d_cpu_boxes;

/* For a loop over a group's lanes, whose totals can then stay in registers. */
#ifdef __clang__
#define C2D_ALL_VECTORS_AT_ONCE
#else
#define C2D_ALL_VECTORS_AT_ONCE _Pragma("GCC unroll 8")
#endif

#pragma GCC visibility pop

#endif
