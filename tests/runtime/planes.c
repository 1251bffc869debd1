/* Planes, jagged planes and strides, through the C API. */
#include <string.h>

#include "stacks.h"
#include "volumes.h"

enum { P = 3, H = 5, W = 37, ELEMENTS = P * H * W, INT = sizeof(int32_t) };

static int32_t *counting(int64_t count)
{
    int32_t *const values = host_memory(count, INT);
    for (int32_t k = 0; k < count; k++)
        values[k] = k;
    return values;
}

static c2d_array line_of(int64_t count, const void *values)
{
    return pitched(C2D_INT32, 1, count, values);
}

/* In 2 * ELEMENTS integers. */
static const Layout layouts[] = {
    {0, {H * W, W, 1}},               /* dense */
    {0, {1, P, P *H}},                /* Fortran's order */
    {0, {H * W, 1, H}},               /* transposed */
    {(H - 1) * W, {H * W, -W, 1}},    /* bottom-up */
    {ELEMENTS - 1, {-H * W, -W, -1}}, /* backwards in every way */
    {1, {2 * H * W, 2 * W, 2}},       /* one of two channels */
    {H * W, {2 * H * W, W, 1}},       /* every second plane */
    {0, {W, P *W, 1}},                /* planes side by side */
};

static c2d_array laid_out(c2d_array memory, Layout kind)
{
    return strided(memory, kind.first, (int64_t[]){P, H, W}, kind.steps);
}

static int32_t place_in(Layout kind, int64_t p, int64_t i, int64_t j)
{
    return (int32_t)(kind.first + p * kind.steps[0] + i * kind.steps[1] + j * kind.steps[2]);
}

TEST(ops_and_copies_go_from_any_layout_to_any_other)
{
    const c2d_array source = line_of(2 * ELEMENTS, counting(2 * ELEMENTS));
    const c2d_array flat = pitched(C2D_INT32, H, W, counting(H * W));
    EACH_ELEMENT (from, to, COUNT(layouts), COUNT(layouts)) {
        const Layout in = layouts[from], out = layouts[to];
        const c2d_array a = laid_out(source, in);
        c2d_array memory[3];
        for (int k = 0; k < COUNT(memory); k++)
            memory[k] = line_of(2 * ELEMENTS, NULL);
        C2D_CHECK(c2d_copy(laid_out(memory[0], out), a, NULL));
        C2D_CHECK(stacks_add(&(stacks_arrays){.a = a, .b = laid_out(memory[1], out), .flat = flat},
                             NULL));
        C2D_CHECK(stacks_shift(&(stacks_arrays){.a = a, .b = laid_out(memory[2], out)}, NULL));

        int32_t expected[3][2 * ELEMENTS] = {0};
        for (int p = 0; p < P; p++)
            EACH_ELEMENT (i, j, H, W) {
                const int32_t at = place_in(out, p, i, j);
                expected[0][at] = place_in(in, p, i, j);
                expected[1][at] = place_in(in, p, i, j) + (int32_t)(i * W + j);
                expected[2][at] = j + 1 < W ? place_in(in, (p + 1) % P, i ? i - 1 : 0, j + 1) : 0;
            }
        for (int k = 0; k < COUNT(memory); k++)
            EXPECT(memcmp(fetch(memory[k]), expected[k], sizeof expected[k]) == 0);
    }
}

static void spread(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume bytes = volume(C2D_UINT8, planes, rows, cols);
    const Volume of_row = volume(C2D_INT16, planes, rows, 1);
    const Volume of_col = volume(C2D_UINT8, planes, 1, cols);
    const Volume halves = volume(C2D_FLOAT16, planes, rows, cols);
    const stacks_arrays arrays = {
        .bytes = bytes.view, .of_row = of_row.view, .of_col = of_col.view, .halves = halves.view};
    C2D_CHECK(stacks_spread(&arrays, NULL));
    EACH_OF (halves, p, i, j)
        want(&halves, p, i, j,
             at(&bytes, p, i, j) + at(&of_row, p, i, 0) - at(&of_col, p, 0, j) +
                 (double)(i % 7 - 2 * j));
    expect_wanted(&halves);
}

TEST(operands_are_broadcast_over_short_rows)
{
    FOR_SHAPES(spread, {1, 600, 3}, {5, 111, 15}, {70, 3, 2}, {3, 2, 63}, {9, 7, 7}, {2, 400, 9});
}

TEST(stores_to_constant_planes_leave_the_other_planes_alone)
{
    const c2d_array flat = pitched(C2D_INT32, H, W, counting(H * W));
    for (const Layout *out = layouts; out < layouts + COUNT(layouts); out++) {
        int32_t *const expected = counting(2 * ELEMENTS);
        const c2d_array memory = line_of(2 * ELEMENTS, expected);
        C2D_CHECK(
            stacks_deal(&(stacks_arrays){.three = laid_out(memory, *out), .flat = flat}, NULL));
        for (int p = 1; p < P; p++)
            EACH_ELEMENT (i, j, H, W)
                expected[place_in(*out, p, i, j)] = (int32_t)(p * (i * W + j));
        EXPECT(memcmp(fetch(memory), expected, 2 * ELEMENTS * INT) == 0);
    }
}

TEST(any_layout_crosses_between_host_and_device)
{
    EACH_ELEMENT (here, there, COUNT(layouts), COUNT(layouts)) {
        c2d_array sent =
            laid_out(c2d_wrap(counting(2 * ELEMENTS), C2D_INT32, 1, 1, 0, C2D_CPU), layouts[here]);
        int32_t *const returned = host_memory(2 * ELEMENTS, INT);
        c2d_array back = laid_out(c2d_wrap(returned, C2D_INT32, 1, 1, 0, C2D_CPU), layouts[here]);
        sent.device = back.device = C2D_CPU;
        const c2d_array memory = line_of(2 * ELEMENTS, NULL);
        C2D_CHECK(c2d_copy(laid_out(memory, layouts[there]), sent, NULL));
        C2D_CHECK(c2d_copy(back, laid_out(memory, layouts[there]), NULL));

        int32_t expected[2][2 * ELEMENTS] = {0};
        for (int p = 0; p < P; p++)
            EACH_ELEMENT (i, j, H, W) {
                const int32_t value = place_in(layouts[here], p, i, j);
                expected[0][place_in(layouts[there], p, i, j)] = expected[1][value] = value;
            }
        EXPECT(memcmp(fetch(memory), expected[0], sizeof expected[0]) == 0);
        EXPECT(memcmp(returned, expected[1], sizeof expected[1]) == 0);
    }
}

static stacks_arrays created(const int64_t lengths[3])
{
    stacks_arrays m;
    C2D_CHECK(stacks_create(
        &m, &(stacks_dims){.P = P, .H = H, .W = W, .B = 3, .len = lengths, .E = W}, device));
    return m;
}

TEST(planes_are_uploaded_one_after_the_other)
{
    enum { HOST_COLS = W + 2 };
    stacks_arrays m = created((int64_t[]){0, 0, 0});
    EXPECT(c2d_plane_count(m.a) == P && c2d_plane_count(m.flat) == 1 && m.a.rows == H);
    C2D_CHECK(stacks_upload_a(&m, counting(P * H * HOST_COLS), HOST_COLS * INT, NULL));

    int32_t found[P * H][W], *rows[P * H];
    for (int k = 0; k < P * H; k++)
        rows[k] = found[P * H - 1 - k];
    C2D_CHECK(stacks_download_rows_a(&m, rows, NULL));
    EACH_ELEMENT (k, j, P * H, W)
        EXPECT_EQUAL(rows[k][j], k * HOST_COLS + j);
    C2D_CHECK(stacks_upload_rows_b(&m, rows, NULL));
    C2D_CHECK(stacks_download_b(&m, &found[0][0], 0, NULL));
    EACH_ELEMENT (k, j, P * H, W)
        EXPECT_EQUAL(found[k][j], k * HOST_COLS + j);

    void **table = NULL;
    C2D_CHECK(c2d_row_pointers(&table, m.a, NULL));
    int32_t *const *const pointers = fetch(c2d_wrap(table, C2D_UINT64, 1, P * H, 0, device));
    EACH_ELEMENT (p, i, P, H)
        EXPECT(pointers[p * H + i] == C2D_PLANE_ROW(int32_t, m.a, p, i));
    C2D_CHECK(c2d_row_pointers_free(table, device));
    stacks_destroy(&m);
}

TEST(a_window_keeps_all_planes_and_some_planes_can_be_cut_out)
{
    const c2d_array memory = line_of(ELEMENTS, counting(ELEMENTS));
    c2d_array part;
    C2D_CHECK(
        c2d_planes(&part, c2d_wrap_planes(memory.data, C2D_INT32, P, H, W, 0, 0, device), 1, 2));
    const c2d_array sums = line_of(2, NULL);
    C2D_CHECK(stacks_sum_planes(
        &(stacks_arrays){.a = window(part, 2, 3, 1, 2),
                         .each = c2d_wrap_planes(sums.data, C2D_INT32, 2, 1, 1, 0, 0, device)},
        NULL));
    const int32_t *const found = fetch(sums);
    for (int p = 1; p < P; p++)
        EXPECT_EQUAL(found[p - 1], 2 * ((p * H + 2) * W + 3) + 1);
}

TEST(allocated_planes_are_zeroed_and_dense_if_asked)
{
    c2d_array a;
    C2D_CHECK(c2d_alloc_planes(&a, C2D_INT32, P, H, W, C2D_DENSE, device));
    EXPECT(C2D_PLANE_ROW(int32_t, a, 2, 1) == (int32_t *)a.data + (2 * H + 1) * W);
    EXPECT(memcmp(fetch(c2d_wrap(a.data, C2D_INT32, 1, ELEMENTS, 0, device)),
                  (int32_t[ELEMENTS]){0}, ELEMENTS * INT) == 0);
    C2D_CHECK(c2d_free(&a));
}

static void expect_placed_and_pooled(const stacks_arrays *m, const int64_t lengths[3])
{
    int32_t placed[9][W], pooled[3][W];
    C2D_CHECK(stacks_upload_items(m, counting(9 * W), 0, NULL));
    C2D_CHECK(stacks_place(m, NULL));
    C2D_CHECK(stacks_pool(m, NULL));
    C2D_CHECK(stacks_download_placed(m, &placed[0][0], 0, NULL));
    C2D_CHECK(stacks_download_pooled(m, &pooled[0][0], 0, NULL));
    for (int64_t p = 0, first = 0; p < 3; first += lengths[p++])
        for (int64_t j = 0; j < W; j++) {
            int64_t sum = 0;
            for (int64_t i = 0; i < lengths[p]; i++) {
                sum += (first + i) * W + j;
                EXPECT_EQUAL(placed[first + i][j], (first + i) * W + j + 100 * p + 10 * i + j);
            }
            EXPECT_EQUAL(pooled[p][j], sum);
        }
}

TEST(jagged_planes_are_one_matrix_on_the_host)
{
    const int64_t lengths[] = {2, 0, 7};
    stacks_arrays m = created(lengths);
    expect_placed_and_pooled(&m, lengths);
    int32_t found[9][W], *rows[9];
    for (int k = 0; k < 9; k++)
        rows[k] = found[8 - k];
    C2D_CHECK(c2d_copy(m.placed, m.items, NULL));
    C2D_CHECK(stacks_download_rows_placed(&m, rows, NULL));
    EACH_ELEMENT (k, j, 9, W)
        EXPECT_EQUAL(rows[k][j], k * W + j);
    stacks_destroy(&m);
}

TEST(jagged_planes_follow_a_structure_that_is_set_again)
{
    c2d_offsets *const structure = reserved_rows(4, 9);
    stacks_arrays m = {
        .placed = c2d_wrap_jagged_planes(line_of(9 * (W + 1), NULL).data, C2D_INT32, structure, W,
                                         (W + 1) * INT),
        .pooled = c2d_wrap_planes(line_of(3 * W, NULL).data, C2D_INT32, 3, 1, W, 0, 0, device)};
    C2D_CHECK(c2d_alloc_jagged_planes(&m.items, C2D_INT32, structure, W));
    const int64_t batches[][3] = {{4, 4, 1}, {0, 0, 0}, {0, 1, 5}};
    for (int k = 0; k < COUNT(batches); k++) {
        const c2d_array lengths = pitched(C2D_INT64, 1, 3, batches[k]);
        C2D_CHECK(c2d_offsets_set_lengths(structure, lengths.data, C2D_INT64, 3, NULL));
        expect_placed_and_pooled(&m, batches[k]);
    }
    const c2d_array too_many = pitched(C2D_INT64, 1, 3, (int64_t[]){5, 1 << 20, 5});
    c2d_offsets_set_lengths(structure, too_many.data, C2D_INT64, 3, NULL);
    C2D_CHECK(stacks_place(&m, NULL));
    C2D_CHECK(stacks_pool(&m, NULL));
    EXPECT(c2d_offsets_sync(structure, NULL) == C2D_ERROR_ARGUMENT);
    const int32_t *const pooled = fetch(c2d_wrap(m.pooled.data, C2D_INT32, 3, W, 0, device));
    for (int k = 0; k < 3 * W; k++)
        EXPECT_EQUAL(pooled[k], 0);
    C2D_CHECK(c2d_free(&m.items));
}

TEST(a_reduction_passes_over_the_gaps_between_the_rows_of_jagged_planes)
{
    const c2d_array memory = line_of(8, (int32_t[]){1, 2, 99, 3, 4, 99, 5, 6}),
                    peaks = line_of(2, NULL);
    const stacks_arrays m = {
        .items =
            c2d_wrap_jagged_planes(memory.data, C2D_INT32, rows_of((int64_t[]){3}, 1), 2, 3 * INT),
        .pooled = c2d_wrap_planes(peaks.data, C2D_INT32, 1, 1, 2, 0, 0, device)};
    C2D_CHECK(stacks_peak(&m, NULL));
    EXPECT_EQUAL(*(int32_t *)fetch(peaks), 6);
}

static void expect_long_planes_pooled(c2d_offsets *structure, const int64_t *lengths, int count,
                                      int64_t total, int64_t cols)
{
    int32_t *const items = host_memory(total * cols, INT);
    for (int64_t k = 0; k < total * cols; k++)
        items[k] = (int32_t)random_below(1000);
    const c2d_array pooled = line_of(count * cols, NULL);
    const stacks_arrays m = {
        .items = c2d_wrap_jagged_planes(line_of(total * cols, items).data, C2D_INT32, structure,
                                        cols, 0),
        .pooled = c2d_wrap_planes(pooled.data, C2D_INT32, count, 1, cols, 0, 0, device)};
    C2D_CHECK(stacks_pool(&m, NULL));
    C2D_CHECK(stacks_add_up(&m, NULL));
    const int32_t *const found = fetch(pooled);
    for (int64_t p = 0, first = 0; p < count; first += lengths[p++])
        for (int64_t j = 0; j < cols; j++) {
            const int32_t *const column = items + first * cols + j;
            int64_t sum = 0, best = lengths[p] ? 0 : -1;
            for (int64_t i = 0; i < lengths[p]; i++) {
                sum += column[i * cols];
                best = column[i * cols] > column[best * cols] ? i : best;
            }
            EXPECT_EQUAL(found[p * cols + j], sum + best + lengths[p]);
        }
}

TEST(jagged_planes_far_longer_than_the_rest_are_pooled_once)
{
    enum { COUNT_OF_PLANES = 300 };
    /* On a GPU, long ones are cut at multiples of a power of two. */
    int64_t lengths[COUNT_OF_PLANES] = {256, 0, 0, 255, 513, 1, 64, 63, 129}, total = 0;
    lengths[150] = 1500, lengths[151] = 70, lengths[COUNT_OF_PLANES - 2] = 333;
    for (int p = 0; p < COUNT_OF_PLANES; p++)
        total += lengths[p] += p > 10 && p % 3 == 0 ? random_below(4) : 0;
    c2d_offsets *const reserved = reserved_rows(COUNT_OF_PLANES, total);
    C2D_CHECK(c2d_offsets_set_lengths(reserved,
                                      pitched(C2D_INT64, 1, COUNT_OF_PLANES, lengths).data,
                                      C2D_INT64, COUNT_OF_PLANES, NULL));
    for (int64_t cols = 1; cols < 200; cols = 6 * cols + 2) {
        expect_long_planes_pooled(rows_of(lengths, COUNT_OF_PLANES), lengths, COUNT_OF_PLANES,
                                  total, cols);
        expect_long_planes_pooled(reserved, lengths, COUNT_OF_PLANES, total, cols);
        expect_long_planes_pooled(rows_of(lengths + 150, 1), lengths + 150, 1, lengths[150], cols);
    }
}

static c2d_status shift(c2d_array a, c2d_array b)
{
    return stacks_shift(&(stacks_arrays){.a = a, .b = b}, NULL);
}

TEST(misuse_names_the_array_and_the_dimension_and_writes_nothing)
{
    const c2d_array in = line_of(2 * ELEMENTS, counting(2 * ELEMENTS)),
                    out = line_of(2 * ELEMENTS, NULL);
    const c2d_array a = laid_out(in, layouts[0]), b = laid_out(out, layouts[0]);
    const int64_t sizes[] = {P, H, W}, huge = INT64_MAX / INT;
    c2d_array view;
    EXPECT_REFUSAL(C2D_ERROR_SHAPE, "'b' is 2 planes of 5 x 37 but 'a' is 3 planes",
                   shift(a, strided(out, 0, (int64_t[]){2, H, W}, layouts[0].steps)));
    EXPECT_REFUSAL(C2D_ERROR_OVERLAP, "'b' overlaps itself: its planes",
                   shift(a, strided(out, 0, sizes, (int64_t[]){0, W, 1})));
    EXPECT_REFUSAL(C2D_ERROR_OVERLAP, "'b' overlaps itself: its rows",
                   shift(a, strided(out, 0, sizes, (int64_t[]){H * W, W - 1, 1})));
    EXPECT_REFUSAL(C2D_ERROR_OVERLAP, "'b' overlaps itself: its cols",
                   shift(a, strided(out, 0, sizes, (int64_t[]){H * W, W, 0})));
    EXPECT_REFUSAL(C2D_ERROR_OVERLAP, "'b'", shift(laid_out(out, layouts[4]), b));
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "'a' has 3 planes that are",
                   shift(strided(in, 0, sizes, (int64_t[]){huge, W, 1}), b));
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "'a' has 5 rows that are",
                   shift(strided(in, 0, sizes, (int64_t[]){0, -huge, 1}), b));
    EXPECT_REFUSAL(
        C2D_ERROR_ARGUMENT, "'a' is misaligned: its cols",
        shift(c2d_wrap_strided(in.data, C2D_INT32, sizes, (int64_t[]){0, 0, 6}, device), b));
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "'a' has -1 planes",
                   shift(c2d_wrap_planes(in.data, C2D_INT32, -1, H, W, 0, 0, device), b));
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "the planes of 'b' overlap",
                   shift(a, c2d_wrap_planes(out.data, C2D_INT32, P, H, W, W * INT, 0, device)));
    EXPECT_REFUSAL(C2D_ERROR_SHAPE, "'flat' is 3 planes",
                   stacks_add(&(stacks_arrays){.a = a, .b = b, .flat = a}, NULL));
    EXPECT_REFUSAL(C2D_ERROR_SHAPE, "do not fit in 3", c2d_planes(&view, a, 2, 2));
    EXPECT_REFUSAL(C2D_ERROR_SHAPE, "'src' is 2 planes of 5 x 37",
                   c2d_copy(b, strided(in, 0, (int64_t[]){2, H, W}, layouts[0].steps), NULL));
    EXPECT_REFUSAL(C2D_ERROR_OVERLAP, "'dst' overlaps itself",
                   c2d_copy(strided(out, 0, sizes, (int64_t[]){0, W, 1}), a, NULL));
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "overflows",
                   c2d_alloc_planes(&view, C2D_INT32, huge, H, W, C2D_DENSE, device));
    void **table = NULL;
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "have a stride",
                   c2d_row_pointers(&table, laid_out(in, layouts[1]), NULL));

    const c2d_array rows = jagged(C2D_INT32, rows_of((int64_t[]){1, 2, 3}, 3), NULL);
    const c2d_array items = c2d_wrap_jagged_planes(out.data, C2D_INT32, rows.structure, W, 0);
    EXPECT_REFUSAL(C2D_ERROR_SHAPE, "'items' is",
                   stacks_place(&(stacks_arrays){.items = rows, .placed = items}, NULL));
    EXPECT(c2d_planes(&view, items, 0, 1) != C2D_OK);
    EXPECT(memcmp(fetch(out), (int32_t[2 * ELEMENTS]){0}, 2 * ELEMENTS * INT) == 0);
}

TEST(two_channels_of_one_picture_do_not_overlap)
{
    const c2d_array picture = line_of(2 * ELEMENTS, counting(2 * ELEMENTS));
    const Layout odd = layouts[5], even = {0, {2 * H * W, 2 * W, 2}};
    C2D_CHECK(c2d_copy(laid_out(picture, even), laid_out(picture, odd), NULL));
    const int32_t *const found = fetch(picture);
    for (int k = 0; k < 2 * ELEMENTS; k++)
        EXPECT_EQUAL(found[k], k | 1);
}
