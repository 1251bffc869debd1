/* A nest, as generated code describes it to both devices.
 *
 * A nest is a few axes, and arrays whose indices are sums of multiples of those. A box is a range
 * of each axis. Its elements of an array are a tile, and its part along the serial axis is a line.
 */
#ifndef C2D_CALL_NEST_H
#define C2D_CALL_NEST_H

#include "cuda2d/element/element.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

enum {
    C2D_BOX_AXES = 6, /* that are parallel or serial */
    C2D_WHOLE_AXES = 2,
    C2D_NEST_AXES = C2D_BOX_AXES + C2D_WHOLE_AXES,
    C2D_NEST_TILES = 10,
    C2D_NEST_WINDOWS = 6,
    C2D_NEST_NUMBERS = 4,
    C2D_CHUNK_BYTES = 16
};

/* ---- The nest. It has no padding and no pointers, so that its bytes can be compared. ---- */

/* A box has all of a whole axis, which is the counter of a loop in the kernel. */
enum { C2D_PARALLEL, C2D_SERIAL, C2D_WHOLE };

/* It wraps as int64 does. */
typedef struct c2d_nest_index {
    int64_t first, factors[C2D_NEST_AXES];
} c2d_nest_index;

typedef struct c2d_nest_tile {
    c2d_nest_index indices[3]; /* of the plane, row and column */
    int64_t sizes[3], strides[3];
    int32_t element_bytes, skew;  /* the second is the view's address, modulo a chunk */
    int16_t is_target, is_walked; /* the second if each line's elements are only taken in turn */
    int32_t may_be_reversed;
} c2d_nest_tile;

/* An index that is read at these offsets too, and through a border. It has one axis. */
typedef struct c2d_nest_window {
    int32_t tile, dimension, low, high, border, unused;
} c2d_nest_window;

enum {
    C2D_SWEEPS = 1,          /* its lines have results, and so are not cut at will */
    C2D_STREAMS = 2,         /* they are walked once, and so may come a piece at a time */
    C2D_KEEPS_ORDER = 4,     /* one thread makes some of the sweeps alone */
    C2D_ONE_LANE = 8,        /* or all of them */
    C2D_ADDS_REALS = 16,     /* in an order of its own, whose error must stay small */
    C2D_SHARES_READS = 32,   /* a step's elements are neighbours, and every step is whole */
    C2D_HOISTS = 64,         /* a line has work to do before its first element */
    C2D_SCANS = 128,         /* lanes and boxes pass totals on along a line */
    C2D_GOES_BACKWARD = 256, /* from its end */
    C2D_HAS_LAYERS = 512,    /* a line extends along the first whole axis too */
    C2D_MAY_REREAD = 1024,   /* it may come in pieces for each of its walks, if it must */
    C2D_MERGES_ONCE = 2048   /* it has one total, and so may be shared by any number of blocks */
};

/* What the op's other kernels are good at, if anything. Busy rows have many reductions, or
 * costly values of their own, which each of their many threads there works out. */
enum {
    C2D_NO_RIVAL,
    C2D_RIVAL_ROWS,
    C2D_RIVAL_BUSY_ROWS,
    C2D_RIVAL_COLUMNS,
    C2D_RIVAL_PLANES,
    C2D_RIVAL_PACKS,
    C2D_RIVAL_ELEMENTS,    /* packs that only broadcast */
    C2D_RIVAL_GATHERS,     /* a few for each element, whose indices are quick to work out */
    C2D_RIVAL_BUSY_GATHERS /* or take exact divisions */
};

typedef struct c2d_nest {
    int64_t extents[C2D_NEST_AXES];
    int32_t roles[C2D_NEST_AXES]; /* if none is serial, the plan chooses one */
    int32_t axis_count, tile_count, window_count, number_count;
    int32_t traits, step, rival; /* a thread takes `step` elements of a line at once */
    int32_t reducer_bytes, unused;
    int32_t multiprocessors, most_shared_bytes, most_cluster_blocks;
    c2d_nest_window windows[C2D_NEST_WINDOWS];
    c2d_nest_index numbers[C2D_NEST_NUMBERS]; /* that the kernel computes with */
    c2d_nest_tile tiles[C2D_NEST_TILES];
} c2d_nest;

/* ---- Its description ---- */

typedef struct c2d_nest_draft {
    c2d_nest nest;
    bool is_possible;
    char *data[C2D_NEST_TILES];
    intptr_t ends[C2D_NEST_TILES];    /* of the memory that may be read */
    uint64_t outside[C2D_NEST_TILES]; /* each starts with the scalar that a border gives */
} c2d_nest_draft;

/* An index, and for a window the least and greatest offsets from it that are read. */
typedef struct c2d_tile_index {
    int64_t first, by[C2D_NEST_AXES];
    bool is_window;
    int low, high;
    c2d_border border;
} c2d_tile_index;

typedef struct c2d_tile_use {
    c2d_type type;
    bool is_target, is_walked, is_reversed;
    c2d_tile_index plane, row, col;
    const void *outside; /* one scalar, if a window's border is a number */
} c2d_tile_use;

/* These number their axes, tiles and numbers in turn. */
void c2d_add_axis(c2d_nest_draft *draft, int role, int64_t extent)
    C2D_OF_THIS_RELEASE(c2d_add_axis);
void c2d_add_tile(c2d_nest_draft *draft, const c2d_view *view, const c2d_tile_use *use)
    C2D_OF_THIS_RELEASE(c2d_add_tile);
void c2d_add_number(c2d_nest_draft *draft, const c2d_nest_index *number)
    C2D_OF_THIS_RELEASE(c2d_add_number);

/* For an array that is read where it lies. */
void c2d_add_gather(c2d_nest_draft *draft, const c2d_view *view, c2d_type type)
    C2D_OF_THIS_RELEASE(c2d_add_gather);

/* Of numbers that the spec divides an axis by, or counts a loop's trips with. */
C2D_FUNCTION int64_t c2d_extent_times(c2d_nest_draft *draft, int64_t a, int64_t b)
{
    draft->is_possible &= a > 0 && b > 0 && a <= INT64_MAX / b;
    return draft->is_possible ? a * b : 1;
}

C2D_FUNCTION int64_t c2d_extent_over(c2d_nest_draft *draft, int64_t size, int64_t divisor)
{
    draft->is_possible &= divisor > 0 && size % divisor == 0;
    return draft->is_possible ? size / divisor : 1;
}

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
