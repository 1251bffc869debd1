/* Wide windows, on arrays with tiles at every edge and in the middle, and on smaller ones. */
#include "windows.h"

#include <math.h>

#include "arrays.h"

typedef struct Size {
    int64_t rows, cols;
} Size;

static const Size sizes[] = {{1, 1}, {2, 300}, {300, 2}, {37, 61}, {201, 803}};

static int64_t clamped(int64_t index, int64_t size)
{
    return index < 0 ? 0 : index < size ? index : size - 1;
}

static int64_t wrapped(int64_t index, int64_t size) { return (index % size + size) % size; }

static void expect_box(Size size, int down, int across)
{
    const uint8_t *const a = random_bytes(size.rows * size.cols);
    const windows_arrays m = {
        .a = guarded(C2D_UINT8, size.rows, size.cols, (size_t)size.cols + 3, 5, a),
        .sums = pitched(C2D_INT32, size.rows, size.cols, NULL)};
    C2D_CHECK(windows_box(&m, down, across, NULL));
    const int32_t *const sums = fetch(m.sums);
    EACH_ELEMENT (i, j, size.rows, size.cols) {
        int32_t sum = 0;
        EACH_ELEMENT (u, v, 2 * down + 1, 2 * across + 1)
            sum += a[clamped(i + u - down, size.rows) * size.cols +
                     clamped(j + v - across, size.cols)];
        EXPECT_EQUAL(sums[i * size.cols + j], sum);
    }
}

TEST(a_box_whose_radii_are_params)
{
    for (int k = 0; k < COUNT(sizes); k++)
        expect_box(sizes[k], 5, 2);
    for (int radius = -1; radius < 12; radius++)
        expect_box((Size){20, 45}, radius, 10 - radius);
}

TEST(a_box_too_large_for_a_tile)
{
    expect_box((Size){3, 5}, 300, 400);
    expect_box((Size){3, 5}, 0, 20000);
    expect_box((Size){3, 5}, 600, 0);
}

TEST(dilation)
{
    for (const Size *size = sizes; size < sizes + COUNT(sizes); size++) {
        const uint8_t *const a = random_bytes(size->rows * size->cols);
        const windows_arrays m = {.a = pitched(C2D_UINT8, size->rows, size->cols, a),
                                  .c = guarded(C2D_UINT8, size->rows, size->cols,
                                               ((size_t)size->cols | 15) + 1, 3, NULL)};
        C2D_CHECK(windows_dilate(&m, NULL));
        const uint8_t *const c = fetch(m.c);
        EACH_ELEMENT (i, j, size->rows, size->cols) {
            uint8_t most = 0;
            EACH_ELEMENT (u, v, 5, 5) {
                const uint8_t near =
                    a[clamped(i + u - 2, size->rows) * size->cols + clamped(j + v - 2, size->cols)];
                most = near > most ? near : most;
            }
            EXPECT_EQUAL(c[i * size->cols + j], most);
        }
    }
}

TEST(a_box_of_colours_with_a_number_as_border)
{
    for (const Size *size = sizes; size < sizes + COUNT(sizes); size++) {
        const uint8_t *const rgb = random_bytes(3 * size->rows * size->cols);
        const windows_arrays m = {
            .rgb = pitched(C2D_CHANNELS(C2D_UINT8, 3), size->rows, size->cols, rgb),
            .colours = pitched(C2D_CHANNELS(C2D_INT32, 3), size->rows, size->cols, NULL)};
        C2D_CHECK(windows_box_of_colours(&m, NULL));
        const int32_t *const colours = fetch(m.colours);
        EACH_ELEMENT (i, k, size->rows, 3 * size->cols) {
            int32_t sum = 0;
            EACH_ELEMENT (u, v, 7, 7) {
                const int64_t row = i + u - 3, scalar = k + 3 * (v - 3);
                const bool is_inside =
                    row >= 0 && row < size->rows && scalar >= 0 && scalar < 3 * size->cols;
                sum += is_inside ? rgb[3 * row * size->cols + scalar] : 9;
            }
            EXPECT_EQUAL(colours[3 * i * size->cols + k], sum);
        }
    }
}

enum { ROW_LENGTH = 601, TAPS = 3 };
static const int32_t taps[TAPS][TAPS] = {{2, -3, 5}, {7, 11, -13}, {17, 19, 23}};

static int32_t tap(int64_t u, int64_t v)
{
    return u >= 0 && u < TAPS && v >= 0 && v < TAPS ? taps[u][v] : 1;
}

typedef enum ColourOp { FILTER, SWAP, TINT, MIX, COLOUR_OPS } ColourOp;

/* One trip of the op's loop over v, on a picture of one row. */
static void add_pixel(ColourOp op, int32_t *total, const uint8_t *pixel, int v)
{
    const int32_t before[] = {total[0], total[1], total[2]}, tint[] = {1, 2, v};
    for (int c = 0; c < 3; c++)
        total[c] = op == FILTER ? before[c] + tap(1, v) * pixel[c] + (tap(0, v) + tap(2, v)) * 9
                   : op == SWAP ? before[c] + pixel[2 - c]
                   : op == TINT ? before[c] + pixel[c] * tint[c]
                                : before[(c + 1) % 3] + pixel[c];
}

static void expect_colours(ColourOp op, int across)
{
    static c2d_status (*const ops[])(const windows_arrays *, int32_t, c2d_stream) = {
        windows_filter_colours, windows_swap_colours, windows_tint_colours, windows_mix_colours};
    static const uint8_t border[] = {9, 9, 9};
    const uint8_t *const rgb = random_bytes(3L * ROW_LENGTH);
    const windows_arrays m = {.rgb = pitched(C2D_CHANNELS(C2D_UINT8, 3), 1, ROW_LENGTH, rgb),
                              .taps = pitched(C2D_INT32, TAPS, TAPS, taps),
                              .colours = pitched(C2D_CHANNELS(C2D_INT32, 3), 1, ROW_LENGTH, NULL)};
    C2D_CHECK(ops[op](&m, across, NULL));
    const int32_t *const colours = fetch(m.colours);
    for (int64_t j = 0; j < ROW_LENGTH; j++) {
        int32_t total[3] = {0};
        for (int v = -across; v <= across; v++)
            add_pixel(op, total, j + v >= 0 && j + v < ROW_LENGTH ? &rgb[3 * (j + v)] : border, v);
        for (int c = 0; c < 3; c++)
            EXPECT_EQUAL(colours[3 * j + c], total[c]);
    }
}

TEST(channels_that_are_treated_alike_and_ones_that_are_not)
{
    for (ColourOp op = FILTER; op < COLOUR_OPS; op++) {
        for (int across = -1; across < 5; across++)
            expect_colours(op, across);
    }
}

TEST(a_small_window_whose_weights_need_their_border)
{
    const Size size = {37, 300};
    const uint8_t *const a = random_bytes(size.rows * size.cols);
    const windows_arrays m = {.a = pitched(C2D_UINT8, size.rows, size.cols, a),
                              .taps = pitched(C2D_INT32, TAPS, TAPS, taps),
                              .sums = pitched(C2D_INT32, size.rows, size.cols, NULL)};
    C2D_CHECK(windows_filter_small(&m, NULL));
    const int32_t *const sums = fetch(m.sums);
    EACH_ELEMENT (i, j, size.rows, size.cols) {
        int32_t sum = 0;
        EACH_ELEMENT (u, v, 3, 5)
            sum += tap(u - 1, v - 2) *
                   a[clamped(i + u - 1, size.rows) * size.cols + clamped(j + v - 2, size.cols)];
        EXPECT_EQUAL(sums[i * size.cols + j], sum);
    }
}

TEST(an_exact_convolution_keeps_its_order)
{
    const float *const weights = random_floats(63);
    for (const Size *size = sizes; size < sizes + COUNT(sizes); size++) {
        const float *const f = random_floats(size->rows * size->cols);
        const windows_arrays m = {.f = pitched(C2D_FLOAT32, size->rows, size->cols, f),
                                  .weights = pitched(C2D_FLOAT32, 7, 9, weights),
                                  .g = pitched(C2D_FLOAT32, size->rows, size->cols, NULL)};
        C2D_CHECK(windows_convolve(&m, NULL));
        const float *const g = fetch(m.g);
        EACH_ELEMENT (i, j, size->rows, size->cols) {
            float sum = 0;
            for (int u = 0; u < 7; u++) {
                const float *const row = f + wrapped(i + u - 3, size->rows) * size->cols;
                float in_row = 0;
                for (int v = 0; v < 9; v++)
                    in_row += weights[9 * u + v] * row[wrapped(j + v - 4, size->cols)];
                sum += in_row;
            }
            EXPECT_EQUAL(g[i * size->cols + j], sum);
        }
    }
}

TEST(channels_of_which_only_one_is_a_plain_sum)
{
    const windows_arrays m = {.a = pitched(C2D_UINT8, 2, 2, (uint8_t[]){0, 1, 10, 11}),
                              .colours = pitched(C2D_CHANNELS(C2D_INT32, 3), 2, 2, NULL)};
    C2D_CHECK(windows_moments(&m, NULL));
    const int32_t *const first = fetch(m.colours);
    EXPECT_EQUAL(first[0], 9 * 10 * (1 + 2 + 3 + 4));
    EXPECT_EQUAL(first[1], 9 * 4 * 10 + 9 * 4);
    EXPECT_EQUAL(first[2], 9 * (1 + 2 + 3 + 4));
}

TEST(a_minimum_over_nothing_is_the_limit_of_the_empty_loops_terms)
{
    const windows_arrays m = {.a = pitched(C2D_UINT8, 1, 1, (uint8_t[]){7}),
                              .sums = pitched(C2D_INT32, 1, 1, NULL)};
    static const int32_t cases[][3] = {{1, 1, 7}, {-1, 1, UINT8_MAX}, {1, -1, INT32_MAX}};
    for (int k = 0; k < COUNT(cases); k++) {
        C2D_CHECK(windows_erode(&m, cases[k][0], cases[k][1], NULL));
        EXPECT_EQUAL(*(int32_t *)fetch(m.sums), cases[k][2]);
    }
}

TEST(a_stencil_inside_a_window)
{
    const windows_arrays m = {.a = pitched(C2D_UINT8, 1, 3, (uint8_t[]){2, 2, 2}),
                              .f = pitched(C2D_FLOAT32, 1, 3, (float[]){1, 2, 5}),
                              .g = pitched(C2D_FLOAT32, 1, 3, NULL)};
    C2D_CHECK(windows_with_slope(&m, NULL));
    const float *const g = fetch(m.g);
    EXPECT(g[0] == 30 * -3 && g[1] == 30 * 4 && g[2] == 30 * -1);
}

static void expect_lines(Size size, int last)
{
    const uint8_t *const a = random_bytes(size.rows * size.cols);
    float *const f = host_memory(size.rows * size.cols, sizeof *f);
    for (int64_t k = 0; k < size.rows * size.cols; k++)
        f[k] = (float)random_below(9999);
    const windows_arrays m = {.a = pitched(C2D_UINT8, size.rows, size.cols, a),
                              .f = pitched(C2D_FLOAT32, size.rows, size.cols, f),
                              .sums = pitched(C2D_INT32, size.rows, size.cols, NULL),
                              .g = pitched(C2D_FLOAT32, size.rows, size.cols, NULL)};
    C2D_CHECK(windows_rolling_sum(&m, last, NULL));
    C2D_CHECK(windows_rolling_max(&m, last, NULL));
    const int32_t *const sums = fetch(m.sums);
    const float *const highest = fetch(m.g);
    C2D_CHECK(windows_falling_min(&m, last, NULL));
    const float *const lowest = fetch(m.g);
    C2D_CHECK(windows_falling_sum(&m, NULL));
    const float *const totals = fetch(m.g);
    EACH_ELEMENT (i, j, size.rows, size.cols) {
        int32_t sum = 0;
        float high = -INFINITY, low = INFINITY, total = 0;
        for (int k = -2; k <= last; k++)
            sum += a[clamped(i + 1, size.rows) * size.cols + clamped(j - k, size.cols)];
        for (int k = 0; k <= last; k++)
            high = fmaxf(high, f[i * size.cols + wrapped(j + k, size.cols)]);
        for (int k = 1; k <= last; k++) {
            const float *const row = f + wrapped(i - k, size.rows) * size.cols;
            low = fminf(low, row[j] - row[wrapped(j + 1, size.cols)]);
        }
        for (int k = -9; k <= 20; k++)
            total += f[wrapped(i + k, size.rows) * size.cols + j];
        const int64_t at = i * size.cols + j;
        EXPECT(sums[at] == sum && highest[at] == high && lowest[at] == low && totals[at] == total);
    }
}

TEST(long_windows_along_one_axis)
{
    for (int k = 0; k < COUNT(sizes) - 1; k++)
        expect_lines(sizes[k], 70);
    for (int last = -4; last < 20; last++)
        expect_lines((Size){19, 45}, last);
}
