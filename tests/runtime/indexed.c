/* Stores to any index: those outside the target are dropped. */
#include "batches.h"

#include <math.h>

#include "volumes.h"

enum { H = 37, W = 1001 };

static int32_t near_or_wild(int64_t size)
{
    const int32_t wild[] = {-1, (int32_t)size, INT32_MIN, INT32_MAX, 1 << 30, 1 << 16 | 1};
    const uint32_t kind = random_below(20);
    return kind < COUNT(wild) ? wild[kind] : kind < 12 ? 0 : (int32_t)random_below((uint32_t)size);
}

static c2d_array target(c2d_type type, int64_t rows, int64_t cols)
{
    const size_t size = c2d_type_size(type);
    return guarded(type, rows, cols, (size_t)(cols + 2) * size, size,
                   host_memory(rows * cols, size));
}

static void scatter_into(int64_t rows, int64_t cols)
{
    int64_t *const index = host_memory(H * W, sizeof *index);
    int32_t *const counts = host_memory(rows * cols, sizeof *counts), *const highest = host_memory(
                                                                          rows * cols,
                                                                          sizeof *highest);
    EACH_ELEMENT (i, j, H, W) {
        const int64_t row = near_or_wild(rows), col = near_or_wild(cols);
        index[i * W + j] = (int64_t)((uint64_t)row << 32 | (uint32_t)col);
        if (row >= 0 && row < rows && col >= 0 && col < cols) {
            counts[row * cols + col]++;
            highest[row * cols + col] =
                j > highest[row * cols + col] ? (int32_t)j : highest[row * cols + col];
        }
    }
    const batches_arrays m = {.index = pitched(C2D_INT64, H, W, index),
                              .bins = target(C2D_INT32, rows, cols),
                              .marks = target(C2D_UINT8, rows, cols),
                              .highest = target(C2D_INT16, rows, cols)};
    C2D_CHECK(batches_scatter(&m, NULL));
    C2D_CHECK(batches_scatter_far(&m, NULL)); /* where only the indices with a row of 0 land */
    const int32_t *const bins = fetch(m.bins);
    const uint8_t *const marks = fetch(m.marks);
    const int16_t *const found_highest = fetch(m.highest);
    for (int64_t k = 0; k < rows * cols; k++) {
        EXPECT_EQUAL(bins[k], (k < cols ? 2 : 3) * counts[k]);
        EXPECT_EQUAL(marks[k], counts[k] ? 7 : 0);
        EXPECT_EQUAL(found_highest[k], highest[k]);
    }
}

TEST(wild_indices_land_nowhere)
{
    scatter_into(1, 1);
    scatter_into(3, 33);
    scatter_into(5, 999);
    scatter_into(300, 301);
}

TEST(an_empty_target_takes_nothing)
{
    const c2d_array around = pitched(C2D_INT32, 1, 4, NULL);
    const batches_arrays m = {.index = pitched(C2D_INT64, H, W, NULL),
                              .bins = window(around, 0, 2, 1, 0)};
    C2D_CHECK(batches_scatter_far(&m, NULL));
    EXPECT_EQUAL(((int32_t *)fetch(around))[2], 0);
}

static void tally(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume picks = volume(C2D_UINT8, planes, rows, cols);
    const Volume tallies = volume(C2D_INT16, planes, 1, 20),
                 weights =
                     rows < 1000 ? volume(C2D_FLOAT32, 1, 3, 9) : volume(C2D_FLOAT32, 1, 4, 1600);
    C2D_CHECK(batches_tally(
        &(batches_arrays){.picks = picks.view, .tallies = tallies.view, .weights = weights.view},
        NULL));
    EACH_OF (picks, p, i, j) {
        const int64_t pick = (int64_t)at(&picks, p, i, j);
        if (pick < 20)
            want(&tallies, p, 0, pick, at(&tallies, p, 0, pick) + 1);
        if (pick % 4 < weights.sizes[1] && pick / 4 < weights.sizes[2])
            want(&weights, 0, pick % 4, pick / 4, at(&weights, 0, pick % 4, pick / 4) - 0.5);
    }
    expect_wanted(&tallies), expect_wanted(&weights);
}

/* Enough for the CPU's threads to share the planes, and to share each of them. */
TEST(large_sums_go_on_from_what_the_target_held) { FOR_SHAPES(tally, {70, 40, 50}, {1, 400, 400}); }

/* On a GPU, all but the last row of the weights then have bins. */
TEST(a_target_may_nearly_fit_in_shared_memory) { tally(1, 1300, 1300); }

/* The indices come in runs, and some lie outside. */
static void add_rows(int64_t rows, int64_t cols, int64_t targets)
{
    const Volume a = volume(C2D_FLOAT32, 1, rows, cols);
    const Volume weights = volume(C2D_FLOAT32, 1, targets, cols);
    const Volume highest = volume(C2D_INT16, 1, targets, cols);
    int32_t *const places = host_memory(rows, sizeof *places);
    for (int64_t i = 0; i < rows; i++)
        places[i] = i && random_below(3) ? places[i - 1] : near_or_wild(targets);
    C2D_CHECK(batches_add_rows(&(batches_arrays){.a = a.view,
                                                 .places = pitched(C2D_INT32, rows, 1, places),
                                                 .weights = weights.view,
                                                 .highest = highest.view},
                               NULL));
    EACH_ELEMENT (i, j, rows, cols) {
        const int64_t row = places[i];
        if (row < 0 || row >= targets)
            continue;
        want(&weights, 0, row, j, at(&weights, 0, row, j) + at(&a, 0, i, j));
        want(&highest, 0, row, j, fmax(at(&highest, 0, row, j), at(&a, 0, i, j)));
    }
    expect_wanted(&weights), expect_wanted(&highest);
}

TEST(whole_rows)
{
    FOR_SHAPES(add_rows, {1001, 77, 300}, {3, 640, 90}, {2000, 5, 4000}, {99, 40, 3});
}
