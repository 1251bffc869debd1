/* Sizes, pitches, windows and row structures. */
#include <string.h>

#include "arrays.h"
#include "cases.h"

static void expect_incremented(int64_t rows, int64_t cols)
{
    const uint8_t *const a = random_bytes(rows * cols);
    const cases_arrays m = {.a = pitched(C2D_UINT8, rows, cols, a),
                            .c = pitched(C2D_UINT8, rows, cols, NULL)};
    C2D_CHECK(cases_increment(&m, NULL));
    const uint8_t *const c = fetch(m.c);
    for (int64_t k = 0; k < rows * cols; k++)
        EXPECT_EQUAL(c[k], (a[k] + 1) % 256);
}

TEST(more_rows_than_a_grid_is_high) { expect_incremented(2097153, 1); }

TEST(every_width_around_a_pack_and_a_tile)
{
    for (int64_t cols = 1; cols <= 70; cols++)
        expect_incremented(5, cols);
    for (int64_t cols = 8191; cols <= 8193; cols++)
        expect_incremented(3, cols);
}

TEST(empty_arrays_are_no_error)
{
    const cases_dims shapes[] = {{.H = 0, .W = 5}, {.H = 5, .W = 0}};
    for (int k = 0; k < COUNT(shapes); k++) {
        cases_arrays m;
        C2D_CHECK(cases_create(&m, &shapes[k], device));
        EXPECT(m.a.rows == shapes[k].H && m.a.cols == shapes[k].W && m.a.data == NULL);
        C2D_CHECK(cases_upload_a(&m, NULL, 0, NULL));
        C2D_CHECK(cases_increment(&m, NULL));
        C2D_CHECK(cases_locate(&m, NULL));
        C2D_CHECK(c2d_copy(m.b, m.c, NULL));
        C2D_CHECK(cases_download_c(&m, NULL, 0, NULL));
        cases_destroy(&m);
    }
}

TEST(a_pitch_need_not_be_a_multiple_of_the_element)
{
    const c2d_type float3 = C2D_CHANNELS(C2D_FLOAT32, 3);
    const float *const p = random_floats(3 * 42 * 3);
    const cases_arrays m = {.p = guarded(float3, 3, 42, 512, 0, p),
                            .q = guarded(float3, 3, 42, 512, 4, NULL)};
    C2D_CHECK(cases_move(&m, NULL));
    EXPECT_EQUAL(C2D_ROW(char, m.q, 1) - (char *)m.q.data, 512);
    const float *const q = fetch(m.q);
    for (int k = 0; k < 3 * 42 * 3; k++)
        EXPECT_EQUAL(q[k], p[k] + (float)(k % 3 + 1));
}

TEST(nothing_outside_a_wrapped_span_is_touched)
{
    const float *const f = random_floats(15);
    const float *const g = random_floats(15);
    const cases_arrays m = {.f = guarded(C2D_FLOAT32, 3, 5, 512, 0, f),
                            .g = guarded(C2D_FLOAT32, 3, 5, 512, 0, g),
                            .h = guarded(C2D_FLOAT32, 3, 5, 512, 0, NULL)};
    C2D_CHECK(cases_add(&m, NULL));
    const float *const h = fetch(m.h);
    for (int k = 0; k < 15; k++)
        EXPECT_EQUAL(h[k], f[k] + g[k]);
}

TEST(windows_at_any_alignment_leave_their_parent_alone)
{
    enum { ROWS = 10, COLS = 100 };
    const uint8_t *const a = random_bytes(ROWS * COLS);
    const uint8_t *const b = random_bytes(ROWS * COLS);
    for (int64_t col = 1; col <= 17; col++) {
        const int64_t cols = col == 1 ? 16 : 4 * col;
        const c2d_array parent = pitched(C2D_UINT8, ROWS, COLS, a);
        const cases_arrays m = {.a = window(pitched(C2D_UINT8, ROWS, COLS, a), 0, 1, 8, cols),
                                .b = window(pitched(C2D_UINT8, ROWS, COLS, b), 2, 6, 8, cols),
                                .c = window(parent, 1, col, 8, cols)};
        C2D_CHECK(cases_both(&m, NULL));
        const uint8_t *const found = fetch(parent);
        EACH_ELEMENT (i, j, ROWS, COLS) {
            const bool is_inside = i >= 1 && i <= 8 && j >= col && j < col + cols;
            EXPECT_EQUAL(found[i * COLS + j], is_inside ? a[(i - 1) * COLS + j - col + 1] &
                                                              b[(i + 1) * COLS + j - col + 6]
                                                        : a[i * COLS + j]);
        }
    }
}

TEST(an_output_may_be_its_input)
{
    for (int64_t cols = 1; cols < 300; cols += 37) {
        const uint8_t *const a = random_bytes(7 * cols);
        const c2d_array view = guarded(C2D_UINT8, 7, cols, (size_t)cols + 3, 5, a);
        C2D_CHECK(cases_increment(&(cases_arrays){.a = view, .c = view}, NULL));
        const uint8_t *const c = fetch(view);
        for (int64_t k = 0; k < 7 * cols; k++)
            EXPECT_EQUAL(c[k], (a[k] + 1) % 256);
    }
}

TEST(disjoint_windows_of_one_array_do_not_overlap)
{
    const c2d_array whole = pitched(C2D_UINT8, 2, 4, (uint8_t[]){1, 2, 0, 0, 3, 4, 0, 0});
    C2D_CHECK(cases_increment(
        &(cases_arrays){.a = window(whole, 0, 0, 2, 2), .c = window(whole, 0, 2, 2, 2)}, NULL));
    EXPECT(memcmp(fetch(whole), (uint8_t[]){1, 2, 2, 3, 3, 4, 4, 5}, 8) == 0);
}

TEST(padding_stops_being_ours_when_cols_is_edited)
{
    const c2d_array whole = pitched(C2D_UINT8, 4, 600, NULL);
    cases_arrays m = {.a = whole};
    m.a.cols = 500;
    C2D_CHECK(cases_bump(&m, NULL));
    const uint8_t *const found = fetch(whole);
    EACH_ELEMENT (i, j, 4, 600)
        EXPECT_EQUAL(found[i * 600 + j], j < 500);
}

TEST(an_input_needs_no_padding_after_its_last_row_where_the_output_has_some)
{
    const c2d_array h = pitched(C2D_FLOAT32, 2, 3, NULL);
    const c2d_array f = guarded(C2D_FLOAT32, 2, 3, h.pitch, 0, (float[]){-2, 0, 5, -0.5F, 1, 2});
    C2D_CHECK(cases_count_up(&(cases_arrays){.f = f, .h = h}, NULL));
    const float expected[] = {1, 1, 5, 1.5F, 1, 2};
    const float *const found = fetch(h);
    for (int k = 0; k < COUNT(expected); k++)
        EXPECT_EQUAL(found[k], expected[k]);
}

TEST(pitches_are_tight_for_narrow_rows_and_padded_for_wide_ones)
{
    EXPECT_EQUAL(pitched(C2D_FLOAT32, 9, 3, NULL).pitch, 16);
    EXPECT_EQUAL(pitched(C2D_FLOAT32, 9, 129, NULL).pitch, 1024);
    EXPECT_EQUAL(pitched(C2D_FLOAT32, 9, 1, NULL).pitch, 4);
    EXPECT_EQUAL(pitched(C2D_FLOAT32, 1, 129, NULL).pitch, 516);
}

static const float *locate(const c2d_offsets *of_x, const c2d_offsets *of_y)
{
    const cases_arrays m = {.x = jagged(C2D_FLOAT32, of_x, NULL),
                            .y = jagged(C2D_FLOAT32, of_y, NULL)};
    C2D_CHECK(cases_locate(&m, NULL));
    return fetch(m.y);
}

TEST(empty_rows_are_skipped)
{
    const c2d_offsets *const nothing = rows_at((int64_t[]){0, 0, 0, 0}, 3);
    locate(nothing, nothing);
    const c2d_offsets *const some = rows_at((int64_t[]){0, 0, 2, 2, 3}, 4);
    const float *const y = locate(some, some);
    EXPECT(y[0] == 100 && y[1] == 101 && y[2] == 300);
}

TEST(structures_with_equal_lengths_are_equal)
{
    const float *const y =
        locate(rows_at((int64_t[]){0, 2, 3}, 2), rows_at((int64_t[]){5, 7, 8}, 2));
    EXPECT(y[0] == 0 && y[1] == 1 && y[2] == 100);
}

TEST(offsets_may_be_int32_in_device_memory)
{
    const c2d_array offsets = pitched(C2D_INT32, 1, 3, (int32_t[]){1, 2, 4});
    c2d_offsets *structure = NULL;
    C2D_CHECK(c2d_offsets_from_csr(&structure, offsets.data, C2D_INT32, 2, device, NULL));
    const float *const y = locate(structure, rows_of((int64_t[]){1, 2}, 2));
    EXPECT(y[0] == 0 && y[1] == 100 && y[2] == 101);
    C2D_CHECK(c2d_offsets_free(structure));
}

TEST(a_tile_may_span_many_empty_rows_or_part_of_one_long_row)
{
    enum { ROWS = 100000 };
    int64_t *const lengths = host_memory(ROWS, sizeof *lengths);
    lengths[3] = 5, lengths[70000] = 60000, lengths[70001] = 1, lengths[ROWS - 1] = 2;
    const c2d_offsets *const structure = rows_of(lengths, ROWS);
    const float *y = locate(structure, structure);
    EACH_ELEMENT (i, j, ROWS, lengths[i])
        EXPECT_EQUAL(*y++, 100 * i + j);
}

TEST(create_zeroes_and_destroy_frees_whatever_the_fields_hold)
{
    cases_arrays m;
    C2D_CHECK(cases_create(&m, &(cases_dims){.H = 3, .W = 200, .N = 2, .len = (int64_t[]){4, 1}},
                           device));
    EXPECT(memcmp(fetch(m.f), host_memory(600, sizeof(float)), 600 * sizeof(float)) == 0);
    EXPECT(m.x.structure == m.y.structure && m.x.rows == 2);
    m.a = m.b;
    m.f = window(m.g, 1, 1, 1, 1);
    cases_destroy(&m);
    EXPECT(m.a.data == NULL);
    cases_destroy(&m);
}
