#include "spec/fields.h"

#include <stdio.h>

#include "array/view.h"
#include "base/error.h"
#include "spec/sizes.h"

c2d_shape_text c2d_describe_shape(const c2d_array *array)
{
    c2d_shape_text shape;
    const c2d_offsets *const structure = array->structure;
    if (structure && c2d_has_jagged_planes(array))
        snprintf(shape.text, sizeof shape.text, "%" PRId64 " jagged planes of %" PRId64 " cols%s",
                 c2d_planes_in(array), array->cols,
                 structure->is_reserved ? ", on a reserved structure" : "");
    else if (structure && structure->is_reserved)
        snprintf(shape.text, sizeof shape.text, "%" PRId64 " jagged rows of a reserved structure",
                 array->rows);
    else if (structure)
        snprintf(shape.text, sizeof shape.text,
                 "%" PRId64 " jagged rows of %" PRId64 " values in all", array->rows,
                 structure->facts.counts.total);
    else if (c2d_planes_in(array) != 1 || c2d_form_of(array) == C2D_STACKED)
        snprintf(shape.text, sizeof shape.text, "%" PRId64 " planes of %" PRId64 " x %" PRId64,
                 c2d_planes_in(array), array->rows, array->cols);
    else
        snprintf(shape.text, sizeof shape.text, "%" PRId64 " x %" PRId64, array->rows, array->cols);
    return shape;
}

static bool has_listed_lengths(const c2d_offsets *structure, const c2d_size *size)
{
    c2d_hash hash = {0};
    for (int64_t row = 0; row < size->value; row++)
        c2d_hash_row(&hash, row, size->lengths[row]);
    return structure && !structure->is_reserved && structure->rows == size->value &&
           c2d_same_hash(structure->facts.hash, hash);
}

static bool fits_size(const c2d_array *array, const c2d_size *size, int64_t value)
{
    if (size->kind == C2D_SIZE_FIXED_LENGTHS)
        return has_listed_lengths(array->structure, size);
    return size->kind != C2D_SIZE_FIXED || size->value == value;
}

static bool fits_declaration(const c2d_array *array, const c2d_declaration *declared)
{
    const bool has_jagged_planes = c2d_has_jagged_planes(array);
    return c2d_is_lengths(declared->rows) == has_jagged_planes &&
           c2d_is_lengths(declared->cols) == (array->structure && !has_jagged_planes) &&
           (declared->planes ? fits_size(array, declared->planes, c2d_planes_in(array))
                             : c2d_planes_in(array) == 1) &&
           fits_size(array, declared->rows, array->rows) &&
           fits_size(array, declared->cols, array->cols);
}

/* A view has the rows and lengths that its structure has now. */
static void follow_structure(c2d_array *array, const c2d_declaration *declared)
{
    const c2d_offsets *const structure = array->structure;
    const bool has_planes = c2d_has_jagged_planes(array);
    *(has_planes ? &array->reserved[C2D_PLANES_WORD] : &array->rows) = structure->rows;
    *(has_planes ? &array->rows : &array->cols) = c2d_longest_possible(structure);
    const c2d_size *const lengths = has_planes ? declared->rows : declared->cols;
    if (lengths->kind == C2D_SIZE_FIXED && c2d_is_uniform(structure, lengths->value)) {
        c2d_row_counts counts = structure->facts.counts;
        counts.longest = lengths->value;
        *array = c2d_as_rectangle(array, &counts);
    }
}

c2d_status c2d_check_struct(const void *arrays)
{
    return arrays ? C2D_OK : C2D_FAIL(C2D_ERROR_ARGUMENT, "the arrays struct is null");
}

c2d_status c2d_take_view(c2d_array *array, const c2d_declaration *declared, const c2d_array *given)
{
    *array = *given;
    C2D_TRY(c2d_check_view(array, declared->name));
    if (array->type != declared->type)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "'%s' has type %s but is declared %s", declared->name,
                        c2d_describe_type(array->type).text,
                        c2d_describe_type(declared->type).text);
    return C2D_OK;
}

c2d_status c2d_take_field(c2d_array *array, const c2d_declaration *declared, const c2d_array *given)
{
    C2D_TRY(c2d_take_view(array, declared, given));
    if (array->structure)
        follow_structure(array, declared);
    if (!fits_declaration(array, declared))
        return C2D_FAIL(
            C2D_ERROR_SHAPE, "'%s' is %s but is declared %s%s%s x %s%s", declared->name,
            c2d_describe_shape(array).text, declared->planes ? declared->planes->text : "",
            declared->planes ? " planes of " : "", declared->rows->text, declared->cols->text,
            declared->storage == C2D_STORE_JAGGED ? ", jagged" : "");
    return C2D_OK;
}
