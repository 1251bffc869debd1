#include "op/dense_copies.h"

#include "array/extent.h"
#include "base/error.h"
#include "base/types.h"
#include "copy/rectangles.h"

enum { COPY_ALIGNMENT = 256 };

static bool needs_copy(const c2d_binding *binding, int index)
{
    const c2d_array *const array = &binding->arrays[index];
    const int use = binding->op->operands[index].use;
    const bool is_on_gpu = binding->device == C2D_CUDA;
    if (c2d_form_of(array) == C2D_PLAIN || use == C2D_MEASURES || c2d_is_empty(array))
        return false;
    if (c2d_has_column_stride(array))
        return !is_on_gpu || !binding->op->takes_strides || use & ~(C2D_READS | C2D_WRITES);
    /* Bins are numbered from the first element on. */
    return is_on_gpu && use & C2D_SCATTERS && c2d_reach_of(array).behind > 0;
}

/* The view without the planes or rows that only repeat the first. */
static c2d_array distinct_part(const c2d_array *view)
{
    c2d_box box = c2d_box_of(view);
    for (int k = 0; k < 2; k++)
        box.sizes[k] = box.strides[k] ? box.sizes[k] : 1;
    return c2d_wrap_strided(view->data, view->type, box.sizes, box.strides, view->device);
}

static int64_t bytes_of_copy(const c2d_array *view)
{
    const c2d_array part = distinct_part(view);
    const c2d_array dense = c2d_dense_like(&part, NULL, part.device);
    return c2d_ceil_div(c2d_span(&dense), COPY_ALIGNMENT) * COPY_ALIGNMENT;
}

static void replace(c2d_call *call, int index, void *memory)
{
    c2d_array *const view = &call->binding.arrays[index];
    const c2d_array part = distinct_part(view);
    const c2d_array dense = c2d_dense_like(&part, memory, part.device);
    if (call->binding.op->operands[index].use != C2D_WRITES && call->status == C2D_OK)
        call->status = c2d_copy_elements(&dense, &part, call->stream);
    c2d_box box = c2d_box_of(view);
    const c2d_box packed = c2d_box_of(&dense);
    for (int k = 0; k < 3; k++)
        box.strides[k] = box.strides[k] || k == 2 ? packed.strides[k] : 0;
    *view = c2d_wrap_strided(memory, view->type, box.sizes, box.strides, view->device);
    call->binding.hulls[index] = c2d_hull_of(view);
}

uint64_t c2d_make_dense_copies(c2d_call *call)
{
    c2d_binding *const binding = &call->binding;
    uint64_t replaced = 0;
    int64_t bytes = 0;
    for (int index = 0; index < binding->op->operand_count; index++) {
        if (needs_copy(binding, index)) {
            replaced |= UINT64_C(1) << index;
            bytes = c2d_min_i64(bytes + bytes_of_copy(&binding->arrays[index]), C2D_LARGEST_SIZE);
        } else if (binding->op->operands[index].use != C2D_MEASURES &&
                   !c2d_is_empty(&binding->arrays[index])) {
            binding->has_column_strides |= c2d_has_column_stride(&binding->arrays[index]);
        }
    }
    char *memory = c2d_call_scratch(call, bytes);
    for (int index = 0; memory && index < binding->op->operand_count; index++) {
        if (!(replaced >> index & 1))
            continue;
        const int64_t own_bytes = bytes_of_copy(&binding->arrays[index]);
        replace(call, index, memory);
        memory += own_bytes;
    }
    return replaced;
}

void c2d_return_dense_copies(c2d_call *call, uint64_t replaced, const c2d_array *const *given)
{
    const c2d_op *const op = call->binding.op;
    for (int index = 0; replaced && index < op->operand_count && call->status == C2D_OK; index++)
        if (replaced >> index & 1 && op->operands[index].use & C2D_STORES)
            call->status =
                c2d_copy_elements(given[index], &call->binding.arrays[index], call->stream);
}
