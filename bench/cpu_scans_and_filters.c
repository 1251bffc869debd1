/* Rows that change, scans, filters and indexed stores. A plain loop has threads only where its rows
 * are independent. */
#include <stdio.h>

#include "cpu_harness.h"
#include "scans_and_filters.h"

enum { VALUES = 1 << 24, SIDE = 1 << 12 };

typedef struct batch {
    c2d_array values, offsets, kept_offsets; /* each one row */
    int64_t rows;
    c2d_offsets *structure, *kept;
    c2d_array grid, bytes, index;
} batch;

static c2d_array with_new_rows(const batch *b)
{
    C2D_CHECK(c2d_offsets_set_csr(b->structure, b->offsets.data, C2D_INT64, b->rows, NULL));
    return c2d_wrap_jagged(b->values.data, C2D_FLOAT32, b->structure);
}

static void our_sums(const void *inputs, c2d_array s)
{
    C2D_CHECK(scans_and_filters_sums(
        &(scans_and_filters_arrays){.x = with_new_rows(inputs), .s = s}, NULL));
}

static void plain_sums(const void *inputs, c2d_array s)
{
    const batch *const b = inputs;
    const int64_t *const starts = b->offsets.data;
    const float *const x = b->values.data;
#pragma omp parallel for
    for (int64_t i = 0; i < b->rows; i++) {
        float sum = 0;
        for (int64_t k = starts[i]; k < starts[i + 1]; k++)
            sum += x[k];
        ((float *)s.data)[i] = sum;
    }
}

static void our_running(const void *inputs, c2d_array y)
{
    const c2d_array x = with_new_rows(inputs);
    y = c2d_wrap_jagged(y.data, C2D_FLOAT32, x.structure);
    C2D_CHECK(scans_and_filters_running(&(scans_and_filters_arrays){.x = x, .y = y}, NULL));
}

static void plain_running(const void *inputs, c2d_array y)
{
    const batch *const b = inputs;
    const int64_t *const starts = b->offsets.data;
    const float *const x = b->values.data;
#pragma omp parallel for
    for (int64_t i = 0; i < b->rows; i++) {
        float sum = 0;
        for (int64_t k = starts[i]; k < starts[i + 1]; k++)
            ((float *)y.data)[k] = sum += x[k];
    }
}

static void our_select(const void *inputs, c2d_array good)
{
    good = c2d_wrap_jagged(good.data, C2D_FLOAT32, ((const batch *)inputs)->kept);
    C2D_CHECK(scans_and_filters_select(
        &(scans_and_filters_arrays){.x = with_new_rows(inputs), .good = good}, NULL));
}

static void plain_select(const void *inputs, c2d_array good)
{
    const batch *const b = inputs;
    const int64_t *const starts = b->offsets.data;
    const float *const x = b->values.data;
    for (int64_t i = 0, kept = 0; i < b->rows; i++) {
        for (int64_t k = starts[i]; k < starts[i + 1]; k++)
            if (x[k] < 0.75F)
                ((float *)good.data)[kept++] = x[k];
        ((int64_t *)b->kept_offsets.data)[i + 1] = kept;
    }
}

static void our_along(const void *inputs, c2d_array sums)
{
    C2D_CHECK(scans_and_filters_along(
        &(scans_and_filters_arrays){.a = ((const batch *)inputs)->grid, .b = sums}, NULL));
}

static void plain_along(const void *inputs, c2d_array sums)
{
#pragma omp parallel for
    for (int64_t i = 0; i < SIDE; i++) {
        const float *const x = C2D_ROW(float, ((const batch *)inputs)->grid, i);
        float *const y = C2D_ROW(float, sums, i), sum = 0;
        for (int64_t j = 0; j < SIDE; j++)
            y[j] = sum += x[j];
    }
}

static void our_down(const void *inputs, c2d_array sums)
{
    C2D_CHECK(scans_and_filters_down(
        &(scans_and_filters_arrays){.a = ((const batch *)inputs)->grid, .b = sums}, NULL));
}

static void plain_down(const void *inputs, c2d_array sums)
{
    for (int64_t i = 0; i < SIDE; i++) {
        const float *const x = C2D_ROW(float, ((const batch *)inputs)->grid, i);
        const float *const above = i ? C2D_ROW(float, sums, i - 1) : NULL;
        float *const y = C2D_ROW(float, sums, i);
        for (int64_t j = 0; j < SIDE; j++)
            y[j] = above ? above[j] + x[j] : x[j];
    }
}

static void our_count(const void *inputs, c2d_array levels)
{
    const scans_and_filters_arrays m = {.bytes = ((const batch *)inputs)->bytes, .levels = levels};
    C2D_CHECK(scans_and_filters_count_bytes(&m, NULL));
}

static void plain_count(const void *inputs, c2d_array levels)
{
    for (int64_t i = 0; i < SIDE; i++) {
        const uint8_t *const bytes = C2D_ROW(uint8_t, ((const batch *)inputs)->bytes, i);
        for (int64_t j = 0; j < SIDE; j++)
            ((int32_t *)levels.data)[bytes[j]]++;
    }
}

static void our_scatter(const void *inputs, c2d_array totals)
{
    const batch *const b = inputs;
    const scans_and_filters_arrays m = {.a = b->grid, .index = b->index, .totals = totals};
    C2D_CHECK(scans_and_filters_scatter(&m, NULL));
}

static void plain_scatter(const void *inputs, c2d_array totals)
{
    const batch *const b = inputs;
    for (int64_t i = 0; i < SIDE; i++) {
        const float *const x = C2D_ROW(float, b->grid, i);
        const int32_t *const index = C2D_ROW(int32_t, b->index, i);
        for (int64_t j = 0; j < SIDE; j++)
            ((float *)totals.data)[index[j]] += x[j];
    }
}

static c2d_array shape(c2d_type type, int64_t rows, int64_t cols)
{
    return c2d_wrap(NULL, type, rows, cols, 0, C2D_CPU);
}

static void race_rows(batch b, int longest)
{
    C2D_CHECK(c2d_alloc(&b.offsets, C2D_INT64, 1, VALUES, C2D_DENSE, C2D_CPU));
    C2D_CHECK(c2d_alloc(&b.kept_offsets, C2D_INT64, 1, VALUES, C2D_DENSE, C2D_CPU));
    int64_t *const starts = b.offsets.data;
    for (; starts[b.rows] + longest < VALUES; b.rows++)
        starts[b.rows + 1] = starts[b.rows] + ((int32_t *)b.index.data)[b.rows] % (longest + 1);
    C2D_CHECK(c2d_offsets_reserve(&b.structure, b.rows, VALUES, C2D_CPU));
    C2D_CHECK(c2d_offsets_reserve(&b.kept, b.rows, VALUES, C2D_CPU));

    const struct {
        const char *name;
        contender *ours, *plain;
        c2d_array like;
    } jobs[] = {{"row sums", our_sums, plain_sums, shape(C2D_FLOAT32, b.rows, 1)},
                {"row_cumsum", our_running, plain_running, b.values},
                {"keep half", our_select, plain_select, b.values}};
    for (int k = 0; k < 3; k++) {
        char name[80];
        snprintf(name, sizeof name, "new offsets and %s, rows of 0..%d", jobs[k].name, longest);
        race(name, jobs[k].ours, jobs[k].plain, &b, jobs[k].like);
    }
    C2D_CHECK(c2d_offsets_free(b.structure));
    C2D_CHECK(c2d_offsets_free(b.kept));
    C2D_CHECK(c2d_free(&b.offsets));
    C2D_CHECK(c2d_free(&b.kept_offsets));
}

void race_scans_and_filters(void)
{
    batch b = {.values = random_array(C2D_FLOAT32, 1, VALUES),
               .grid = random_array(C2D_FLOAT32, SIDE, SIDE),
               .bytes = random_array(C2D_UINT8, SIDE, SIDE),
               .index = random_array(C2D_INT32, SIDE, SIDE)};
    race_rows(b, 200);
    race_rows(b, 10);
    race("row_cumsum, 4096 x 4096", our_along, plain_along, &b, b.grid);
    race("col_cumsum, 4096 x 4096", our_down, plain_down, &b, b.grid);
    race("histogram of bytes", our_count, plain_count, &b, shape(C2D_INT32, 1, 256));
    race("float32 += into 2^20 bins", our_scatter, plain_scatter, &b,
         shape(C2D_FLOAT32, 1, 1 << 20));
    C2D_CHECK(c2d_free(&b.values));
    C2D_CHECK(c2d_free(&b.grid));
    C2D_CHECK(c2d_free(&b.bytes));
    C2D_CHECK(c2d_free(&b.index));
}
