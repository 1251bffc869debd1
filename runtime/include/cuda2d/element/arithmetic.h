/* The spec language's arithmetic, wherever it differs from plain C or leaves C undefined.
 * Generated code uses plain operators where it can prove that they mean the same. */
#ifndef C2D_ARITHMETIC_H
#define C2D_ARITHMETIC_H

#include "cuda2d/element/convert.h"

/* ---- Integers ---- */

#define C2D_DEFINE_INTEGER(T, U, name)                                                             \
    C2D_FUNCTION T c2d_min_##name(T a, T b) { return a < b ? a : b; }                              \
    C2D_FUNCTION T c2d_max_##name(T a, T b) { return a > b ? a : b; }                              \
    C2D_FUNCTION T c2d_clamp_##name(T x, T low, T high)                                            \
    {                                                                                              \
        return c2d_min_##name(c2d_max_##name(x, low), high);                                       \
    }                                                                                              \
    C2D_FUNCTION T c2d_shl_##name(T a, uint64_t count)                                             \
    {                                                                                              \
        return count < 8 * sizeof(T) ? (T)((U)a << count) : 0;                                     \
    }

#define C2D_DEFINE_SIGNED(T, U, name)                                                              \
    C2D_DEFINE_INTEGER(T, U, name)                                                                 \
    C2D_FUNCTION T c2d_add_##name(T a, T b) { return (T)((U)a + (U)b); }                           \
    C2D_FUNCTION T c2d_sub_##name(T a, T b) { return (T)((U)a - (U)b); }                           \
    C2D_FUNCTION T c2d_mul_##name(T a, T b) { return (T)((U)a * (U)b); }                           \
    C2D_FUNCTION T c2d_neg_##name(T a) { return (T)(0 - (U)a); }                                   \
    C2D_FUNCTION T c2d_abs_##name(T a) { return a < 0 ? c2d_neg_##name(a) : a; }                   \
    C2D_FUNCTION T c2d_sign_##name(T a) { return (a > 0) - (a < 0); }                              \
    C2D_FUNCTION T c2d_div_##name(T a, T b)                                                        \
    {                                                                                              \
        return b == 0 ? 0 : b == -1 ? c2d_neg_##name(a) : a / b;                                   \
    }                                                                                              \
    C2D_FUNCTION T c2d_rem_##name(T a, T b) { return b == 0 || b == -1 ? 0 : a % b; }              \
    C2D_FUNCTION T c2d_shr_##name(T a, uint64_t count)                                             \
    {                                                                                              \
        return a >> (count < 8 * sizeof(T) ? count : 8 * sizeof(T) - 1);                           \
    }

#define C2D_DEFINE_UNSIGNED(T, name)                                                               \
    C2D_DEFINE_INTEGER(T, T, name)                                                                 \
    C2D_FUNCTION T c2d_abs_##name(T a) { return a; }                                               \
    C2D_FUNCTION T c2d_sign_##name(T a) { return a != 0; }                                         \
    C2D_FUNCTION T c2d_div_##name(T a, T b) { return b == 0 ? 0 : a / b; }                         \
    C2D_FUNCTION T c2d_rem_##name(T a, T b) { return b == 0 ? 0 : a % b; }                         \
    C2D_FUNCTION T c2d_shr_##name(T a, uint64_t count)                                             \
    {                                                                                              \
        return count < 8 * sizeof(T) ? a >> count : 0;                                             \
    }

C2D_DEFINE_SIGNED(int32_t, uint32_t, i32)
C2D_DEFINE_SIGNED(int64_t, uint64_t, i64)
C2D_DEFINE_UNSIGNED(uint32_t, u32)
C2D_DEFINE_UNSIGNED(uint64_t, u64)

/* Division by a number that many elements share. Its inverse is 0 where that would not serve. */
C2D_FUNCTION uint64_t c2d_inverse_of(uint64_t divisor)
{
    return divisor - 1 < UINT32_MAX ? UINT64_MAX / divisor : 0;
}

/* The whole part of (a + 1) * inverse / 2^64, which is just short of (a + 1) / divisor. */
C2D_FUNCTION uint32_t c2d_times_inverse(uint32_t a, uint64_t inverse)
{
    const uint64_t low = (uint32_t)inverse, high = inverse >> 32;
    return (uint32_t)((high * a + high + ((low * a + low) >> 32)) >> 32);
}

/* Small negative numbers are frequent in a pack's overhang, and so are quick too. */
#define C2D_DEFINE_WITH_INVERSE(T, name)                                                           \
    C2D_FUNCTION T c2d_div_with_inverse_##name(T a, T b, uint64_t inverse)                         \
    {                                                                                              \
        if (__builtin_expect(!((uint64_t)a >> 32) && inverse >> 32, 1))                            \
            return (T)c2d_times_inverse((uint32_t)a, inverse);                                     \
        const uint64_t negated = 0 - (uint64_t)a;                                                  \
        return a < 1 && !(negated >> 32) && inverse                                                \
                   ? (T)(0 - (uint64_t)c2d_times_inverse((uint32_t)negated, inverse))              \
                   : c2d_div_##name(a, b);                                                         \
    }                                                                                              \
    C2D_FUNCTION T c2d_rem_with_inverse_##name(T a, T b, uint64_t inverse)                         \
    {                                                                                              \
        const uint64_t quotient = (uint64_t)c2d_div_with_inverse_##name(a, b, inverse);            \
        return b ? (T)((uint64_t)a - quotient * (uint64_t)b) : 0;                                  \
    }

C2D_DEFINE_WITH_INVERSE(int32_t, i32)
C2D_DEFINE_WITH_INVERSE(int64_t, i64)
C2D_DEFINE_WITH_INVERSE(uint32_t, u32)
C2D_DEFINE_WITH_INVERSE(uint64_t, u64)

C2D_FUNCTION int64_t c2d_ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }

C2D_FUNCTION int32_t c2d_popcount(uint64_t bits)
{
#ifdef __CUDA_ARCH__
    return __popcll(bits);
#else
    return __builtin_popcountll(bits);
#endif
}

/* ---- Reals ---- */

/* nvcc fuses a plain product into a following sum, and has no pragma to stop it. It leaves the
 * _rn intrinsics alone. Division is here since it may turn into a product. */
#ifdef __CUDA_ARCH__
#define C2D_ON_GPU_ELSE(gpu, cpu) gpu
#else
#define C2D_ON_GPU_ELSE(gpu, cpu) cpu
#endif

C2D_FUNCTION float c2d_mul_f32(float a, float b)
{
    return C2D_ON_GPU_ELSE(__fmul_rn(a, b), (a * b));
}
C2D_FUNCTION float c2d_div_f32(float a, float b) { return C2D_ON_GPU_ELSE(__fdiv_rn(a, b), a / b); }
C2D_FUNCTION double c2d_mul_f64(double a, double b)
{
    return C2D_ON_GPU_ELSE(__dmul_rn(a, b), (a * b));
}
C2D_FUNCTION double c2d_div_f64(double a, double b)
{
    return C2D_ON_GPU_ELSE(__ddiv_rn(a, b), a / b);
}

/* a / b, correctly rounded, where many elements share b and so its reciprocal. The generator has
 * shown that both are finite, and that nothing comes near overflow or underflow. One correction
 * then suffices (Brisebarre, Muller and Raina, IEEE Transactions on Computers 53(8), 2004). */
C2D_FUNCTION float c2d_div_by_shared_f32(float a, float b)
{
#ifdef __cplusplus /* a .cu file */
    const float divisor = fabsf(b), reciprocal = 1 / divisor;
    const float dividend = c2d_bits_f32(b) >> 31 ? -a : a; /* which keeps a zero's sign right */
    const float guess = c2d_mul_f32(dividend, reciprocal);
    return b == 0 ? guess : fmaf(-fmaf(guess, divisor, -dividend), reciprocal, guess);
#else
    return a / b;
#endif
}

/* The same for any operands. A GPU's own division takes several times as long for a dividend of 0,
 * which masks and rectifiers make common. */
C2D_FUNCTION float c2d_div_by_any_shared_f32(float a, float b)
{
#ifdef __cplusplus /* a .cu file */
    const float most = fabsf(b) >= 0x1p-40f && fabsf(b) <= 0x1p40f ? 0x1p80f : -1;
    const float quotient = c2d_div_by_shared_f32(a, b);
    if (__builtin_expect((fabsf(a) <= most) & ((fabsf(a) >= 0x1p-80f) | (a == 0)), 1))
        return quotient;
#endif
    return c2d_div_f32(a, b);
}

/* The power of 2, with b's sign, that brings b near 1. */
C2D_FUNCTION float c2d_scale_for(float b)
{
    const uint32_t bits = c2d_bits_f32(b), exponent = c2d_min_u32(bits & 0x7f800000, 0x7e000000);
    return c2d_from_bits_f32((0x7e800000 - exponent) | (bits & 0x80000000));
}

/* For a dividend that a library function gave, and a quotient that is then rounded to a narrower
 * type. It is within 2 ulps, as that function is. */
C2D_FUNCTION float c2d_div_roughly_by_shared_f32(float a, float b)
{
#ifdef __cplusplus /* a .cu file */
    const float scale = c2d_scale_for(b);
    return c2d_mul_f32(c2d_mul_f32(a, scale), 1 / c2d_mul_f32(b, scale));
#else
    return a / b;
#endif
}

/* For operands whose last bits may differ between devices anyway. It has no branch, so that the
 * elements of a pack overlap. A quotient below 2^-100 may be off by an ulp or two. */
C2D_FUNCTION float c2d_div_inexact_by_shared_f32(float a, float b)
{
#ifdef __cplusplus /* a .cu file */
    const float scale = c2d_scale_for(b), guess = c2d_div_roughly_by_shared_f32(a, b);
    const float divisor = c2d_mul_f32(b, scale), dividend = c2d_mul_f32(a, scale);
    const float quotient = fmaf(-fmaf(guess, divisor, -dividend), 1 / divisor, guess);
    return quotient == quotient ? quotient : guess;
#else
    return a / b;
#endif
}

/* The two choices differ only for equal operands, whose OR settles the sign of a zero, and
 * for a NaN, whose OR is one too. Nothing here is a branch, so a CPU's loops vectorise. */
#define C2D_DEFINE_ORDER(T, name)                                                                  \
    C2D_FUNCTION T c2d_min_##name(T a, T b)                                                        \
    {                                                                                              \
        return c2d_from_bits_##name(c2d_bits_##name(a < b ? a : b) |                               \
                                    c2d_bits_##name(b < a ? b : a));                               \
    }                                                                                              \
    C2D_FUNCTION T c2d_max_##name(T a, T b) { return -c2d_min_##name(-a, -b); }

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
C2D_PURE_FUNCTION float c2d_min_f32(float a, float b)
{
    asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
}

C2D_PURE_FUNCTION float c2d_max_f32(float a, float b)
{
    asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
}
#else
C2D_DEFINE_ORDER(float, f32)
#endif
C2D_DEFINE_ORDER(double, f64)

/* `f` is the suffix of the type's functions in math.h. */
#define C2D_DEFINE_REAL(T, name, f)                                                                \
    C2D_FUNCTION T c2d_abs_##name(T x) { return fabs##f(x); }                                      \
    C2D_FUNCTION T c2d_sign_##name(T x) { return x > 0 ? (T)1 : x < 0 ? (T)-1 : x; }               \
    C2D_FUNCTION T c2d_clamp_##name(T x, T low, T high)                                            \
    {                                                                                              \
        return c2d_min_##name(c2d_max_##name(x, low), high);                                       \
    }                                                                                              \
    C2D_FUNCTION T c2d_fmin_##name(T a, T b)                                                       \
    {                                                                                              \
        return a != a ? b : b != b ? a : c2d_min_##name(a, b);                                     \
    }                                                                                              \
    C2D_FUNCTION T c2d_fmax_##name(T a, T b)                                                       \
    {                                                                                              \
        return a != a ? b : b != b ? a : c2d_max_##name(a, b);                                     \
    }                                                                                              \
    C2D_FUNCTION T c2d_rsqrt_##name(T x) { return 1 / sqrt##f(x); }                                \
    C2D_FUNCTION T c2d_sigmoid_##name(T x) { return 1 / (1 + exp##f(-x)); }                        \
    C2D_FUNCTION T c2d_exp10_##name(T x) { return pow##f((T)10, x); }                              \
    C2D_FUNCTION T c2d_lerp_##name(T a, T b, T t) { return a + c2d_mul_##name(t, b - a); }         \
    C2D_FUNCTION T c2d_ldexp_##name(T x, int64_t exponent)                                         \
    {                                                                                              \
        return ldexp##f(x, (int)c2d_clamp_i64(exponent, -9999, 9999));                             \
    }                                                                                              \
    C2D_FUNCTION bool c2d_isnan_##name(T x) { return x != x; }                                     \
    C2D_FUNCTION bool c2d_isinf_##name(T x) { return fabs##f(x) == (T)INFINITY; }                  \
    C2D_FUNCTION bool c2d_isfinite_##name(T x) { return fabs##f(x) < (T)INFINITY; }                \
    /* The sign of a NaN differs between processors, so it does not count. */                      \
    C2D_FUNCTION bool c2d_signbit_##name(T x)                                                      \
    {                                                                                              \
        return x == x && c2d_bits_##name(x) >> (8 * sizeof(T) - 1);                                \
    }                                                                                              \
    C2D_FUNCTION T c2d_copysign_##name(T x, T sign)                                                \
    {                                                                                              \
        return c2d_signbit_##name(sign) ? -fabs##f(x) : fabs##f(x);                                \
    }

C2D_DEFINE_REAL(float, f32, f)
C2D_DEFINE_REAL(double, f64, )

/* x times a quotient of polynomials in its square, which a minimax fit gave. It is within 8 ulps,
 * and unlike the libraries' forms has no cases. From 3.92 on, the function rounds to 1. */
C2D_FUNCTION float c2d_erf_f32(float x)
{
    const float a = c2d_min_f32(fabsf(x), 3.92f), s = a * a;
    const float above =
        ((((2.05008587e-6f * s + 2.84883427e-4f) * s + 3.76563985e-3f) * s + 5.27487956e-2f) * s +
         0.190406978f) *
            s +
        1.12837911f;
    const float below =
        ((((3.80917372e-5f * s + 1.16254145e-3f) * s + 1.49692623e-2f) * s + 0.114109322f) * s +
         0.502076507f) *
            s +
        1;
    const float size = C2D_ON_GPU_ELSE(__fdividef(a * above, below), a * above / below);
    return copysignf(a == 3.92f ? 1 : c2d_min_f32(size, 1), x);
}
C2D_FUNCTION double c2d_erf_f64(double x) { return erf(x); }

/* pow of two integers. By squaring, so that a result which a double holds is exact. */
C2D_FUNCTION double c2d_whole_pow_f64(double base, double exponent)
{
    const bool is_small = exponent >= 0 && exponent <= 64;
    double power = 1, square = base;
    for (int bits = is_small ? (int)exponent : 0; bits; bits >>= 1, square *= square)
        power = bits & 1 ? power * square : power;
    return is_small && fabs(power) <= 0x1p53 ? power : pow(base, exponent);
}

/* ---- math: fast, for float32 ---- */

#ifdef __CUDA_ARCH__
#define C2D_DEFINE_APPROXIMATION(name, instruction)                                                \
    C2D_PURE_FUNCTION float c2d_fast_##name(float x)                                               \
    {                                                                                              \
        asm(instruction " %0, %0;" : "+f"(x));                                                     \
        return x;                                                                                  \
    }
#else
#define C2D_DEFINE_APPROXIMATION(name, instruction)                                                \
    C2D_FUNCTION float c2d_fast_##name(float x) { return name##f(x); }
#endif

C2D_DEFINE_APPROXIMATION(sqrt, "sqrt.approx.f32")
C2D_DEFINE_APPROXIMATION(exp2, "ex2.approx.ftz.f32")
C2D_DEFINE_APPROXIMATION(log2, "lg2.approx.f32")
C2D_DEFINE_APPROXIMATION(sin, "sin.approx.f32")
C2D_DEFINE_APPROXIMATION(cos, "cos.approx.f32")
C2D_DEFINE_APPROXIMATION(tanh, "tanh.approx.f32")

C2D_FUNCTION float c2d_fast_exp(float x)
{
    return C2D_ON_GPU_ELSE(c2d_fast_exp2(x * 1.44269504f), expf(x));
}
C2D_FUNCTION float c2d_fast_log(float x) { return C2D_ON_GPU_ELSE(__logf(x), logf(x)); }
C2D_FUNCTION float c2d_fast_rsqrt(float x) { return C2D_ON_GPU_ELSE(rsqrtf(x), 1 / sqrtf(x)); }

/* As a product, so that a divisor which many elements share is inverted once. */
C2D_FUNCTION float c2d_fast_div(float a, float b)
{
#ifdef __CUDA_ARCH__
    asm("rcp.approx.f32 %0, %0;" : "+f"(b));
    return a * b;
#else
    return a / b;
#endif
}

/* Where 1 / b has been worked out before. */
C2D_FUNCTION float c2d_div_with_inverse_f32(float a, float b, float inverse)
{
    (void)b, (void)inverse;
    return C2D_ON_GPU_ELSE((a * inverse), a / b);
}

C2D_FUNCTION float c2d_fast_lerp(float a, float b, float t) { return a + t * (b - a); }
C2D_FUNCTION float c2d_fast_sigmoid(float x) { return c2d_fast_div(1, 1 + c2d_fast_exp(-x)); }

#endif
