/* The spec language's conversions, which give the same bits on GPU and CPU.
 * Reals of 8 and 16 bits travel as those bits. */
#ifndef C2D_CONVERT_H
#define C2D_CONVERT_H

#include <math.h>
#include <string.h>

#include "cuda2d.h"

/* For a function that has assembly on a GPU. Unless it is marked so, nvcc repeats it for each
 * element of a pack that has the same arguments, and with it all that follows from its result. */
#define C2D_PURE_FUNCTION C2D_FUNCTION __attribute__((const))

C2D_FUNCTION uint32_t c2d_bits_f32(float x)
{
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

C2D_FUNCTION uint64_t c2d_bits_f64(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

C2D_FUNCTION float c2d_from_bits_f32(uint32_t bits)
{
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

C2D_FUNCTION double c2d_from_bits_f64(uint64_t bits)
{
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* ---- Between integers ---- */

C2D_FUNCTION uint32_t c2d_in_a_register(uint32_t bits)
{
#ifdef __CUDA_ARCH__
    asm("" : "+r"(bits));
#endif
    return bits;
}

/* Products of signed bytes. nvcc 13.0 crashes where it sees several of those added in 64 bits. */
C2D_FUNCTION int32_t c2d_mul_bytes_i32(int32_t a, int32_t b)
{
    return (int32_t)c2d_in_a_register((uint32_t)(a * b));
}
C2D_FUNCTION int64_t c2d_mul_bytes_i64(int64_t a, int64_t b)
{
    return c2d_mul_bytes_i32((int32_t)a, (int32_t)b);
}

/* A cast that wraps. Seeing a plain one, nvcc would do all the arithmetic before it in 16 bits,
 * and spend an instruction on extending each operand. */
#define C2D_LOW_BITS(T, value) ((T)c2d_in_a_register((uint32_t)(value)))

/* ---- Between reals ---- */

C2D_FUNCTION float c2d_f64_to_f32(double x)
{
    float rounded = (float)x;
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__) && __GNUC__ < 14
    /* gcc 12's vectoriser can cancel this rounding against a later widening. */
    __asm__("" : "+g"(rounded));
#endif
    return rounded;
}

C2D_PURE_FUNCTION float c2d_f16_to_f32(uint16_t half)
{
#ifdef __CUDA_ARCH__
    float x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(half));
    return x;
#else
    const uint32_t sign = (uint32_t)(half & 0x8000) << 16;
    const uint32_t magnitude = half & 0x7fffu;
    const uint32_t denormal = c2d_bits_f32((float)(int32_t)magnitude * 0x1p-24f);
    const uint32_t rebias = magnitude >= 0x7c00 ? 255 - 31 : 127 - 15;
    const uint32_t normal = (magnitude << 13) + (rebias << 23);
    return c2d_from_bits_f32(sign | (magnitude < 0x400 ? denormal : normal));
#endif
}

C2D_FUNCTION uint16_t c2d_f32_to_f16(float x)
{
#ifdef __CUDA_ARCH__
    uint16_t half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(x));
    return half;
#else
    const uint32_t bits = c2d_bits_f32(x);
    const uint32_t magnitude = bits & 0x7fffffff;
    /* Floats near 0.5 are 2^-24 apart, as denormal halves are, so this addition rounds. */
    const uint32_t denormal = c2d_bits_f32(c2d_from_bits_f32(magnitude) + 0.5f) - 0x3f000000;
    const uint32_t normal = (magnitude - ((127u - 15) << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
    const uint32_t finite = magnitude < 0x38800000 ? denormal : normal;
    const uint32_t beyond = magnitude > 0x7f800000 ? 0x7e00 : 0x7c00;
    return (uint16_t)((bits >> 16 & 0x8000) | (magnitude < 0x47800000 ? finite : beyond));
#endif
}

C2D_FUNCTION float c2d_bf16_to_f32(uint16_t half)
{
    return c2d_from_bits_f32((uint32_t)half << 16);
}

C2D_FUNCTION uint16_t c2d_f32_to_bf16(float x)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    uint16_t half;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(half) : "f"(x));
    return half;
#else
    const uint32_t bits = c2d_bits_f32(x);
    const uint32_t rounded = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    return (uint16_t)((bits & 0x7fffffff) > 0x7f800000 ? 0x7fff : rounded);
#endif
}

/* Rounds to a float8 with that many bits of fraction, whose greatest finite bits are `greatest`. */
C2D_FUNCTION uint8_t c2d_f32_to_float8(float x, uint32_t fraction_bits, uint32_t greatest)
{
    const uint32_t bits = c2d_bits_f32(x);
    const uint32_t magnitude = bits & 0x7fffffff;
    const uint32_t dropped = 23 - fraction_bits;
    const uint32_t rebias = (128 - (64u >> fraction_bits)) << 23;
    /* Floats near this one are as far apart as the denormals are, so the addition rounds. */
    const uint32_t anchor = rebias + ((dropped + 1) << 23);
    const uint32_t denormal =
        c2d_bits_f32(c2d_from_bits_f32(magnitude) + c2d_from_bits_f32(anchor)) - anchor;
    const uint32_t normal =
        (magnitude - rebias + (1u << (dropped - 1)) - 1 + (magnitude >> dropped & 1)) >> dropped;
    const uint32_t finite = magnitude < rebias + (1u << 23) ? denormal
                            : normal < greatest             ? normal
                                                            : greatest;
    return (uint8_t)(magnitude > 0x7f800000 ? 0x7f : (bits >> 24 & 0x80) | finite);
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 890
#define C2D_DEFINE_TO_FLOAT8(name, fraction_bits, greatest)                                        \
    C2D_FUNCTION uint8_t c2d_f32_to_finite_##name(float x)                                         \
    {                                                                                              \
        uint16_t pair;                                                                             \
        asm("cvt.rn.satfinite." #name "x2.f32 %0, 0f00000000, %1;" : "=h"(pair) : "f"(x));         \
        return (uint8_t)pair;                                                                      \
    }
#else
#define C2D_DEFINE_TO_FLOAT8(name, fraction_bits, greatest)                                        \
    C2D_FUNCTION uint8_t c2d_f32_to_finite_##name(float x)                                         \
    {                                                                                              \
        return c2d_f32_to_float8(x, fraction_bits, greatest);                                      \
    }
#endif

C2D_DEFINE_TO_FLOAT8(e4m3, 3, 0x7e)
C2D_DEFINE_TO_FLOAT8(e5m2, 2, 0x7b)

C2D_FUNCTION uint8_t c2d_f32_to_e4m3(float x) { return c2d_f32_to_finite_e4m3(x); }

/* This one has an infinity, whose bits follow those of the greatest finite value. */
C2D_FUNCTION uint8_t c2d_f32_to_e5m2(float x)
{
    return (uint8_t)(c2d_f32_to_finite_e5m2(x) + (fabsf(x) == INFINITY));
}

/* Its exponent and fraction are a float16's, for a number that is 2^8 times too small. */
C2D_FUNCTION float c2d_e4m3_to_f32(uint8_t bits)
{
    const uint16_t half = (uint16_t)((bits & 0x80) << 8 | (bits & 0x7f) << 7);
    return (bits & 0x7f) == 0x7f ? NAN : c2d_f16_to_f32(half) * 256;
}

C2D_FUNCTION float c2d_e5m2_to_f32(uint8_t bits) { return c2d_f16_to_f32((uint16_t)(bits << 8)); }

/* The next three round to odd: an inexact result keeps its last bit set, so that rounding it
 * again to a narrower real equals rounding the original once. */
C2D_FUNCTION float c2d_f64_to_odd_f32(double x)
{
    const float nearest = c2d_f64_to_f32(x);
    if ((double)nearest == x || isnan(x))
        return nearest;
    const uint32_t went_outward = fabs((double)nearest) > fabs(x);
    return c2d_from_bits_f32((c2d_bits_f32(nearest) - went_outward) | 1);
}

C2D_FUNCTION float c2d_u64_to_odd_f32(uint64_t x)
{
    const uint64_t low_bits = x >> 53 ? 0x7ff : 0; /* those that a double cannot hold */
    const uint64_t sticky = x & low_bits ? 0x800 : 0;
    return c2d_f64_to_odd_f32((double)((x & ~low_bits) | sticky));
}

C2D_FUNCTION float c2d_i64_to_odd_f32(int64_t x)
{
    return x < 0 ? -c2d_u64_to_odd_f32(0 - (uint64_t)x) : c2d_u64_to_odd_f32((uint64_t)x);
}

/* ---- Reals to integers: c2d_f32_to_u8 truncates, c2d_sat_f32_to_u8 rounds to nearest even.
 * Both clamp, and give 0 for NaN. ---- */

#ifdef __CUDA_ARCH__
/* The hardware clamps. It gives NaN as 0 too, except where 64-bit types take part. */
#define C2D_DEFINE_TO_INTEGER(R, real, real_register, T, name, lowest, highest, Held, ptx, held)   \
    C2D_PURE_FUNCTION T c2d_##real##_to_##name(R x)                                                \
    {                                                                                              \
        Held result;                                                                               \
        asm("cvt.rzi." ptx "." #real " %0, %1;" : held(result) : real_register(x));                \
        return (sizeof(R) == 8 || sizeof(T) == 8) && isnan(x) ? (T)0 : (T)result;                  \
    }                                                                                              \
    C2D_FUNCTION T c2d_sat_##real##_to_##name(R x)                                                 \
    {                                                                                              \
        Held result;                                                                               \
        asm("cvt.rni." ptx "." #real " %0, %1;" : held(result) : real_register(x));                \
        return (sizeof(R) == 8 || sizeof(T) == 8) && isnan(x) ? (T)0 : (T)result;                  \
    }
#else
/* Fractions become 0 first: gcc 12 turns (float)(int)x into trunc(x), which would give -0. */
#define C2D_DEFINE_TO_INTEGER(R, real, real_register, T, name, lowest, highest, Held, ptx, held)   \
    C2D_FUNCTION T c2d_##real##_to_##name(R x)                                                     \
    {                                                                                              \
        const R not_nan = x >= 1 || x <= -1 ? x : 0;                                               \
        const R above_lowest = not_nan > (R)(lowest) ? not_nan : (R)(lowest);                      \
        const bool too_high = above_lowest >= (R)(highest);                                        \
        const T truncated = (T)(too_high ? 0 : above_lowest);                                      \
        return too_high ? (T)(highest) : truncated;                                                \
    }                                                                                              \
    C2D_FUNCTION T c2d_sat_##real##_to_##name(R x)                                                 \
    {                                                                                              \
        return c2d_##real##_to_##name(sizeof(R) == 4 ? (R)rintf((float)x) : (R)rint((double)x));   \
    }
#endif

#define C2D_DEFINE_CONVERSIONS(T, name, lowest, highest, Held, ptx, held)                          \
    C2D_DEFINE_TO_INTEGER(float, f32, "f", T, name, lowest, highest, Held, ptx, held)              \
    C2D_DEFINE_TO_INTEGER(double, f64, "d", T, name, lowest, highest, Held, ptx, held)

C2D_DEFINE_CONVERSIONS(int8_t, i8, INT8_MIN, INT8_MAX, int32_t, "s8", "=r")
C2D_DEFINE_CONVERSIONS(int16_t, i16, INT16_MIN, INT16_MAX, int32_t, "s16", "=r")
C2D_DEFINE_CONVERSIONS(int32_t, i32, INT32_MIN, INT32_MAX, int32_t, "s32", "=r")
C2D_DEFINE_CONVERSIONS(int64_t, i64, INT64_MIN, INT64_MAX, int64_t, "s64", "=l")
C2D_DEFINE_CONVERSIONS(uint8_t, u8, 0, UINT8_MAX, uint32_t, "u8", "=r")
C2D_DEFINE_CONVERSIONS(uint16_t, u16, 0, UINT16_MAX, uint32_t, "u16", "=r")
C2D_DEFINE_CONVERSIONS(uint32_t, u32, 0, UINT32_MAX, uint32_t, "u32", "=r")
C2D_DEFINE_CONVERSIONS(uint64_t, u64, 0, UINT64_MAX, uint64_t, "u64", "=l")

#endif
