/* What a buffered loop asks of the runtime.
 *
 * Such a loop sees its run as one flat row, whatever the run's shape and the arrays' layouts, and
 * so always vectorises. A line is one row of one of the run's planes. Each operand is fetched into
 * a buffer that has a value for each line, for each column, or for each element. An operand that
 * lies so in memory is used where it is. */
#ifndef C2D_CPU_BUFFERS_H
#define C2D_CPU_BUFFERS_H

#include "cuda2d/call/tables.h"

#pragma GCC visibility push(default)

typedef enum c2d_variation { C2D_BY_LINE = 1, C2D_BY_COLUMN, C2D_BY_ELEMENT } c2d_variation;

C2D_FUNCTION int64_t c2d_lines_in(const c2d_run *run) { return run->planes * run->rows; }

C2D_FUNCTION int64_t c2d_elements_in(const c2d_run *run)
{
    return run->starts && run->rows > 1 ? run->starts[run->i + run->rows] - run->position
                                        : c2d_lines_in(run) * run->count;
}

/* The axes along which something follows the run's elements. */
enum { C2D_ALONG_ROWS = 1, C2D_ALONG_COLS = 2, C2D_ALONG_PLANES = 4 };

/* factor * (axis / divisor % modulus) */
typedef struct c2d_digit {
    int axis;
    int64_t factor, divisor, modulus;
} c2d_digit;

/* What divides an axis as these do, one after the other. */
C2D_FUNCTION int64_t c2d_both_divisors(int64_t first, int64_t second)
{
    int64_t product = 0;
    return __builtin_mul_overflow(first, second, &product) ? INT64_MAX : product;
}

/* It is the sum of these terms, and wraps as int64 does. */
typedef struct c2d_index {
    int64_t first;
    int64_t by_plane, by_i, by_j; /* times those axes */
    const int64_t *of_line, *of_column;
    const c2d_digit *digits;
    int digit_count;
    c2d_border border;
} c2d_index;

typedef struct c2d_access {
    c2d_type type;
    const void *number;  /* one scalar, for what lies outside */
    bool has_plane;      /* or else the view has been moved on to the run's first plane */
    bool has_own_planes; /* in that case, the run's later planes are the view's later ones */
    c2d_index plane, row, col;
    int trips; /* for c2d_fetch_trips */
} c2d_access;

/* These two return the buffer, which is `room` unless the values are in place. */
const void *c2d_fetch(const c2d_run *run, c2d_variation variation, const c2d_view *view,
                      const c2d_access *access, void *room) C2D_OF_THIS_RELEASE(c2d_fetch);
/* From a value for each line or column to one for each element. */
const void *c2d_spread(const c2d_run *run, c2d_variation variation, const void *values,
                       size_t bytes, void *room) C2D_OF_THIS_RELEASE(c2d_spread);

/* Fills a buffer for each trip, one after the other. Each trip reads one column further on. */
void c2d_fetch_trips(const c2d_run *run, const c2d_view *view, const c2d_access *access, void *room)
    C2D_OF_THIS_RELEASE(c2d_fetch_trips);

/* For an array that has the run's own indices along `axes`, and 0 along the others. */
const void *c2d_fetch_own(const c2d_run *run, const c2d_view *view, size_t bytes, int axes,
                          void *room) C2D_OF_THIS_RELEASE(c2d_fetch_own);

/* The buffer for a target's elements, and then their way to the target. */
void *c2d_open_target(const c2d_run *run, const c2d_view *view, size_t bytes, void *room)
    C2D_OF_THIS_RELEASE(c2d_open_target);
void c2d_close_target(const c2d_run *run, const c2d_view *view, size_t bytes, const void *buffer)
    C2D_OF_THIS_RELEASE(c2d_close_target);

/* Adds each line of terms to the totals of the row that `rows` names, if the view has that. */
void c2d_add_lines(const c2d_run *run, const c2d_view *view, const int64_t *rows,
                   const float *terms) C2D_OF_THIS_RELEASE(c2d_add_lines);

/* The index of each line. It has no tables and no digits. */
void c2d_list_lines(const c2d_run *run, c2d_index index, int64_t *values)
    C2D_OF_THIS_RELEASE(c2d_list_lines);

/* float16, by the processor's own instructions where it has them. */
void c2d_widen_halves(const uint16_t *halves, int64_t count, float *singles)
    C2D_OF_THIS_RELEASE(c2d_widen_halves);
void c2d_narrow_to_halves(const float *singles, int64_t count, uint16_t *halves)
    C2D_OF_THIS_RELEASE(c2d_narrow_to_halves);

#pragma GCC visibility pop

#endif
