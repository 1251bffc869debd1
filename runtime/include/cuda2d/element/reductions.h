/* The rules of reductions, for both back ends. How values are grouped is each one's own affair. */
#ifndef C2D_ELEMENT_REDUCTIONS_H
#define C2D_ELEMENT_REDUCTIONS_H

#include "cuda2d/element/arithmetic.h"

/* A mean of 64-bit integers is taken from a total that cannot overflow. */
__extension__ typedef __int128 c2d_int128;

/* NaN over nothing. */
#define C2D_MEAN_OF(Real, total, count) ((Real)(total) / (Real)(count))

/* What `max` (if `greatest`) or `min` gives over nothing. A bool has one bit. */
C2D_FUNCTION double c2d_worst_real(bool greatest) { return greatest ? -INFINITY : INFINITY; }
C2D_FUNCTION uint64_t c2d_worst_integer(bool greatest, int bits, bool is_signed)
{
    const uint64_t highest = c2d_shr_u64(UINT64_MAX, (uint64_t)(64 - bits) + is_signed);
    return !greatest ? highest : is_signed ? ~highest : 0;
}

/* A sum of exp(x - top), where `top` is the greatest x so far. It starts finite, so that x = -inf
 * adds 0. A NaN lives on in the total. */
typedef struct c2d_exponentials {
    float top, total;
} c2d_exponentials;

C2D_FUNCTION c2d_exponentials c2d_no_exponentials(void)
{
    const c2d_exponentials none = {-0x1.fffffep127f, 0};
    return none;
}

C2D_FUNCTION c2d_exponentials c2d_merge_exponentials(c2d_exponentials a, c2d_exponentials b)
{
    const c2d_exponentials low = a.top < b.top ? a : b;
    c2d_exponentials high = a.top < b.top ? b : a;
    high.total += low.total * c2d_fast_exp(low.top - high.top);
    return high;
}

/* Only values that are all -inf leave a total of 0, and exp(-inf - -inf) is NaN. */
C2D_FUNCTION float c2d_total_of_exponentials(c2d_exponentials sum, int64_t count)
{
    return sum.total == 0 && count > 0 ? NAN : sum.total;
}

/* What `argmax` and `argmin` give over nothing. As an unsigned number, it loses every tie. */
enum { C2D_NO_INDEX = -1 };

/* These are overloaded in C++, and have their type's suffix in C. */
#ifdef __cplusplus
#define C2D_RULE(name, suffix) name
#else
#define C2D_RULE(name, suffix) name##_##suffix
#endif

#define C2D_DEFINE_EXTREMES(T, suffix, is_nan)                                                     \
    C2D_FUNCTION T C2D_RULE(c2d_extreme, suffix)(bool greatest, T a, T b)                          \
    {                                                                                              \
        return greatest ? c2d_max_##suffix(a, b) : c2d_min_##suffix(a, b);                         \
    }                                                                                              \
    /* NaN beats every number. */                                                                  \
    C2D_FUNCTION bool C2D_RULE(c2d_beats, suffix)(bool greatest, T a, T b)                         \
    {                                                                                              \
        return (greatest ? a > b : a < b) || (is_nan(a) && !is_nan(b));                            \
    }                                                                                              \
    /* Whether `a` takes the place of `b` in an arg form, where ties go to the first index. */     \
    C2D_FUNCTION bool C2D_RULE(c2d_wins, suffix)(bool greatest, T a, int64_t a_index, T b,         \
                                                 int64_t b_index)                                  \
    {                                                                                              \
        return C2D_RULE(c2d_beats, suffix)(greatest, a, b) ||                                      \
               ((uint64_t)a_index < (uint64_t)b_index &&                                           \
                !C2D_RULE(c2d_beats, suffix)(greatest, b, a));                                     \
    }

#define C2D_NEVER(x) false
C2D_DEFINE_EXTREMES(int32_t, i32, C2D_NEVER)
C2D_DEFINE_EXTREMES(int64_t, i64, C2D_NEVER)
C2D_DEFINE_EXTREMES(uint32_t, u32, C2D_NEVER)
C2D_DEFINE_EXTREMES(uint64_t, u64, C2D_NEVER)
C2D_DEFINE_EXTREMES(float, f32, c2d_isnan_f32)
C2D_DEFINE_EXTREMES(double, f64, c2d_isnan_f64)

#endif
