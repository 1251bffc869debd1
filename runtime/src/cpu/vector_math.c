/* The forms that cuda2d/cpu/vector_math.h promises, under the names that the x86-64 vector function
 * ABI gives them: b takes 16 bytes, c and d take 32 with AVX and AVX2, and e takes 64. */
#include "cuda2d/cpu/vector_math.h"

#include <string.h>

#if C2D_WITH_LIBMVEC

#define VECTOR(T, bytes) T __attribute__((vector_size(bytes)))
#define EXPORTED(isa) __attribute__((visibility("default"), target(isa)))
#define SYMBOL(form, name) __asm__("_ZGV" #form "v_" #name)

#define HAS(isa) __builtin_cpu_supports(isa)

/* `own` takes `bytes`, and repeats them to fill the `wide_bytes` that the function `wide` takes. */
#define DEFINE_WIDENED(own, isa, T, bytes, wide, wide_bytes)                                       \
    __attribute__((target(isa))) static VECTOR(T, bytes) own(VECTOR(T, bytes) x)                   \
    {                                                                                              \
        VECTOR(T, wide_bytes) repeated = {0};                                                      \
        for (size_t k = 0; k < (wide_bytes) / sizeof(T); k++)                                      \
            repeated[k] = x[k % ((bytes) / sizeof(T))];                                            \
        repeated = wide(repeated);                                                                 \
        memcpy(&x, &repeated, sizeof x);                                                           \
        return x;                                                                                  \
    }

#define DEFINE_FORM(own, symbol, isa, V, result)                                                   \
    EXPORTED(isa) V own(V x) symbol;                                                               \
    EXPORTED(isa) V own(V x) { return result; }

/* Every form comes down to the library's widest that the processor has. */
#define DEFINE_FORMS(name, T, b, c, d, e)                                                          \
    VECTOR(T, 16) sse_##name(VECTOR(T, 16) x) SYMBOL(b, name);                                     \
    __attribute__((target("avx2"))) VECTOR(T, 32) avx2_##name(VECTOR(T, 32) x) SYMBOL(d, name);    \
    __attribute__((target("avx512f"))) VECTOR(T, 64) avx512_##name(VECTOR(T, 64) x)                \
        SYMBOL(e, name);                                                                           \
    DEFINE_WIDENED(half_avx2_##name, "avx2", T, 16, avx2_##name, 32)                               \
    DEFINE_WIDENED(quarter_avx512_##name, "avx512f", T, 16, avx512_##name, 64)                     \
    DEFINE_WIDENED(half_avx512_##name, "avx512f", T, 32, avx512_##name, 64)                        \
    DEFINE_FORM(b_##name, SYMBOL(b, c2d_vector_##name), "sse2", VECTOR(T, 16),                     \
                HAS("avx512f") ? quarter_avx512_##name(x)                                          \
                : HAS("avx2")  ? half_avx2_##name(x)                                               \
                               : sse_##name(x))                                                     \
    __attribute__((target("avx"))) static VECTOR(T, 32) in_halves_##name(VECTOR(T, 32) x)          \
    {                                                                                              \
        VECTOR(T, 16) halves[2];                                                                   \
        memcpy(halves, &x, sizeof x);                                                              \
        for (int k = 0; k < 2; k++)                                                                \
            halves[k] = b_##name(halves[k]);                                                       \
        memcpy(&x, halves, sizeof x);                                                              \
        return x;                                                                                  \
    }                                                                                              \
    DEFINE_FORM(c_##name, SYMBOL(c, c2d_vector_##name), "avx", VECTOR(T, 32), in_halves_##name(x)) \
    DEFINE_FORM(d_##name, SYMBOL(d, c2d_vector_##name), "avx2", VECTOR(T, 32),                     \
                HAS("avx512f") ? half_avx512_##name(x) : avx2_##name(x))                           \
    DEFINE_FORM(e_##name, SYMBOL(e, c2d_vector_##name), "avx512f", VECTOR(T, 64),                  \
                avx512_##name(x))                                                                  \
    DEFINE_FORM(single_##name, __asm__("c2d_vector_" #name), "sse2", T,                            \
                b_##name(x - (VECTOR(T, 16)){0})[0])

#define DEFINE_FUNCTION(name)                                                                      \
    DEFINE_FORMS(name##f, float, bN4, cN8, dN8, eN16)                                              \
    DEFINE_FORMS(name, double, bN2, cN4, dN4, eN8)
C2D_FOR_EACH_VECTOR_FUNCTION(DEFINE_FUNCTION)

#endif
