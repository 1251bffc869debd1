/* Users keep generated files in their own repositories, so the runtime must go on serving them. */
#include <string.h>

#include "abi_1/every.h"
#include "abi_1/kept.h"
#include "arrays.h"

/* With a[i][j] = 3 * i + j. */
static void expect_ops(int rows, int cols)
{
    int32_t *const values = host_memory(rows * cols, sizeof *values);
    EACH_ELEMENT (i, j, rows, cols)
        values[i * cols + j] = (int32_t)(3 * i + j);
    const kept_arrays m = {.a = pitched(C2D_INT32, rows, cols, values),
                           .b = pitched(C2D_INT32, rows, cols, NULL),
                           .along = pitched(C2D_INT32, 1, cols, NULL)};
    C2D_CHECK(kept_shift(&m, NULL));
    const int32_t *const shifted = fetch(m.b);
    C2D_CHECK(kept_centre(&m, NULL));
    const int32_t *const centred = fetch(m.b);
    C2D_CHECK(kept_total(&m, NULL));
    const int32_t *const totals = fetch(m.along);
    EACH_ELEMENT (i, j, rows, cols) {
        EXPECT_EQUAL(shifted[i * cols + j], j + 1 < cols ? 4 * i + j + 1 : i);
        EXPECT_EQUAL(centred[i * cols + j], j - (cols - 1));
        EXPECT(totals[j] == 3 * rows * (rows - 1) / 2 + rows * j);
    }
}

TEST(narrow_rows) { expect_ops(50, 7); }
TEST(long_rows) { expect_ops(4, 25000); }

static int32_t *small_numbers(int64_t count)
{
    int32_t *const numbers = host_memory(count, sizeof *numbers);
    for (int64_t k = 0; k < count; k++)
        numbers[k] = (int32_t)random_below(100);
    return numbers;
}

static int64_t clamped(int64_t index, int64_t size)
{
    return index < 0 ? 0 : index < size ? index : size - 1;
}

static void expect_element_wise_schedules(int64_t H, int64_t W)
{
    const int64_t half_cols = (W + 1) / 2;
    const int32_t *const a = small_numbers(H * W);
    const int32_t *const down = small_numbers(H);
    const int32_t *const along = small_numbers(W);
    const uint8_t *const half = random_bytes((H + 1) * half_cols);
    const every_arrays m = {.a = guarded(C2D_INT32, H, W, (size_t)(4 * W + 12), 4, a),
                            .b = guarded(C2D_INT32, H, W, (size_t)(4 * W + 16), 0, NULL),
                            .down = pitched(C2D_INT32, H, 1, down),
                            .along = pitched(C2D_INT32, 1, W, along),
                            .one = pitched(C2D_INT32, 1, 1, (int32_t[]){9}),
                            .turned = pitched(C2D_INT32, W, H, NULL),
                            .half =
                                pitched(C2D_CHANNELS(C2D_UINT8, 2), (H + 1) / 2, half_cols, half),
                            .rgb = pitched(C2D_CHANNELS(C2D_UINT8, 3), H, W, NULL)};
    C2D_CHECK(every_packs(&m, NULL));
    const int32_t *const broadcast = fetch(m.b);
    C2D_CHECK(every_coarse(&m, NULL));
    const uint8_t *const rgb = fetch(m.rgb);
    C2D_CHECK(every_stacks(&m, NULL));
    const int32_t *const stencil = fetch(m.b);
    C2D_CHECK(every_window(&m, 1, NULL));
    const int32_t *const windows = fetch(m.b);
    C2D_CHECK(every_squares(&m, NULL));
    const int32_t *const turned = fetch(m.turned);
    EACH_ELEMENT (i, j, H, W) {
        const int64_t at = i * W + j;
        EXPECT_EQUAL(broadcast[at], a[at] + down[i] * along[j] + 9 + i * j);
        EXPECT(memcmp(&rgb[3 * at], &half[2 * (i / 2 * half_cols + j / 2)], 2) == 0);
        EXPECT_EQUAL(stencil[at], a[at] + a[clamped(i - 1, H) * W + j] +
                                      rgb[3 * ((i + 1) % H * W + (j + 1) % W) + 1]);
        EXPECT_EQUAL(windows[at],
                     a[i * W + clamped(j - 1, W)] + a[at] + a[i * W + clamped(j + 1, W)]);
        EXPECT_EQUAL(turned[j * H + i], a[at]);
    }
}

TEST(element_wise_schedules)
{
    expect_element_wise_schedules(70, 131);
    expect_element_wise_schedules(3, 5);
}

/* With a[i][j] = i - j. */
static void expect_reduction_schedules(int64_t H, int64_t W)
{
    int32_t *const a = host_memory(H * W, sizeof *a);
    EACH_ELEMENT (i, j, H, W)
        a[i * W + j] = (int32_t)(i - j);
    const every_arrays m = {.a = pitched(C2D_INT32, H, W, a),
                            .b = pitched(C2D_INT32, H, W, NULL),
                            .down = pitched(C2D_INT32, H, 1, NULL),
                            .along = pitched(C2D_INT32, 1, W, NULL),
                            .one = pitched(C2D_INT32, 1, 1, NULL)};
    C2D_CHECK(every_rows(&m, NULL));
    C2D_CHECK(every_kept_rows(&m, NULL));
    C2D_CHECK(every_columns(&m, NULL));
    const int32_t *const b = fetch(m.b);
    const int32_t *const down = fetch(m.down);
    const int32_t *const along = fetch(m.along);
    EXPECT(*(int32_t *)fetch(m.one) == (H - 1) * W - W * (W - 1) / 2);
    EACH_ELEMENT (i, j, H, W)
        EXPECT(b[i * W + j] == -j && down[i] == W - 1 && along[j] == 4 + H - 1 - j);
}

TEST(reduction_schedules)
{
    expect_reduction_schedules(300, 33);
    expect_reduction_schedules(2, 40000);
}

/* Rows of each kind: empty, bundled, whole and split. With x[i][j] = j + 1 and s[i] = i. */
TEST(jagged_schedules)
{
    static const int64_t lengths[] = {3, 0, 40, 1, 3000, 0, 2, 51000, 7};
    enum { N = COUNT(lengths) };
    const c2d_offsets *const rows = rows_of(lengths, N);
    int32_t *const x = host_memory(c2d_offsets_total(rows), sizeof *x);
    int32_t *next = x;
    int64_t total = 0;
    EACH_ELEMENT (i, j, N, lengths[i])
        total += (*next++ = (int32_t)j + 1) + j;
    const every_arrays m = {.x = jagged(C2D_INT32, rows, x),
                            .y = jagged(C2D_INT32, rows, NULL),
                            .bytes = jagged(C2D_UINT8, rows, NULL),
                            .wide = jagged(C2D_CHANNELS(C2D_FLOAT64, 4), rows, NULL),
                            .s = pitched(C2D_INT32, N, 1, (int32_t[]){0, 1, 2, 3, 4, 5, 6, 7, 8}),
                            .one = pitched(C2D_INT32, 1, 1, NULL)};
    C2D_CHECK(every_jagged(&m, NULL));
    const int32_t *const located = fetch(m.y);
    C2D_CHECK(every_jagged_bytes(&m, NULL));
    const uint8_t *const bytes = fetch(m.bytes);
    C2D_CHECK(every_whole(&m, NULL));
    EXPECT(*(int32_t *)fetch(m.one) == (int32_t)total);
    C2D_CHECK(every_bundles(&m, NULL));
    const int32_t *const lowered = fetch(m.y);
    C2D_CHECK(every_column(&m, 5, NULL));
    const int32_t *const marked = fetch(m.x);
    int64_t at = 0;
    EACH_ELEMENT (i, j, N, lengths[i]) {
        EXPECT(located[at] == (j + 1) * i + j + lengths[i] && bytes[at] == i && lowered[at] == j);
        EXPECT(marked[at++] == (j == 2 ? lengths[i] * (lengths[i] + 1) / 2 + 5 : j + 1));
    }
}
