#include "basic_ops.h"
#include "cpu_harness.h"

static void plain_add_f32(const void *inputs, c2d_array c)
{
    const c2d_array *const pair = inputs;
#pragma omp parallel for
    for (int64_t i = 0; i < c.rows; i++) {
        const float *restrict x = C2D_ROW(float, pair[0], i);
        const float *restrict y = C2D_ROW(float, pair[1], i);
        float *restrict z = C2D_ROW(float, c, i);
        for (int64_t j = 0, cols = c.cols; j < cols; j++)
            z[j] = x[j] + y[j];
    }
}

static void plain_add_u8(const void *inputs, c2d_array c)
{
    const c2d_array *const pair = inputs;
#pragma omp parallel for
    for (int64_t i = 0; i < c.rows; i++) {
        const uint8_t *restrict x = C2D_ROW(uint8_t, pair[0], i);
        const uint8_t *restrict y = C2D_ROW(uint8_t, pair[1], i);
        uint8_t *restrict z = C2D_ROW(uint8_t, c, i);
        for (int64_t j = 0, cols = c.cols; j < cols; j++)
            z[j] = (uint8_t)(x[j] + y[j] > 255 ? 255 : x[j] + y[j]);
    }
}

static void our_add(const void *inputs, c2d_array c)
{
    const c2d_array *const pair = inputs;
    if (c.type == C2D_UINT8)
        C2D_CHECK(
            basic_ops_add_u8(&(basic_ops_arrays){.a8 = pair[0], .b8 = pair[1], .c8 = c}, NULL));
    else
        C2D_CHECK(basic_ops_add_f32(&(basic_ops_arrays){.a = pair[0], .b = pair[1], .c = c}, NULL));
}

static void race_add(const char *name, c2d_type type, int64_t rows, int64_t cols)
{
    c2d_array pair[] = {random_array(type, rows, cols), random_array(type, rows, cols)};
    race(name, our_add, type == C2D_UINT8 ? plain_add_u8 : plain_add_f32, pair, pair[0]);
    C2D_CHECK(c2d_free(&pair[0]));
    C2D_CHECK(c2d_free(&pair[1]));
}

void race_adds(void)
{
    race_add("float32 add, 1080 x 1919", C2D_FLOAT32, 1080, 1919);
    race_add("float32 add, 8192 x 8191", C2D_FLOAT32, 8192, 8191);
    race_add("float32 add, 4000000 x 17", C2D_FLOAT32, 4000000, 17);
    race_add("uint8 saturating add, 1080 x 1919", C2D_UINT8, 1080, 1919);
    race_add("uint8 saturating add, 8192 x 32765", C2D_UINT8, 8192, 32765);
}
