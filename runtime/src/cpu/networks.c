#include "cpu/networks.h"

#include "cuda2d/element/arithmetic.h"
#include "cuda2d/element/unroll.h"

enum { HELD_STEPS = 3, MOST_HELD = 1 << HELD_STEPS };

typedef enum held_work {
    SORT,        /* vectors that are each sorted */
    HALVE,       /* some steps of a merge */
    FINISH_MERGE /* its last ones */
} held_work;

#define GREATEST(Word) (Word)(UINT64_MAX >> (65 - 8 * sizeof(Word)))
#define CHOSEN(mask, yes, no) (((mask) & (yes)) | (~(mask) & (no)))

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (VECTOR){__VA_ARGS__})
#endif

/* Where each lane's item comes from. */
#define IN_PLACE(lane) (lane)
#define REVERSED(lane) (LANES - 1 - (lane))
#define ZIPPED_LOW(lane) ((lane) / 2 + (lane) % 2 * LANES)
#define ZIPPED_HIGH(lane) (ZIPPED_LOW(lane) + LANES / 2)

#define FOR_2(F, first) F(first), F((first) + 1)
#define FOR_4(F, first) FOR_2(F, first), FOR_2(F, (first) + 2)
#define FOR_8(F, first) FOR_4(F, first), FOR_4(F, (first) + 4)
#define FOR_16(F, first) FOR_8(F, first), FOR_8(F, (first) + 8)
#define FOR_SO_MANY(lanes, F) FOR_##lanes(F, 0)
#define FOR_LANES(lanes, F) FOR_SO_MANY(lanes, F)

/* ---- Any processor's 16 bytes ---- */

#define TARGET

#define NAMED(name) name##_4_of_32
#define WORD int32_t
#define LANES 4
#define LEAST(a, b) CHOSEN(b < a, b, a)
#define MOST(a, b) CHOSEN(b < a, a, b)
#include "cpu/network_form.h"

#define NAMED(name) name##_2_of_64
#define WORD int64_t
#define LANES 2
#define LEAST(a, b) CHOSEN(b < a, b, a)
#define MOST(a, b) CHOSEN(b < a, a, b)
#include "cpu/network_form.h"

#ifdef __x86_64__
#include <immintrin.h>

/* ---- AVX2 ---- */

#undef TARGET
#define TARGET __attribute__((target("avx2")))

#define NAMED(name) name##_8_of_32
#define WORD int32_t
#define LANES 8
#define LEAST(a, b) _mm256_min_epi32((__m256i)(a), (__m256i)(b))
#define MOST(a, b) _mm256_max_epi32((__m256i)(a), (__m256i)(b))
#include "cpu/network_form.h"

#define NAMED(name) name##_4_of_64
#define WORD int64_t
#define LANES 4
#define LEAST(a, b) CHOSEN(b < a, b, a)
#define MOST(a, b) CHOSEN(b < a, a, b)
#include "cpu/network_form.h"

/* ---- AVX-512 ---- */

#undef TARGET
#define TARGET __attribute__((target("avx512f")))

#define NAMED(name) name##_16_of_32
#define WORD int32_t
#define LANES 16
#define LEAST(a, b) _mm512_min_epi32((__m512i)(a), (__m512i)(b))
#define MOST(a, b) _mm512_max_epi32((__m512i)(a), (__m512i)(b))
#include "cpu/network_form.h"

#define NAMED(name) name##_8_of_64
#define WORD int64_t
#define LANES 8
#define LEAST(a, b) _mm512_min_epi64((__m512i)(a), (__m512i)(b))
#define MOST(a, b) _mm512_max_epi64((__m512i)(a), (__m512i)(b))
#include "cpu/network_form.h"

#endif

void c2d_sort_words(void *words, int word_bytes, const int64_t *counts, int lines)
{
    void (*sort_lines)(void *, const int64_t *, int) =
        word_bytes == 4 ? sort_lines_4_of_32 : sort_lines_2_of_64;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        sort_lines = word_bytes == 4 ? sort_lines_16_of_32 : sort_lines_8_of_64;
    else if (__builtin_cpu_supports("avx2"))
        sort_lines = word_bytes == 4 ? sort_lines_8_of_32 : sort_lines_4_of_64;
#endif
    sort_lines(words, counts, lines);
}
