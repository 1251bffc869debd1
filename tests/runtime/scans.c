/* The accuracy of real scans and deviations. The random specs cover their other types and forms. */
#include <math.h>
#include <string.h>

#include "arrays.h"
#include "batches.h"

static void scan_both_ways(int64_t rows, int64_t cols)
{
    const float *const a = random_floats(rows * cols);
    const batches_arrays m = {.a = guarded(C2D_FLOAT32, rows, cols, (size_t)(cols + 1) * 4, 4, a),
                              .b = pitched(C2D_FLOAT32, rows, cols, NULL),
                              .c = pitched(C2D_FLOAT32, rows, cols, NULL)};
    C2D_CHECK(batches_scan_both_ways(&m, NULL));
    const float *const along = fetch(m.b), *const down = fetch(m.c);
    double *const above = host_memory(cols, sizeof *above), left = 0;
    EACH_ELEMENT (i, j, rows, cols) {
        left = (j > 0 ? left : 0) + a[i * cols + j];
        above[j] += a[i * cols + j];
        EXPECT_NEAR(along[i * cols + j], left, 1e-5 * sqrt((double)j + 1));
        EXPECT_NEAR(down[i * cols + j], above[j], 1e-5 * sqrt((double)i + 1));
    }
    C2D_CHECK(batches_scan_both_ways(&m, NULL));
    EXPECT(memcmp(fetch(m.b), along, (size_t)(rows * cols) * 4) == 0);
    EXPECT(memcmp(fetch(m.c), down, (size_t)(rows * cols) * 4) == 0);
}

TEST(real_scans_are_accurate_and_repeat_their_bits)
{
    scan_both_ways(1, 1);
    scan_both_ways(2, 100003);
    scan_both_ways(50003, 3);
    scan_both_ways(301, 515);
}

TEST(a_deviation_is_accurate_beside_a_large_mean)
{
    enum { W = 30000 };
    float *const a = host_memory(W, sizeof *a);
    for (int j = 0; j < W; j++)
        a[j] = (float)(4000000 + j % 3);
    const batches_arrays m = {.a = pitched(C2D_FLOAT32, 1, W, a),
                              .spread = pitched(C2D_FLOAT32, 1, 1, NULL)};
    C2D_CHECK(batches_deviate(&m, NULL));
    EXPECT_NEAR(*(float *)fetch(m.spread), sqrt(2.0 / 3), 1e-4);
}
