/* Transposes whose edges fall at every place in a thread's square. */
#include "transposes.h"
#include "arrays.h"

static void expect_turns(int64_t rows, int64_t cols, size_t lead, bool rows_are_aligned_alike)
{
    const c2d_type rgb = C2D_CHANNELS(C2D_UINT8, 3);
    const uint8_t *const values = random_bytes(3 * rows * cols);
    const size_t pitch = rows_are_aligned_alike ? ((size_t)cols | 15) + 1 : (size_t)cols | 1;
    const transposes_arrays m = {.bytes =
                                     guarded(C2D_UINT8, cols, rows, (size_t)rows, lead, values),
                                 .pixels = pitched(rgb, cols, rows, values),
                                 .bytes_out = guarded(C2D_UINT8, rows, cols, pitch, lead, NULL),
                                 .pixels_out = guarded(rgb, rows, cols, 3 * pitch, lead, NULL)};
    C2D_CHECK(transposes_transpose(&m, NULL));
    C2D_CHECK(transposes_turn_left(&m, NULL));
    const uint8_t *const bytes = fetch(m.bytes_out);
    const uint8_t *const pixels = fetch(m.pixels_out);
    EACH_ELEMENT (i, j, rows, cols) {
        EXPECT_EQUAL(bytes[i * cols + j], values[j * rows + i]);
        for (int c = 0; c < 3; c++)
            EXPECT_EQUAL(pixels[3 * (i * cols + j) + c], values[3 * (j * rows + rows - 1 - i) + c]);
    }
}

TEST(with_any_edges)
{
    for (int extra = 0; extra < 9; extra++)
        expect_turns(128 + extra, 141 - 3 * extra, (size_t)extra, true);
}

TEST(into_rows_that_are_aligned_differently) { expect_turns(70, 90, 0, false); }

TEST(of_thin_arrays)
{
    expect_turns(3, 1500, 0, true);
    expect_turns(1500, 3, 0, true);
}
