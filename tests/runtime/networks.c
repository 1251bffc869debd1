/* Each form of the CPU's sorting networks that this processor can run, beside qsort. An op reaches
 * only the widest one. */
#define c2d_sort_words c2d_sort_words_of_this_test
#include "cpu/networks.c" // NOLINT(bugprone-suspicious-include)

#include <stdlib.h>

#include "arrays.h"

typedef void sorter(void *words, const int64_t *counts, int lines);

static int by_value(const void *first, const void *second)
{
    const int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

static int64_t any_word(int bytes)
{
    const int64_t ends[] = {bytes == 4 ? INT32_MIN : INT64_MIN, bytes == 4 ? INT32_MAX : INT64_MAX};
    const int64_t small = (int64_t)random_below(2000) - 1000;
    return random_below(20) ? small * (bytes == 4 ? 1000 : INT64_C(3000000000))
                            : ends[random_below(2)];
}

static void expect_sorts(sorter *sort, int bytes)
{
    enum { LINES = 310 };
    int64_t counts[LINES], starts[LINES + 1] = {0};
    for (int k = 0; k < LINES; k++) {
        counts[k] = k < 300 ? k : 300 + (int64_t)random_below(20000);
        starts[k + 1] = starts[k] + c2d_bytes_in_blocks(counts[k], bytes) / bytes;
    }
    void *const words =
        aligned_alloc(C2D_SORTED_BLOCK, (size_t)(starts[LINES] * bytes + C2D_SORTING_SLACK));
    int64_t *const expected = host_memory(starts[LINES], sizeof *expected);
    for (int64_t k = 0; k < starts[LINES]; k++) {
        expected[k] = any_word(bytes);
        if (bytes == 4)
            ((int32_t *)words)[k] = (int32_t)expected[k];
        else
            ((int64_t *)words)[k] = expected[k];
    }
    sort(words, counts, LINES);
    for (int line = 0; line < LINES; line++) {
        qsort(expected + starts[line], (size_t)counts[line], sizeof *expected, by_value);
        for (int64_t k = starts[line]; k < starts[line] + counts[line]; k++)
            EXPECT_EQUAL(bytes == 4 ? ((int32_t *)words)[k] : ((int64_t *)words)[k], expected[k]);
    }
    free(words);
}

TEST(each_width_of_vector_sorts_lines_of_any_length)
{
    expect_sorts(sort_lines_4_of_32, 4);
    expect_sorts(sort_lines_2_of_64, 8);
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        expect_sorts(sort_lines_8_of_32, 4);
        expect_sorts(sort_lines_4_of_64, 8);
    }
    if (__builtin_cpu_supports("avx512f")) {
        expect_sorts(sort_lines_16_of_32, 4);
        expect_sorts(sort_lines_8_of_64, 8);
    }
#endif
}
