/* The cases where C is undefined, or where compilers and GPUs would otherwise disagree. */
#include <math.h>
#include <string.h>

#include "arrays.h"
#include "numbers.h"

enum { N = 67 }; /* enough for both the vectorised loop and its tail */

/* A row of N, in which the values repeat. */
static c2d_array repeating(c2d_type type, const void *values, size_t bytes)
{
    const size_t row_bytes = N * c2d_type_size(type);
    char *const row = host_memory(1, row_bytes);
    for (size_t k = 0; k < row_bytes; k += bytes)
        memcpy(row + k, values, bytes < row_bytes - k ? bytes : row_bytes - k);
    return pitched(type, 1, N, row);
}

#define ROW(type, T, ...) repeating(type, (T[]){__VA_ARGS__}, sizeof((T[]){__VA_ARGS__}))

#define EXPECT_ROW(array, T, ...)                                                                  \
    do {                                                                                           \
        const T expected[] = {__VA_ARGS__};                                                        \
        const T *const found = fetch(array);                                                       \
        for (int k = 0; k < N; k++)                                                                \
            EXPECT_EQUAL(found[k], expected[k % COUNT(expected)]);                                 \
    } while (0)

static c2d_array zeros(c2d_type type) { return pitched(type, 1, N, NULL); }

TEST(division_never_traps)
{
    const numbers_arrays m = {.top = ROW(C2D_INT32, int32_t, INT32_MIN, 7, -7),
                              .bottom = ROW(C2D_INT32, int32_t, -1, 0, 2),
                              .big = ROW(C2D_INT64, int64_t, INT64_MIN, 9, -9),
                              .quotient = zeros(C2D_INT32),
                              .folded = zeros(C2D_INT32)};
    C2D_CHECK(numbers_divide(&m, NULL));
    EXPECT_ROW(m.quotient, int32_t, INT32_MIN, 0, -3);
    EXPECT_ROW(m.folded, int32_t, INT32_MIN);
    EXPECT_ROW(m.big, int64_t, 0, 0, -1);
}

TEST(reals_clamp_on_their_way_to_integers)
{
    const numbers_arrays m = {.real = ROW(C2D_FLOAT32, float, -1, 300, NAN, 2.5f, 3.5f, INFINITY),
                              .cut = zeros(C2D_UINT8),
                              .rounded = zeros(C2D_UINT8)};
    C2D_CHECK(numbers_to_bytes(&m, NULL));
    EXPECT_ROW(m.cut, uint8_t, 0, 255, 0, 2, 3, 255);
    EXPECT_ROW(m.rounded, uint8_t, 0, 255, 0, 2, 4, 255);
}

TEST(products_are_not_fused_into_sums)
{
    const numbers_arrays m = {.real = ROW(C2D_FLOAT32, float, 1 + 0x1p-12f),
                              .other = ROW(C2D_FLOAT32, float, 1 + 0x1p-11f),
                              .result = ROW(C2D_FLOAT32, float, 5)};
    C2D_CHECK(numbers_unfused(&m, NULL));
    EXPECT_ROW(m.result, float, 0);
}

TEST(rounding_through_float_is_kept)
{
    const numbers_arrays m = {.wide = ROW(C2D_FLOAT64, double, 1 + 0x1p-30, 0.1),
                              .widened = zeros(C2D_FLOAT64)};
    C2D_CHECK(numbers_through_float(&m, NULL));
    EXPECT_ROW(m.widened, double, 1, 0x1.99999ap-4);
}

TEST(an_integer_has_no_negative_zero)
{
    const numbers_arrays m = {.real = ROW(C2D_FLOAT32, float, -0.5f),
                              .result = ROW(C2D_FLOAT32, float, 5)};
    C2D_CHECK(numbers_through_int(&m, NULL));
    EXPECT_ROW(m.result, uint32_t, 0);
}

/* The first input lies just above a tie between two halves, and as a float exactly on it. */
TEST(double_rounds_to_half_once)
{
    const numbers_arrays m = {.wide = ROW(C2D_FLOAT64, double, 1 + 0x1p-11 + 0x1p-40, 1 + 0x1p-11),
                              .half = zeros(C2D_FLOAT16)};
    C2D_CHECK(numbers_to_half(&m, NULL));
    EXPECT_ROW(m.half, uint16_t, 0x3c01, 0x3c00);
}

TEST(a_literal_takes_the_type_of_the_real_that_it_meets)
{
    const numbers_arrays m = {.real = ROW(C2D_FLOAT32, float, 1), .widened = zeros(C2D_FLOAT64)};
    C2D_CHECK(numbers_tenth(&m, NULL));
    EXPECT_ROW(m.widened, double, 0x1.99999ap-4);
}

TEST(literals_keep_their_digits_and_wrap_if_unsigned)
{
    const numbers_arrays m = {
        .quotient = zeros(C2D_INT32), .folded = zeros(C2D_INT32), .count = zeros(C2D_UINT32)};
    C2D_CHECK(numbers_literals(&m, NULL));
    EXPECT_ROW(m.quotient, int32_t, 123456789);
    EXPECT_ROW(m.folded, int32_t, 16777217);
    EXPECT_ROW(m.count, uint32_t, (0U - 1) / 2 + (0xffffffffU << 4 >> 31));
    C2D_CHECK(numbers_ends_comment(&m, NULL));
    EXPECT_ROW(m.quotient, int32_t, 2);
}

TEST(shifts_and_mixed_signs_are_defined)
{
    const numbers_arrays m = {.top = ROW(C2D_INT32, int32_t, -8, -8, 8, 1),
                              .bottom = ROW(C2D_INT32, int32_t, 32, -1, 33, 31),
                              .count = ROW(C2D_UINT32, uint32_t, 0),
                              .quotient = zeros(C2D_INT32),
                              .folded = zeros(C2D_INT32),
                              .truth = zeros(C2D_BOOL)};
    C2D_CHECK(numbers_shift(&m, NULL));
    EXPECT_ROW(m.quotient, int32_t, 0, 0, 0, INT32_MIN);
    EXPECT_ROW(m.folded, int32_t, -1, -1, 0, 0);
    EXPECT_ROW(m.truth, uint8_t, 1, 1, 0, 0);
}

TEST(min_keeps_nan_and_fmin_skips_it)
{
    const numbers_arrays m = {.real = ROW(C2D_FLOAT32, float, NAN, 1, 0.0f, -0.0f),
                              .other = ROW(C2D_FLOAT32, float, 2, NAN, -0.0f, 0.0f),
                              .result = zeros(C2D_FLOAT32),
                              .widened = zeros(C2D_FLOAT64)};
    C2D_CHECK(numbers_least(&m, NULL));
    EXPECT_ROW(m.result, float, NAN, NAN, 0, 0);
    EXPECT_ROW(m.widened, double, 2, 1, 0, 0);
    const float *const least = fetch(m.result);
    const double *const skipping = fetch(m.widened);
    EXPECT(signbit(least[2]) && signbit(least[3]) && signbit(skipping[2]) && signbit(skipping[3]));
}

TEST(fast_math_stays_close)
{
    float values[N];
    for (int k = 0; k < N; k++)
        values[k] = 1.5f + (float)k / 16;
    const numbers_arrays m = {.real = pitched(C2D_FLOAT32, 1, N, values),
                              .result = zeros(C2D_FLOAT32)};
    C2D_CHECK(numbers_roughly(&m, NULL));
    const float *const found = fetch(m.result);
    for (int k = 0; k < N; k++) {
        const double x = values[k];
        EXPECT_NEAR(found[k],
                    sqrt(x) + 1 / sqrt(x) + exp(x) / log(x) + tanh(x) * sin(x) + 1 / (1 + exp(-x)),
                    1e-3);
    }
}

/* Otherwise `exp(x) == row_max(exp(x))` could be false all along a row. */
TEST(a_library_function_gives_the_same_bits_in_every_column)
{
    for (int step = 1; step < 100; step++) {
        const float x = 0.037f * (float)step;
        const double wide = 0.0391 * step;
        const numbers_arrays m = {.real = ROW(C2D_FLOAT32, float, x),
                                  .wide = ROW(C2D_FLOAT64, double, wide),
                                  .result = zeros(C2D_FLOAT32),
                                  .widened = zeros(C2D_FLOAT64)};
        C2D_CHECK(numbers_library(&m, NULL));
        const float first = *(float *)fetch(m.result);
        const double first_wide = *(double *)fetch(m.widened);
        EXPECT_NEAR(first, expl(x) + tanhl(x) * logl(x), 3e-5);
        EXPECT_NEAR(first_wide, sinl(wide) + erfl(wide), 3e-15);
        EXPECT_ROW(m.result, float, first);
        EXPECT_ROW(m.widened, double, first_wide);
    }
}
