/* Users keep generated files in their own repositories, so the runtime must go on serving them. */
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
