/* Reads outside an array, further than the array is wide. */
#include <string.h>

#include "arrays.h"
#include "borders.h"

/* The row 1 2 3, as a window in the middle of other values. */
static borders_arrays one_two_three(void)
{
    const int32_t parent[] = {7, 7, 7, 7, 7, 7, 1, 2, 3, 7, 7, 7, 7, 7, 7};
    const c2d_array row = window(pitched(C2D_INT32, 3, 5, parent), 1, 1, 1, 3);
    return (borders_arrays){.clamped = row,
                            .wrapped = row,
                            .mirrored = row,
                            .reflected = row,
                            .fenced = row,
                            .found = pitched(C2D_CHANNELS(C2D_INT32, 4), 1, 3, NULL),
                            .beyond = pitched(C2D_INT32, 1, 3, NULL)};
}

/* For each index, what clamp, wrap, mirror and reflect give. */
static const int32_t from_minus_4[3][4] = {{1, 3, 1, 3}, {1, 1, 2, 3}, {1, 2, 3, 2}};
static const int32_t from_3[3][4] = {{3, 1, 2, 3}, {3, 2, 1, 2}, {3, 3, 2, 1}};

TEST(at_a_constant_offset)
{
    const borders_arrays m = one_two_three();
    C2D_CHECK(borders_near(&m, NULL));
    EXPECT(memcmp(fetch(m.found), from_minus_4, sizeof from_minus_4) == 0);
    C2D_CHECK(borders_fence(&m, NULL));
    EXPECT(memcmp(fetch(m.beyond), (int32_t[]){3, -9, -9}, 3 * sizeof(int32_t)) == 0);
}

TEST(at_any_offset)
{
    const borders_arrays m = one_two_three();
    C2D_CHECK(borders_far(&m, -4 - 12000, NULL));
    EXPECT(memcmp(fetch(m.found), from_minus_4, sizeof from_minus_4) == 0);
    C2D_CHECK(borders_far(&m, 3, NULL));
    EXPECT(memcmp(fetch(m.found), from_3, sizeof from_3) == 0);
}

TEST(on_jagged_rows)
{
    const int32_t expected[3][5] = {{2, 1, 2, 1, 2}, {0, 0, 0, 0, 0}, {5, 5, 5, 5, 5}};
    const borders_arrays m = {
        .rows = jagged(C2D_INT32, rows_of((int64_t[]){2, 0, 1}, 3), (int32_t[]){1, 2, 5}),
        .padded = pitched(C2D_INT32, 3, 5, NULL)};
    C2D_CHECK(borders_pad(&m, NULL));
    EXPECT(memcmp(fetch(m.padded), expected, sizeof expected) == 0);
}

TEST(a_size_comes_from_the_first_array_declared_with_it)
{
    const borders_arrays m = {.rows = jagged(C2D_INT32, rows_of((int64_t[]){2, 0, 1}, 3), NULL),
                              .inner = pitched(C2D_INT32, 2, 1, NULL)};
    C2D_CHECK(borders_measure(&m, NULL));
    EXPECT(memcmp(fetch(m.inner), (int32_t[]){3, 3}, 2 * sizeof(int32_t)) == 0);
}
