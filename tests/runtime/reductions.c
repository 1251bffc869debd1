/* The specs of specs/ that reduce, against plain loops in double. */
#include <cuda2d/element/convert.h>
#include <math.h>
#include <string.h>

#include "arrays.h"
#include "cases.h"
#include "events.h"
#include "heat.h"
#include "layer_norm.h"
#include "sparse.h"

enum { ROWS = 3000 };

/* Short and empty rows, with some that take a warp, a block, and several blocks. */
static int64_t *mixed_lengths(void)
{
    int64_t *const lengths = host_memory(ROWS, sizeof *lengths);
    for (int i = 0; i < ROWS; i++)
        lengths[i] = i < 1000   ? random_below(9)
                     : i < 1200 ? random_below(200)
                                : (uint32_t)(i % 900 == 0);
    lengths[5] = 700, lengths[600] = 2048, lengths[601] = 2049, lengths[1100] = 70001;
    return lengths;
}

TEST(jagged_softmax)
{
    const int64_t *const lengths = mixed_lengths();
    const c2d_offsets *const structure = rows_of(lengths, ROWS);
    float *energy = random_floats(c2d_offsets_total(structure));
    for (int64_t k = 0; k < c2d_offsets_total(structure); k++)
        energy[k] = 4 * energy[k] + 200; /* whose exp overflows a float */
    const events_arrays m = {.energy = jagged(C2D_FLOAT32, structure, energy),
                             .weight = jagged(C2D_FLOAT32, structure, NULL)};
    C2D_CHECK(events_softmax(&m, NULL));
    const float *weight = fetch(m.weight);
    for (int i = 0; i < ROWS; energy += lengths[i], weight += lengths[i++]) {
        double total = 0;
        for (int64_t j = 0; j < lengths[i]; j++)
            total += exp((double)energy[j]);
        for (int64_t j = 0; j < lengths[i]; j++)
            EXPECT_NEAR(weight[j] / (exp((double)energy[j]) / total), 1, 1e-5);
    }
}

static void multiply_out(int64_t rows, int64_t cols, const float *factors, float of_4)
{
    float *const f = host_memory(rows * cols, sizeof *f);
    EACH_ELEMENT (i, j, rows, cols)
        f[i * cols + j] = i < 4 && j < 4 && (i + j) % 4 == 0 ? of_4 : 1;
    EACH_ELEMENT (i, j, rows, cols)
        f[i * cols + j] *= factors[(i + j) % 4];
    const cases_arrays m = {.f = pitched(C2D_FLOAT32, rows, cols, f),
                            .down = pitched(C2D_FLOAT32, rows, 1, NULL),
                            .along = pitched(C2D_FLOAT32, 1, cols, NULL),
                            .total = pitched(C2D_FLOAT32, 1, 1, NULL)};
    C2D_CHECK(cases_multiply_out(&m, NULL));
    const float *const down = fetch(m.down), *const along = fetch(m.along);
    EACH_ELEMENT (i, j, rows, cols) {
        EXPECT_EQUAL(down[i], i < 4 ? of_4 : 1);
        EXPECT_EQUAL(along[j], j < 4 ? of_4 : 1);
    }
    EXPECT_EQUAL(*(float *)fetch(m.total), of_4 * of_4 * of_4 * of_4);
    release_test_arrays();
}

/* Every four neighbours multiply to 1, and every second or fourth to more than a float holds. */
TEST(no_group_of_a_product_overflows_alone)
{
    const float mild[] = {2, -0.5f, 2, -0.5f}, wild[] = {0x1p100f, 0x1p-140f, 0x1p-60f, 0x1p100f};
    const int64_t shapes[][2] = {{4, 4}, {8, 40}, {4, 20000}, {9000, 4}, {300, 500}};
    for (int k = 0; k < COUNT(shapes); k++) {
        multiply_out(shapes[k][0], shapes[k][1], mild, 3);
        multiply_out(shapes[k][0], shapes[k][1], wild, -1.5f);
        multiply_out(shapes[k][0], shapes[k][1], wild, 0);
    }
}

TEST(a_shared_divisor_may_be_any_number)
{
    const float divisors[] = {3, -7, 0x1p-149f, 0x1.8p-127f, 0x1.8p127f, 1e20f, INFINITY, 0, NAN};
    const float dividends[] = {0, -0.0f, -INFINITY, 0x1p-140f, -0x1p126f, 0x1.555556p-50f};
    enum { H = COUNT(divisors), W = COUNT(dividends) };
    float f[H][W], g[H][W];
    EACH_ELEMENT (i, j, H, W)
        f[i][j] = j ? 0 : divisors[i], g[i][j] = dividends[j];
    const cases_arrays m = {.f = pitched(C2D_FLOAT32, H, W, f),
                            .g = pitched(C2D_FLOAT32, H, W, g),
                            .h = pitched(C2D_FLOAT32, H, W, NULL),
                            .halves = pitched(C2D_FLOAT16, H, W, NULL)};
    C2D_CHECK(cases_shares(&m, NULL));
    const float *const h = fetch(m.h);
    const uint16_t *const halves = fetch(m.halves);
    EACH_ELEMENT (i, j, H, W) {
        const float quotient = dividends[j] / divisors[i];
        const uint16_t rounded = c2d_f32_to_f16(expf(dividends[j]) / divisors[i]);
        if (fabsf(quotient) < 0x1p-125f && quotient != 0)
            EXPECT_NEAR(h[i * W + j] * 0x1p127, quotient * 0x1p127, 0x1p-21);
        else
            EXPECT_EQUAL(h[i * W + j], quotient);
        EXPECT_EQUAL(c2d_f16_to_f32(halves[i * W + j]), c2d_f16_to_f32(rounded));
    }
}

TEST(a_selection_for_each_event)
{
    const int64_t *const lengths = mixed_lengths();
    const c2d_offsets *const structure = rows_of(lengths, ROWS);
    float *energy = host_memory(c2d_offsets_total(structure), sizeof *energy);
    for (int64_t k = 0; k < c2d_offsets_total(structure); k++)
        energy[k] = (float)random_below(40); /* whole numbers, so that there are ties */
    const events_arrays m = {.energy = jagged(C2D_FLOAT32, structure, energy),
                             .count = pitched(C2D_INT32, ROWS, 1, NULL),
                             .total = pitched(C2D_FLOAT32, ROWS, 1, NULL),
                             .leading = pitched(C2D_INT32, ROWS, 1, NULL)};
    C2D_CHECK(events_select(&m, 25, NULL));
    const int32_t *const counts = fetch(m.count);
    const float *const totals = fetch(m.total);
    const int32_t *const leaders = fetch(m.leading);
    for (int i = 0; i < ROWS; energy += lengths[i++]) {
        int count = 0;
        double total = 0;
        int leading = -1;
        for (int j = 0; j < lengths[i]; j++) {
            if (energy[j] <= 25)
                continue;
            count++;
            total += energy[j];
            leading = leading < 0 || energy[j] > energy[leading] ? j : leading;
        }
        EXPECT(counts[i] == count && totals[i] == total && leaders[i] == leading);
    }
}

TEST(csr_matrix_times_vector)
{
    enum { COLS = 777 };
    const int64_t *const lengths = mixed_lengths();
    const c2d_offsets *const structure = rows_of(lengths, ROWS);
    const int64_t total = c2d_offsets_total(structure);
    double *values = host_memory(total, sizeof *values);
    int32_t *columns = host_memory(total, sizeof *columns);
    double x[COLS];
    for (int64_t k = 0; k < total; k++) {
        values[k] = random_below(1000) / 999.0;
        columns[k] = (int32_t)random_below(COLS);
    }
    for (int k = 0; k < COLS; k++)
        x[k] = sin(k);
    const sparse_arrays m = {.values = jagged(C2D_FLOAT64, structure, values),
                             .columns = jagged(C2D_INT32, structure, columns),
                             .x = pitched(C2D_FLOAT64, COLS, 1, x),
                             .y = guarded(C2D_FLOAT64, ROWS, 1, 24, 8, NULL)};
    C2D_CHECK(sparse_multiply(&m, NULL));
    const double *const y = fetch(m.y);
    for (int i = 0; i < ROWS; i++) {
        long double expected = 0;
        for (int64_t j = 0; j < lengths[i]; j++)
            expected += *values++ * x[*columns++];
        EXPECT_NEAR(y[i], expected, 1e-15 * (double)lengths[i]);
    }
}

static void expect_layer_norm(int64_t rows, int64_t cols)
{
    const float *const x = random_floats(rows * cols);
    const float *const gamma = random_floats(cols);
    const float *const beta = random_floats(cols);
    const layer_norm_arrays m = {
        .x = pitched(C2D_FLOAT32, rows, cols, x),
        .gamma = pitched(C2D_FLOAT32, 1, cols, gamma),
        .beta = pitched(C2D_FLOAT32, 1, cols, beta),
        .y = guarded(C2D_FLOAT32, rows, cols, 4 * (size_t)cols + 12, 4, NULL)};
    C2D_CHECK(layer_norm_forward(&m, 0.01f, NULL));
    const float *const y = fetch(m.y);
    for (int64_t start = 0; start < rows * cols; start += cols) {
        double mean = 0;
        double variance = 0;
        for (int64_t j = 0; j < cols; j++)
            mean += x[start + j] / (double)cols;
        for (int64_t j = 0; j < cols; j++)
            variance += pow(x[start + j] - mean, 2) / (double)cols;
        for (int64_t j = 0; j < cols; j++)
            EXPECT_NEAR(y[start + j],
                        (x[start + j] - mean) / sqrt(variance + 0.01) * gamma[j] + beta[j], 1e-5);
    }
}

TEST(layer_norm)
{
    expect_layer_norm(300, 3);
    expect_layer_norm(33, 768);
    expect_layer_norm(5, 8191);
    expect_layer_norm(2, 50001);
}

TEST(layer_norm_with_each_size_of_team)
{
    for (int64_t cols = 17; cols < 30000; cols = 2 * cols - 5)
        expect_layer_norm(5, cols);
    expect_layer_norm(64, 33001); /* with so many rows, it is not split */
}

TEST(layer_norm_on_rows_for_a_cluster_and_longer)
{
    expect_layer_norm(2, 150001);
    expect_layer_norm(1, 500001);
}

TEST(a_jacobi_step_and_its_residual)
{
    enum { H = 70, W = 333 };
    float(*const u)[W] = (void *)random_floats(H * W);
    const heat_arrays m = {.u = pitched(C2D_FLOAT32, H, W, u),
                           .next = pitched(C2D_FLOAT32, H, W, NULL),
                           .residual = pitched(C2D_FLOAT32, 1, 1, NULL)};
    C2D_CHECK(heat_jacobi(&m, NULL));
    const float *const next = fetch(m.next);
    float residual = 0;
    EACH_ELEMENT (i, j, H, W) {
        const float expected = 0.25f * (u[i - (i > 0)][j] + u[i + (i < H - 1)][j] +
                                        u[i][j - (j > 0)] + u[i][j + (j < W - 1)]);
        EXPECT_EQUAL(next[i * W + j], expected);
        residual = fmaxf(residual, fabsf(expected - u[i][j]));
    }
    EXPECT_EQUAL(*(float *)fetch(m.residual), residual);
}

/* Whole numbers, whose sums are exact in any order. */
static void expect_sums(int64_t rows, int64_t cols)
{
    float *const values = host_memory(rows * cols, sizeof *values);
    double *const of_row = host_memory(rows, sizeof *of_row);
    double *const of_column = host_memory(cols, sizeof *of_column);
    double whole = 0;
    EACH_ELEMENT (i, j, rows, cols) {
        const float value = values[i * cols + j] = (float)random_below(100);
        of_row[i] += value, of_column[j] += value, whole += value;
    }
    const cases_arrays m = {.f = pitched(C2D_FLOAT32, rows, cols, values),
                            .down = pitched(C2D_FLOAT32, rows, 1, NULL),
                            .along = pitched(C2D_FLOAT32, 1, cols, NULL),
                            .total = pitched(C2D_FLOAT32, 1, 1, NULL)};
    C2D_CHECK(cases_sum_each_way(&m, NULL));
    C2D_CHECK(cases_sum_all(&m, NULL));
    const float *const down = fetch(m.down);
    const float *const along = fetch(m.along);
    EACH_ELEMENT (i, j, rows, cols)
        EXPECT(down[i] == of_row[i] && along[j] == of_column[j]);
    EXPECT_EQUAL(*(float *)fetch(m.total), whole);
}

TEST(sums_that_are_shared_among_threads)
{
    expect_sums(40001, 3);
    expect_sums(701, 301);
    expect_sums(3, 40001);
}

TEST(extremes_of_long_rows_and_columns)
{
    enum { H = 600, W = 200 };
    float(*const values)[W] = host_memory(H, sizeof *values);
    EACH_ELEMENT (i, j, H, W)
        values[i][j] = -1 - (float)random_below(30); /* with many ties */
    values[1][20] = -0.0f, values[1][90] = 0;
    values[2][33] = INFINITY, values[3][34] = -INFINITY;
    values[590][50] = values[590][70] = NAN;
    const cases_arrays m = {.f = pitched(C2D_FLOAT32, H, W, values),
                            .down = pitched(C2D_FLOAT32, H, 1, NULL),
                            .along = pitched(C2D_FLOAT32, 1, W, NULL)};
    C2D_CHECK(cases_extremes(&m, NULL));
    const float *const greatest = fetch(m.down);
    const float *const lowest_rows = fetch(m.along);
    for (int i = 0; i < H; i++) {
        float expected = -INFINITY;
        for (int j = 0; j < W; j++)
            expected = fmaxf(expected, values[i][j]);
        EXPECT_EQUAL(greatest[i], i == 590 ? NAN : expected);
    }
    EXPECT(!signbit(greatest[1]));
    for (int j = 0; j < W; j++) {
        int lowest = 0;
        for (int i = 0; i < H; i++)
            lowest = values[i][j] < values[lowest][j] ? i : lowest;
        EXPECT_EQUAL(lowest_rows[j], j == 50 || j == 70 ? 590 : lowest);
    }
}

TEST(the_bits_repeat)
{
    enum { H = 300, W = 501 };
    const cases_arrays m = {.f = pitched(C2D_FLOAT32, H, W, random_floats(H * W)),
                            .down = pitched(C2D_FLOAT32, H, 1, NULL),
                            .along = pitched(C2D_FLOAT32, 1, W, NULL),
                            .total = pitched(C2D_FLOAT32, 1, 1, NULL)};
    const c2d_array results[] = {m.down, m.along, m.total};
    const void *first[COUNT(results)];
    for (int run = 0; run < 4; run++) {
        C2D_CHECK(cases_sum_each_way(&m, NULL));
        C2D_CHECK(cases_sum_all(&m, NULL));
        for (int k = 0; k < COUNT(results); k++) {
            first[k] = run == 0 ? fetch(results[k]) : first[k];
            EXPECT(memcmp(fetch(results[k]), first[k],
                          4 * (size_t)(results[k].rows * results[k].cols)) == 0);
        }
    }
}

TEST(a_sum_over_nothing_is_stored_too)
{
    const cases_arrays m = {.f = pitched(C2D_FLOAT32, 0, 2, NULL),
                            .down = pitched(C2D_FLOAT32, 0, 1, NULL),
                            .along = pitched(C2D_FLOAT32, 1, 2, (float[]){7, 7}),
                            .total = pitched(C2D_FLOAT32, 1, 1, (float[]){7})};
    C2D_CHECK(cases_sum_each_way(&m, NULL));
    C2D_CHECK(cases_sum_all(&m, NULL));
    EXPECT(((float *)fetch(m.along))[1] == 0 && *(float *)fetch(m.total) == 0);
}
