/* Lets GCC vectorise loops that call library functions, with glibc's libmvec.
 *
 * That library's forms for different widths round differently. An op may compute one value twice,
 * as in `exp(x) == row_max(exp(x))`, so src/cpu/vector_math.c sends every width to the same form.
 * Their rounding can also leave a function's range, and `asin(sin(x))` would then be NaN. */
#ifndef C2D_CPU_VECTOR_MATH_H
#define C2D_CPU_VECTOR_MATH_H

#include <math.h>

#include "cuda2d.h"

/* Those with many exact results, such as log2 and pow, stay with the scalar library. */
#define C2D_FOR_EACH_VECTOR_FUNCTION(X)                                                            \
    X(exp) X(expm1) X(log) X(log1p) X(sin) X(cos) X(tanh) X(atan) X(erf) X(erfc)

#if C2D_WITH_LIBMVEC && defined(__GNUC__) && !defined(__clang__)
#define C2D_DECLARE_VECTOR_FUNCTION(name)                                                          \
    __attribute__((const, nothrow, simd("notinbranch"))) float c2d_vector_##name##f(float x);      \
    __attribute__((const, nothrow, simd("notinbranch"))) double c2d_vector_##name(double x);
C2D_FOR_EACH_VECTOR_FUNCTION(C2D_DECLARE_VECTOR_FUNCTION)

#define C2D_DEFINE_WITHIN(T, name)                                                                 \
    C2D_FUNCTION T c2d_within_##name(T x, T low, T high)                                           \
    {                                                                                              \
        return x < low ? low : x > high ? high : x;                                                \
    }
C2D_DEFINE_WITHIN(float, f32)
C2D_DEFINE_WITHIN(double, f64)

#define exp(x) c2d_vector_exp(x)
#define expf(x) c2d_vector_expf(x)
#define expm1(x) c2d_vector_expm1(x)
#define expm1f(x) c2d_vector_expm1f(x)
#define log(x) c2d_vector_log(x)
#define logf(x) c2d_vector_logf(x)
#define log1p(x) c2d_vector_log1p(x)
#define log1pf(x) c2d_vector_log1pf(x)
#define sin(x) c2d_within_f64(c2d_vector_sin(x), -1, 1)
#define sinf(x) c2d_within_f32(c2d_vector_sinf(x), -1, 1)
#define cos(x) c2d_within_f64(c2d_vector_cos(x), -1, 1)
#define cosf(x) c2d_within_f32(c2d_vector_cosf(x), -1, 1)
#define tanh(x) c2d_within_f64(c2d_vector_tanh(x), -1, 1)
#define tanhf(x) c2d_within_f32(c2d_vector_tanhf(x), -1, 1)
#define atan(x) c2d_vector_atan(x)
#define atanf(x) c2d_vector_atanf(x)
#define erf(x) c2d_within_f64(c2d_vector_erf(x), -1, 1)
#define erfc(x) c2d_within_f64(c2d_vector_erfc(x), 0, 2)
#define erfcf(x) c2d_within_f32(c2d_vector_erfcf(x), 0, 2)
#endif

#endif
