/* Nests, on views whose runs start anywhere in a chunk, and with lines of every length. The values
 * are small integers, so that a sum is the same in any order, except where the order is tested. */
#include "boxes.h"

#include <math.h>

#include "volumes.h"

static int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }

static void permute(int64_t d, int64_t g, int64_t many)
{
    const Volume bytes = volume(C2D_UINT8, d, 5 * g, 3 * many);
    const Volume moved = volume(C2D_UINT8, 5, 3 * g, many * d);
    C2D_CHECK(boxes_permute(&(boxes_arrays){.bytes = bytes.view, .moved = moved.view}, (int)g,
                            (int)d, NULL));
    EACH_OF (moved, p, i, j)
        want(&moved, p, i, j, at(&bytes, j % d, p * g + i % g, i / g + j / d * 3));
    expect_wanted(&moved);
}

static void shuffle(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume bytes = volume(C2D_UINT8, 2 * planes, cols / 2, rows);
    const Volume moved = volume(C2D_UINT8, planes, rows, cols);
    C2D_CHECK(boxes_shuffle(&(boxes_arrays){.bytes = bytes.view, .moved = moved.view}, NULL));
    EACH_OF (moved, p, i, j)
        want(&moved, p, i, j, at(&bytes, 2 * p + j % 2, lesser(j / 2, cols / 2 - 1), i));
    expect_wanted(&moved);
}

static void rotate(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume bytes = volume(C2D_UINT8, planes, cols, rows);
    const Volume moved = volume(C2D_UINT8, planes, rows, cols);
    C2D_CHECK(boxes_rotate(&(boxes_arrays){.bytes = bytes.view, .moved = moved.view}, NULL));
    EACH_OF (moved, p, i, j)
        want(&moved, p, i, j,
             at(&bytes, planes - 1 - p, cols - 1 - j, i) +
                 floor(at(&bytes, p, j, rows - 1 - i) / 4));
    expect_wanted(&moved);
}

TEST(permutations)
{
    FOR_SHAPES(rotate, {1, 256, 192}, {3, 37, 70}, {50, 3, 6}, {2, 333, 21}, {1, 1, 1});
    FOR_SHAPES(permute, {2, 3, 211}, {16, 8, 16}, {7, 1, 5}, {1, 33, 1}, {40, 2, 33}, {3, 5, 999});
    FOR_SHAPES(shuffle, {1, 64, 256}, {3, 37, 70}, {50, 3, 6}, {2, 20, 21});
}

static void sum_groups(int64_t rows, int64_t groups, int64_t g)
{
    const Volume x = volume_in(C2D_FLOAT32, 2, rows, groups * g, layout, 0.37);
    const Volume z = volume(C2D_FLOAT32, 2, rows, groups);
    C2D_CHECK(boxes_group_sums(&(boxes_arrays){.x = x.view, .z = z.view}, (int)g, NULL));
    EACH_OF (z, p, i, j) {
        float sum = 0;
        for (int64_t k = 0; k < g; k++)
            sum += (float)at(&x, p, i, j * g + k);
        want(&z, p, i, j, sum);
    }
    expect_wanted(&z);
}

/* With a last group that may be partly the border. */
static void centre_groups(int64_t rows, int64_t cols, int64_t g)
{
    const Volume x = volume_in(C2D_FLOAT32, 1, rows, cols, layout, 0.37);
    const Volume y = volume(C2D_FLOAT32, 1, rows, cols);
    const boxes_arrays arrays = {.x = x.view, .y = y.view};
    C2D_CHECK(g == 4 ? boxes_centre_fours(&arrays, NULL)
                     : boxes_centre_groups(&arrays, (int)g, NULL));
    EACH_ELEMENT (i, group, rows, (cols + g - 1) / g) {
        float top = -INFINITY, sum = 0;
        for (int64_t j = group * g; j < (group + 1) * g; j++)
            top = fmaxf(top, j < cols ? (float)at(&x, 0, i, j) : 2);
        for (int64_t j = group * g; j < (group + 1) * g; j++)
            sum += (j < cols ? (float)at(&x, 0, i, j) : 2) - top;
        for (int64_t j = group * g; j < (group + 1) * g && j < cols; j++)
            want(&y, 0, i, j, (float)at(&x, 0, i, j) - sum);
    }
    expect_wanted(&y);
}

TEST(an_exact_sum_keeps_its_order)
{
    FOR_SHAPES(sum_groups, {30, 50, 3}, {9, 7, 64}, {5, 8, 1001}, {1, 1, 20000}, {40, 1, 1});
    FOR_SHAPES(centre_groups, {20, 600, 3}, {11, 640, 64}, {70, 83, 83}, {3, 3000, 1500},
               {9, 50, 8}, {40, 444, 4});
}

/* Its kept maxima have the name of those of centre_groups, and another type. */
TEST(two_ops_keep_their_own_groups)
{
    const int16_t values[] = {3, 9, 4, 7, 1};
    const boxes_arrays arrays = {.n = pitched(C2D_INT16, 1, 5, values),
                                 .m = pitched(C2D_INT32, 1, 5, NULL)};
    C2D_CHECK(boxes_centre_integers(&arrays, 3, NULL));
    const int32_t *const found = fetch(arrays.m), expected[] = {-6, 0, -5, 0, -6};
    for (int j = 0; j < COUNT(expected); j++)
        EXPECT_EQUAL(found[j], expected[j]);
}

/* One of its loops is the same for a whole group, and the other is not. */
static void rank_in_groups(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume n = volume(C2D_INT16, planes, rows, cols);
    const Volume m = volume(C2D_INT32, planes, rows, cols);
    C2D_CHECK(boxes_rank_in_groups(&(boxes_arrays){.n = n.view, .m = m.view}, NULL));
    EACH_OF (n, p, i, j) {
        double top = 0, rank = 0;
        for (int64_t k = j / 16 * 16; k < j / 16 * 16 + 16; k++)
            top = fmax(top, at(&n, p, i, k)), rank += at(&n, p, i, k) > at(&n, p, i, j);
        want(&m, p, i, j, top + rank);
    }
    expect_wanted(&m);
}

TEST(a_loop_may_compare_a_group_with_its_own_element)
{
    FOR_SHAPES(rank_in_groups, {1, 20, 160}, {3, 7, 16});
}

static void fold_tiles(int64_t tiles, int64_t d, int64_t g)
{
    const int64_t down = tiles > 1 ? 2 : 1;
    const Volume x = volume(C2D_FLOAT32, 1, down * d, tiles * g);
    const Volume n = volume(C2D_INT16, 1, down * d, tiles * g);
    const Volume m = volume(C2D_INT32, 1, down * d, tiles * g);
    const Volume pooled = volume(C2D_FLOAT32, 1, down, tiles);
    const Volume sums = volume(C2D_FLOAT32, 1, down, tiles);
    boxes_arrays arrays = {.x = x.view, .n = n.view, .m = m.view, .z = pooled.view};
    C2D_CHECK(boxes_pool_tiles(&arrays, (int)g, (int)d, NULL));
    C2D_CHECK(boxes_centre_tiles(&arrays, (int)g, (int)d, NULL));
    arrays.z = sums.view;
    C2D_CHECK(boxes_sum_tiles(&arrays, (int)g, (int)d, NULL));
    EACH_ELEMENT (i, j, down, tiles) {
        double x_top = 0, x_sum = 0, n_top = 0, n_sum = 0;
        EACH_ELEMENT (u, v, d, g) {
            const double of_x = at(&x, 0, d * i + u, g * j + v);
            const double of_n = at(&n, 0, d * i + u, g * j + v);
            x_top = fmax(x_top, of_x), x_sum += of_x, n_top = fmax(n_top, of_n), n_sum += of_n;
        }
        want(&pooled, 0, i, j, x_top + n_sum);
        want(&sums, 0, i, j, x_sum);
        EACH_ELEMENT (u, v, d, g)
            want(&m, 0, d * i + u, g * j + v, at(&n, 0, d * i + u, g * j + v) - n_top);
    }
    expect_wanted(&pooled), expect_wanted(&sums), expect_wanted(&m);
}

TEST(two_loops_over_a_tile)
{
    FOR_SHAPES(fold_tiles, {3, 32, 32}, {40, 3, 5}, {2, 20, 77}, {1, 130, 300}, {9, 1, 40},
               {5, 50, 1}, {1, 7, 9000});
}

static void unfold(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume x = volume(C2D_FLOAT32, planes, rows, cols);
    const Volume z = volume(C2D_FLOAT32, planes, 9, rows * cols);
    C2D_CHECK(boxes_unfold(&(boxes_arrays){.x = x.view, .z = z.view}, NULL));
    EACH_OF (z, p, i, j) {
        const int64_t row = j / cols + i / 3 - 1, col = j % cols - 2 * (i % 3) + 2;
        const bool is_inside = row >= 0 && row < rows && col >= 0 && col < cols;
        want(&z, p, i, j, is_inside ? at(&x, p, row, col) : 2);
    }
    expect_wanted(&z);
}

TEST(a_digit_gives_a_windows_offset)
{
    FOR_SHAPES(unfold, {2, 30, 41}, {1, 3, 700}, {30, 5, 4}, {1, 1, 1});
}

static void overlap_columns(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume x = volume(C2D_FLOAT32, planes, rows, cols);
    const Volume z = volume(C2D_FLOAT32, planes, cols, cols);
    C2D_CHECK(boxes_overlaps(&(boxes_arrays){.x = x.view, .z = z.view}, NULL));
    EACH_OF (z, p, i, j) {
        double sum = 0;
        for (int64_t k = 0; k < rows; k++)
            sum += fmin(at(&x, p, k, i), at(&x, p, k, j));
        want(&z, p, i, j, sum);
    }
    expect_wanted(&z);
}

TEST(a_few_long_sums_are_spread_over_many_blocks)
{
    FOR_SHAPES(overlap_columns, {1, 40001, 3}, {1, 70000, 1}, {2, 17000, 5}, {1, 300, 9});
}

static void reduce_columns(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume x = volume(C2D_FLOAT32, planes, rows, cols);
    const Volume y = volume(C2D_FLOAT32, planes, rows, cols);
    const Volume tops = volume(C2D_FLOAT32, planes, 1, cols);
    const Volume sums = volume(C2D_FLOAT32, planes, 1, cols);
    C2D_CHECK(
        boxes_centre_columns(&(boxes_arrays){.x = x.view, .y = y.view, .of_col = tops.view}, NULL));
    C2D_CHECK(boxes_column_sums(&(boxes_arrays){.x = x.view, .of_col = sums.view}, NULL));
    EACH_ELEMENT (p, j, planes, cols) {
        double top = 0, sum = 0;
        for (int64_t i = 0; i < rows; i++)
            top = fmax(top, at(&x, p, i, j)), sum += at(&x, p, i, j);
        want(&tops, p, 0, j, top);
        want(&sums, p, 0, j, sum);
        for (int64_t i = 0; i < rows; i++)
            want(&y, p, i, j, at(&x, p, i, j) - (sum - (double)rows * top));
    }
    expect_wanted(&y), expect_wanted(&tops), expect_wanted(&sums);
}

TEST(columns)
{
    FOR_SHAPES(reduce_columns, {300, 5, 7}, {2, 32, 200}, {1, 1100, 37}, {3, 5000, 3}, {1, 1, 9});
}

static void reduce_planes(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume n = volume(C2D_INT16, planes, rows, cols);
    const Volume within = volume(C2D_INT32, planes, rows, cols);
    const Volume across = volume(C2D_INT32, planes, rows, cols);
    C2D_CHECK(boxes_centre_planes(&(boxes_arrays){.n = n.view, .m = within.view}, NULL));
    C2D_CHECK(boxes_across_planes(&(boxes_arrays){.n = n.view, .m = across.view}, NULL));
    for (int64_t p = 0; p < planes; p++) {
        double top = 0, least = INFINITY, place = 0;
        EACH_ELEMENT (i, j, rows, cols) {
            top = fmax(top, at(&n, p, i, j));
            if (at(&n, p, i, j) < least)
                least = at(&n, p, i, j), place = (double)(i * cols + j);
        }
        EACH_ELEMENT (i, j, rows, cols)
            want(&within, p, i, j, at(&n, p, i, j) - top + place);
    }
    EACH_ELEMENT (i, j, rows, cols) {
        double top = 0;
        for (int64_t p = 0; p < planes; p++)
            top = fmax(top, at(&n, p, i, j));
        for (int64_t p = 0; p < planes; p++)
            want(&across, p, i, j, at(&n, p, i, j) - top);
    }
    expect_wanted(&within), expect_wanted(&across);
}

TEST(planes) { FOR_SHAPES(reduce_planes, {200, 3, 5}, {9, 32, 40}, {2, 141, 139}, {900, 1, 11}); }

static void go_along_lines(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume n = volume(C2D_INT16, planes, rows, cols);
    const Volume best = volume(C2D_INT32, planes, rows, 1);
    const Volume m = volume(C2D_INT32, planes, rows, cols);
    const boxes_arrays arrays = {.n = n.view, .of_row = best.view, .m = m.view};
    C2D_CHECK(boxes_best_of_rows(&arrays, NULL));
    C2D_CHECK(boxes_running(&arrays, NULL));
    EACH_ELEMENT (p, i, planes, rows) {
        int64_t place = 0;
        double sum = 0;
        for (int64_t j = 0; j < cols; j++) {
            place = at(&n, p, i, j) > at(&n, p, i, place) ? j : place;
            sum += at(&n, p, i, j);
            want(&m, p, i, j, at(&n, p, i, j) + (i ? at(&m, p, i - 1, j) : 0));
        }
        want(&best, p, i, 0, (double)place + sum);
    }
    expect_wanted(&best), expect_wanted(&m);
}

TEST(rows_and_scans)
{
    FOR_SHAPES(go_along_lines, {1, 3000, 3}, {40, 6, 24}, {2, 19, 331}, {1, 2, 30001}, {3, 5000, 2},
               {1, 70, 9});
}

static void scan_twice(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume x = volume(C2D_FLOAT32, planes, rows, cols);
    const Volume n = volume(C2D_INT16, planes, rows, cols);
    const Volume y = volume(C2D_FLOAT32, planes, rows, cols);
    C2D_CHECK(boxes_two_scans(&(boxes_arrays){.x = x.view, .n = n.view, .y = y.view}, NULL));
    EACH_ELEMENT (p, i, planes, rows) {
        double sum = 0, top = 0;
        for (int64_t j = 0; j < cols; j++) {
            sum += at(&x, p, i, j), top = fmax(top, at(&n, p, i, j));
            want(&y, p, i, j, sum - top);
        }
    }
    expect_wanted(&y);
}

TEST(scans_side_by_side) { FOR_SHAPES(scan_twice, {1, 2, 70001}, {3, 50, 300}, {1, 900, 7}); }

/* Of 0, 1 and -1, which keep the results exact, and show any two steps that change places. */
static double factor_for(double n, int forgotten) { return n == forgotten ? 0 : n < 50 ? -1 : 1; }

static void remember(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume x = volume(C2D_FLOAT32, planes, rows, cols);
    const Volume n = volume(C2D_INT16, planes, rows, cols);
    const Volume y = volume(C2D_FLOAT32, planes, rows, cols);
    const Volume memory = volume(C2D_FLOAT32, planes, rows, cols);
    const Volume brief = volume(C2D_BFLOAT16, planes, rows, cols);
    const boxes_arrays arrays = {
        .x = x.view, .n = n.view, .y = y.view, .memory = memory.view, .brief = brief.view};
    const int forgotten = planes > 1 ? 7 : -1;
    C2D_CHECK(boxes_remember(&arrays, forgotten, NULL));
    C2D_CHECK(boxes_remember_upwards(&arrays, forgotten, NULL));
    EACH_OF (x, p, i, j) {
        const double earlier = j ? at(&memory, p, i, j - 1) : 3;
        want(&memory, p, i, j, factor_for(at(&n, p, i, j), forgotten) * earlier + at(&x, p, i, j));
        want(&y, p, i, j, at(&memory, p, i, j) + at(&n, p, i, j));
    }
    EACH_ELEMENT (p, j, planes, cols) {
        double in_full = 0;
        for (int64_t i = rows - 1; i >= 0; i--) {
            in_full = factor_for(at(&n, p, i, j), forgotten) * in_full + at(&x, p, i, j);
            want(&brief, p, i, j, in_full);
        }
    }
    expect_wanted(&memory), expect_wanted(&y), expect_wanted(&brief);
}

TEST(linear_recurrences)
{
    FOR_SHAPES(remember, {1, 2, 40001}, {1, 30001, 3}, {1, 2500, 70}, {3, 40, 300}, {50, 6, 5},
               {1, 1, 1});
}

/* A thread's own elements add up to 0, for which the loop would never end. */
TEST(a_loop_sees_only_a_scans_true_result)
{
    enum { W = 8192 };
    static const int16_t n[W] = {12};
    const boxes_arrays arrays = {.n = pitched(C2D_INT16, 1, W, n),
                                 .m = pitched(C2D_INT32, 1, W, NULL)};
    C2D_CHECK(boxes_odd_part(&arrays, NULL));
    const int32_t *const m = fetch(arrays.m);
    for (int j = 0; j < W; j++)
        EXPECT_EQUAL(m[j], 3);
}

static int64_t odd_part(int64_t number) { return number / (number & -number); }

static void take_odd_parts(int64_t rows, int64_t groups, int64_t g)
{
    const int64_t cols = groups * g;
    int16_t *const ones = host_memory(rows * cols, sizeof *ones);
    float *const reals = host_memory(rows * cols, sizeof *reals);
    for (int64_t k = 0; k < rows * cols; k++)
        reals[k] = ones[k] = 1;
    const boxes_arrays arrays = {.n = pitched(C2D_INT16, rows, cols, ones),
                                 .x = pitched(C2D_FLOAT32, rows, cols, reals),
                                 .m = pitched(C2D_INT32, rows, cols, NULL),
                                 .z = pitched(C2D_FLOAT32, rows, groups, NULL),
                                 .of_row = pitched(C2D_INT32, rows, 1, NULL),
                                 .of_col = pitched(C2D_FLOAT32, 1, cols, NULL)};
    C2D_CHECK(boxes_odd_part_of_rows(&arrays, NULL));
    C2D_CHECK(boxes_odd_part_of_groups(&arrays, (int)g, NULL));
    C2D_CHECK(boxes_odd_part_of_columns(&arrays, NULL));
    C2D_CHECK(boxes_odd_part_of_planes(&arrays, NULL));
    const int32_t *const m = fetch(arrays.m), *const of_row = fetch(arrays.of_row);
    const float *const z = fetch(arrays.z), *const of_col = fetch(arrays.of_col);
    EACH_ELEMENT (i, j, rows, cols) {
        EXPECT_EQUAL(m[i * cols + j], 1 + odd_part(cols));
        EXPECT_EQUAL(z[i * groups + j / g], odd_part(g));
        EXPECT_EQUAL(of_col[j], odd_part(rows));
        EXPECT_EQUAL(of_row[i], cols + odd_part(rows * cols));
    }
    release_test_arrays();
}

/* Threads without a line have a total of 0, and so have all blocks but one that share a line. */
TEST(a_loop_sees_only_true_totals)
{
    const int64_t shapes[][3] = {{1, 1, 24}, {3, 1, 100}, {70, 3, 6}, {600, 1, 3}, {1, 1, 600000}};
    for (int k = 0; k < COUNT(shapes); k++)
        take_odd_parts(shapes[k][0], shapes[k][1], shapes[k][2]);
}

/* The factors of the steps after it multiply to more than a float32 holds. */
TEST(a_recurrence_stays_at_0_after_a_reset)
{
    enum { W = 8192, RESET = 300, RESUMPTION = 900 };
    static float factors[W], terms[W];
    for (int j = 0; j < W; j++) {
        factors[j] = j == RESET ? 0 : j > RESET && j < RESUMPTION ? 2 : 1;
        terms[j] = j < RESET || j >= RESUMPTION;
    }
    const boxes_arrays arrays = {.x = pitched(C2D_FLOAT32, 1, W, terms),
                                 .y = pitched(C2D_FLOAT32, 1, W, factors),
                                 .memory = pitched(C2D_FLOAT32, 1, W, NULL)};
    C2D_CHECK(boxes_grow(&arrays, NULL));
    const float *const memory = fetch(arrays.memory);
    for (int j = 0; j < W; j++)
        EXPECT_EQUAL(memory[j], j < RESET ? j + 4 : j < RESUMPTION ? 0 : j - RESUMPTION + 1);
}

static void sum_halves(int64_t rows, int64_t length, int64_t others)
{
    const Volume x = volume(C2D_FLOAT16, 1, rows, length);
    const Volume w = volume(C2D_FLOAT32, 1, others, length);
    const Volume sums = volume(C2D_FLOAT32, 1, rows, 1), least = volume(C2D_INT32, 1, rows, 1);
    const boxes_arrays arrays = {
        .halves = x.view, .w = w.view, .z = sums.view, .of_row = least.view};
    C2D_CHECK(boxes_least_gap(&arrays, NULL));
    C2D_CHECK(boxes_half_sums(&arrays, NULL));
    EACH_ELEMENT (i, j, rows, others) {
        double sum = 0, gap = 0;
        for (int64_t k = 0; k < length; k++)
            sum += at(&x, 0, i, k), gap += fabs(at(&x, 0, i, k) - at(&w, 0, j, k));
        want(&sums, 0, i, 0, sum);
        want(&least, 0, i, 0, j ? fmin(gap, at(&least, 0, i, 0)) : gap);
    }
    expect_wanted(&sums), expect_wanted(&least);
}

TEST(lines_that_no_block_holds_are_read_again)
{
    FOR_SHAPES(sum_halves, {9, 20001, 3}, {70, 3837, 6}, {2, 40000, 1}, {30, 300, 2});
}

static void multiply(int64_t rows, int64_t length, int64_t others)
{
    const Volume x = volume(C2D_FLOAT32, 1, rows, length),
                 w = volume(C2D_FLOAT32, 1, others, length);
    const Volume z = volume(C2D_FLOAT32, 1, rows, others), least = volume(C2D_INT32, 1, rows, 1);
    const boxes_arrays arrays = {.x = x.view, .w = w.view, .z = z.view, .of_row = least.view};
    C2D_CHECK(boxes_product(&arrays, NULL));
    C2D_CHECK(boxes_nearest(&arrays, NULL));
    EACH_ELEMENT (i, j, rows, others) {
        float sum = 0;
        double distance = 0;
        for (int64_t k = 0; k < length; k++) {
            sum += (float)(at(&x, 0, i, k) * at(&w, 0, j, k));
            distance += fabs(at(&x, 0, i, k) - at(&w, 0, j, k));
        }
        want(&z, 0, i, j, sum);
        want(&least, 0, i, 0, j ? fmin(distance, at(&least, 0, i, 0)) : distance);
    }
    expect_wanted(&z), expect_wanted(&least);
}

TEST(products)
{
    FOR_SHAPES(multiply, {700, 5, 5}, {90, 16, 16}, {37, 1501, 3}, {3, 200, 1}, {2, 77, 90},
               {33, 4200, 2});
}

/* The sums pass 2^24, so their order shows. */
static void multiply_halves(int64_t rows, int64_t length, int64_t others)
{
    const Volume halves = volume(C2D_FLOAT16, 1, rows, length);
    const Volume w = volume(C2D_FLOAT32, 1, others, length);
    const Volume z = volume(C2D_FLOAT32, 1, rows, others);
    C2D_CHECK(boxes_mixed_product(&(boxes_arrays){.halves = halves.view, .w = w.view, .z = z.view},
                                  NULL));
    EACH_ELEMENT (i, j, rows, others) {
        float sum = 0;
        for (int64_t k = 0; k < length; k++)
            sum += (float)(at(&halves, 0, i, k) * at(&w, 0, j, k));
        want(&z, 0, i, j, sum);
    }
    expect_wanted(&z);
}

TEST(products_of_narrow_rows)
{
    FOR_SHAPES(multiply_halves, {21, 3001, 3}, {90, 133, 6}, {5, 4096, 2});
}

static int64_t mirrored(int64_t index, int64_t size)
{
    while (size > 1 && (index < 0 || index >= size))
        index = index < 0 ? -index : 2 * size - 2 - index;
    return size > 1 ? index : 0;
}

static void read_around(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume x = volume(C2D_FLOAT32, planes, rows, cols),
                 n = volume(C2D_INT16, planes, rows, cols);
    const Volume bytes = volume(C2D_UINT8, planes, rows, cols);
    const Volume z = volume(C2D_FLOAT32, planes / 2 + 1, rows, cols + 2);
    const Volume m = volume(C2D_INT32, planes, rows, cols),
                 picked = volume(C2D_INT32, planes, rows, cols);
    boxes_arrays arrays = {.x = x.view, .z = z.view, .n = n.view, .bytes = bytes.view, .m = m.view};
    C2D_CHECK(boxes_window(&arrays, NULL));
    C2D_CHECK(boxes_along_rows(&arrays, NULL));
    arrays.m = picked.view;
    C2D_CHECK(boxes_resize(&arrays, NULL));
    EACH_OF (z, p, i, j) {
        double sum = 0;
        EACH_ELEMENT (dp, di, 3, 4) {
            const int64_t plane = 2 * p + dp - 1, row = i + di - 1;
            const bool is_inside =
                plane >= 0 && plane < planes && row >= 0 && row < rows && j >= 1 && j <= cols;
            sum += (double)(di + 3 * dp - 4) * (is_inside ? at(&x, plane, row, j - 1) : 2);
        }
        want(&z, p, i, j, sum);
    }
    EACH_OF (m, p, i, j) {
        double sum = at(&bytes, p, lesser(i + 1, rows - 1), j);
        for (int v = -3; v <= 2; v++)
            sum += v * at(&n, p, i, mirrored(j + 2 * v, cols));
        want(&m, p, i, j, sum);
        want(&picked, p, i, j, at(&bytes, p, i * i / rows, (j * 7 + i) % cols));
    }
    expect_wanted(&z), expect_wanted(&m), expect_wanted(&picked);
}

TEST(windows_and_gathers)
{
    FOR_SHAPES(read_around, {70, 9, 14}, {19, 33, 41}, {16, 2, 700}, {40, 1, 3}, {2, 50, 64});
}

static void add_to_window(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume n = volume(C2D_INT16, planes, rows, cols);
    const Volume bytes = volume(C2D_UINT8, planes, rows, cols);
    const Volume m = volume(C2D_INT32, planes, rows, cols);
    const Volume y = volume(C2D_FLOAT32, planes, rows, cols);
    C2D_CHECK(boxes_window_and_more(
        &(boxes_arrays){.n = n.view, .bytes = bytes.view, .m = m.view, .y = y.view}, NULL));
    EACH_OF (y, p, i, j) {
        double sum = at(&m, p, i, j) - at(&bytes, p, rows - 1 - i, j) + (double)i;
        EACH_ELEMENT (u, v, 3, 3)
            sum += at(&n, p, mirrored(i + u - 1, rows), mirrored(j + v - 1, cols));
        want(&y, p, i, j, sum);
    }
    expect_wanted(&y);
}

TEST(lines_that_are_shorter_than_a_step)
{
    FOR_SHAPES(add_to_window, {300, 7, 7}, {41, 4, 9}, {9, 5, 40}, {50, 3, 3});
    FOR_SHAPES(read_around, {7, 7, 4}, {13, 5, 6}, {90, 4, 5});
}

static void take_halves(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume halves = volume(C2D_FLOAT16, planes, rows, cols);
    const Volume fewer = volume(C2D_BFLOAT16, planes, rows / 3 + 1, cols / 2 + 1);
    const boxes_arrays arrays = {.halves = halves.view, .fewer = fewer.view};
    C2D_CHECK(boxes_pool_halves(&arrays, NULL));
    EACH_OF (fewer, p, i, j) {
        double sum = -at(&halves, p, i % rows, (j + 1) % cols);
        EACH_ELEMENT (u, v, 4, 3)
            sum += at(&halves, p, (3 * i + u - 2 + 2 * rows) % rows, (2 * j + v - 1 + cols) % cols);
        want(&fewer, p, i, j, sum);
    }
    expect_wanted(&fewer);

    C2D_CHECK(boxes_centre_halves(&arrays, NULL));
    EACH_ELEMENT (p, j, planes, cols) {
        double top = 0;
        for (int64_t i = 0; i < rows; i++)
            top = fmax(top, at(&halves, p, i, j));
        for (int64_t i = 0; i < rows; i++)
            want(&halves, p, i, j, at(&halves, p, i, j) - top);
    }
    expect_wanted(&halves);
}

TEST(halves_with_strides_and_in_place)
{
    FOR_SHAPES(take_halves, {150, 7, 9}, {3, 40, 64}, {2, 1900, 5}, {4, 2, 2}, {1, 9, 1001},
               {60, 14, 9});
}
