#include "spec/fields.h"

#include <stdio.h>

#include "array/view.h"
#include "base/error.h"
#include "spec/sizes.h"

c2d_shape_text c2d_describe_shape(const c2d_array *array)
{
    c2d_shape_text shape;
    if (array->structure && array->structure->is_reserved)
        snprintf(shape.text, sizeof shape.text, "%" PRId64 " jagged rows of a reserved structure",
                 array->rows);
    else if (array->structure)
        snprintf(shape.text, sizeof shape.text,
                 "%" PRId64 " jagged rows of %" PRId64 " values in all", array->rows,
                 array->structure->facts.counts.total);
    else
        snprintf(shape.text, sizeof shape.text, "%" PRId64 " x %" PRId64, array->rows, array->cols);
    return shape;
}

static bool has_listed_lengths(const c2d_offsets *structure, const c2d_size *size)
{
    c2d_hash hash = {0};
    for (int64_t row = 0; row < size->value; row++)
        c2d_hash_row(&hash, row, size->lengths[row]);
    return !structure->is_reserved && structure->rows == size->value &&
           c2d_same_hash(structure->facts.hash, hash);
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

c2d_status c2d_take_view(c2d_array *array, const c2d_declaration *declared, const void *arrays)
{
    if (!arrays)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "the arrays struct is null");
    *array = *c2d_field_of(declared, arrays);
    C2D_TRY(c2d_check_view(array, declared->name));
    if (array->type != declared->type)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "'%s' has type %s but is declared %s", declared->name,
                        c2d_describe_type(array->type).text,
                        c2d_describe_type(declared->type).text);
    return C2D_OK;
}

c2d_status c2d_take_field(c2d_array *array, const c2d_declaration *declared, const void *arrays)
{
    C2D_TRY(c2d_take_view(array, declared, arrays));
    if (array->structure) {
        array->rows = array->structure->rows;
        array->cols = c2d_longest_possible(array->structure);
    }
    if (array->structure && declared->cols->kind == C2D_SIZE_FIXED &&
        c2d_is_uniform(array->structure, declared->cols->value))
        *array = c2d_as_rectangle(array, array->rows, declared->cols->value);
    if (!fits_declaration(array, declared))
        return C2D_FAIL(C2D_ERROR_SHAPE, "'%s' is %s but is declared %s x %s%s", declared->name,
                        c2d_describe_shape(array).text, declared->rows->text, declared->cols->text,
                        declared->storage == C2D_STORE_JAGGED ? ", jagged" : "");
    return C2D_OK;
}
