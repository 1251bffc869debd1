/* How far from [i][j] a window reads, where that may be known only when the op is called. */
#ifndef C2D_ELEMENT_INTERVALS_H
#define C2D_ELEMENT_INTERVALS_H

#include "cuda2d/element/arithmetic.h"

/* Ends included. */
typedef struct c2d_interval {
    int64_t low, high;
} c2d_interval;

/* No tile reaches further. That keeps a tile's arithmetic in 32 bits. */
enum { C2D_FARTHEST_OFFSET = 1 << 14 };
/* Nor has its window more elements, so that a sum of their bytes fits in 32 bits too. */
enum { C2D_MOST_WINDOW_ELEMENTS = 1 << 20 };

C2D_FUNCTION bool c2d_is_near(c2d_interval offsets)
{
    return offsets.low >= -C2D_FARTHEST_OFFSET && offsets.high <= C2D_FARTHEST_OFFSET;
}

/* A loop's counter. One that goes too far is widened, so that no sum brings it near again. */
C2D_FUNCTION c2d_interval c2d_between(int64_t first, int64_t last)
{
    const c2d_interval counted = {first, c2d_max_i64(first, last)};
    const c2d_interval far = {-2 * C2D_FARTHEST_OFFSET, 2 * C2D_FARTHEST_OFFSET};
    return c2d_is_near(counted) ? counted : far;
}

/* a + factor * b */
C2D_FUNCTION c2d_interval c2d_plus(c2d_interval a, int64_t factor, c2d_interval b)
{
    const c2d_interval sum = {a.low + factor * (factor < 0 ? b.high : b.low),
                              a.high + factor * (factor < 0 ? b.low : b.high)};
    return sum;
}

C2D_FUNCTION c2d_interval c2d_either(c2d_interval a, c2d_interval b)
{
    const c2d_interval both = {c2d_min_i64(a.low, b.low), c2d_max_i64(a.high, b.high)};
    return both;
}

#endif
