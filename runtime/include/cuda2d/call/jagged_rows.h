/* A row structure as kernels see it. The runtime's own kernels derive these tables on the GPU. */
#ifndef C2D_CALL_JAGGED_ROWS_H
#define C2D_CALL_JAGGED_ROWS_H

#include "cuda2d/element/arithmetic.h"

/* ---- How rows are shared among blocks; see schedule/bundles.cuh and rows.cuh ---- */

enum { C2D_BUNDLE_VALUES = 2048, C2D_BUNDLE_ROWS = 768 }; /* at most */

/* Consecutive short rows, which one block takes through shared memory. */
typedef struct c2d_bundle {
    int64_t first_row, first_value;
    int32_t rows, values;
} c2d_bundle;

/* Part `part` of the `parts` into which a row is cut that is too long for a bundle. */
typedef struct c2d_segment {
    int64_t row;
    int32_t part, parts;
} c2d_segment;

/* Splitting costs a pass over memory for each sweep, so a row of a few parts stays whole. Every
 * block merges all of its row's partial results, which bounds their number. */
C2D_FUNCTION int c2d_parts_of_row(int64_t length, int64_t part_values)
{
    const int64_t parts = c2d_ceil_div(length, part_values);
    return parts <= 4 ? 1 : (int)c2d_min_i64(parts, 1024);
}

typedef struct c2d_row_counts {
    int64_t rows;
    int64_t first, total; /* the rows' values are `total` from number `first` on */
    int64_t longest;
    int64_t bundles, parts, long_rows; /* the last two are segments: of split rows, and whole */
} c2d_row_counts;

/* The host does not know a reserved structure's rows. It then plans by bounds, and kernels read the
 * true counts from the GPU's memory. */
typedef struct c2d_extent {
    c2d_row_counts bounds;        /* which are exact if there is no `latest` */
    const c2d_row_counts *latest; /* on the GPU */
} c2d_extent;

/* A graph may run a kernel that was planned for another number of rows. It then has no work,
 * and c2d_check_plan reports that. */
C2D_FUNCTION c2d_row_counts c2d_counts_of(const c2d_extent *extent)
{
    const c2d_row_counts none = {0, 0, 0, 0, 0, 0, 0};
    if (!extent->latest)
        return extent->bounds;
    const c2d_row_counts latest = *extent->latest;
    return latest.rows == extent->bounds.rows ? latest : none;
}

typedef struct c2d_jagged_rows {
    c2d_extent extent;
    const int64_t *starts;
    const uint16_t *low_starts; /* their low bits, which tell a bundle's rows apart */
    const c2d_bundle *bundles;
    const c2d_segment *parts, *long_rows;
} c2d_jagged_rows;

/* ---- Which row each value is in; see schedule/jagged.cuh ---- */

enum { C2D_MARKED_VALUES = 64, C2D_MARKS_OVERRUN = 1 << 15 };

/* Where rows start among C2D_MARKED_VALUES consecutive values. An empty row has no bit, so near one
 * `row` is negative, and counts from the end of a table of the other rows. */
typedef struct __attribute__((aligned(16))) c2d_row_marks {
    uint64_t starts; /* a bit for each value that starts a row, other than the very first */
    int32_t row;     /* that runs into these values */
    int32_t j;       /* that the first of them has in that row */
} c2d_row_marks;

/* The marks run from one before the first value to C2D_MARKS_OVERRUN values after the last. */
typedef struct c2d_row_index {
    const c2d_row_marks *marks;
    const uint32_t *filled_rows_end;
    const int64_t *starts; /* by row, or NULL if every j fits in the marks */
} c2d_row_index;

/* The bits of the values up to number `slot`, with that one's on top. */
C2D_FUNCTION uint64_t c2d_starts_up_to(c2d_row_marks marks, int slot)
{
    return marks.starts << (C2D_MARKED_VALUES - 1 - slot);
}

/* For a row as the marks number it. */
C2D_FUNCTION uint32_t c2d_true_row(c2d_row_index index, int32_t row)
{
    return row < 0 ? index.filled_rows_end[row] : (uint32_t)row;
}

/* ---- The planes that a launch covers; see launch/planes.cuh ---- */

typedef struct c2d_plane_set {
    int64_t count; /* of planes, or else of all their rows or pieces */
    /* These are set for jagged planes. */
    const int64_t *starts;
    c2d_extent extent;
    c2d_row_index index; /* to find the plane of a row or piece */
    int piece_shift;     /* 0 unless they are cut into pieces; see launch/pieces.cuh */
} c2d_plane_set;

/* ---- Which elements a filter has kept; see schedule/filter.cuh ---- */

/* A filter's kernel numbers its threads' elements in order, those that hang over included. These
 * numbers are slots. */
typedef struct __attribute__((aligned(8))) c2d_kept_word {
    uint32_t bits;   /* for 32 slots */
    uint32_t before; /* how many were kept before those, in their tile */
} c2d_kept_word;

enum { C2D_TALLY_FLAG_BITS = 2 };

typedef struct c2d_kept_slots {
    c2d_kept_word *words;
    uint64_t *tallies; /* how many were kept up to each tile's end, above the flags */
    int tile_shift;    /* from a slot to its tile */
    /* Where a row starts: at a multiple of `per_row`, or with its first value. In the second case
     * the very first value has the slot (lead_in + starts[0] * step) % width. */
    int64_t per_row;
    const int64_t *starts;
    unsigned lead_in, step, width;
    int64_t together; /* rows of the source, or its planes, that make one of the targets' */
    int64_t most;     /* that may be kept in all */
} c2d_kept_slots;

#endif
