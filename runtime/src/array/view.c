
#include "array/view.h"
#include "array/overlap.h"
#include "base/error.h"
#include "cuda2d/call/tables.h"
#include "driver/device.h"
#include "driver/gpu.h"

static inline c2d_status check_rectangle(const c2d_array *view, const char *name)
{
    C2D_TRY(c2d_check_sizes(view->type, view->rows, view->cols, name));
    if (c2d_is_empty(view))
        return C2D_OK;
    if (view->pitch < (size_t)c2d_row_bytes(view))
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "'%s' has pitch %zu, but a row of %" PRId64 " %s takes %" PRId64
                        " bytes; pitch is in bytes, not elements",
                        name, view->pitch, view->cols, c2d_describe_type(view->type).text,
                        c2d_row_bytes(view));
    if (view->pitch > (size_t)C2D_LARGEST_SIZE ||
        !c2d_product_fits(view->rows, (int64_t)view->pitch))
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "'%s' has %" PRId64 " rows of pitch %zu, which overflows", name, view->rows,
                        view->pitch);
    return C2D_OK;
}

static c2d_status check_jagged(const c2d_array *view, const char *name)
{
    const c2d_offsets *const structure = view->structure;
    const bool has_planes = c2d_has_jagged_planes(view);
    const char *const maker = has_planes ? "c2d_wrap_jagged_planes" : "c2d_wrap_jagged";
    if (!structure)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "'%s' has offsets but no row structure; make it with %s", name, maker);
    const int64_t count = has_planes ? c2d_planes_in(view) : view->rows;
    const int64_t longest = has_planes ? view->rows : view->cols;
    if (view->offsets != structure->offsets || view->device != structure->device ||
        (!has_planes && c2d_form_of(view) != C2D_PLAIN) ||
        (!structure->is_reserved &&
         (count != structure->rows || longest != c2d_longest_possible(structure))))
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "'%s' no longer agrees with its row structure; make it with %s", name,
                        maker);
    const int64_t items = c2d_items_indexed(structure);
    if (!has_planes)
        return c2d_check_sizes(view->type, 1, items, name);
    c2d_array matrix = c2d_wrap(NULL, view->type, items, view->cols, 0, view->device);
    matrix.pitch = view->pitch;
    return check_rectangle(&matrix, name);
}

static c2d_status check_box(const c2d_array *view, const char *name)
{
    const c2d_box box = c2d_box_of(view);
    C2D_TRY(c2d_form_of(view) == C2D_STRIDED
                ? c2d_check_sizes(view->type, view->rows, view->cols, name)
                : check_rectangle(view, name));
    C2D_TRY(c2d_check_planes(box.sizes[0], view->rows, c2d_row_bytes(view), name));
    const int64_t scalar_bytes = (int64_t)c2d_type_size(c2d_scalar_type(view->type));
    for (int k = 0; k < 3 && !c2d_is_empty(view); k++) {
        const int64_t stride = box.strides[k];
        if (stride < -C2D_LARGEST_SIZE || !c2d_product_fits(box.sizes[k], c2d_abs_i64(stride)))
            return C2D_FAIL(C2D_ERROR_ARGUMENT,
                            "'%s' has %" PRId64 " %s that are %" PRId64
                            " bytes apart, which overflows",
                            name, box.sizes[k], c2d_dimension_name(k), stride);
        if (stride % scalar_bytes != 0)
            return C2D_FAIL(C2D_ERROR_ARGUMENT,
                            "'%s' is misaligned: its %s are %" PRId64
                            " bytes apart, which is no multiple of %" PRId64,
                            name, c2d_dimension_name(k), stride, scalar_bytes);
    }
    if (c2d_form_of(view) == C2D_STACKED && c2d_overlapping_dimension(view) >= 0)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "the planes of '%s' overlap: they are %" PRId64
                        " bytes apart, but have %" PRId64
                        " rows of pitch %zu; plane_pitch is in bytes",
                        name, box.strides[0], view->rows, view->pitch);
    return C2D_OK;
}

static bool has_known_form(const c2d_array *view)
{
    const int64_t form = c2d_form_of(view);
    const int used = form == C2D_STRIDED         ? C2D_STEP_WORD + 1
                     : form == C2D_STACKED       ? C2D_PLANE_PITCH_WORD + 1
                     : form == C2D_JAGGED_PLANES ? C2D_PLANES_WORD + 1
                                                 : 0;
    int64_t others = 0;
    for (int k = used; k < C2D_COUNT(view->reserved); k++)
        others |= view->reserved[k];
    return others == 0;
}

c2d_status c2d_check_view(const c2d_array *view, const char *name)
{
    if (view->type == C2D_NO_TYPE)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "'%s' is not set: it is a null view without a type",
                        name);
    if (view->device != C2D_CPU && view->device != C2D_CUDA)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "the device of '%s' must be C2D_CPU or C2D_CUDA", name);
    if (!has_known_form(view))
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "the reserved fields of '%s' must be zero, or as the runtime set them",
                        name);
    C2D_TRY(view->offsets || view->structure || c2d_has_jagged_planes(view)
                ? check_jagged(view, name)
            : c2d_form_of(view) == C2D_PLAIN ? check_rectangle(view, name)
                                             : check_box(view, name));
    if (c2d_is_empty(view))
        return C2D_OK;
    if (!view->data)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "'%s' has null data", name);
    const size_t scalar_bytes = c2d_type_size(c2d_scalar_type(view->type));
    if (((uintptr_t)view->data | view->pitch) & (scalar_bytes - 1))
        return C2D_FAIL(
            C2D_ERROR_ARGUMENT,
            "'%s' is misaligned: its data (%p) and pitch (%zu) must be multiples of %zu bytes",
            name, view->data, view->pitch, scalar_bytes);
    return C2D_OK;
}

static c2d_status check_marking(const c2d_array *view, const char *name, c2d_memory memory)
{
    if (view->device == C2D_CUDA && memory == C2D_MEMORY_PAGEABLE) {
        C2D_TRY(c2d_gpu_probe()); /* without a GPU that works, all memory looks like that */
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "'%s' is marked C2D_CUDA, but its data is host memory, or has been freed",
                        name);
    }
    if (view->device == C2D_CPU && memory == C2D_MEMORY_DEVICE)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "'%s' should be host memory (C2D_CPU), but its data is on the GPU", name);
    return C2D_OK;
}

c2d_status c2d_check_residence(const c2d_array *view, const char *name, c2d_memory *found)
{
    if (c2d_is_empty(view) || c2d_is_sealed(view) ||
        (view->device == C2D_CPU && !c2d_gpu_was_met()))
        return C2D_OK;
    c2d_memory memory;
    C2D_TRY(c2d_gpu_classify(c2d_first_element(view), &memory, NULL));
    if (found)
        *found = memory;
    return check_marking(view, name, memory);
}

c2d_status c2d_check_reach(const c2d_array *view, const char *name)
{
    if (!c2d_is_empty(view))
        C2D_TRY(c2d_check_gpu_of(c2d_first_element(view), name));
    return view->structure ? c2d_blame(c2d_check_gpu_of(view->offsets, name), "the row structure")
                           : C2D_OK;
}

/* A part of one of the runtime's own arrays need not be looked up either. */
static c2d_array sealed_like(c2d_array part, const c2d_array *whole)
{
    if (c2d_is_sealed(whole))
        c2d_seal(&part);
    return part;
}

c2d_array c2d_as_rectangle(const c2d_array *view, const c2d_row_counts *counts)
{
    const c2d_array values = c2d_values_of(view, counts);
    return sealed_like(
        c2d_has_jagged_planes(view)
            ? c2d_wrap_planes(values.data, view->type, counts->rows, counts->longest, view->cols, 0,
                              view->pitch, view->device)
            : c2d_wrap(values.data, view->type, counts->rows, counts->longest, 0, view->device),
        view);
}

c2d_array c2d_values_of(const c2d_array *view, const c2d_row_counts *counts)
{
    char *const data = counts->total && !c2d_is_empty(view)
                           ? (char *)view->data + counts->first * c2d_item_pitch(view)
                           : NULL;
    return sealed_like(
        c2d_has_jagged_planes(view)
            ? c2d_wrap(data, view->type, counts->total, view->cols, view->pitch, view->device)
            : c2d_wrap(data, view->type, 1, counts->total, 0, view->device),
        view);
}
