/* A chain is a sequence of parts, its links, that a GPU runs in one pass, and for several trips of
 * a repeat. Its fields are the arrays that the links store to, or read near their own elements.
 * Each thread holds a brick of every field in its registers, and a block's bricks make up its tile.
 *
 * Axes are numbered 0 for the planes, 1 for the rows and 2 for the cols. */
#ifndef C2D_CALL_CHAINS_H
#define C2D_CALL_CHAINS_H

#include "cuda2d/call/call.h"

enum {
    C2D_MOST_LINKS = 32,
    C2D_MOST_FIELDS = 24,
    C2D_MOST_VARYING = 8,
    C2D_MOST_TRIPS = 32, /* in a pass, if a param varies */
    C2D_MOST_BRICK_THREADS = 512,
    C2D_BRICK_UNIT = 4 /* cells of a row that move together */
};

typedef struct c2d_chain_axis {
    int cells;     /* of a brick */
    int low, high; /* how far a trip reads, and so how much of a tile it spoils at each end */
    int depth;     /* to which a brick's neighbours and borders reach into it */
    bool wraps;
} c2d_chain_axis;

typedef struct c2d_chain_field {
    bool is_loaded, is_stored;
    int shortfall[3]; /* of its sizes, beside the largest field's */
} c2d_chain_field;

/* A param that may differ from trip to trip. */
typedef struct c2d_varying_param {
    int link;
    size_t offset, bytes; /* in that link's arguments */
} c2d_varying_param;

/* How tiles cover one axis. */
typedef struct c2d_tiling {
    int size;
    int threads, tiles;
    int stride; /* from one tile to the next */
    int halo;   /* the cells at a tile's low end that the one before it stores */
} c2d_tiling;

typedef struct c2d_field_memory {
    char *data;
    int64_t steps[3];
    bool is_aligned; /* for units, in every row */
} c2d_field_memory;

/* One launch. */
typedef struct c2d_chain_pass {
    c2d_tiling axes[3];
    int trips;
    int lookahead; /* in blocks, for prefetches, or 0 */
    c2d_field_memory sources[C2D_MOST_FIELDS], targets[C2D_MOST_FIELDS];
    void *links[C2D_MOST_LINKS]; /* their arguments */
    uint64_t varying[C2D_MOST_VARYING][C2D_MOST_TRIPS];
} c2d_chain_pass;

typedef struct c2d_chain {
    c2d_chain_axis axes[3];
    const c2d_chain_field *fields;
    int field_count;
    const int8_t *field_of; /* for each link's operands in turn, or -1 */
    const c2d_varying_param *varying;
    int varying_count;
    int room_bytes;  /* of shared memory, for a thread */
    int cost;        /* of a cell's trip, in instructions */
    int exchanges;   /* in a trip, each of which has a barrier */
    int bytes_apart; /* that a cell's trip moves if each link has a pass of its own */
    void (*launch)(c2d_call *call, const c2d_chain_pass *pass); /* NULL without CUDA */
} c2d_chain;

#endif
