/* Rectangles within views. */
#include "array/view.h"
#include "base/error.h"

static bool fits_within(int64_t start, int64_t count, int64_t size)
{
    return start >= 0 && start <= size && count <= size - start;
}

static c2d_status cut_window(c2d_array *view, c2d_array array, int64_t row, int64_t col,
                             int64_t rows, int64_t cols)
{
    if (!view)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "the result pointer is null");
    C2D_TRY(c2d_check_view(&array, "array"));
    if (array.structure)
        return C2D_FAIL(
            C2D_ERROR_ARGUMENT,
            "a jagged array has no windows; pass a slice of its offsets to c2d_offsets_from_csr");
    C2D_TRY(c2d_check_sizes(array.type, rows, cols, "window"));
    if (!fits_within(row, rows, array.rows) || !fits_within(col, cols, array.cols))
        return C2D_FAIL(C2D_ERROR_SHAPE,
                        "%" PRId64 " x %" PRId64 " at [%" PRId64 "][%" PRId64
                        "] does not fit in %" PRId64 " x %" PRId64,
                        rows, cols, row, col, array.rows, array.cols);
    char *const corner =
        rows && cols ? C2D_ROW(char, array, row) + (size_t)col * c2d_type_size(array.type) : NULL;
    *view = c2d_wrap(corner, array.type, rows, cols, array.pitch, array.device);
    return C2D_OK;
}

c2d_status c2d_window(c2d_array *view, c2d_array array, int64_t row, int64_t col, int64_t rows,
                      int64_t cols)
{
    return c2d_blame(cut_window(view, array, row, col, rows, cols), "%s", __func__);
}
