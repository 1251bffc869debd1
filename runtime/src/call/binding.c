
#include "call/binding.h"
#include "array/overlap.h"
#include "array/view.h"
#include "base/error.h"
#include "driver/gpu.h"
#include "spec/fields.h"
#include "spec/sizes.h"

static const c2d_declaration *declaration_of(const c2d_binding *binding, int index)
{
    return binding->op->operands[index].array;
}

/* A filter's target gets its rows from the call, and so has none to offer. */
static bool collects(const c2d_binding *binding, int index)
{
    return binding->op->operands[index].use & C2D_COLLECTS;
}

int c2d_first_with_size(const c2d_binding *binding, const c2d_size *size, int64_t *value)
{
    for (int index = 0; index < binding->op->operand_count; index++) {
        const c2d_declaration *const declared = declaration_of(binding, index);
        const c2d_array *const array = &binding->arrays[index];
        if ((declared->rows == size || declared->cols == size || declared->planes == size) &&
            !collects(binding, index)) {
            *value = declared->rows == size   ? array->rows
                     : declared->cols == size ? array->cols
                                              : c2d_planes_in(array);
            return index;
        }
    }
    return -1;
}

static bool look_up_size(const void *binding, const c2d_size *name, int64_t *value)
{
    return c2d_first_with_size(binding, name, value) >= 0;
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
                        c2d_describe_shape(&binding->arrays[index]).text, size->text, expected);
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
        return C2D_FAIL(C2D_ERROR_SHAPE, "'%s' and '%s' have different row lengths (%s)%s", name,
                        model_name, size->text,
                        array->structure->is_reserved || model->structure->is_reserved
                            ? "; a reserved structure is the same only as itself"
                            : "");
    if (!is_equal && model_index == index)
        return C2D_FAIL(C2D_ERROR_SHAPE, "'%s' is %s but is declared %s x %s", name,
                        c2d_describe_shape(array).text, size->text, size->text);
    if (!is_equal)
        return C2D_FAIL(C2D_ERROR_SHAPE, "'%s' is %s but '%s' is %s (%s)", name,
                        c2d_describe_shape(array).text, model_name, c2d_describe_shape(model).text,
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
    const int model = c2d_first_with_size(binding, size, &expected);
    if (value == expected && !c2d_is_lengths(size))
        return C2D_OK;
    return compare_with_model(binding, index, model, size, value == expected);
}

static const c2d_size *planes_of(const c2d_declaration *declared)
{
    const c2d_size *const planes = declared->planes;
    return planes && planes->kind == C2D_SIZE_FIXED && planes->value == 1 ? NULL : planes;
}

/* Whether an input may be the very same view as an output. */
static bool may_be_in_place(const c2d_operand *output, const c2d_operand *input)
{
    return !(output->use & (C2D_SCATTERS | C2D_COLLECTS)) && input->use == C2D_READS &&
           planes_of(output->array) == planes_of(input->array) &&
           output->array->rows == input->array->rows && output->array->cols == input->array->cols;
}

static c2d_status check_output(const c2d_binding *binding, int output)
{
    const c2d_operand *const operands = binding->op->operands;
    const c2d_array *const written = &binding->arrays[output];
    C2D_TRY(c2d_check_writable(written, operands[output].array->name));
    for (int other = 0; other < binding->op->operand_count; other++) {
        const c2d_array *const array = &binding->arrays[other];
        if (other == output || operands[other].use == C2D_MEASURES)
            continue;
        if (c2d_are_apart(binding->hulls[output], binding->hulls[other]) ||
            !c2d_overlap(written, array))
            continue;
        const bool is_same = c2d_same_view(written, array);
        if (is_same && may_be_in_place(&operands[output], &operands[other]))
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
    return binding->op->operands[index].use != C2D_MEASURES ||
           (binding->arrays[index].structure && !binding->op->is_on_host);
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

static c2d_status check_collector(c2d_binding *binding, int index)
{
    c2d_array *const target = &binding->arrays[index];
    const c2d_declaration *const declared = declaration_of(binding, index);
    if (!target->structure || !target->structure->is_reserved)
        return C2D_FAIL(
            C2D_ERROR_ARGUMENT,
            "a filter sets the rows of '%s', which needs a structure from c2d_offsets_reserve",
            declared->name);
    target->rows = declared->rows->value;
    target->cols = target->structure->most_values;
    c2d_first_with_size(binding, declared->rows, &target->rows);
    if (target->rows > target->structure->most_rows)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "there are %" PRId64
                        " rows, but the structure of '%s' was reserved for %" PRId64,
                        target->rows, declared->name, target->structure->most_rows);
    for (int other = 0; other < binding->op->operand_count; other++) {
        const bool is_shared = binding->arrays[other].structure == target->structure;
        if (collects(binding, other) && !is_shared)
            return C2D_FAIL(C2D_ERROR_SHAPE,
                            "'%s' and '%s' have different row lengths (%s); a reserved structure "
                            "is the same only as itself",
                            declared->name, declaration_of(binding, other)->name,
                            declared->cols->text);
        if (!collects(binding, other) && is_shared)
            return C2D_FAIL(
                C2D_ERROR_OVERLAP,
                "a filter sets the rows of '%s', so '%s' cannot have the same structure",
                declared->name, declaration_of(binding, other)->name);
    }
    binding->collector = target;
    return C2D_OK;
}

static c2d_status check_plane_limits(const c2d_binding *binding, int index)
{
    const c2d_array *const array = &binding->arrays[index];
    const char *const name = declaration_of(binding, index)->name;
    if (binding->device == C2D_CPU)
        return C2D_OK;
    if (c2d_planes_in(array) > INT32_MAX)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "'%s' has %" PRId64 " planes, but a GPU takes fewer than 2^31", name,
                        c2d_planes_in(array));
    if (array->structure &&
        (array->rows >= 1 << 30 || c2d_values_covered(array->structure) > INT32_MAX))
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "'%s' has too many rows: on a GPU, jagged planes have fewer than 2^30 each "
                        "and 2^31 in all",
                        name);
    return C2D_OK;
}

static c2d_status check_shape(c2d_binding *binding, int index)
{
    const c2d_declaration *const declared = declaration_of(binding, index);
    const c2d_array *const array = &binding->arrays[index];
    if (collects(binding, index))
        return check_collector(binding, index);
    if (declared->planes) {
        C2D_TRY(check_size(binding, index, declared->planes, c2d_planes_in(array)));
        C2D_TRY(check_plane_limits(binding, index));
    }
    C2D_TRY(check_size(binding, index, declared->rows, array->rows));
    return check_size(binding, index, declared->cols, array->cols);
}

c2d_status c2d_bind(c2d_binding *binding, const c2d_op *op, const c2d_array *const *given)
{
    binding->op = op;
    binding->device = C2D_CPU;
    binding->collector = NULL;
    binding->most_kept = INT64_MAX;
    binding->joined_rows = 0;
    binding->has_column_strides = false;
    binding->is_plain = true;
    for (int index = 0; index < op->operand_count; index++)
        C2D_TRY((collects(binding, index) ? c2d_take_view : c2d_take_field)(
            &binding->arrays[index], op->operands[index].array, given[index]));
    C2D_TRY(check_devices(binding));
    for (int index = 0; index < op->operand_count; index++) {
        C2D_TRY(check_shape(binding, index));
        binding->hulls[index] = c2d_hull_of(&binding->arrays[index]);
        binding->is_plain &= c2d_form_of(&binding->arrays[index]) == C2D_PLAIN;
    }
    for (int index = 0; index < op->operand_count; index++) {
        if (op->operands[index].use & C2D_STORES)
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
