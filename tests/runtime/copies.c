/* Uploads, downloads, c2d_copy and row-pointer tables. */
#include <string.h>

#include "arrays.h"
#include "cases.h"

static void round_trip(int64_t rows, int64_t cols, int64_t host_pitch)
{
    const uint8_t *const sent = random_bytes(rows * host_pitch);
    uint8_t *const received = host_memory(rows, (size_t)host_pitch);
    const cases_arrays m = {.a = guarded(C2D_UINT8, rows, cols, (size_t)cols + 7, 3, NULL)};
    C2D_CHECK(cases_upload_a(&m, sent, (size_t)host_pitch, NULL));
    C2D_CHECK(cases_bump(&m, NULL));
    C2D_CHECK(cases_download_a(&m, received, (size_t)host_pitch, NULL));
    EACH_ELEMENT (i, j, rows, host_pitch)
        EXPECT(received[i * host_pitch + j] ==
               (j < cols ? (sent[i * host_pitch + j] + 1) % 256 : 0));
}

TEST(small_copies_honour_both_pitches) { round_trip(9, 33, 40); }
TEST(narrow_rows_cross_packed) { round_trip(5000, 12, 13); }
TEST(large_copies_are_staged) { round_trip(3001, 3001, 3004); }
TEST(rows_may_be_longer_than_a_staging_buffer) { round_trip(2, 3500001, 3500003); }

TEST(the_number_of_copy_threads_does_not_matter)
{
    for (int threads = 1; threads <= 3; threads += 2) {
        C2D_CHECK(c2d_set_copy_threads(threads));
        round_trip(700, 10001, 10001);
    }
    C2D_CHECK(c2d_set_copy_threads(0));
}

TEST(separate_host_rows_round_trip)
{
    enum { ROWS = 50, COLS = 21 };
    int64_t lengths[ROWS];
    float *sent[ROWS];
    float *received[ROWS];
    for (int i = 0; i < ROWS; i++) {
        lengths[i] = i % COLS;
        sent[i] = random_floats(COLS);
        received[i] = host_memory(COLS, sizeof(float));
    }
    const cases_arrays m = {.x = jagged(C2D_FLOAT32, rows_of(lengths, ROWS), NULL),
                            .f = pitched(C2D_FLOAT32, ROWS, COLS, NULL)};
    C2D_CHECK(cases_upload_rows_x(&m, sent, NULL));
    C2D_CHECK(cases_download_rows_x(&m, received, NULL));
    const float *packed = fetch(m.x);
    EACH_ELEMENT (i, j, ROWS, COLS) {
        EXPECT_EQUAL(received[i][j], j < lengths[i] ? sent[i][j] : 0);
        if (j < lengths[i])
            EXPECT_EQUAL(*packed++, sent[i][j]);
    }
    C2D_CHECK(cases_upload_rows_f(&m, sent, NULL));
    C2D_CHECK(cases_download_rows_f(&m, received, NULL));
    EACH_ELEMENT (i, j, ROWS, COLS)
        EXPECT_EQUAL(received[i][j], sent[i][j]);
}

TEST(jagged_uploads_start_at_the_first_offset)
{
    const c2d_array values = pitched(C2D_FLOAT32, 1, 6, (float[]){9, 9, 9, 9, 9, 9});
    const cases_arrays m = {
        .x = c2d_wrap_jagged(values.data, C2D_FLOAT32, rows_at((int64_t[]){2, 3, 5}, 2))};
    C2D_CHECK(cases_upload_x(&m, (float[]){1, 2, 3}, NULL));
    const float *const found = fetch(values);
    for (int k = 0; k < 6; k++)
        EXPECT_EQUAL(found[k], k >= 2 && k < 5 ? k - 1 : 9);
}

TEST(pinned_memory_and_device_windows_copy_both_ways)
{
    enum { ROWS = 4500, COLS = 5 };
    c2d_array pinned;
    C2D_CHECK(c2d_alloc_pinned(&pinned, C2D_FLOAT32, ROWS, COLS));
    const float *const sent = random_floats(ROWS * COLS);
    memcpy(pinned.data, sent, ROWS * pinned.pitch);
    const c2d_array first = guarded(C2D_FLOAT32, ROWS, COLS, 28, 4, NULL);
    const c2d_array second = guarded(C2D_FLOAT32, ROWS, COLS, 64, 8, NULL);
    C2D_CHECK(c2d_copy(first, pinned, NULL));
    C2D_CHECK(c2d_copy(second, first, NULL));
    C2D_CHECK(c2d_sync(NULL));
    memset(pinned.data, 0, ROWS * pinned.pitch);
    C2D_CHECK(c2d_copy(pinned, second, NULL));
    C2D_CHECK(c2d_sync(NULL));
    EACH_ELEMENT (i, j, ROWS, COLS)
        EXPECT_EQUAL(C2D_ROW(float, pinned, i)[j], sent[i * COLS + j]);
    C2D_CHECK(c2d_free(&pinned));
}

static void expect_row_pointers(c2d_array array, const int64_t byte_offsets[3])
{
    void **table = NULL;
    C2D_CHECK(c2d_row_pointers(&table, array, NULL));
    char *const *const rows = fetch(c2d_wrap(table, C2D_UINT64, 1, array.rows, 0, device));
    for (int i = 0; i < 3; i++)
        EXPECT_EQUAL(rows[i] - (char *)array.data, byte_offsets[i]);
    C2D_CHECK(c2d_row_pointers_free(table, device));
}

TEST(row_pointers_point_at_the_rows)
{
    expect_row_pointers(guarded(C2D_FLOAT32, 3, 5, 44, 0, NULL), (int64_t[]){0, 44, 88});
    expect_row_pointers(jagged(C2D_FLOAT32, rows_at((int64_t[]){1, 4, 4, 6}, 3), NULL),
                        (int64_t[]){4, 16, 16});
}
