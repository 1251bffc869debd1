/* No digit is lost to a type that the spec's writer did not choose. */
#include "digits.h"

#include <math.h>

#include "arrays.h"

#define ONE(type, c_type, value) pitched(type, 1, 1, (c_type[]){value})
#define FIRST(c_type, array) (*(c_type *)fetch(array))

static const c2d_type four_longs = C2D_CHANNELS(C2D_INT64, 4);

static c2d_array filled(int64_t rows, int64_t cols, float value)
{
    float *const values = host_memory(rows * cols, sizeof *values);
    for (int64_t k = 0; k < rows * cols; k++)
        values[k] = value;
    return pitched(C2D_FLOAT32, rows, cols, values);
}

static void expect_longs(c2d_array array, int count, const int64_t *expected)
{
    const int64_t *const found = fetch(array);
    for (int k = 0; k < count; k++)
        EXPECT_EQUAL(found[k], expected[k]);
}

/* The host inverts such a divisor, which serves only where both numbers fit in 32 bits. */
TEST(a_param_divides_as_any_number_does)
{
    enum { KINDS = 16, W = 3 * KINDS };
    const int64_t top = UINT32_MAX;
    const int64_t numbers[KINDS] = {0,     1,         2,       3,       7,           641,
                                    65537, INT32_MAX, top / 3, top - 1, top / 2 + 1, top + 1,
                                    top,   top << 9,  -2,      -641};
    int64_t k[W], expected[W][4];
    for (int which = 0; which < KINDS; which++) {
        const int64_t by = numbers[which];
        for (int j = 0; j < W; j++) {
            /* Around the last multiple of the divisor that is no greater. */
            const int64_t own = k[j] = (by ? numbers[j / 3] / by * by : 0) + j % 3 - 1;
            const int64_t low = (int32_t)own, low_by = (int32_t)by;
            expected[j][0] = by ? own / by : 0, expected[j][1] = by ? own % by : 0;
            expected[j][2] = by ? (int64_t)((uint64_t)own / (uint64_t)by) : 0;
            expected[j][3] = low_by ? low % low_by : 0;
        }
        const digits_arrays m = {.k = pitched(C2D_INT64, 1, W, k),
                                 .q = pitched(C2D_UINT64, 1, W, k),
                                 .wide = pitched(four_longs, 1, W, NULL)};
        C2D_CHECK(digits_divide(&m, by, NULL));
        expect_longs(m.wide, 4 * W, &expected[0][0]);
    }
}

TEST(a_param_divides_a_product_of_more_than_64_bits)
{
    const digits_arrays m = {.k = ONE(C2D_INT64, int64_t, INT64_C(3) << 40),
                             .n = ONE(C2D_INT32, int32_t, 0)};
    C2D_CHECK(digits_divide_square(&m, INT64_C(1) << 60, NULL));
    EXPECT_EQUAL(FIRST(int32_t, m.n), 9 << 20);
}

TEST(nothing_wraps_on_its_way_into_sat)
{
    const digits_arrays m = {.u = ONE(C2D_UINT16, uint16_t, 60000),
                             .v = ONE(C2D_UINT32, uint32_t, 5),
                             .w = ONE(C2D_UINT32, uint32_t, 3),
                             .k = ONE(C2D_INT64, int64_t, INT64_C(1) << 62)};
    C2D_CHECK(digits_saturate(&m, NULL));
    EXPECT_EQUAL(FIRST(uint16_t, m.u), 65535);
    EXPECT_EQUAL(FIRST(uint32_t, m.w), 0);
    EXPECT_EQUAL(FIRST(int64_t, m.k), INT64_MAX);

    const digits_arrays far = {.k = pitched(C2D_INT64, 1, 2, (int64_t[]){4000000000, -5}),
                               .n = pitched(C2D_INT32, 1, 2, NULL),
                               .q = pitched(C2D_UINT64, 1, 2, (uint64_t[]){UINT64_MAX / 2, 0})};
    C2D_CHECK(digits_saturate_far(&far, NULL));
    const uint64_t *const q = fetch(far.q);
    EXPECT(FIRST(int32_t, far.n) == 7 && q[0] == UINT64_MAX && q[1] == 0);
}

TEST(signed_arithmetic_is_exact_until_it_is_stored)
{
    const digits_arrays m = {.u = ONE(C2D_UINT16, uint16_t, 60000),
                             .lines = pitched(C2D_CHANNELS(C2D_INT64, 2), 1, 1, NULL),
                             .mean = pitched(C2D_FLOAT64, 1, 1, NULL),
                             .n = pitched(C2D_INT32, 1, 2, (int32_t[]){2000000000, 2000000000}),
                             .wide = pitched(four_longs, 1, 2, NULL)};
    C2D_CHECK(digits_square_rows(&m, NULL));
    expect_longs(m.lines, 2, (int64_t[]){3600000000, 3600000000});
    EXPECT_EQUAL(FIRST(double, m.mean), 3600000000);
    C2D_CHECK(digits_widen(&m, NULL));
    expect_longs(m.wide, 4, (int64_t[]){4000000000000000000, 2000000000, 4000000000, 4000000000});
}

TEST(unsigned_arithmetic_and_written_conversions_wrap)
{
    const uint32_t v = 4000000000, n = 2000000000;
    const digits_arrays m = {.v = ONE(C2D_UINT32, uint32_t, v),
                             .n = ONE(C2D_INT32, uint32_t, n),
                             .wide = pitched(four_longs, 1, 1, NULL)};
    C2D_CHECK(digits_keep_wraps(&m, NULL));
    expect_longs(m.wide, 4,
                 (int64_t[]){(v * 2654435761U) >> 16, (int32_t)(n * 31) >> 4, (int32_t)(n * 16),
                             (uint32_t)(v * 31)});
}

TEST(the_greatest_of_no_int32_is_the_lowest_int32)
{
    const digits_arrays m = {
        .lists = jagged(C2D_INT32, rows_of((int64_t[]){0, 1}, 2), (int32_t[]){INT32_MAX}),
        .lines = pitched(C2D_CHANNELS(C2D_INT64, 2), 2, 1, NULL)};
    C2D_CHECK(digits_highest(&m, NULL));
    expect_longs(m.lines, 3, (int64_t[]){INT32_MIN, INT32_MIN, INT64_C(1) << 31});
}

TEST(a_var_holds_all_that_is_assigned_to_it)
{
    const digits_arrays m = {.k = ONE(C2D_INT64, int64_t, 3000000000),
                             .d = ONE(C2D_FLOAT64, double, 0.1),
                             .wide = pitched(four_longs, 1, 1, NULL)};
    C2D_CHECK(digits_grow(&m, NULL));
    expect_longs(m.wide, 4, (int64_t[]){6000000000, 3000000000, 3, 4});
    EXPECT_EQUAL(FIRST(double, m.d), 0.5 + 0.1 + 0.1);
}

TEST(an_integer_keeps_its_digits_through_a_real)
{
    digits_arrays m = {.k = ONE(C2D_INT64, int64_t, 1700000000123),
                       .n = ONE(C2D_INT32, int32_t, 100003),
                       .n2 = ONE(C2D_INT32, int32_t, 2000000002),
                       .wide = pitched(four_longs, 1, 1, NULL)};
    C2D_CHECK(digits_scale(&m, NULL));
    EXPECT_EQUAL(FIRST(int64_t, m.wide), 10000600009);
    EXPECT_EQUAL(FIRST(int64_t, m.k), 850000000061);
    EXPECT_EQUAL(FIRST(int32_t, m.n2), 1000000001);
    m.k = ONE(C2D_INT64, int64_t, 3000000001);
    C2D_CHECK(digits_square(&m, NULL));
    EXPECT_EQUAL(FIRST(int64_t, m.k), 9000000006000000001);
    m.k = ONE(C2D_INT64, int64_t, 16777217);
    m.x = ONE(C2D_FLOAT32, float, 16777216);
    C2D_CHECK(digits_compare(&m, NULL));
    EXPECT(FIRST(int32_t, m.n) == 1 && FIRST(int32_t, m.n2) == 0);
}

static float from_bfloat16(uint16_t bits)
{
    const union {
        uint32_t bits;
        float real;
    } wide = {(uint32_t)bits << 16};
    return wide.real;
}

/* The totals start so high that each single term would be rounded away. */
TEST(an_indexed_sum_is_rounded_once)
{
    enum { ROWS = 100, COLS = 1000 };
    const digits_arrays m = {.x = filled(ROWS, COLS, 0.1f),
                             .total = filled(1, 3, 0x1p25f),
                             .coarse = pitched(C2D_BFLOAT16, 1, 3, NULL)};
    C2D_CHECK(digits_add_up(&m, NULL));
    const float *const total = fetch(m.total);
    EXPECT_EQUAL(total[0], 0x1p25 + 10000);
    EXPECT_EQUAL(total[1], 0x1p25 + ROWS * COLS);
    EXPECT_EQUAL(total[2], 0x1p25);
    EXPECT_EQUAL(from_bfloat16(FIRST(uint16_t, m.coarse)), 9984); /* the nearest to 10000 */
}

TEST(one_element_may_add_very_often)
{
    const digits_arrays m = {.x = filled(1, 1, 0.1f), .total = filled(1, 2, 0)};
    C2D_CHECK(digits_add_often(&m, NULL));
    const float *const total = fetch(m.total);
    for (int j = 0; j < 2; j++)
        EXPECT_NEAR(total[j], 1e4, 1e4 * 2e-6);
}

/* The target is too large for a GPU's shared memory. Added in turn, 0.1 would be off by 1.5e-5. */
TEST(rows_of_a_large_target_keep_their_digits)
{
    enum { W = 400 };
    float x[W];
    for (int j = 0; j < W; j++)
        x[j] = j % 4 ? 0.1f : 0x1p-140f;
    const digits_arrays m = {.x = pitched(C2D_FLOAT32, 1, W, x), .table = filled(40, W, 0)};
    C2D_CHECK(digits_add_rows(&m, NULL));
    const float *const table = fetch(m.table);
    EACH_ELEMENT (i, j, 40, W)
        EXPECT_NEAR(table[i * W + j], i < 2 ? 2000.0 * x[j] : 0, 2000.0 * x[j] * 5e-6);
}

TEST(a_recurrence_on_a_narrow_real_does_not_stall)
{
    enum { W = 2000 };
    const digits_arrays m = {.x = filled(1, W, 1), .smooth = pitched(C2D_BFLOAT16, 1, W, NULL)};
    C2D_CHECK(digits_filter(&m, NULL));
    const uint16_t *const smooth = fetch(m.smooth);
    for (int j = 0; j < W; j++)
        EXPECT_NEAR(from_bfloat16(smooth[j]), 1 - pow(0.99, j + 1), 0x1p-9 + 1e-5);
}

TEST(a_uint64_index_is_never_negative)
{
    const uint64_t q[] = {UINT64_C(1) << 63, UINT64_MAX, 3};
    const c2d_array table = pitched(C2D_INT32, 1, 7, (int32_t[]){0, 1, 2, 3, 4, 5, 6});
    const digits_arrays m = {.q = pitched(C2D_UINT64, 1, 3, q),
                             .held = table,
                             .ring = table,
                             .n = pitched(C2D_INT32, 1, 3, NULL),
                             .n2 = pitched(C2D_INT32, 1, 3, NULL)};
    C2D_CHECK(digits_look_up(&m, NULL));
    for (int j = 0; j < 3; j++) {
        EXPECT_EQUAL(((int32_t *)fetch(m.n))[j], q[j] > 6 ? 6 : q[j]);
        EXPECT_EQUAL(((int32_t *)fetch(m.n2))[j], q[j] % 7);
    }
}

TEST(a_store_whose_index_comes_from_nan_is_dropped)
{
    const digits_arrays m = {.x = pitched(C2D_FLOAT32, 1, 4, (float[]){NAN, 0.5f, NAN, 1}),
                             .bins = pitched(C2D_INT32, 1, 5, NULL)};
    C2D_CHECK(digits_count(&m, NULL));
    for (int j = 0; j < 5; j++)
        EXPECT_EQUAL(((int32_t *)fetch(m.bins))[j], ((int[]){1, 1, 10, 0, 10})[j]);
}

TEST(float8_e5m2_keeps_an_infinity)
{
    const digits_arrays m = {.x = pitched(C2D_FLOAT32, 1, 3, (float[]){INFINITY, -INFINITY, 1e9f}),
                             .e5m2 = pitched(C2D_FLOAT8_E5M2, 1, 3, NULL)};
    C2D_CHECK(digits_narrow(&m, NULL));
    const uint8_t *const codes = fetch(m.e5m2);
    EXPECT(codes[0] == 0x7c && codes[1] == 0xfc && codes[2] == 0x7b);
}

TEST(a_random_number_stays_below_one_in_a_narrow_real)
{
    enum { W = 100000, HALF_ONE = 0x3c00, BFLOAT_ONE = 0x3f80 };
    const digits_arrays m = {.half = pitched(C2D_FLOAT16, 1, W, NULL),
                             .smooth = pitched(C2D_BFLOAT16, 1, W, NULL)};
    C2D_CHECK(digits_draw(&m, NULL));
    const uint16_t *const half = fetch(m.half), *const smooth = fetch(m.smooth);
    int nearly_one = 0;
    for (int j = 0; j < W; j++) {
        EXPECT(half[j] < HALF_ONE && smooth[j] < BFLOAT_ONE);
        nearly_one += half[j] == HALF_ONE - 1;
    }
    EXPECT(nearly_one > 0);
}

TEST(a_sine_is_at_most_one)
{
    enum { W = 20000 };
    float *const x = host_memory(W, sizeof *x);
    x[0] = 1.5698f; /* and each float from there to beyond pi / 2 */
    for (int j = 1; j < W; j++)
        x[j] = nextafterf(x[j - 1], 2);
    const digits_arrays m = {.x = pitched(C2D_FLOAT32, 1, W, x), .y = filled(1, W, 0)};
    C2D_CHECK(digits_sines(&m, NULL));
    const float *const y = fetch(m.y);
    for (int j = 0; j < W; j++)
        EXPECT(y[j] <= 1 && y[j] > 0.999f);
}

TEST(a_third_index_of_a_picture_is_its_channel)
{
    const digits_arrays m = {
        .rgb = pitched(C2D_CHANNELS(C2D_UINT8, 3), 1, 2, (uint8_t[]){1, 2, 3, 4, 5, 6}),
        .n = pitched(C2D_INT32, 1, 2, NULL),
        .n2 = pitched(C2D_INT32, 1, 2, (int32_t[]){0, 2})};
    C2D_CHECK(digits_green(&m, NULL));
    const int32_t *const green = fetch(m.n), *const chosen = fetch(m.n2);
    EXPECT(green[0] == 2 && green[1] == 5 && chosen[0] == 4 && chosen[1] == 6);
}
