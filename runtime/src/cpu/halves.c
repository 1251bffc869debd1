/* Compilers do not vectorise conversions of float16 with x86's F16C, so they have loops here. */
#include "cuda2d/cpu/loops.h"

enum { LANES = 8 };

#if defined(__x86_64__)
#include <immintrin.h>

/* Each returns how many it has done. Every processor with AVX2 has F16C. */
__attribute__((target("avx,f16c"))) static int64_t widen_by_f16c(const uint16_t *halves,
                                                                 int64_t count, float *singles)
{
    for (int64_t k = 0; k + LANES <= count; k += LANES)
        _mm256_storeu_ps(singles + k, _mm256_cvtph_ps(_mm_loadu_si128((const void *)(halves + k))));
    return count - count % LANES;
}

__attribute__((target("avx,f16c"))) static int64_t narrow_by_f16c(const float *singles,
                                                                  int64_t count, uint16_t *halves)
{
    for (int64_t k = 0; k + LANES <= count; k += LANES)
        _mm_storeu_si128((void *)(halves + k),
                         _mm256_cvtps_ph(_mm256_loadu_ps(singles + k), _MM_FROUND_TO_NEAREST_INT));
    return count - count % LANES;
}
#define DONE_BY(call) (__builtin_cpu_supports("avx2") ? (call) : 0)
#else
#define DONE_BY(call) 0
#endif

void c2d_widen_halves(const uint16_t *halves, int64_t count, float *singles)
{
    for (int64_t k = DONE_BY(widen_by_f16c(halves, count, singles)); k < count; k++)
        singles[k] = c2d_f16_to_f32(halves[k]);
}

void c2d_narrow_to_halves(const float *singles, int64_t count, uint16_t *halves)
{
    for (int64_t k = DONE_BY(narrow_by_f16c(singles, count, halves)); k < count; k++)
        halves[k] = c2d_f32_to_f16(singles[k]);
}
