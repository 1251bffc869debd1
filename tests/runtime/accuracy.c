/* A float32 sum of 10^8 values is within 1e-5 of the true one, whichever way it runs. Added in
 * order, these would stall at a fifth of it. */
#include "arrays.h"
#include "cases.h"

enum { VALUES = 100000000 };

TEST(long_sums)
{
    float *const values = host_memory(VALUES, sizeof *values);
    for (int k = 0; k < VALUES; k++)
        values[k] = 0.1f;
    const double expected = VALUES * (double)0.1f;
    const void *const data =
        device == C2D_CPU ? values : pitched(C2D_FLOAT32, 1, VALUES, values).data;
    const c2d_array result = pitched(C2D_FLOAT32, 1, 1, NULL);
    const c2d_array others = pitched(C2D_FLOAT32, 1, VALUES, NULL);

    const c2d_array square = c2d_wrap(data, C2D_FLOAT32, 10000, 10000, 0, device);
    C2D_CHECK(cases_sum_all(&(cases_arrays){.f = square, .total = result}, NULL));
    EXPECT_NEAR(*(float *)fetch(result), expected, 1e-5 * expected);

    const c2d_array row = c2d_wrap_jagged(data, C2D_FLOAT32, rows_of((int64_t[]){VALUES}, 1));
    C2D_CHECK(cases_sum_rows(&(cases_arrays){.x = row, .s = result}, NULL));
    EXPECT_NEAR(*(float *)fetch(result), expected, 1e-5 * expected);

    const cases_arrays column = {.f = c2d_wrap(data, C2D_FLOAT32, VALUES, 1, 0, device),
                                 .down = c2d_wrap(others.data, C2D_FLOAT32, VALUES, 1, 0, device),
                                 .along = result};
    C2D_CHECK(cases_sum_each_way(&column, NULL));
    EXPECT_NEAR(*(float *)fetch(result), expected, 1e-5 * expected);
}

TEST(no_group_of_a_float32_sum_overflows_on_the_cpu)
{
    enum { H = 3, W = 301 };
    float f[H][W], down[H] = {0}, along[W], total = 0;
    EACH_ELEMENT (i, j, H, W)
        f[i][j] = j < W / 2 ? 0x1p127f : j > W / 2 ? -0x1p127f : 0x1p100f;
    const cases_arrays m = {.f = c2d_wrap(f, C2D_FLOAT32, H, W, 0, C2D_CPU),
                            .down = c2d_wrap(down, C2D_FLOAT32, H, 1, 0, C2D_CPU),
                            .along = c2d_wrap(along, C2D_FLOAT32, 1, W, 0, C2D_CPU),
                            .total = c2d_wrap(&total, C2D_FLOAT32, 1, 1, 0, C2D_CPU)};
    C2D_CHECK(cases_sum_all(&m, NULL));
    C2D_CHECK(cases_sum_each_way(&m, NULL));
    EXPECT_EQUAL(total, H * 0x1p100f);
    for (int i = 0; i < H; i++)
        EXPECT_EQUAL(down[i], 0x1p100f);
}
