/* Forms that are computed in another way than they are written, against plain C. */
#include <math.h>

#include "rewrites.h"
#include "volumes.h"

static double plain_sum_exp(const float *values, int64_t count, double *top)
{
    *top = -INFINITY;
    for (int64_t k = 0; k < count; k++)
        *top = values[k] > *top || isnan(values[k]) ? values[k] : *top;
    double total = 0;
    for (int64_t k = 0; k < count; k++)
        total += exp(values[k] - *top);
    return total;
}

/* Rows that rise, so that the greatest value changes, and rows with each special value. */
static void fill_logits(float *row, int64_t count, int64_t kind)
{
    for (int64_t j = 0; j < count; j++)
        row[j] = kind == 0 ? -INFINITY : 300 * (float)j / (float)count + (float)random_below(9);
    const float special[] = {-INFINITY, -INFINITY, INFINITY, NAN, -3e38f, 3e38f, 0};
    if (count)
        row[random_below((uint32_t)count)] = special[kind];
}

TEST(a_sum_of_exponentials_in_one_sweep)
{
    const int64_t rows = 7, widths[] = {1, 37, 3000, 70001};
    for (int k = 0; k < COUNT(widths); k++) {
        const int64_t cols = widths[k];
        float *const values = host_memory(rows * cols, sizeof *values);
        for (int64_t i = 0; i < rows; i++)
            fill_logits(values + i * cols, cols, i);
        const rewrites_arrays m = {.f = pitched(C2D_FLOAT32, rows, cols, values),
                                   .down = pitched(C2D_FLOAT32, rows, 1, NULL)};
        C2D_CHECK(rewrites_log_sum_exp(&m, NULL));
        const float *const found = fetch(m.down);
        for (int64_t i = 0; i < rows; i++) {
            double top = 0;
            const double total = plain_sum_exp(values + i * cols, cols, &top);
            EXPECT_NEAR(found[i], (float)(top + log(total)), 1e-4);
        }
    }
}

enum { JAGGED_ROWS = 700 };

static int64_t *uneven_lengths(void)
{
    int64_t *const lengths = host_memory(JAGGED_ROWS, sizeof *lengths);
    for (int i = 0; i < JAGGED_ROWS; i++)
        lengths[i] = random_below(i < 500 ? 9 : 150);
    lengths[9] = 2048, lengths[10] = 900, lengths[601] = 40001;
    return lengths;
}

TEST(a_sum_of_exponentials_over_jagged_rows)
{
    const int64_t *const lengths = uneven_lengths();
    const c2d_offsets *const structure = rows_of(lengths, JAGGED_ROWS);
    float *const values = host_memory(c2d_offsets_total(structure), sizeof *values);
    for (int64_t i = 0, start = 0; i < JAGGED_ROWS; start += lengths[i++])
        fill_logits(values + start, lengths[i], i % 7);
    const rewrites_arrays m = {.x = jagged(C2D_FLOAT32, structure, values),
                               .s = pitched(C2D_FLOAT32, JAGGED_ROWS, 1, NULL)};
    C2D_CHECK(rewrites_jagged_sum_exp(&m, NULL));
    const float *const found = fetch(m.s);
    for (int64_t i = 0, start = 0; i < JAGGED_ROWS; start += lengths[i++]) {
        const double expected = plain_sum_exp(values + start, lengths[i], &(double){0});
        EXPECT_NEAR(found[i], expected, 1e-4 * expected);
    }
}

TEST(a_shared_divisor_rounds_as_any_other)
{
    const int64_t cols = 4000;
    int32_t *const values = (int32_t *)random_bytes(4 * cols);
    for (int j = 0; j < 600; j++)
        values[j] = j - 300;
    const rewrites_arrays m = {.n = pitched(C2D_INT32, 1, cols, values),
                               .g = pitched(C2D_FLOAT32, 1, cols, NULL)};
    const int32_t divisors[] = {0, 1, -3, 7, 121, 255, -65535, 16777215, INT32_MAX, INT32_MIN};
    for (int k = 0; k < COUNT(divisors); k++) {
        C2D_CHECK(rewrites_divide(&m, divisors[k], NULL));
        const float *const found = fetch(m.g);
        for (int64_t j = 0; j < cols; j++) {
            const float expected = (float)values[j] / (float)divisors[k];
            EXPECT_EQUAL(found[j], expected);
            EXPECT(isnan(expected) || !signbit(found[j]) == !signbit(expected));
        }
    }
}

static int64_t clamped(int64_t index, int64_t size)
{
    return index < 0 ? 0 : index < size ? index : size - 1;
}

/* An empty table reads as 0. */
static void expect_matches(int64_t side)
{
    const int64_t *const lengths = uneven_lengths();
    const c2d_offsets *const structure = rows_of(lengths, JAGGED_ROWS);
    const int64_t total = c2d_offsets_total(structure);
    const float *x = random_floats(total);
    const uint8_t *const table = random_bytes(side * side);
    int32_t *index = host_memory(total, sizeof *index);
    for (int64_t k = 0; k < total; k++)
        index[k] = k % 97 ? (int32_t)random_below(60) - 5 : k % 2 ? INT32_MIN : INT32_MAX;
    const rewrites_arrays m = {.x = jagged(C2D_FLOAT32, structure, x),
                               .index = jagged(C2D_INT32, structure, index),
                               .table = pitched(C2D_UINT8, side, side, table),
                               .best = pitched(C2D_INT32, JAGGED_ROWS, 1, NULL),
                               .s = pitched(C2D_FLOAT32, JAGGED_ROWS, 1, NULL)};
    C2D_CHECK(rewrites_best_match(&m, NULL));
    const int32_t *const winners = fetch(m.best);
    const float *const means = fetch(m.s);
    for (int i = 0; i < JAGGED_ROWS; x += lengths[i], index += lengths[i++]) {
        int winner = -1;
        float best = -INFINITY;
        double sum = 0;
        for (int j = 0; j < lengths[i]; j++) {
            const int64_t at = clamped(index[j], side);
            const float term = x[j] * (float)(side ? table[at] : 0);
            winner = term > best ? j : winner;
            best = term > best ? term : best;
            sum += side ? table[at * side + 1] : 0;
        }
        EXPECT_EQUAL(winners[i], winner);
        EXPECT_NEAR(means[i], sum / (double)lengths[i], 1e-4);
    }
}

TEST(gathers_in_the_terms_of_jagged_rows)
{
    expect_matches(50);
    expect_matches(0);
}

/* A lead of 0 lets the kernels for aligned views run. */
static void expect_slices(int64_t rows, int64_t cols, size_t lead)
{
    const uint8_t *const nibbles = random_bytes(rows * (cols / 2));
    const float *const scales = random_floats(rows * (cols / 48));
    const float *const fine = random_floats(rows * cols);
    const size_t pitch = 4 * (((size_t)cols | 15) + 1);
    const rewrites_arrays m = {.nibbles = pitched(C2D_UINT8, rows, cols / 2, nibbles),
                               .scales = pitched(C2D_FLOAT32, rows, cols / 48, scales),
                               .g = guarded(C2D_FLOAT32, rows, cols, pitch, lead, NULL),
                               .fine = guarded(C2D_FLOAT32, rows, cols, pitch, lead, fine),
                               .half = guarded(C2D_FLOAT32, rows / 2, cols / 2, pitch, lead, NULL)};
    C2D_CHECK(rewrites_unpack(&m, NULL));
    C2D_CHECK(rewrites_pool(&m, NULL));
    const float *const unpacked = fetch(m.g);
    EACH_ELEMENT (i, j, rows, cols) {
        const int byte = j / 2 < cols / 2 ? nibbles[i * (cols / 2) + j / 2] : 0;
        const float scale = j / 48 < cols / 48 ? scales[i * (cols / 48) + j / 48] : 1;
        EXPECT_EQUAL(unpacked[i * cols + j], (float)(j % 2 ? byte / 16 : byte % 16) * scale);
    }
    const float *const pooled = fetch(m.half);
    EACH_ELEMENT (i, j, rows / 2, cols / 2) {
        float most = -9;
        EACH_ELEMENT (u, v, 3, 4) {
            if (2 * i + u >= 1 && 2 * j + v >= 2)
                most = fmaxf(most, fine[(2 * i + u - 1) * cols + 2 * j + v - 2]);
        }
        EXPECT_EQUAL(pooled[i * (cols / 2) + j], most);
    }
}

TEST(slices_that_are_aligned_or_not)
{
    for (size_t lead = 0; lead < 16; lead += 4) {
        expect_slices(6, 384, lead);
        expect_slices(7, 331, lead);
    }
}

TEST(what_follows_from_column_results_is_stored_with_them)
{
    const int64_t rows = 1024, widths[] = {1, 30, 700};
    for (int k = 0; k < COUNT(widths); k++) {
        const int64_t cols = widths[k];
        const float *const values = random_floats(rows * cols);
        const float *const old = random_floats(cols);
        const rewrites_arrays m = {.f = pitched(C2D_FLOAT32, rows, cols, values),
                                   .along =
                                       guarded(C2D_FLOAT32, 1, cols, 4 * (size_t)cols, 4, old)};
        C2D_CHECK(rewrites_running_mean(&m, NULL));
        const float *const found = fetch(m.along);
        for (int64_t j = 0; j < cols; j++) {
            double sum = 0;
            for (int64_t i = 0; i < rows; i++)
                sum += values[i * cols + j];
            EXPECT_NEAR(found[j], 0.5 * old[j] + 0.5 * sum / (double)rows + (double)j, 1e-4);
        }
    }
}

static void reduce_rows_and_then_columns(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume f = volume(C2D_FLOAT32, planes, rows, cols),
                 g = volume(C2D_FLOAT32, planes, rows, cols);
    const Volume n = volume(C2D_INT32, planes, rows, cols),
                 along = volume(C2D_FLOAT32, planes, 1, cols);
    const Volume moments = volume(C2D_FLOAT32, planes, 1, cols),
                 peaks = volume(C2D_INT32, planes, 1, cols);
    C2D_CHECK(rewrites_norm_back(&(rewrites_arrays){.f = f.view,
                                                    .g = g.view,
                                                    .n = n.view,
                                                    .along = along.view,
                                                    .moments = moments.view,
                                                    .peaks = peaks.view},
                                 NULL));
    double *const sums = host_memory(cols, sizeof *sums), *const magnitudes =
                                                              host_memory(cols, sizeof *sums);
    double *const greatest = host_memory(cols, sizeof *sums);
    for (int64_t i = 0; i < rows; i++) {
        double least = INFINITY, most = -INFINITY;
        for (int64_t j = 0; j < cols; j++)
            least = fmin(least, at(&f, 0, i, j)), most = fmax(most, at(&f, 0, i, j));
        for (int64_t j = 0; j < cols; j++) {
            const double above = at(&f, 0, i, j) - least, term = above * at(&n, 0, i, j);
            want(&g, 0, i, j, (float)(above * at(&along, 0, 0, j)) - (float)(most - least));
            sums[j] = (i ? sums[j] : 0) + term;
            magnitudes[j] = (i ? magnitudes[j] : 0) + fabs(term);
            if (i == 0 || at(&n, 0, i, j) + most - least > greatest[j])
                greatest[j] = at(&n, 0, i, j) + most - least, want(&peaks, 0, 0, j, (double)i);
        }
    }
    expect_wanted(&g);
    expect_wanted(&peaks);
    const float *const found = fetch(moments.view);
    for (int64_t j = 0; j < cols; j++)
        EXPECT_NEAR(found[j], sums[j], 1e-6 * magnitudes[j]);
}

TEST(columns_are_reduced_in_the_pass_that_holds_the_rows)
{
    FOR_SHAPES(reduce_rows_and_then_columns, {1, 7, 9}, {1, 3300, 36}, {1, 410, 700},
               {1, 200, 2052});
#ifndef STANDIN_ASAN /* whose GPU is full with those */
    FOR_SHAPES(reduce_rows_and_then_columns, {1, 90001, 36}, {1, 4100, 2052});
#endif
}

TEST(the_target_of_a_later_pass_need_not_be_aligned)
{
#ifdef STANDIN_ASAN
    enum { ROWS = 3300, COLS = 64 };
#else
    enum { ROWS = 200000, COLS = 64 };
#endif
    const Volume f = volume_in(C2D_FLOAT32, 1, ROWS, COLS, DENSE, 1),
                 g = volume_in(C2D_FLOAT32, 1, ROWS, COLS, SKEWED, 1);
    C2D_CHECK(rewrites_centre(&(rewrites_arrays){.f = f.view, .g = g.view}, NULL));
    double most[COLS] = {0};
    for (int64_t i = 0; i < ROWS; i++) {
        double least = INFINITY;
        for (int64_t j = 0; j < COLS; j++)
            least = fmin(least, at(&f, 0, i, j));
        for (int64_t j = 0; j < COLS; j++) {
            want(&g, 0, i, j, at(&f, 0, i, j) - least);
            most[j] = fmax(most[j], at(&g, 0, i, j));
        }
    }
    EACH_ELEMENT (i, j, ROWS, COLS)
        want(&g, 0, i, j, at(&g, 0, i, j) - most[j]);
    expect_wanted(&g);
}
