/* Integers of 128 bits, for arithmetic that must not wrap on its way into `sat`. What would pass
 * even these stops at their limit. */
#ifndef C2D_ELEMENT_WIDE_H
#define C2D_ELEMENT_WIDE_H

#include "cuda2d/element/arithmetic.h"

__extension__ typedef __int128 c2d_i128;
__extension__ typedef unsigned __int128 c2d_u128;

/* The lowest is its negative, so that each has an opposite. */
#define C2D_I128_MAX ((c2d_i128)(~(c2d_u128)0 >> 1))

C2D_FUNCTION bool c2d_fits_i64(c2d_i128 a) { return a == (int64_t)a; }

C2D_FUNCTION c2d_i128 c2d_min_i128(c2d_i128 a, c2d_i128 b) { return a < b ? a : b; }
C2D_FUNCTION c2d_i128 c2d_max_i128(c2d_i128 a, c2d_i128 b) { return a > b ? a : b; }
C2D_FUNCTION c2d_i128 c2d_clamp_i128(c2d_i128 x, c2d_i128 low, c2d_i128 high)
{
    return c2d_min_i128(c2d_max_i128(x, low), high);
}
C2D_FUNCTION c2d_i128 c2d_neg_i128(c2d_i128 a) { return -a; }
C2D_FUNCTION c2d_i128 c2d_abs_i128(c2d_i128 a) { return a < 0 ? -a : a; }
C2D_FUNCTION c2d_i128 c2d_sign_i128(c2d_i128 a) { return (a > 0) - (a < 0); }

C2D_FUNCTION c2d_i128 c2d_add_i128(c2d_i128 a, c2d_i128 b)
{
    return b < 0 ? c2d_max_i128(a, -C2D_I128_MAX - b) + b : c2d_min_i128(a, C2D_I128_MAX - b) + b;
}
C2D_FUNCTION c2d_i128 c2d_sub_i128(c2d_i128 a, c2d_i128 b) { return c2d_add_i128(a, -b); }

C2D_FUNCTION c2d_i128 c2d_mul_i128(c2d_i128 a, c2d_i128 b)
{
    const c2d_u128 larger = (c2d_u128)c2d_max_i128(c2d_abs_i128(a), c2d_abs_i128(b));
    const c2d_u128 smaller = (c2d_u128)c2d_min_i128(c2d_abs_i128(a), c2d_abs_i128(b));
    const c2d_u128 low = (c2d_u128)(uint64_t)larger * (uint64_t)smaller;
    const c2d_u128 high = (larger >> 64) * (uint64_t)smaller + (low >> 64);
    const c2d_i128 magnitude =
        smaller >> 64 || high >> 63 ? C2D_I128_MAX : (c2d_i128)(high << 64 | (uint64_t)low);
    return (a < 0) != (b < 0) ? -magnitude : magnitude;
}

/* A division of 128 bits is slow, and most operands do not need it. */
C2D_FUNCTION c2d_i128 c2d_div_i128(c2d_i128 a, c2d_i128 b)
{
    return b == 0                                          ? 0
           : c2d_fits_i64(a) && c2d_fits_i64(b) && b != -1 ? (int64_t)a / (int64_t)b
                                                           : a / b;
}
C2D_FUNCTION c2d_i128 c2d_rem_i128(c2d_i128 a, c2d_i128 b)
{
    return b == 0 ? 0 : a - c2d_div_i128(a, b) * b;
}

/* A count has its own type's bits, so a negative one is huge here. It gives 0, as in any type. */
C2D_FUNCTION c2d_i128 c2d_shl_i128(c2d_i128 a, uint64_t count)
{
    return count > INT64_MAX ? 0
                             : c2d_mul_i128(a, count < 127 ? (c2d_i128)1 << count : C2D_I128_MAX);
}
C2D_FUNCTION c2d_i128 c2d_shr_i128(c2d_i128 a, uint64_t count)
{
    return a >> c2d_min_u64(count, 127);
}

#endif
