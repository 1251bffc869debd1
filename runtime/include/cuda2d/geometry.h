/* How a stage's elements are shared among GPU threads: the numbers that the runtime works out on
 * the host, and that the schedules in the .cuh files take to the device. */
#ifndef C2D_GEOMETRY_H
#define C2D_GEOMETRY_H

#include "tables.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

enum {
    C2D_WARP = 32,
    C2D_THREADS = 256,
    C2D_TILES_PER_BLOCK = 4,  /* when a block goes on to reduce what it has computed */
    C2D_ROWS_PER_THREAD = 32, /* in a column reduction */
    C2D_MARKED_VALUES = 64,
    C2D_MARKS_OVERRUN = 1 << 15,
    C2D_BUNDLE_THREADS = 128,
    C2D_BUNDLE_VALUES = 2048,
    C2D_BUNDLE_ROWS = 768
};

/* The least power of two that is at least `wanted`, or else `most`. */
C2D_FUNCTION int c2d_lanes_for(int64_t wanted, int most)
{
    int lanes = 1;
    while (lanes < wanted && lanes < most)
        lanes *= 2;
    return lanes;
}

/* Division by a multiplication and a shift, for dividends that are not negative. */
typedef struct c2d_divisor {
    int64_t value;
    uint64_t multiplier;
    uint32_t short_multiplier; /* for when both numbers fit in an int32_t */
    int shift;
} c2d_divisor;

c2d_divisor c2d_make_divisor(int64_t value);

/* Packs are aligned to the stage's first output, so row i's first pack starts
 * (first + i * step) % width elements before the row does. */
typedef struct c2d_lead_in {
    unsigned first, step;
} c2d_lead_in;

/* A rectangle cut into packs, which are numbered across rows so that any shape fills the warps. */
typedef struct c2d_grid {
    int64_t rows, cols;
    int64_t stored_cols; /* more than `cols` where the outputs own their padding */
    int64_t packs;
    c2d_divisor per_row;
    c2d_lead_in lead_in;
    bool is_small;          /* pack numbers and columns fit in an int32_t, with room to spare */
    bool ragged_and_narrow; /* so many packs are partial that single elements do better */
} c2d_grid;

/* Where rows start among C2D_MARKED_VALUES consecutive values of a jagged array. An empty row has
 * no bit, so near one `row` is negative, and counts from the end of a table of the other rows. */
typedef struct __attribute__((aligned(16))) c2d_row_marks {
    uint64_t starts; /* a bit for each value that starts a row, other than the very first */
    int32_t row;     /* that runs into these values */
    int32_t j;       /* that the first of them has in that row */
} c2d_row_marks;

/* The marks run from one before the first value to C2D_MARKS_OVERRUN values after the last. */
typedef struct c2d_row_index {
    int64_t total;
    const c2d_row_marks *marks;
    const uint32_t *filled_rows_end;
    const int64_t *starts; /* by row, or NULL if every j fits in the marks */
    c2d_lead_in lead_in;
} c2d_row_index;

/* Consecutive short rows of a jagged array, which one block reduces in shared memory. */
typedef struct c2d_bundle {
    int64_t first_row, first_value;
    int32_t rows, values;
} c2d_bundle;

/* Part `part` of the `parts` into which a long row is cut. */
typedef struct c2d_segment {
    int64_t row;
    int32_t part, parts;
} c2d_segment;

/* Rows shared among teams of threads, for row reductions. */
typedef struct c2d_teams {
    int64_t count;
    int lanes;      /* threads in a team: a power of two. A block has at least C2D_THREADS. */
    int most_parts; /* above 1, some rows are split and need a launch for each sweep */
    int64_t cols;
    c2d_lead_in lead_in;
    /* Jagged arrays only. Segments of split rows come first. */
    const int64_t *starts;
    const c2d_segment *segments;
    int64_t split_count;
    const c2d_bundle *bundles;
    int64_t bundle_count;
} c2d_teams;

/* `width` is the number of elements in a pack, and `height` the rows that a thread takes. */
c2d_grid c2d_plan_grid(const c2d_call *call, int stage, int width, int height);
c2d_row_index c2d_plan_row_index(const c2d_call *call, int stage, int width);
c2d_teams c2d_plan_teams(c2d_call *call, int stage, int width, int packs_at_once, int most_lanes);
int64_t c2d_stage_elements(const c2d_call *call, int stage);

/* ---- The call in progress. After a failure these do nothing, and the first status stays. ---- */

c2d_status c2d_call_status(const c2d_call *call);
c2d_stream c2d_call_stream(const c2d_call *call);

/* Stream-ordered memory that lasts until the op's kernels are done. */
void *c2d_call_scratch(c2d_call *call, int64_t bytes);

/* Whether a launch of that many blocks should go ahead. */
bool c2d_call_may_launch(c2d_call *call, int64_t blocks);

void c2d_call_launched(c2d_call *call, int cuda_error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
