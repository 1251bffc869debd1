/* Sizes and offsets past 32 bits. These take up to 10 GB, and CTest runs them on a GPU only. */
#include "arrays.h"
#include "cases.h"
#include "stacks.h"

static void expect_all(c2d_array view, int value)
{
    const uint8_t *const found = fetch(view);
    for (int64_t k = 0; k < view.rows * view.cols; k++)
        EXPECT(found[k] == value);
}

TEST(row_times_pitch_passes_32_bits)
{
    const cases_arrays m = {.c = pitched(C2D_UINT8, 65537, 65536, NULL)};
    C2D_CHECK(cases_number_rows(&m, NULL));
    expect_all(window(m.c, 0, 0, 1, 65536), 0);
    expect_all(window(m.c, 32768, 0, 1, 65536), 138);
    expect_all(window(m.c, 65536, 0, 1, 65536), 25);
}

TEST(each_element_of_a_long_vector_is_updated_once)
{
    const cases_arrays m = {.a = pitched(C2D_UINT8, 1, 1073741825, NULL)};
    C2D_CHECK(cases_bump(&m, NULL));
    expect_all(m.a, 1);
}

TEST(there_are_more_than_2_to_the_32_rows)
{
    const int64_t rows = (1LL << 32) + 300;
    const cases_arrays m = {.c = pitched(C2D_UINT8, rows, 1, NULL)};
    C2D_CHECK(cases_number_rows(&m, NULL));
    const uint8_t *const found = fetch(window(m.c, rows - 600, 0, 600, 1));
    for (int64_t k = 0; k < 600; k++)
        EXPECT_EQUAL(found[k], (rows - 600 + k) % 251);
}

TEST(a_pitch_passes_31_bits)
{
    const size_t pitch = (1ULL << 31) + 16;
    const c2d_array whole = pitched(C2D_UINT8, 1, (int64_t)pitch + 3, NULL);
    const cases_arrays m = {.a = c2d_wrap(whole.data, C2D_UINT8, 2, 3, pitch, device)};
    C2D_CHECK(cases_upload_a(&m, (uint8_t[]){4, 4, 4, 4, 4, 4}, 0, NULL));
    C2D_CHECK(cases_bump(&m, NULL));
    expect_all(m.a, 5);
    expect_all(window(whole, 0, (int64_t)pitch, 1, 3), 5);
}

TEST(a_jagged_row_passes_31_bits)
{
    const int64_t longest = (1LL << 31) + 4096;
    const c2d_array x = jagged(C2D_FLOAT32, rows_of((int64_t[]){longest, 0, 2}, 3), NULL);
    const cases_arrays m = {.x = x, .y = x, .s = pitched(C2D_FLOAT32, 3, 1, NULL)};
    C2D_CHECK(cases_locate(&m, NULL));
    C2D_CHECK(cases_sum_rows(&m, NULL));
    const float *const last =
        fetch(c2d_wrap((float *)x.data + longest - 1, C2D_FLOAT32, 1, 3, 0, device));
    EXPECT(last[0] == (float)(longest - 1) && last[1] == 200 && last[2] == 201);
    const float *const sums = fetch(m.s);
    EXPECT_NEAR(sums[0] / ((double)longest * (double)longest / 2), 1, 1e-5);
    EXPECT(sums[1] == 0 && sums[2] == 401);
}

TEST(planes_pass_32_bits_together)
{
    enum { PLANES = 66000, SIDE = 256 };
    const c2d_array memory = pitched(C2D_UINT8, PLANES * SIDE, SIDE, NULL);
    const int64_t pitch = (int64_t)memory.pitch, sizes[] = {PLANES, SIDE, SIDE};
    const c2d_array last_row = window(memory, memory.rows - 1, 0, 1, SIDE);
    stacks_arrays m = {.bytes = c2d_wrap_planes(memory.data, C2D_UINT8, PLANES, SIDE, SIDE, 0,
                                                memory.pitch, device)};
    C2D_CHECK(stacks_number(&m, NULL));
    expect_all(last_row, (PLANES - 1 + SIDE - 1) % 251);

    m.bytes = c2d_wrap_strided((char *)last_row.data + SIDE - 1, C2D_UINT8, sizes,
                               (int64_t[]){-SIDE * pitch, -pitch, -1}, device);
    C2D_CHECK(stacks_number(&m, NULL));
    expect_all(last_row, 0);
    expect_all(window(memory, 0, 0, 1, SIDE), (PLANES - 1 + SIDE - 1) % 251);
}

TEST(jagged_planes_pass_32_bits_together)
{
    enum { COLS = 1024, LONG = 1100000 };
    const c2d_offsets *const structure = rows_of((int64_t[]){LONG, 0, 3}, 3);
    const c2d_array memory = pitched(C2D_INT32, LONG + 3, COLS, NULL),
                    sums = pitched(C2D_INT32, 3, COLS, NULL);
    const c2d_array items =
        c2d_wrap_jagged_planes(memory.data, C2D_INT32, structure, COLS, memory.pitch);
    const stacks_arrays m = {
        .items = items,
        .placed = items,
        .pooled = c2d_wrap_planes(sums.data, C2D_INT32, 3, 1, COLS, 0, sums.pitch, device)};
    C2D_CHECK(stacks_place(&m, NULL));
    C2D_CHECK(stacks_pool(&m, NULL));
    const int32_t *const found = fetch(sums);
    for (int j = 0; j < COLS; j++) {
        EXPECT_EQUAL((uint32_t)found[j], (uint32_t)(5LL * LONG * (LONG - 1) + (int64_t)LONG * j));
        EXPECT(found[COLS + j] == 0 && found[2 * COLS + j] == 630 + 3 * j);
    }
}
