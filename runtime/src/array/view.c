
#include "array/view.h"
#include "base/error.h"
#include "cuda2d/call/tables.h"
#include "driver/device.h"
#include "driver/gpu.h"

static c2d_status check_jagged(const c2d_array *view, const char *name)
{
    const c2d_offsets *const structure = view->structure;
    if (!structure)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "'%s' has offsets but no row structure; make it with c2d_wrap_jagged",
                        name);
    if (view->offsets != structure->offsets || view->device != structure->device ||
        (!structure->is_reserved &&
         (view->rows != structure->rows || view->cols != c2d_longest_possible(structure))))
        return C2D_FAIL(
            C2D_ERROR_ARGUMENT,
            "'%s' no longer agrees with its row structure; make it with c2d_wrap_jagged", name);
    return c2d_check_sizes(view->type, 1,
                           c2d_values_skipped(structure) + c2d_values_covered(structure), name);
}

static c2d_status check_rectangle(const c2d_array *view, const char *name)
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

c2d_status c2d_check_view(const c2d_array *view, const char *name)
{
    if (view->type == C2D_NO_TYPE)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "'%s' is not set: it is a null view without a type",
                        name);
    if (view->device != C2D_CPU && view->device != C2D_CUDA)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "the device of '%s' must be C2D_CPU or C2D_CUDA", name);
    static const int64_t zeros[C2D_COUNT(view->reserved)];
    if (memcmp(view->reserved, zeros, sizeof zeros) != 0)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "the reserved fields of '%s' must be zero", name);
    C2D_TRY(view->offsets || view->structure ? check_jagged(view, name)
                                             : check_rectangle(view, name));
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

c2d_array c2d_as_rectangle(const c2d_array *view, int64_t rows, int64_t cols)
{
    c2d_array rectangle =
        c2d_wrap(c2d_first_element(view), view->type, rows, cols, 0, view->device);
    if (c2d_is_sealed(view))
        c2d_seal(&rectangle);
    return rectangle;
}

c2d_array c2d_values_of(const c2d_array *view, const c2d_row_facts *facts)
{
    const int64_t skipped = facts->counts.first * (int64_t)c2d_type_size(view->type);
    c2d_array values = c2d_wrap(facts->counts.total ? (char *)view->data + skipped : NULL,
                                view->type, 1, facts->counts.total, 0, view->device);
    if (c2d_is_sealed(view))
        c2d_seal(&values);
    return values;
}

bool c2d_same_view(const c2d_array *a, const c2d_array *b)
{
    return c2d_first_element(a) == c2d_first_element(b) && a->type == b->type &&
           a->rows == b->rows && a->cols == b->cols && (a->pitch == b->pitch || a->rows == 1);
}

bool c2d_overlap(const c2d_array *a, const c2d_array *b)
{
    if (c2d_is_empty(a) || c2d_is_empty(b))
        return false;
    const bool a_first = (uintptr_t)c2d_first_element(a) <= (uintptr_t)c2d_first_element(b);
    const c2d_array *const low = a_first ? a : b;
    const c2d_array *const high = a_first ? b : a;
    const uint64_t distance =
        (uintptr_t)c2d_first_element(high) - (uintptr_t)c2d_first_element(low);
    if (distance >= (uint64_t)c2d_span(low))
        return false;
    if (low->structure || high->structure || low->pitch != high->pitch)
        return true;
    /* The higher view starts in one of the lower one's rows, or runs on into the next. */
    const int64_t pitch = (int64_t)low->pitch;
    const int64_t row = (int64_t)distance / pitch;
    const int64_t byte = (int64_t)distance % pitch;
    return byte < c2d_row_extent(low) ||
           (byte + c2d_row_extent(high) > pitch && row + 1 < low->rows);
}
