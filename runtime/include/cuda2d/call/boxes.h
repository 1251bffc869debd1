/* The plan by which a GPU takes a nest in boxes. A block keeps a box's tiles in shared memory, and
 * a team of threads walks each line. */
#ifndef C2D_CALL_BOXES_H
#define C2D_CALL_BOXES_H

#include "cuda2d/call/call.h"
#include "cuda2d/call/nest.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

enum { C2D_RUN_AXES = 3 }; /* along which a tile's runs lie */

/* Of numbers whose product with it is below 2^31. */
typedef struct c2d_small_divisor {
    uint32_t value, multiplier;
} c2d_small_divisor;

/* How many there are along an axis. The last box along it, which has that bit, has fewer. */
typedef struct c2d_box_count {
    c2d_small_divisor usual;
    uint32_t bit, in_last;
} c2d_box_count;

/* Something that is linear in the axes. It grows by `jumps` from box to box, by `steps` from line
 * to line, and by `step` along a line. The first are in the array, and the others in the tile. */
typedef struct c2d_box_form {
    int64_t first, jumps[C2D_BOX_AXES];
    int32_t steps[C2D_BOX_AXES - 1], step;
} c2d_box_form;

/* A tile is runs of consecutive bytes. Each starts as far into a chunk as it does in the array. */
typedef struct c2d_box_tile {
    c2d_box_form form; /* in bytes */
    int64_t span;      /* from its first byte to its end, in the array */
    int32_t start, bytes;
    /* A reversed axis puts the box's first element so far into the tile. In the last box along it,
     * the tile is shorter and starts later. */
    int32_t first;
    struct {
        int32_t corner, first;
    } in_last[C2D_BOX_AXES];
    int32_t whole_steps[C2D_WHOLE_AXES];
    int32_t is_wide; /* a step's elements are one aligned vector */
    /* Its runs start at chunks instead. They are shifted there from the tile's second buffer, which
     * gets each piece as it lies in the array. */
    int32_t is_shifted;
    c2d_box_count run_bytes;
    /* A copy has shares, whose numbers have a digit for the chunk in a run, and one for each axis.
     * Each goes on either along its run or along the first axis, by `onward`. */
    c2d_small_divisor lanes;
    int32_t shares, axis_count;
    struct {
        int64_t stride;
        int32_t step, in_run, along_axis;
    } onward;
    struct {
        int64_t stride;
        c2d_box_count count;
        c2d_small_divisor digits;
        int32_t step;
    } axes[C2D_RUN_AXES];
} c2d_box_tile;

/* A table has an entry for each index that a box reads: its bytes from the tile's start. */
typedef struct c2d_box_window {
    c2d_box_form form; /* of the index at the least offset */
    int64_t size, stride;
    int32_t count, step; /* in the tile */
    int32_t table, entries, border;
    int32_t early; /* copies of the first entry that lie before it */
} c2d_box_window;

typedef struct c2d_box_grid {
    /* A block's number has a digit for each axis. The serial one's is first, if lines are swept. */
    struct {
        uint32_t boxes, multiplier, shift, last;
    } digits[C2D_BOX_AXES];
    c2d_box_count lines[C2D_BOX_AXES - 1], along;
    int64_t length;        /* of the serial axis */
    int32_t pieces, parts; /* of a line: that a block takes in turn, and blocks that share it */
    int32_t layers, layer_shift; /* of a line, and the lanes that share them as a power of 2 */
    int32_t line_count, lines_at_once;
    int32_t lane_shift, warp_shift; /* a team has so many lanes of so many warps, as powers of 2 */
    int32_t is_alone;               /* one thread has all of a line */
    int32_t is_interleaved;         /* a step's elements lie a team's width apart */
    int32_t of_warps, of_parts;     /* where in shared memory their reducers are merged */
    int32_t is_spread;              /* the parts are no cluster, and the last to end merges them */
    /* The cycles by which each block on a multiprocessor starts after the one before, and the
     * reciprocal of the multiprocessors' count. */
    uint32_t lag, rank_multiplier;
    int32_t ticket; /* its place in shared memory */
    /* Where blocks leave totals for each other: the tickets, and then by block and line. */
    uint64_t *totals;
    struct {
        int32_t share;         /* of a line, that each lane takes */
        uint32_t boxes, apart; /* that a line goes through, and their blocks' numbers */
    } scan;
} c2d_box_grid;

typedef struct c2d_box_plan {
    int64_t blocks;      /* or 0, where boxes do not suit the nest */
    int64_t total_words; /* that `totals` needs, of which these must start as 0: */
    int64_t cleared_words;
    int32_t threads, shared_bytes;
    c2d_box_grid grid;
    c2d_box_tile tiles[C2D_NEST_TILES];
    c2d_box_window windows[C2D_NEST_WINDOWS];
    c2d_box_form numbers[C2D_NEST_NUMBERS];
} c2d_box_plan;

enum { C2D_OUTSIDE_TILE = 1 << 24 }; /* a table's entry for the border's number */

/* The plan lasts until the thread's next call of this. */
const c2d_box_plan *c2d_plan_boxes(const c2d_nest *nest) C2D_OF_THIS_RELEASE(c2d_plan_boxes);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
