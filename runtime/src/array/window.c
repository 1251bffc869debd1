/* Rectangles and planes within views. */
#include "array/view.h"
#include "base/error.h"

static bool fits_within(int64_t start, int64_t count, int64_t size)
{
    return start >= 0 && start <= size && count <= size - start;
}

static c2d_status check_whole(const c2d_array *view, const c2d_array *array)
{
    if (!view)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "the result pointer is null");
    C2D_TRY(c2d_check_view(array, "array"));
    if (array->structure)
        return C2D_FAIL(
            C2D_ERROR_ARGUMENT,
            "a jagged array has no windows; pass a slice of its offsets to c2d_offsets_from_csr");
    return C2D_OK;
}

/* Both lists go planes, rows, cols. */
static c2d_array wrap_part(const c2d_array *array, const int64_t *corner, const int64_t *sizes)
{
    const c2d_box box = c2d_box_of(array);
    char *data = sizes[0] && sizes[1] && sizes[2] ? array->data : NULL;
    for (int k = 0; data && k < 3; k++)
        data += corner[k] * box.strides[k];
    if (c2d_form_of(array) == C2D_STRIDED)
        return c2d_wrap_strided(data, array->type, sizes, box.strides, array->device);
    if (c2d_form_of(array) == C2D_PLAIN && sizes[0] == 1)
        return c2d_wrap(data, array->type, sizes[1], sizes[2], array->pitch, array->device);
    return c2d_wrap_planes(data, array->type, sizes[0], sizes[1], sizes[2], (size_t)box.strides[0],
                           array->pitch, array->device);
}

static c2d_array part_of(const c2d_array *array, const int64_t *corner, const int64_t *sizes)
{
    c2d_array part = wrap_part(array, corner, sizes);
    part.flags = array->flags & C2D_READ_ONLY;
    return part;
}

static c2d_status cut_planes(c2d_array *view, c2d_array array, int64_t first, int64_t count)
{
    C2D_TRY(check_whole(view, &array));
    C2D_TRY(c2d_check_planes(count, 0, 0, "view"));
    if (!fits_within(first, count, c2d_planes_in(&array)))
        return C2D_FAIL(C2D_ERROR_SHAPE,
                        "%" PRId64 " planes from plane %" PRId64 " on do not fit in %" PRId64,
                        count, first, c2d_planes_in(&array));
    *view = part_of(&array, (int64_t[]){first, 0, 0}, (int64_t[]){count, array.rows, array.cols});
    return C2D_OK;
}

c2d_status c2d_planes(c2d_array *view, c2d_array array, int64_t first, int64_t count)
{
    return c2d_blame(cut_planes(view, array, first, count), "%s", __func__);
}

static c2d_status cut_window(c2d_array *view, c2d_array array, int64_t row, int64_t col,
                             int64_t rows, int64_t cols)
{
    C2D_TRY(check_whole(view, &array));
    C2D_TRY(c2d_check_sizes(array.type, rows, cols, "window"));
    if (!fits_within(row, rows, array.rows) || !fits_within(col, cols, array.cols))
        return C2D_FAIL(C2D_ERROR_SHAPE,
                        "%" PRId64 " x %" PRId64 " at [%" PRId64 "][%" PRId64
                        "] does not fit in %" PRId64 " x %" PRId64,
                        rows, cols, row, col, array.rows, array.cols);
    *view =
        part_of(&array, (int64_t[]){0, row, col}, (int64_t[]){c2d_planes_in(&array), rows, cols});
    return C2D_OK;
}

c2d_status c2d_window(c2d_array *view, c2d_array array, int64_t row, int64_t col, int64_t rows,
                      int64_t cols)
{
    return c2d_blame(cut_window(view, array, row, col, rows, cols), "%s", __func__);
}
