#include "cpu_harness.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 21 };

c2d_array random_array(c2d_type type, int64_t rows, int64_t cols)
{
    static uint32_t state = 1;
    c2d_array array;
    C2D_CHECK(c2d_alloc(&array, type, rows, cols, C2D_PITCHED, C2D_CPU));
    for (int64_t i = 0; i < rows; i++) {
        for (int64_t j = 0; j < cols; j++) {
            state = state * 1664525 + 1013904223;
            if (type == C2D_UINT8)
                C2D_ROW(uint8_t, array, i)[j] = (uint8_t)(state >> 24);
            else if (type == C2D_INT32)
                C2D_ROW(int32_t, array, i)[j] = (int32_t)(state >> 12);
            else
                C2D_ROW(float, array, i)[j] = (float)(state >> 28) - 7;
        }
    }
    return array;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void race(const char *name, contender *ours, contender *plain, const void *inputs, c2d_array like)
{
    contender *const contenders[] = {ours, plain};
    c2d_array results[2];
    for (int k = 0; k < 2; k++) {
        C2D_CHECK(c2d_alloc(&results[k], like.type, like.rows, like.cols, C2D_PITCHED, C2D_CPU));
        contenders[k](inputs, results[k]);
    }
    if (memcmp(results[0].data, results[1].data, (size_t)like.rows * results[0].pitch) != 0)
        c2d_exit_with(name, __LINE__, "the results differ");

    double times[2][ROUNDS];
    for (int round = 0; round < 2 * ROUNDS; round++) {
        const double start = omp_get_wtime();
        contenders[round % 2](inputs, results[0]);
        times[round % 2][round / 2] = 1e3 * (omp_get_wtime() - start);
    }
    for (int k = 0; k < 2; k++)
        qsort(times[k], ROUNDS, sizeof(double), by_value);
    for (int k = 0; k < 2; k++) {
        printf("cpu\t%s\t%s\t%.5f\t%.3f\n", name, k ? "a plain loop" : "ours", times[k][ROUNDS / 2],
               times[1][ROUNDS / 2] / times[k][ROUNDS / 2]);
        C2D_CHECK(c2d_free(&results[k]));
    }
}

int main(void)
{
    race_adds();
    race_scans_and_filters();
    return 0;
}
