/* The CPU back end beside plain hand-written loops, at -O3 with the same threads. It prints lines
 * like the GPU benchmark's, where a score is the plain loop's time divided by ours. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "work.h"

enum { ROUNDS = 41 };

static void plain_add_f32(c2d_array a, c2d_array b, c2d_array c)
{
#pragma omp parallel for
    for (int64_t i = 0; i < c.rows; i++) {
        const float *restrict x = C2D_ROW(float, a, i);
        const float *restrict y = C2D_ROW(float, b, i);
        float *restrict z = C2D_ROW(float, c, i);
        for (int64_t j = 0, cols = c.cols; j < cols; j++)
            z[j] = x[j] + y[j];
    }
}

static void plain_add_u8(c2d_array a, c2d_array b, c2d_array c)
{
#pragma omp parallel for
    for (int64_t i = 0; i < c.rows; i++) {
        const uint8_t *restrict x = C2D_ROW(uint8_t, a, i);
        const uint8_t *restrict y = C2D_ROW(uint8_t, b, i);
        uint8_t *restrict z = C2D_ROW(uint8_t, c, i);
        for (int64_t j = 0, cols = c.cols; j < cols; j++)
            z[j] = (uint8_t)(x[j] + y[j] > 255 ? 255 : x[j] + y[j]);
    }
}

static void our_add(c2d_array a, c2d_array b, c2d_array c)
{
    if (a.type == C2D_UINT8)
        C2D_CHECK(work_add_u8(&(work_arrays){.a8 = a, .b8 = b, .c8 = c}, NULL));
    else
        C2D_CHECK(work_add_f32(&(work_arrays){.a = a, .b = b, .c = c}, NULL));
}

static c2d_array random_array(c2d_type type, int64_t rows, int64_t cols)
{
    static uint32_t state = 1;
    c2d_array array;
    C2D_CHECK(c2d_alloc(&array, type, rows, cols, C2D_PITCHED, C2D_CPU));
    for (int64_t i = 0; i < rows; i++) {
        for (int64_t j = 0; j < cols; j++) {
            state = state * 1664525 + 1013904223;
            if (type == C2D_UINT8)
                C2D_ROW(uint8_t, array, i)[j] = (uint8_t)(state >> 24);
            else
                C2D_ROW(float, array, i)[j] = (float)(state >> 8);
        }
    }
    return array;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void race(const char *name, c2d_type type, int64_t rows, int64_t cols)
{
    void (*const contenders[])(c2d_array, c2d_array, c2d_array) = {
        our_add, type == C2D_UINT8 ? plain_add_u8 : plain_add_f32};
    c2d_array arrays[4];
    for (int k = 0; k < 4; k++)
        arrays[k] = random_array(type, rows, cols);
    for (int k = 0; k < 2; k++)
        contenders[k](arrays[0], arrays[1], arrays[2 + k]);
    if (memcmp(arrays[2].data, arrays[3].data, (size_t)rows * arrays[2].pitch) != 0)
        c2d_exit_with(__FILE__, __LINE__, "the results differ");

    double times[2][ROUNDS];
    for (int round = 0; round < 2 * ROUNDS; round++) {
        const double start = omp_get_wtime();
        contenders[round % 2](arrays[0], arrays[1], arrays[2]);
        times[round % 2][round / 2] = 1e3 * (omp_get_wtime() - start);
    }
    for (int k = 0; k < 2; k++)
        qsort(times[k], ROUNDS, sizeof(double), by_value);
    for (int k = 0; k < 2; k++)
        printf("cpu\t%s, %lld x %lld, %d threads\t%s\t%.5f\t%.3f\n", name, (long long)rows,
               (long long)cols, omp_get_max_threads(), k ? "a plain loop" : "ours",
               times[k][ROUNDS / 2], times[1][ROUNDS / 2] / times[k][ROUNDS / 2]);
    for (int k = 0; k < 4; k++)
        C2D_CHECK(c2d_free(&arrays[k]));
}

int main(void)
{
    race("float32 add", C2D_FLOAT32, 1080, 1919);
    race("float32 add", C2D_FLOAT32, 8192, 8191);
    race("float32 add", C2D_FLOAT32, 4000000, 17);
    race("uint8 saturating add", C2D_UINT8, 1080, 1919);
    race("uint8 saturating add", C2D_UINT8, 8192, 32765);
    return 0;
}
