/* The forms that cuda2d/cpu/vector_math.h promises, under the names that the x86-64 vector function
 * ABI gives them: b takes 16 bytes, c and d take 32 with AVX and AVX2, and e takes 64. */
#include "cuda2d/cpu/vector_math.h"

#include <string.h>

#if C2D_WITH_LIBMVEC

#define VECTOR(T, bytes) T __attribute__((vector_size(bytes)))
#define EXPORTED(isa) __attribute__((visibility("default"), target(isa)))
#define SYMBOL(form, name) __asm__("_ZGV" #form "v_" #name)

/* The form `own`, which cuts its argument into pieces for the function `piecewise`. */
#define DEFINE_IN_PIECES(own, symbol, isa, T, bytes, piecewise, piece_bytes)                       \
    EXPORTED(isa) VECTOR(T, bytes) own(VECTOR(T, bytes) x) symbol;                                 \
    EXPORTED(isa) VECTOR(T, bytes) own(VECTOR(T, bytes) x)                                         \
    {                                                                                              \
        VECTOR(T, piece_bytes) pieces[(bytes) / (piece_bytes)];                                    \
        memcpy(pieces, &x, sizeof x);                                                              \
        for (int k = 0; k < (bytes) / (piece_bytes); k++)                                          \
            pieces[k] = piecewise(pieces[k]);                                                      \
        memcpy(&x, pieces, sizeof x);                                                              \
        return x;                                                                                  \
    }

#define DEFINE_FORMS(name, T, b, c, d, e)                                                          \
    VECTOR(T, 16) narrow_##name(VECTOR(T, 16) x) SYMBOL(b, name);                                  \
    __attribute__((target("avx2"))) VECTOR(T, 32) wide_##name(VECTOR(T, 32) x) SYMBOL(d, name);    \
    __attribute__((target("avx2"))) static VECTOR(T, 16) widened_##name(VECTOR(T, 16) x)           \
    {                                                                                              \
        VECTOR(T, 32) twice = {0};                                                                 \
        for (size_t k = 0; k < 32 / sizeof(T); k++)                                                \
            twice[k] = x[k % (16 / sizeof(T))];                                                    \
        twice = wide_##name(twice);                                                                \
        memcpy(&x, &twice, sizeof x);                                                              \
        return x;                                                                                  \
    }                                                                                              \
    static VECTOR(T, 16) best_##name(VECTOR(T, 16) x)                                              \
    {                                                                                              \
        return __builtin_cpu_supports("avx2") ? widened_##name(x) : narrow_##name(x);              \
    }                                                                                              \
    EXPORTED("sse2") T single_##name(T x) __asm__("c2d_vector_" #name);                            \
    EXPORTED("sse2") T single_##name(T x) { return best_##name(x - (VECTOR(T, 16)){0})[0]; }       \
    DEFINE_IN_PIECES(b_##name, SYMBOL(b, c2d_vector_##name), "sse2", T, 16, best_##name, 16)       \
    DEFINE_IN_PIECES(c_##name, SYMBOL(c, c2d_vector_##name), "avx", T, 32, best_##name, 16)        \
    DEFINE_IN_PIECES(d_##name, SYMBOL(d, c2d_vector_##name), "avx2", T, 32, wide_##name, 32)       \
    DEFINE_IN_PIECES(e_##name, SYMBOL(e, c2d_vector_##name), "avx512f", T, 64, wide_##name, 32)

#define DEFINE_FUNCTION(name)                                                                      \
    DEFINE_FORMS(name##f, float, bN4, cN8, dN8, eN16)                                              \
    DEFINE_FORMS(name, double, bN2, cN4, dN4, eN8)
C2D_FOR_EACH_VECTOR_FUNCTION(DEFINE_FUNCTION)

#endif
