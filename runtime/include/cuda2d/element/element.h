/* What an op's element functions use on both back ends: views, borders and loops. */
#ifndef C2D_ELEMENT_H
#define C2D_ELEMENT_H

#include "cuda2d/element/arithmetic.h"
#include "cuda2d/element/random.h"
#include "cuda2d/element/totals.h"
#include "cuda2d/element/wide.h"

/* A c2d_array that has passed its checks, cut down to what kernels and loops need. */
typedef struct c2d_view {
    char *data;
    int64_t pitch;
    int64_t rows, cols;
    intptr_t begin, end;   /* the addresses of the memory that may be read, in all planes */
    const int64_t *starts; /* jagged: in `data`, of each row's values or each plane's rows */
    union {
        int64_t step;       /* from one column to the next. Only c2d_strides needs to ask. */
        c2d_totals *totals; /* in host memory, of a target that has them, and so has no stride */
    };
    char *origin; /* of plane 0, whichever plane `data` has been moved on to */
    int64_t planes, plane_pitch;
    int64_t rows_on; /* from `data` on, with those of later planes if they adjoin */
} c2d_view;

typedef enum c2d_border {
    C2D_BORDER_NUMBER,
    C2D_BORDER_CLAMP,
    C2D_BORDER_WRAP,
    C2D_BORDER_MIRROR,
    C2D_BORDER_REFLECT,
    C2D_BORDER_PAIRS = 255
} c2d_border;

/* One border for the rows and another for the cols. A single one stands for both. */
#define C2D_BORDERS(rows, cols) ((c2d_border)((rows) | ((rows) ^ (cols)) << 4))
C2D_FUNCTION c2d_border c2d_row_border(c2d_border both) { return (c2d_border)(both & 15); }
C2D_FUNCTION c2d_border c2d_col_border(c2d_border both)
{
    return (c2d_border)((both ^ both >> 4) & 15);
}

/* Kept out of line, since a 64-bit remainder is long code on a GPU and rarely runs. */
#ifdef __CUDACC__
static __host__ __device__ __noinline__
#else
static
#endif
    __attribute__((unused)) int64_t
    c2d_fold_index(int64_t index, int64_t size, c2d_border border)
{
    const int64_t period = border == C2D_BORDER_WRAP      ? size
                           : border == C2D_BORDER_REFLECT ? 2 * size
                                                          : c2d_max_i64(2 * size - 2, 1);
    const int64_t remainder = index % period;
    const int64_t phase = remainder < 0 ? remainder + period : remainder;
    return phase < size ? phase : period - phase - (border == C2D_BORDER_REFLECT);
}

/* Where a read at `index` lands among `size` elements, or -1 if it gives the border's number. */
C2D_FUNCTION int64_t c2d_border_index(int64_t index, int64_t size, c2d_border border)
{
    if ((uint64_t)index < (uint64_t)size)
        return index;
    if (border == C2D_BORDER_CLAMP)
        return index < 0 && size > 0 ? 0 : size - 1;
    return border == C2D_BORDER_NUMBER || size == 0 ? -1 : c2d_fold_index(index, size, border);
}

C2D_FUNCTION bool c2d_is_inside(int64_t index, int64_t size)
{
    return (uint64_t)index < (uint64_t)size;
}

/* For an index that fits in int32. The limit is worked out once for many of those. */
C2D_FUNCTION bool c2d_is_inside_i32(int64_t index, int64_t size)
{
    return (uint32_t)index < (uint32_t)c2d_min_i64(size, INT64_C(1) << 31);
}

/* A graph may ask for a row that a reserved structure has since lost, and that ends too early. */
C2D_FUNCTION int64_t c2d_length(c2d_view jagged, int64_t row)
{
    return c2d_max_i64(jagged.starts[row + 1] - jagged.starts[row], 0);
}

C2D_FUNCTION int64_t c2d_lengths_before(c2d_view jagged, int64_t row)
{
    return jagged.starts[row] - jagged.starts[0];
}

C2D_FUNCTION int64_t c2d_length_at(c2d_view jagged, int64_t row, c2d_border border)
{
    row = c2d_border_index(row, jagged.rows, border);
    return row < 0 ? 0 : c2d_length(jagged, row);
}

/* The neighbours of one element, with the border already applied. */
typedef struct c2d_near {
    const void *values;
    int64_t centre; /* where [i][j] is, or would be, in `values` */
    int64_t step;   /* scalars from one row to the next */
} c2d_near;

/* The scalar that lies `down` rows and `right` scalars from [i][j]. */
#define C2D_NEAR(T, near, down, right)                                                             \
    (((const T *)(near).values)[(near).centre + (down) * (near).step + (right)])
#define C2D_NEAR_CHANNEL(T, channels, near, down, right, channel)                                  \
    C2D_NEAR(T, near, down, (channels) * (right) + (channel))

/* k from `first` to `last`, both included, without overflow at INT64_MAX. */
#define C2D_FOR_RANGE(k, first, last)                                                              \
    for (int64_t k = (first), c2d_last_##k = (last), c2d_more_##k = k <= c2d_last_##k;             \
         c2d_more_##k; c2d_more_##k = k < c2d_last_##k, k += c2d_more_##k)

/* The same by any step but 0. Distances are unsigned, and so cannot overflow. */
#define C2D_FOR_STEPS(k, first, last, step)                                                        \
    for (int64_t k = (first), c2d_last_##k = (last),                                               \
                 c2d_more_##k = (step) > 0 ? k <= c2d_last_##k : k >= c2d_last_##k;                \
         c2d_more_##k; c2d_more_##k = c2d_distance(k, c2d_last_##k) >= c2d_distance(0, step),      \
                 k += c2d_more_##k * (step))

C2D_FUNCTION uint64_t c2d_distance(int64_t a, int64_t b)
{
    return (uint64_t)c2d_max_i64(a, b) - (uint64_t)c2d_min_i64(a, b);
}

#endif
