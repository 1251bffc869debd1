/* A fold makes one value of many. Each is defined here once, for both devices, by what it passes to
 *
 *     FOLD(Name, Term, Result, (fields of its state), start, of, merge, finish)
 *
 * `start` is the state for no terms, `of` that for the one term `value` at `index`, and `merge`
 * that for the terms of the states `a` and `b`. `finish` is the result of `a`, which has `count`
 * terms. thread/reducers.cuh makes a GPU's types of them, and cpu/folds.h the CPU's loops. How the
 * terms are grouped is each one's own affair. */
#ifndef C2D_ELEMENT_FOLDS_H
#define C2D_ELEMENT_FOLDS_H

#include "cuda2d/element/arithmetic.h"

/* A mean of 64-bit integers is taken from a total that cannot overflow. */
__extension__ typedef __int128 c2d_int128;

#define C2D_UNWRAP(...) __VA_ARGS__
#ifdef __cplusplus
#define C2D_STATE(Name, ...) (Name{__VA_ARGS__})
#else
#define C2D_STATE(Name, ...) ((Name){__VA_ARGS__})
#endif
#define C2D_IS_REAL(T) ((T)0.5 != (T)0 && (T)0.5 != (T)1)

/* These are overloaded in C++, and have their type's suffix in C. */
#ifdef __cplusplus
#define C2D_RULE(name, suffix) name
#else
#define C2D_RULE(name, suffix) name##_##suffix
#endif

/* ---- Sums and products ---- */

#define C2D_SUM_FOLD(FOLD, Name, T, Total)                                                         \
    FOLD(Name, T, T, (Total total;), C2D_STATE(Name, 0), C2D_STATE(Name, value),                   \
         C2D_STATE(Name, C2D_IS_REAL(T) ? (Total)(a.total + b.total)                               \
                                        : (Total)((uint64_t)a.total + (uint64_t)b.total)),         \
         (T)a.total)

/* `Total` cannot overflow. Over nothing it is NaN. */
#define C2D_MEAN_FOLD(FOLD, Name, T, Total, Result)                                                \
    FOLD(Name, T, Result, (Total total;), C2D_STATE(Name, 0), C2D_STATE(Name, value),              \
         C2D_STATE(Name, a.total + b.total),                                                       \
         C2D_IS_REAL(T) ? (Result)(a.total / (Total)count) : (Result)a.total / (Result)count)

C2D_FUNCTION double c2d_lost_in_sum(double a, double b)
{
    const double sum = a + b, of_b = sum - a;
    return (a - (sum - of_b)) + (b - of_b);
}

/* A sum of float64 over `divisor`. It keeps what each addition rounds away, which means nothing
 * once the sum has left the finite numbers. */
#define C2D_CAREFUL_SUM_FOLD(FOLD, Name, divisor)                                                  \
    FOLD(Name, double, double, (double total, lost;), C2D_STATE(Name, 0, 0),                       \
         C2D_STATE(Name, value, 0),                                                                \
         C2D_STATE(Name, a.total + b.total, a.lost + b.lost + c2d_lost_in_sum(a.total, b.total)),  \
         (c2d_isfinite_f64(a.lost) ? a.total + a.lost : a.total) / (double)(divisor))

#define C2D_PRODUCT_FOLD(FOLD, Name, T)                                                            \
    FOLD(Name, T, T, (T total;), C2D_STATE(Name, 1), C2D_STATE(Name, value),                       \
         C2D_STATE(Name, !C2D_IS_REAL(T) ? (T)((uint64_t)a.total * (uint64_t)b.total)              \
                         : sizeof(T) == sizeof(float)                                              \
                             ? (T)c2d_mul_f32((float)a.total, (float)b.total)                      \
                             : (T)c2d_mul_f64((double)a.total, (double)b.total)),                  \
         a.total)

/* As frexp, but without a branch. 0, an infinity and NaN are their own fractions. */
#define C2D_DEFINE_SPLIT(T, suffix, Bits, digits, half)                                            \
    C2D_FUNCTION T C2D_RULE(c2d_lifted, suffix)(T x)                                               \
    {                                                                                              \
        return c2d_bits_##suffix(x) << 1 >> (digits) ? x : x * (T)0x1p64;                          \
    }                                                                                              \
    C2D_FUNCTION int C2D_RULE(c2d_exponent_of, suffix)(T x)                                        \
    {                                                                                              \
        const T normal = C2D_RULE(c2d_lifted, suffix)(x);                                          \
        return (int)(c2d_bits_##suffix(normal) << 1 >> (digits)) - (half) -                        \
               (normal == x ? 0 : 64);                                                             \
    }                                                                                              \
    C2D_FUNCTION T C2D_RULE(c2d_fraction_of, suffix)(T x)                                          \
    {                                                                                              \
        const Bits bits = c2d_bits_##suffix(C2D_RULE(c2d_lifted, suffix)(x));                      \
        const Bits others = bits & ~c2d_bits_##suffix((T)INFINITY);                                \
        const T fraction = c2d_from_bits_##suffix(others | c2d_bits_##suffix((T)0.5));             \
        return ((x != 0) & c2d_isfinite_##suffix(x)) ? fraction : x;                               \
    }                                                                                              \
    C2D_FUNCTION T C2D_RULE(c2d_scaled, suffix)(T x, int64_t exponent)                             \
    {                                                                                              \
        return c2d_ldexp_##suffix(x, exponent);                                                    \
    }

C2D_DEFINE_SPLIT(float, f32, uint32_t, 24, 126)
C2D_DEFINE_SPLIT(double, f64, uint64_t, 53, 1022)

/* A product of reals that keeps its exponent apart. So no group of its terms overflows alone, as
 * every second one of 2, 0.5, 2, 0.5, ... would. */
#define C2D_SCALED_PRODUCT_FOLD(FOLD, Name, T, suffix)                                             \
    FOLD(Name, T, T, (T total; int64_t exponent;), C2D_STATE(Name, 1, 0),                          \
         C2D_STATE(Name, C2D_RULE(c2d_fraction_of, suffix)(value),                                 \
                   C2D_RULE(c2d_exponent_of, suffix)(value)),                                      \
         a.total *b.total<(T)0.5 && a.total * b.total>(T) - 0.5                                    \
             ? C2D_STATE(Name, a.total * b.total * 2, a.exponent + b.exponent - 1)                 \
             : C2D_STATE(Name, a.total * b.total, a.exponent + b.exponent),                        \
         C2D_RULE(c2d_scaled, suffix)(a.total, a.exponent))

/* ---- Exponentials ---- */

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

C2D_FUNCTION c2d_exponentials c2d_one_exponential(float x)
{
    const float top = fmaxf(x, c2d_no_exponentials().top);
    const c2d_exponentials one = {top, c2d_fast_exp(x - top)};
    return one;
}

C2D_FUNCTION c2d_exponentials c2d_merge_exponentials(c2d_exponentials a, c2d_exponentials b)
{
    const c2d_exponentials low = a.top < b.top ? a : b;
    c2d_exponentials high = a.top < b.top ? b : a;
    high.total += low.total * c2d_fast_exp(low.top - high.top);
    return high;
}

/* Only values that are all -inf leave a total of 0, and exp(-inf - -inf) is NaN. */
#define C2D_EXPONENTIALS_FOLD(FOLD, Name)                                                          \
    FOLD(Name, float, float, (c2d_exponentials sum;), C2D_STATE(Name, c2d_no_exponentials()),      \
         C2D_STATE(Name, c2d_one_exponential(value)),                                              \
         C2D_STATE(Name, c2d_merge_exponentials(a.sum, b.sum)),                                    \
         a.sum.total == 0 && count > 0 ? NAN : a.sum.total)

/* ---- Extremes ---- */

/* What `max` (if `greatest`) or `min` gives over nothing. A bool has one bit. */
C2D_FUNCTION double c2d_worst_real(bool greatest) { return greatest ? -INFINITY : INFINITY; }
C2D_FUNCTION uint64_t c2d_worst_integer(bool greatest, int bits, bool is_signed)
{
    const uint64_t highest = c2d_shr_u64(UINT64_MAX, (uint64_t)(64 - bits) + is_signed);
    return !greatest ? highest : is_signed ? ~highest : 0;
}
#define C2D_WORST(T, greatest)                                                                     \
    (C2D_IS_REAL(T) ? (T)c2d_worst_real(greatest)                                                  \
                    : (T)c2d_worst_integer(greatest, (T)0.5 == (T)1 ? 1 : 8 * (int)sizeof(T),      \
                                           (double)(T)-1 < 0))

/* What `argmax` and `argmin` give over nothing. As an unsigned number, it loses every tie. */
enum { C2D_NO_INDEX = -1 };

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

/* `suffix` is that of the type in which T computes. */
#define C2D_EXTREME_FOLD(FOLD, Name, T, suffix, greatest)                                          \
    FOLD(Name, T, T, (T best;), C2D_STATE(Name, C2D_WORST(T, greatest)), C2D_STATE(Name, value),   \
         C2D_STATE(Name, (T)C2D_RULE(c2d_extreme, suffix)(greatest, a.best, b.best)), a.best)

#define C2D_SELDOM(truth) C2D_ON_GPU_ELSE(truth, __builtin_expect(truth, false))
#define C2D_ARG_EXTREME_FOLD(FOLD, Name, T, suffix, greatest)                                      \
    FOLD(Name, T, int64_t, (T best; int64_t index;),                                               \
         C2D_STATE(Name, C2D_WORST(T, greatest), C2D_NO_INDEX), C2D_STATE(Name, value, index),     \
         C2D_SELDOM(C2D_RULE(c2d_wins, suffix)(greatest, b.best, b.index, a.best, a.index)) ? b    \
                                                                                            : a,   \
         a.index)

/* ---- Bits, for indexed stores ---- */

#define C2D_BITS_FOLD(FOLD, Name, T, symbol, start)                                                \
    FOLD(Name, T, T, (T bits;), C2D_STATE(Name, (T)(start)), C2D_STATE(Name, value),               \
         C2D_STATE(Name, (T)(a.bits symbol b.bits)), a.bits)

#endif
