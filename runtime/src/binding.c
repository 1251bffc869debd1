#include "binding.h"

#include <stdio.h>

#include "error.h"
#include "gpu.h"
#include "offsets.h"
#include "sizes.h"
#include "view.h"

typedef struct shape_text {
    char text[96];
} shape_text;

static shape_text describe_shape(const c2d_array *array)
{
    shape_text shape;
    if (array->structure)
        snprintf(shape.text, sizeof shape.text,
                 "%" PRId64 " jagged rows of %" PRId64 " values in all", array->rows,
                 array->structure->total);
    else
        snprintf(shape.text, sizeof shape.text, "%" PRId64 " x %" PRId64, array->rows, array->cols);
    return shape;
}

static bool has_listed_lengths(const c2d_offsets *structure, const c2d_size *size)
{
    c2d_hash hash = {0};
    for (int64_t row = 0; row < size->value; row++)
        c2d_hash_length(&hash, size->lengths[row]);
    return structure->rows == size->value && c2d_same_hash(structure->hash, hash);
}

static bool fits_size(const c2d_size *size, int64_t value)
{
    return size->kind != C2D_SIZE_FIXED || size->value == value;
}

static bool fits_declaration(const c2d_array *array, const c2d_declaration *declared)
{
    if (!fits_size(declared->rows, array->rows) ||
        c2d_is_lengths(declared->cols) != (array->structure != NULL))
        return false;
    if (declared->cols->kind == C2D_SIZE_FIXED_LENGTHS)
        return has_listed_lengths(array->structure, declared->cols);
    return fits_size(declared->cols, array->cols);
}

c2d_status c2d_take_field(c2d_array *array, const c2d_declaration *declared, const void *arrays)
{
    if (!arrays)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "the arrays struct is null");
    *array = *c2d_field_of(declared, arrays);
    C2D_TRY(c2d_check_view(array, declared->name));
    if (array->type != declared->type)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "'%s' has type %s but is declared %s", declared->name,
                        c2d_describe_type(array->type).text,
                        c2d_describe_type(declared->type).text);
    if (array->structure && declared->cols->kind == C2D_SIZE_FIXED &&
        c2d_is_uniform(array->structure, declared->cols->value))
        *array = c2d_as_rectangle(array, array->rows, declared->cols->value);
    if (!fits_declaration(array, declared))
        return C2D_FAIL(C2D_ERROR_SHAPE, "'%s' is %s but is declared %s x %s%s", declared->name,
                        describe_shape(array).text, declared->rows->text, declared->cols->text,
                        declared->storage == C2D_STORE_JAGGED ? ", jagged" : "");
    return C2D_OK;
}

static const c2d_declaration *declaration_of(const c2d_binding *binding, int index)
{
    return binding->op->operands[index].array;
}

/* The first operand that has `size` in either dimension, or -1. */
static int first_with_size(const c2d_binding *binding, const c2d_size *size, int64_t *value)
{
    for (int index = 0; index < binding->op->operand_count; index++) {
        const c2d_declaration *const declared = declaration_of(binding, index);
        if (declared->rows == size || declared->cols == size) {
            *value =
                declared->rows == size ? binding->arrays[index].rows : binding->arrays[index].cols;
            return index;
        }
    }
    return -1;
}

static bool look_up_size(const void *binding, const c2d_size *name, int64_t *value)
{
    return first_with_size(binding, name, value) >= 0;
}

static c2d_status check_derived(const c2d_binding *binding, int index, const c2d_size *size,
                                int64_t value)
{
    const char *const name = declaration_of(binding, index)->name;
    int64_t expected = 0;
    const c2d_size_outcome outcome = c2d_evaluate_size(size, look_up_size, binding, &expected);
    if (outcome == C2D_SIZE_OVERFLOWS)
        return C2D_FAIL(C2D_ERROR_SHAPE, "the size %s of '%s' overflows", size->text, name);
    if (outcome == C2D_SIZE_KNOWN && value != expected)
        return C2D_FAIL(C2D_ERROR_SHAPE, "'%s' is %s but %s is %" PRId64, name,
                        describe_shape(&binding->arrays[index]).text, size->text, expected);
    return C2D_OK;
}

/* The model is the first operand that has the size. */
static c2d_status compare_with_model(const c2d_binding *binding, int index, int model_index,
                                     const c2d_size *size, bool is_equal)
{
    const c2d_array *const array = &binding->arrays[index];
    const c2d_array *const model = &binding->arrays[model_index];
    const char *const name = declaration_of(binding, index)->name;
    const char *const model_name = declaration_of(binding, model_index)->name;
    if (c2d_is_lengths(size) && !c2d_same_lengths(array->structure, model->structure))
        return C2D_FAIL(C2D_ERROR_SHAPE, "'%s' and '%s' have different row lengths (%s)", name,
                        model_name, size->text);
    if (!is_equal && model_index == index)
        return C2D_FAIL(C2D_ERROR_SHAPE, "'%s' is %s but is declared %s x %s", name,
                        describe_shape(array).text, size->text, size->text);
    if (!is_equal)
        return C2D_FAIL(C2D_ERROR_SHAPE, "'%s' is %s but '%s' is %s (%s)", name,
                        describe_shape(array).text, model_name, describe_shape(model).text,
                        size->text);
    return C2D_OK;
}

static inline c2d_status check_size(const c2d_binding *binding, int index, const c2d_size *size,
                                    int64_t value)
{
    if (size->kind == C2D_SIZE_FIXED)
        return C2D_OK;
    if (c2d_is_derived(size))
        C2D_TRY(check_derived(binding, index, size, value));
    int64_t expected = 0;
    const int model = first_with_size(binding, size, &expected);
    if (value == expected && !c2d_is_lengths(size))
        return C2D_OK;
    return compare_with_model(binding, index, model, size, value == expected);
}

/* Whether an input may be the very same view as an output. */
static bool may_be_in_place(const c2d_operand *output, const c2d_operand *input)
{
    return !(output->use & C2D_WRITES_COLUMN) && input->use == C2D_READS &&
           output->array->rows == input->array->rows && output->array->cols == input->array->cols;
}

static c2d_status check_output(const c2d_binding *binding, int output)
{
    const c2d_operand *const operands = binding->op->operands;
    const c2d_array *const written = &binding->arrays[output];
    for (int other = 0; other < binding->op->operand_count; other++) {
        const c2d_array *const array = &binding->arrays[other];
        if (other == output || operands[other].use == C2D_MEASURES)
            continue;
        const bool is_same = c2d_same_view(written, array);
        if ((is_same && may_be_in_place(&operands[output], &operands[other])) ||
            !c2d_overlap(written, array))
            continue;
        return C2D_FAIL(C2D_ERROR_OVERLAP, "the output '%s' overlaps '%s'%s",
                        operands[output].array->name, operands[other].array->name,
                        is_same ? ", which is also written, broadcast or read by index"
                                : " without being the same view");
    }
    return C2D_OK;
}

/* A rectangle that only lends its sizes may be anywhere. */
static bool is_touched(const c2d_binding *binding, int index)
{
    return binding->op->operands[index].use != C2D_MEASURES || binding->arrays[index].structure;
}

static c2d_status check_devices(c2d_binding *binding)
{
    int first = -1;
    for (int index = 0; index < binding->op->operand_count; index++) {
        if (!is_touched(binding, index))
            continue;
        const c2d_device device = binding->arrays[index].device;
        if (first < 0) {
            first = index;
            binding->device = device;
        } else if (device != binding->device) {
            return C2D_FAIL(C2D_ERROR_ARGUMENT,
                            "'%s' is on %s but '%s' is on %s; an op's arrays must share a device",
                            declaration_of(binding, index)->name, c2d_describe_device(device),
                            declaration_of(binding, first)->name,
                            c2d_describe_device(binding->device));
        }
    }
    return C2D_OK;
}

c2d_status c2d_bind(c2d_binding *binding, const c2d_op *op, const void *arrays)
{
    binding->op = op;
    for (int index = 0; index < op->operand_count; index++)
        C2D_TRY(c2d_take_field(&binding->arrays[index], op->operands[index].array, arrays));
    C2D_TRY(check_devices(binding));
    for (int index = 0; index < op->operand_count; index++) {
        C2D_TRY(check_size(binding, index, op->operands[index].array->rows,
                           binding->arrays[index].rows));
        C2D_TRY(check_size(binding, index, op->operands[index].array->cols,
                           binding->arrays[index].cols));
    }
    for (int index = 0; index < op->operand_count; index++) {
        if (op->operands[index].use & (C2D_WRITES | C2D_WRITES_COLUMN))
            C2D_TRY(check_output(binding, index));
        if (op->operands[index].use != C2D_MEASURES)
            C2D_TRY(c2d_check_residence(&binding->arrays[index], op->operands[index].array->name,
                                        NULL));
    }
    const bool may_be_elsewhere = binding->device == C2D_CUDA && c2d_gpu_has_siblings();
    for (int index = 0; may_be_elsewhere && index < op->operand_count; index++)
        if (is_touched(binding, index))
            C2D_TRY(c2d_check_reach(&binding->arrays[index], declaration_of(binding, index)->name));
    return C2D_OK;
}

c2d_domain c2d_stage_domain(const c2d_binding *binding, const c2d_stage *stage)
{
    c2d_domain domain = {stage->rows->value, stage->cols->value, NULL};
    first_with_size(binding, stage->rows, &domain.rows);
    const int first = first_with_size(binding, stage->cols, &domain.cols);
    if (c2d_is_lengths(stage->cols))
        domain.structure = binding->arrays[first].structure;
    return domain;
}

int64_t c2d_domain_elements(c2d_domain domain)
{
    return domain.structure ? domain.structure->total : c2d_mul_i64(domain.rows, domain.cols);
}

/* The pitch in elements that all of the stage's arrays share, or -1. */
static int64_t shared_stride(const c2d_binding *binding, const c2d_stage *stage, int64_t cols)
{
    int64_t stride = 0;
    for (int index = 0; index < binding->op->operand_count; index++) {
        if (!c2d_is_walked(binding, index, stage))
            continue;
        const c2d_array *const array = &binding->arrays[index];
        const size_t element_bytes = c2d_type_size(array->type);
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

c2d_domain c2d_flattened_domain(const c2d_binding *binding, const c2d_stage *stage,
                                bool over_padding)
{
    const c2d_domain domain = c2d_stage_domain(binding, stage);
    if (!stage->flat)
        return domain;
    if (domain.structure)
        return (c2d_domain){1, domain.structure->total, NULL};
    const int64_t stride = shared_stride(binding, stage, domain.cols);
    if (stride == domain.cols)
        return (c2d_domain){1, c2d_domain_elements(domain), NULL};
    /* Worth it only where the padding is less than a pack, as it is in narrow rows. */
    if (over_padding && stride > 0 && domain.cols > 0 && stride - domain.cols < 16 &&
        stride < 2 * domain.cols && binding->op->reduction_count == 0)
        return (c2d_domain){1, domain.rows * stride, NULL};
    return domain;
}
