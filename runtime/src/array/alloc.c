/* Single arrays: their pitches, their memory and its release. */

#include <stdlib.h>
#include <string.h>

#include "array/alloc.h"
#include "array/view.h"
#include "base/error.h"
#include "driver/device.h"
#include "driver/gpu.h"

enum { WIDE_ROW_BYTES = 512, PACK_BYTES = 16, HOST_ALIGNMENT = 64 };

static size_t round_up(size_t value, size_t step) { return (value + step - 1) / step * step; }

/* cudaMallocPitch pads even a 12-byte row to 512, so narrow rows get just enough for packs. */
static size_t padded_pitch(size_t row_bytes)
{
    if (row_bytes >= PACK_BYTES)
        return round_up(row_bytes, row_bytes >= WIDE_ROW_BYTES ? WIDE_ROW_BYTES : PACK_BYTES);
    size_t pitch = 1;
    while (pitch < row_bytes)
        pitch *= 2;
    return pitch;
}

/* Gives `array` its data: `rows` times *pitch bytes. */
static c2d_status take_memory(c2d_array *array, size_t *pitch, size_t rows, bool choose_pitch)
{
    if (array->device == C2D_CUDA) {
        C2D_TRY(c2d_gpu_alloc(&array->allocation, pitch, rows, choose_pitch));
        array->data = array->allocation;
    } else {
        C2D_TRY(c2d_host_alloc(&array->allocation, (int64_t)(*pitch * rows) + HOST_ALIGNMENT, 1));
        array->data = (char *)array->allocation + -(uintptr_t)array->allocation % HOST_ALIGNMENT;
    }
    return C2D_OK;
}

c2d_status c2d_alloc_named(c2d_array *array, const char *name, c2d_array like, c2d_layout layout)
{
    const int64_t planes = c2d_planes_in(&like);
    C2D_TRY(c2d_check_sizes(like.type, like.rows, like.cols, name));
    C2D_TRY(c2d_check_planes(planes, like.rows, c2d_row_bytes(&like), name));
    if (layout != C2D_PITCHED && layout != C2D_DENSE)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "layout %d is not C2D_PITCHED or C2D_DENSE",
                        (int)layout);
    if (!c2d_is_empty(&like)) {
        const bool is_padded = layout == C2D_PITCHED && like.rows > 1 && like.cols > 1;
        const bool is_wide = is_padded && like.pitch >= WIDE_ROW_BYTES;
        if (is_padded) {
            like.pitch = padded_pitch(like.pitch);
            like.flags = C2D_OWNS_PADDING;
        }
        C2D_TRY(c2d_blame(take_memory(&like, &like.pitch, (size_t)(planes * like.rows), is_wide),
                          "'%s' (%" PRId64 " x %" PRId64 ")", name, planes * like.rows, like.cols));
        if (c2d_form_of(&like) == C2D_STACKED)
            like.reserved[C2D_PLANE_PITCH_WORD] = like.rows * (int64_t)like.pitch;
    }
    c2d_seal(&like);
    *array = like;
    return C2D_OK;
}

c2d_status c2d_alloc_jagged_named(c2d_array *array, const char *name, c2d_array like)
{
    const c2d_offsets *const structure = like.structure;
    if (!structure)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "the row structure is null");
    const int64_t items = c2d_items_indexed(structure);
    const bool has_planes = c2d_has_jagged_planes(&like);
    C2D_TRY(
        c2d_check_sizes(like.type, has_planes ? items : 1, has_planes ? like.cols : items, name));
    size_t bytes = (size_t)(items * c2d_item_pitch(&like));
    if (!c2d_is_empty(&like))
        C2D_TRY(c2d_blame(take_memory(&like, &bytes, 1, false), "'%s' (%" PRId64 " %s)", name,
                          items, has_planes ? "rows" : "values"));
    c2d_seal(&like);
    *array = like;
    return C2D_OK;
}

static c2d_status clear_result(c2d_array *array)
{
    if (!array)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "the result pointer is null");
    *array = (c2d_array){0};
    return C2D_OK;
}

static c2d_status alloc_for_user(c2d_array *array, c2d_array like, c2d_layout layout)
{
    C2D_TRY(clear_result(array));
    C2D_TRY(c2d_settle_device(&like.device));
    return c2d_alloc_named(array, "array", like, layout);
}

c2d_status c2d_alloc(c2d_array *array, c2d_type type, int64_t rows, int64_t cols, c2d_layout layout,
                     c2d_device device)
{
    const c2d_array like = c2d_wrap(NULL, type, rows, cols, 0, device);
    return c2d_blame(alloc_for_user(array, like, layout), "%s", __func__);
}

c2d_status c2d_alloc_planes(c2d_array *array, c2d_type type, int64_t planes, int64_t rows,
                            int64_t cols, c2d_layout layout, c2d_device device)
{
    const c2d_array like = c2d_wrap_planes(NULL, type, planes, rows, cols, 0, 0, device);
    return c2d_blame(alloc_for_user(array, like, layout), "%s", __func__);
}

static c2d_status alloc_jagged_for_user(c2d_array *array, c2d_array like)
{
    C2D_TRY(clear_result(array));
    return c2d_alloc_jagged_named(array, "array", like);
}

c2d_status c2d_alloc_jagged(c2d_array *array, c2d_type type, const c2d_offsets *structure)
{
    const c2d_array like = c2d_wrap_jagged(NULL, type, structure);
    return c2d_blame(alloc_jagged_for_user(array, like), "%s", __func__);
}

c2d_status c2d_alloc_jagged_planes(c2d_array *array, c2d_type type, const c2d_offsets *structure,
                                   int64_t cols)
{
    const c2d_array like = c2d_wrap_jagged_planes(NULL, type, structure, cols, 0);
    return c2d_blame(alloc_jagged_for_user(array, like), "%s", __func__);
}

static c2d_status alloc_pinned(c2d_array *array, c2d_type type, int64_t rows, int64_t cols)
{
    C2D_TRY(clear_result(array));
    C2D_TRY(c2d_check_sizes(type, rows, cols, "array"));
    c2d_array made = c2d_wrap(NULL, type, rows, cols, 0, C2D_CPU);
    c2d_device pinned_for = C2D_CPU;
    if (!c2d_is_empty(&made))
        C2D_TRY(c2d_device_at_hand(&pinned_for));
    if (pinned_for == C2D_CPU)
        return c2d_alloc_named(array, "array", made, C2D_DENSE);
    C2D_TRY(c2d_gpu_alloc_pinned(&made.allocation, (size_t)c2d_span(&made)));
    made.data = memset(made.allocation, 0, (size_t)c2d_span(&made));
    made.flags = C2D_PINNED;
    c2d_seal(&made);
    *array = made;
    return C2D_OK;
}

c2d_status c2d_alloc_pinned(c2d_array *array, c2d_type type, int64_t rows, int64_t cols)
{
    return c2d_blame(alloc_pinned(array, type, rows, cols), "%s", __func__);
}

c2d_status c2d_free(c2d_array *array)
{
    if (!array)
        return C2D_OK;
    if (array->data && !array->allocation)
        return C2D_FAIL(
            C2D_ERROR_ARGUMENT,
            "%s: this view is a window, a wrap or a spec's array, and does not hold its memory",
            __func__);
    const c2d_status status = array->flags & C2D_PINNED
                                  ? c2d_gpu_free_pinned(array->allocation)
                                  : c2d_release(array->allocation, array->device);
    *array = (c2d_array){0};
    return c2d_blame(status, "%s", __func__);
}
