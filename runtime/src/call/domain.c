#include "call/domain.h"

#include "array/extent.h"
#include "call/call.h"
#include "spec/sizes.h"

/* Whether operand `index` has the stage's shape and is used element by element. */
static bool is_walked(const c2d_binding *binding, int index, const c2d_stage *stage)
{
    const c2d_operand *const operand = &binding->op->operands[index];
    return (operand->use & (C2D_READS | C2D_WRITES)) && operand->array->rows == stage->rows &&
           operand->array->cols == stage->cols;
}

/* Returns the first operand that has the size, or -1. */
static int find_size(const c2d_binding *binding, const c2d_size *size, int64_t *value)
{
    *value = size->value;
    if (size->kind != C2D_SIZE_GROUPS)
        return c2d_first_with_size(binding, size, value);
    find_size(binding, size->left, value);
    *value = *value ? (*value - 1) / binding->group_sizes[size->value] + 1 : 0;
    return -1;
}

c2d_domain c2d_domain_of(const c2d_binding *binding, const c2d_size *planes, const c2d_size *rows,
                         const c2d_size *cols)
{
    c2d_domain domain = {.planes = 1};
    const int with_rows = find_size(binding, rows, &domain.rows);
    if (planes && binding->joined_rows) {
        domain.rows = binding->joined_rows;
    } else if (planes) {
        find_size(binding, planes, &domain.planes);
        domain.plane_structure = c2d_is_lengths(rows) ? binding->arrays[with_rows].structure : NULL;
    }
    const int first = find_size(binding, cols, &domain.cols);
    if (c2d_is_lengths(cols))
        domain.structure = binding->arrays[first].structure;
    if (domain.structure && domain.structure->device == C2D_CPU)
        domain.first = domain.structure->starts[0];
    return domain;
}

int64_t c2d_domain_elements(c2d_domain domain)
{
    if (!domain.structure)
        return c2d_mul_i64(domain.rows, domain.cols);
    return domain.structure->device == C2D_CPU ? domain.structure->facts.counts.total
                                               : c2d_values_covered(domain.structure);
}

/* Such an array is dense, so the stage has no padding to work on. */
static bool has_temporary_of_its_shape(const c2d_binding *binding, const c2d_stage *stage)
{
    for (int k = 0; k < binding->op->temporary_count; k++) {
        const c2d_temporary *const temporary = &binding->op->temporaries[k];
        if (temporary->rows == stage->rows && temporary->cols == stage->cols &&
            (binding->device == C2D_CPU || !temporary->on_chip))
            return true;
    }
    return false;
}

/* The pitch in elements that all of the stage's arrays share, or -1. */
static int64_t shared_stride(const c2d_binding *binding, const c2d_stage *stage, int64_t cols)
{
    int64_t stride = has_temporary_of_its_shape(binding, stage) ? cols : 0;
    for (int index = 0; index < binding->op->operand_count; index++) {
        if (!is_walked(binding, index, stage))
            continue;
        const c2d_array *const array = &binding->arrays[index];
        const size_t element_bytes = c2d_type_size(array->type);
        if ((int64_t)array->pitch < c2d_row_bytes(array))
            return -1;
        if (!stride)
            stride = (int64_t)(array->pitch / element_bytes);
        if (array->pitch != (size_t)stride * element_bytes)
            return -1;
        if (stride != cols && (binding->op->operands[index].use & C2D_WRITES) &&
            !c2d_owns_padding(array))
            return -1;
    }
    return stride ? stride : cols;
}

static c2d_domain as_one_row(c2d_domain domain, int64_t cols)
{
    return (c2d_domain){1, cols, .first = domain.first, .planes = domain.planes};
}

c2d_domain c2d_flattened_domain(const c2d_binding *binding, const c2d_stage *stage,
                                bool over_padding)
{
    const c2d_domain domain = c2d_domain_of(binding, stage->planes, stage->rows, stage->cols);
    if (!stage->flat || domain.plane_structure || binding->has_column_strides)
        return domain;
    const int64_t stride =
        domain.structure ? domain.cols : shared_stride(binding, stage, domain.cols);
    if (stride == domain.cols)
        return as_one_row(domain, c2d_domain_elements(domain));
    /* Worth it only where the padding is less than a pack, as it is in narrow rows. */
    if (over_padding && stride > 0 && domain.rows > 0 && domain.cols > 0 &&
        stride - domain.cols < 16 && stride < 2 * domain.cols && binding->op->reduction_count == 0)
        return as_one_row(domain, (domain.rows - 1) * stride + domain.cols);
    return domain;
}

static void describe_planes(c2d_shape *shape, c2d_domain domain)
{
    const c2d_offsets *const structure = domain.plane_structure;
    shape->planes.count = domain.planes;
    shape->usual_rows = domain.rows;
    if (!structure)
        return;
    shape->plane_structure = domain.plane_structure;
    shape->planes.starts = structure->starts;
    shape->planes.extent = structure->for_kernels.extent;
    shape->usual_rows = c2d_ceil_div(c2d_values_covered(structure), c2d_max_i64(domain.planes, 1));
    shape->elements = shape->usual_rows * domain.cols;
}

static bool has_aligned_rows(const c2d_array *array)
{
    return ((uintptr_t)c2d_first_element(array) |
            (array->rows > 1 || array->structure ? array->pitch : 0) |
            (!array->structure && c2d_planes_in(array) > 1 ? (size_t)c2d_plane_pitch(array) : 0)) %
               C2D_CHUNK_BYTES ==
           0;
}

static void describe_arrays(c2d_shape *shape, const c2d_binding *binding, const c2d_stage *stage)
{
    const c2d_array *lead = NULL;
    bool has_output = false;
    for (int index = 0; index < binding->op->operand_count; index++) {
        const c2d_array *const array = &binding->arrays[index];
        shape->has_aligned_rows &= array->cols < shape->cols || has_aligned_rows(array);
        if (!is_walked(binding, index, stage))
            continue;
        shape->is_turned |= shape->is_strided && c2d_abs_i64(c2d_column_step(array)) >
                                                     c2d_abs_i64((int64_t)array->pitch);
        const bool is_output = binding->op->operands[index].use & C2D_WRITES;
        if (!lead || (is_output && !has_output))
            lead = array;
        if (!is_output)
            continue;
        const size_t bytes = c2d_type_size(array->type);
        const int64_t room = c2d_owns_padding(array) ? (int64_t)(array->pitch / bytes) : 0;
        const int alignment = 1 << __builtin_ctzll(bytes);
        shape->padded_cols = has_output ? c2d_min_i64(shape->padded_cols, room) : room;
        shape->least_output_alignment =
            has_output ? c2d_min_i32(shape->least_output_alignment, alignment) : alignment;
        has_output = true;
    }
    if (has_temporary_of_its_shape(binding, stage))
        shape->padded_cols = 0;
    if (lead) {
        shape->lead_type = lead->type;
        shape->lead_address = (uintptr_t)c2d_first_element(lead);
        shape->lead_pitch = lead->pitch;
        if (shape->planes.count > 1 && !lead->structure && c2d_planes_in(lead) > 1)
            shape->lead_plane_pitch = (size_t)c2d_plane_pitch(lead);
    }
}

c2d_shape c2d_call_shape(c2d_call *call, int stage_index)
{
    const c2d_op *const op = call->binding.op;
    const c2d_stage *const stage = &op->stages[stage_index];
    const c2d_domain domain = c2d_flattened_domain(&call->binding, stage, !stage->guarded);
    c2d_offsets *const structure =
        c2d_is_lengths(stage->cols)
            ? c2d_domain_of(&call->binding, NULL, stage->rows, stage->cols).structure
            : NULL;
    c2d_shape shape = {.rows = domain.rows,
                       .cols = domain.cols,
                       .elements = c2d_domain_elements(domain),
                       .call = call,
                       .structure = structure,
                       .jagged = structure ? &structure->for_kernels : NULL,
                       .gathers = stage->gathers,
                       .is_swept_again = stage_index + 1 < op->stage_count &&
                                         stage[1].rows == stage->rows &&
                                         stage[1].cols == stage->cols,
                       .has_aligned_rows = !structure,
                       .is_strided = call->binding.has_column_strides,
                       .spans_planes = stage->axis == C2D_ALL};
    describe_planes(&shape, domain);
    describe_arrays(&shape, &call->binding, stage);
    return shape;
}
