/* c2d_copy takes a route that depends on the kinds of memory, the shape and the alignment. These
 * tests take each, and check every byte of the destination's allocation. */
#include <string.h>

#include "arrays.h"

typedef enum memory { PAGEABLE, PINNED, ON_DEVICE } memory;

typedef struct side {
    memory kind;
    int64_t lead, gap; /* bytes before the first row, and between rows */
} side;

static int64_t bytes_of(side layout, int64_t rows, int64_t cols)
{
    return layout.lead + rows * (cols + layout.gap) - layout.gap;
}

/* One row, which is filled and fetched by plain flat copies. */
static c2d_array allocate(memory kind, int64_t bytes, const uint8_t *values)
{
    c2d_array whole;
    C2D_CHECK(kind == PINNED ? c2d_alloc_pinned(&whole, C2D_UINT8, 1, bytes)
                             : c2d_alloc(&whole, C2D_UINT8, 1, bytes, C2D_DENSE,
                                         kind == ON_DEVICE ? device : C2D_CPU));
    C2D_CHECK(c2d_copy(whole, c2d_wrap(values, C2D_UINT8, 1, bytes, 0, C2D_CPU), NULL));
    return whole;
}

static c2d_array view_in(c2d_array whole, side layout, int64_t rows, int64_t cols)
{
    return c2d_wrap((char *)whole.data + layout.lead, C2D_UINT8, rows, cols,
                    (size_t)(cols + layout.gap), whole.device);
}

static void expect_copy(side to, side from, int64_t rows, int64_t cols)
{
    const uint8_t *const sent = random_bytes(bytes_of(from, rows, cols));
    uint8_t *const expected = random_bytes(bytes_of(to, rows, cols));
    c2d_array src = allocate(from.kind, bytes_of(from, rows, cols), sent);
    c2d_array dst = allocate(to.kind, bytes_of(to, rows, cols), expected);
    C2D_CHECK(c2d_copy(view_in(dst, to, rows, cols), view_in(src, from, rows, cols), NULL));
    C2D_CHECK(c2d_sync(NULL));
    for (int64_t i = 0; i < rows; i++)
        memcpy(expected + to.lead + i * (cols + to.gap), sent + from.lead + i * (cols + from.gap),
               (size_t)cols);
    if (memcmp(fetch(dst), expected, (size_t)dst.cols) != 0)
        fail(HERE, "%d x %d from memory %d (lead %d, gap %d) to memory %d (lead %d, gap %d)",
             (int)rows, (int)cols, from.kind, (int)from.lead, (int)from.gap, to.kind, (int)to.lead,
             (int)to.gap);
    C2D_CHECK(c2d_free(&src));
    C2D_CHECK(c2d_free(&dst));
    release_test_arrays();
}

static void expect_both_ways(side a, side b, int64_t rows, int64_t cols)
{
    expect_copy(a, b, rows, cols);
    expect_copy(b, a, rows, cols);
}

TEST(narrow_rows_move_in_units_of_1_4_and_16_bytes)
{
    const int64_t leads[] = {0, 4, 13, 48};
    const int64_t widths[] = {3, 12, 16};
    for (memory kind = PINNED; kind <= ON_DEVICE; kind++) {
        EACH_ELEMENT (lead, width, COUNT(leads), COUNT(widths)) {
            const side pitched_rows = {ON_DEVICE, 0, 32 - widths[width]};
            expect_both_ways((side){kind, leads[lead], 0}, pitched_rows, 4099, widths[width]);
            expect_both_ways((side){kind, leads[lead], 16}, pitched_rows, 4099, widths[width]);
        }
        expect_both_ways((side){kind, 5, 4}, (side){ON_DEVICE, 7, 0}, 4099, 12);
    }
}

TEST(a_few_blocks_take_many_tiles_across_the_link)
{
    expect_both_ways((side){PINNED, 20, 0}, (side){ON_DEVICE, 0, 252}, 4500, 260);
}

TEST(wide_rows_move_within_the_device_at_any_alignment)
{
    expect_both_ways((side){ON_DEVICE, 0, 0}, (side){ON_DEVICE, 16, 512}, 1025, 1024);
    expect_both_ways((side){ON_DEVICE, 3, 0}, (side){ON_DEVICE, 0, 255}, 4100, 257);
    expect_both_ways((side){ON_DEVICE, 9, 2}, (side){ON_DEVICE, 6, 11}, 3, 400001);
}

TEST(wide_pinned_rows_cross_directly)
{
    expect_both_ways((side){PINNED, 1, 0}, (side){ON_DEVICE, 2, 5}, 300, 5001);
    expect_copy((side){PINNED, 4, 0}, (side){ON_DEVICE, 0, 12}, 600, 30004);
}

TEST(pageable_copies_of_each_size)
{
    const int64_t shapes[][2] = {{1, 1},       {3, 100},    {64, 252},   {1024, 1024},
                                 {1025, 1023}, {300, 5001}, {1300, 5001}};
    for (int k = 0; k < COUNT(shapes); k++) {
        expect_both_ways((side){PAGEABLE, 1, 0}, (side){ON_DEVICE, 0, 7}, shapes[k][0],
                         shapes[k][1]);
        expect_both_ways((side){PAGEABLE, 0, 9}, (side){ON_DEVICE, 3, 0}, shapes[k][0],
                         shapes[k][1]);
    }
}
