#include <math.h>

#include "arrays.h"
#include "surprises.h"

TEST(the_extremes_of_bools_are_bools)
{
    const surprises_arrays m = {
        .x = jagged(C2D_FLOAT32, rows_of((int64_t[]){0, 2, 1}, 3), (float[]){1, -200, 3}),
        .hit = pitched(C2D_BOOL, 3, 1, NULL),
        .negative = pitched(C2D_BOOL, 3, 1, NULL),
        .looped = pitched(C2D_BOOL, 3, 1, NULL)};
    C2D_CHECK(surprises_outliers(&m, NULL));
    const bool *const hit = fetch(m.hit);
    const bool *const some_negative = fetch(m.negative);
    const bool *const looped = fetch(m.looped);
    for (int i = 0; i < 3; i++)
        EXPECT(hit[i] == (i == 1) && some_negative[i] == (i == 1) && looped[i] == (i > 0));
}

TEST(specs_that_take_such_a_bool_for_an_integer_still_work)
{
    const surprises_arrays m = {.mask = pitched(C2D_BOOL, 1, 2, (bool[]){false, true}),
                                .tally = pitched(C2D_CHANNELS(C2D_INT32, 4), 1, 1, NULL)};
    C2D_CHECK(surprises_complement(&m, NULL));
    EXPECT_EQUAL(*(int32_t *)fetch(m.tally), -2);
}

TEST(rounding_leaves_an_integer_as_it_is)
{
    const int64_t stamps[] = {1700000000123, -1760000000000000007, INT64_MAX, 3};
    const uint64_t counts[] = {UINT64_MAX - 1, 16777217, 0, 9007199254740993};
    const surprises_arrays m = {.stamps = pitched(C2D_INT64, 1, 4, stamps),
                                .rounded = pitched(C2D_CHANNELS(C2D_INT64, 4), 1, 4, NULL),
                                .seconds = pitched(C2D_INT64, 1, 4, NULL),
                                .counts = pitched(C2D_UINT64, 1, 4, counts),
                                .byte = pitched(C2D_UINT8, 1, 4, NULL),
                                .halved = pitched(C2D_FLOAT32, 1, 4, NULL)};
    C2D_CHECK(surprises_round_off(&m, NULL));
    for (int j = 0; j < 4; j++) {
        for (int c = 0; c < 4; c++)
            EXPECT(((int64_t *)fetch(m.rounded))[4 * j + c] == stamps[j]);
        EXPECT(((int64_t *)fetch(m.seconds))[j] == stamps[j] / 1000 * 1000 - 1);
        EXPECT(((uint64_t *)fetch(m.counts))[j] == counts[j]);
        /* The result is still a real, which clamps when it is stored and divides in full. */
        EXPECT_EQUAL(((uint8_t *)fetch(m.byte))[j], ((int[]){255, 0, 255, 3})[j]);
        EXPECT_EQUAL(((float *)fetch(m.halved))[j], (float)(stamps[j] % 10) / 2);
    }
}

static void expect_means(int64_t rows, int64_t cols)
{
    int64_t *const stamps = host_memory(rows * cols, sizeof *stamps);
    uint64_t *const counts = host_memory(rows * cols, sizeof *counts);
    for (int64_t k = 0; k < rows * cols; k++) {
        stamps[k] = 1760000000000000000;
        counts[k] = UINT64_C(17600000000000000000);
    }
    const surprises_arrays m = {.stamps = pitched(C2D_INT64, rows, cols, stamps),
                                .counts = pitched(C2D_UINT64, rows, cols, counts),
                                .means = pitched(C2D_CHANNELS(C2D_FLOAT64, 2), rows, 1, NULL),
                                .columns = pitched(C2D_FLOAT64, 1, cols, NULL),
                                .whole = pitched(C2D_FLOAT64, 1, 1, NULL)};
    C2D_CHECK(surprises_average(&m, NULL));
    const double *const means = fetch(m.means);
    EXPECT_NEAR(means[0], 1.76e18, 256); /* which is a unit in the last place */
    EXPECT_NEAR(means[1], 1.76e19, 2048);
    EXPECT_NEAR(((double *)fetch(m.columns))[cols - 1], 1.76e18, 256);
    EXPECT_NEAR(*(double *)fetch(m.whole), -1.76e18, 256);
}

TEST(a_mean_of_integers_does_not_overflow)
{
    expect_means(6, 6);
    expect_means(7, 20000);
    expect_means(9000, 9);
}

TEST(any_byte_but_0_is_true)
{
    enum { W = 99 };
    uint8_t *const bytes = host_memory(2, W);
    for (int k = 0; k < 2 * W; k++)
        bytes[k] = (uint8_t[]){255, 0, 2}[k % 3];
    const surprises_arrays m = {.mask = pitched(C2D_BOOL, 1, W, bytes),
                                .pairs = pitched(C2D_CHANNELS(C2D_BOOL, 2), 1, W, bytes),
                                .inverse = pitched(C2D_BOOL, 1, W, NULL),
                                .tally = pitched(C2D_CHANNELS(C2D_INT32, 4), 1, 1, NULL)};
    C2D_CHECK(surprises_count_truths(&m, NULL));
    const int32_t *const tally = fetch(m.tally);
    EXPECT(tally[0] == 66 && tally[1] == 65 && tally[2] == 4 && tally[3] == 33);
    for (int j = 0; j < W; j++)
        EXPECT_EQUAL(((uint8_t *)fetch(m.inverse))[j], j % 3 == 1);
}

TEST(a_loop_in_an_arm_that_is_not_taken_does_not_run)
{
    const surprises_arrays m = {.stamps =
                                    pitched(C2D_INT64, 1, 3, (int64_t[]){2, INT64_C(1) << 40, 3}),
                                .halved = pitched(C2D_FLOAT32, 1, 3, NULL),
                                .inverse = pitched(C2D_BOOL, 1, 3, NULL)};
    C2D_CHECK(surprises_harmonic(&m, NULL));
    const float *const sums = fetch(m.halved);
    const bool *const verdicts = fetch(m.inverse);
    EXPECT_EQUAL(sums[0], 1.5);
    EXPECT_NEAR(sums[1], 40 * log(2), 1e-5);
    EXPECT(!verdicts[0] && verdicts[1] && verdicts[2]);
}
