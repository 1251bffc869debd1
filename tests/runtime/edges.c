/* Stencils where a row's ends fall at every place in a pack, with other bytes between the rows. */
#include <string.h>

#include "arrays.h"
#include "edges.h"

typedef enum border { CLAMP, WRAP, SEVEN, REFLECT } border;

/* The op gives the first tap plus three times the second. */
typedef struct stencil {
    c2d_status (*op)(const edges_arrays *, c2d_stream);
    c2d_type type;
    border border;
    int taps[2][2];
} stencil;

/* Or -1 for the border's number. */
static int64_t landing(int64_t index, int64_t size, border kind)
{
    while (kind != SEVEN && (index < 0 || index >= size)) {
        if (kind == CLAMP)
            index += index < 0 ? 1 : -1;
        else if (kind == WRAP)
            index += index < 0 ? size : -size;
        else
            index = index < 0 ? -1 - index : 2 * size - 1 - index;
    }
    return index >= 0 && index < size ? index : -1;
}

static void expect_stencil(const stencil *form, const uint8_t *values, c2d_array in, c2d_array out)
{
    const edges_arrays m = {.bytes = in,
                            .pixels = in,
                            .shorts = in,
                            .longs = in,
                            .bytes_out = out,
                            .pixels_out = out,
                            .shorts_out = out,
                            .longs_out = out};
    C2D_CHECK(form->op(&m, NULL));
    const uint8_t *found = fetch(out);
    const int channels = c2d_channel_count(form->type);
    const size_t bytes = c2d_type_size(c2d_scalar_type(form->type));
    EACH_ELEMENT (i, k, in.rows, in.cols * channels) {
        uint64_t expected = 0;
        for (int tap = 0; tap < 2; tap++) {
            const int64_t row = landing(i + form->taps[tap][0], in.rows, form->border);
            const int64_t col = landing(k / channels + form->taps[tap][1], in.cols, form->border);
            uint64_t value = 7;
            if (row >= 0 && col >= 0)
                memcpy(&value,
                       values + (size_t)((row * in.cols + col) * channels + k % channels) * bytes,
                       bytes);
            expected += tap ? 3 * value : value;
        }
        if (memcmp(found, &expected, bytes) != 0)
            fail(HERE, "scalar %d of row %d is wrong, with %d columns and pitch %zu", (int)k,
                 (int)i, (int)in.cols, in.pitch);
        found += bytes;
    }
}

static void expect_at_each_width(stencil form)
{
    enum { ROWS = 14, TALL = 600 };
    const size_t scalar = c2d_type_size(c2d_scalar_type(form.type));
    for (int64_t cols = 1; cols <= 50; cols++) {
        const size_t dense = (size_t)cols * c2d_type_size(form.type);
        const size_t padded = dense / 16 * 16 + 32;
        const uint8_t *const values = random_bytes(ROWS * (int64_t)dense);
        const size_t layouts[][3] = {/* the pitch, and the bytes before the input and the output */
                                     {padded, 0, 0},
                                     {padded, 5 * scalar, 5 * scalar},
                                     {padded, scalar, 6 * scalar},
                                     {dense, 0, 0}};
        for (int k = 0; k < COUNT(layouts); k++)
            expect_stencil(&form, values,
                           guarded(form.type, ROWS, cols, layouts[k][0], layouts[k][1], values),
                           guarded(form.type, ROWS, cols, layouts[k][0], layouts[k][2], NULL));
        expect_stencil(&form, values, pitched(form.type, ROWS, cols, values),
                       pitched(form.type, ROWS, cols, NULL));
        release_test_arrays();
    }
    /* On a GPU, rows of these lengths fill whole warps, whose threads then start in mid-row. */
    for (int64_t cols = 64; cols <= 1024; cols *= 2) {
        const uint8_t *const values = random_bytes(ROWS * cols * (int64_t)c2d_type_size(form.type));
        for (int64_t own = cols - 1; own <= cols; own++)
            expect_stencil(&form, values, pitched(form.type, ROWS, own, values),
                           pitched(form.type, ROWS, own, NULL));
        release_test_arrays();
    }
    /* On the CPU, many rows then share one copy of their neighbourhood. */
    const uint8_t *const column = random_bytes(TALL * (int64_t)c2d_type_size(form.type));
    expect_stencil(&form, column, pitched(form.type, TALL, 1, column),
                   pitched(form.type, TALL, 1, NULL));
}

TEST(around_bytes)
{
    expect_at_each_width((stencil){edges_around_bytes, C2D_UINT8, CLAMP, {{-1, -2}, {1, 3}}});
}

TEST(around_pixels)
{
    expect_at_each_width(
        (stencil){edges_around_pixels, C2D_CHANNELS(C2D_UINT8, 3), WRAP, {{0, -1}, {1, 1}}});
}

TEST(right_of_shorts)
{
    expect_at_each_width((stencil){edges_right_of_shorts, C2D_UINT16, SEVEN, {{-1, 2}, {0, 5}}});
}

TEST(left_of_longs)
{
    expect_at_each_width((stencil){edges_left_of_longs, C2D_UINT64, REFLECT, {{0, -3}, {2, -1}}});
}
