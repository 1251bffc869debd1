/* S_create and S_destroy, for any spec S. */
#include <stdio.h>
#include <stdlib.h>

#include "array/alloc.h"

#include "base/error.h"
#include "base/types.h"
#include "driver/device.h"
#include "rows/offsets.h"
#include "spec/fields.h"
#include "spec/record.h"
#include "spec/sizes.h"

static bool read_dims(const void *dims, const c2d_size *name, int64_t *value)
{
    if (dims)
        memcpy(value, (const char *)dims + name->field, sizeof *value);
    return dims != NULL;
}

static c2d_status evaluate(const c2d_size *size, const void *dims, int64_t *value)
{
    const c2d_size_outcome outcome = c2d_evaluate_size(size, read_dims, dims, value);
    if (outcome == C2D_SIZE_UNKNOWN)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "dims is null, but the size %s needs it", size->text);
    if (outcome == C2D_SIZE_OVERFLOWS || *value > C2D_LARGEST_SIZE)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "the size %s is too large: it overflows", size->text);
    if (*value < 0)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "the size %s is %" PRId64 ", and a size cannot be negative", size->text,
                        *value);
    return C2D_OK;
}

/* NULL if all rows have the size's value. */
static c2d_status find_lengths(const int64_t **lengths, const c2d_size *cols, const void *dims,
                               int64_t rows)
{
    *lengths = cols->lengths;
    if (cols->kind != C2D_SIZE_NAMED_LENGTHS)
        return C2D_OK;
    if (dims)
        memcpy(lengths, (const char *)dims + cols->field, sizeof *lengths);
    return *lengths || rows == 0
               ? C2D_OK
               : C2D_FAIL(C2D_ERROR_ARGUMENT, "the row lengths '%s' are null", cols->text);
}

/* Bad lengths count as none, and are refused with their own array. */
static c2d_status count_elements(int64_t *count, const c2d_filter_source *source, const void *dims)
{
    const c2d_size *const cols = source->cols;
    int64_t planes = 1, rows = 0;
    if (source->planes)
        C2D_TRY(evaluate(source->planes, dims, &planes));
    C2D_TRY(evaluate(source->rows, dims, &rows));
    rows = c2d_product_fits(planes, rows) ? planes * rows : 0;
    const int64_t *lengths = NULL;
    int64_t width = 0;
    C2D_TRY(c2d_is_lengths(cols) ? find_lengths(&lengths, cols, dims, rows)
                                 : evaluate(cols, dims, &width));
    *count = c2d_product_fits(rows, width) ? rows * width : 0;
    const int64_t listed = cols->kind == C2D_SIZE_FIXED_LENGTHS ? cols->value : rows;
    for (int64_t row = 0; lengths && row < listed; row++)
        *count += c2d_is_inside(lengths[row], C2D_LARGEST_SIZE - *count) ? lengths[row] : 0;
    return C2D_OK;
}

/* For lengths that filters set. */
static c2d_status reserve_structure(c2d_offsets **structure, const c2d_size *cols, const void *dims,
                                    int64_t rows, c2d_device device)
{
    int64_t most_values = 0;
    for (const c2d_filter_source *source = cols->sources; source->cols; source++) {
        int64_t count = 0;
        C2D_TRY(count_elements(&count, source, dims));
        most_values = c2d_max_i64(most_values, count);
    }
    if (cols->most >= 0 && c2d_product_fits(rows, cols->most))
        most_values = c2d_min_i64(most_values, rows * cols->most);
    return c2d_blame(c2d_offsets_make_reserved(structure, rows, most_values, device), "'%s'",
                     cols->text);
}

static c2d_status make_structure(c2d_offsets **structure, const c2d_declaration *declared,
                                 const void *dims, int64_t rows, c2d_device device)
{
    const c2d_size *const cols = c2d_lengths_of(declared);
    if (cols->sources)
        return reserve_structure(structure, cols, dims, rows, device);
    if (cols->kind == C2D_SIZE_FIXED_LENGTHS && rows != cols->value)
        return C2D_FAIL(C2D_ERROR_SHAPE, "'%s' lists %" PRId64 " row lengths, but %s is %" PRId64,
                        declared->name, cols->value, c2d_owner_of_lengths(declared)->text, rows);
    const int64_t *lengths = NULL;
    C2D_TRY(find_lengths(&lengths, cols, dims, rows));
    return c2d_blame(c2d_offsets_make(structure, lengths, cols->value, rows, device), "'%s'",
                     cols->text);
}

static c2d_status create_jagged(c2d_array *array, const c2d_spec *spec, int index,
                                c2d_holding *holdings, const void *dims, c2d_device device)
{
    const c2d_declaration *const declared = &spec->arrays[index];
    const c2d_offsets *structure = NULL;
    for (int k = 0; k < index && !structure; k++)
        if (c2d_owner_of_lengths(&spec->arrays[k]) == c2d_owner_of_lengths(declared) &&
            c2d_lengths_of(&spec->arrays[k]) == c2d_lengths_of(declared))
            structure = holdings[k].structure;
    if (!structure) {
        int64_t count = 0;
        C2D_TRY(evaluate(c2d_owner_of_lengths(declared), dims, &count));
        C2D_TRY(make_structure(&holdings[index].structure, declared, dims, count, device));
        structure = holdings[index].structure;
    }
    int64_t cols = 0;
    if (declared->planes)
        C2D_TRY(evaluate(declared->cols, dims, &cols));
    return c2d_alloc_jagged_named(
        array, declared->name,
        declared->planes ? c2d_wrap_jagged_planes(NULL, declared->type, structure, cols, 0)
                         : c2d_wrap_jagged(NULL, declared->type, structure));
}

static c2d_status create_rectangle(c2d_array *array, const c2d_declaration *declared,
                                   const void *dims, c2d_device device)
{
    int64_t planes = 1;
    int64_t rows = 0;
    int64_t cols = 0;
    if (declared->planes)
        C2D_TRY(evaluate(declared->planes, dims, &planes));
    C2D_TRY(evaluate(declared->rows, dims, &rows));
    C2D_TRY(evaluate(declared->cols, dims, &cols));
    return c2d_alloc_named(
        array, declared->name,
        declared->planes ? c2d_wrap_planes(NULL, declared->type, planes, rows, cols, 0, 0, device)
                         : c2d_wrap(NULL, declared->type, rows, cols, 0, device),
        declared->storage == C2D_STORE_DENSE ? C2D_DENSE : C2D_PITCHED);
}

static c2d_status create_array(const c2d_spec *spec, int index, c2d_holding *holdings, void *arrays,
                               const void *dims, c2d_device device)
{
    const c2d_declaration *const declared = &spec->arrays[index];
    c2d_array *const array = c2d_field_of(declared, arrays);
    C2D_TRY(declared->storage == C2D_STORE_JAGGED
                ? create_jagged(array, spec, index, holdings, dims, device)
                : create_rectangle(array, declared, dims, device));
    holdings[index].memory = array->allocation;
    holdings[index].device = device;
    array->allocation = NULL;
    return C2D_OK;
}

static c2d_status create_all(const c2d_spec *spec, void *arrays, const void *dims,
                             c2d_device device)
{
    C2D_TRY(c2d_check_struct(arrays));
    memset(arrays, 0, spec->arrays_bytes);
    C2D_TRY(c2d_settle_device(&device));
    c2d_record *record;
    C2D_TRY(c2d_begin_record(&record, spec->array_count));
    *(void **)((char *)arrays + spec->record_field) = record;
    *(uint64_t *)((char *)arrays + spec->serial_field) = record->serial;
    for (int index = 0; index < spec->array_count; index++)
        C2D_TRY(create_array(spec, index, record->holdings, arrays, dims, device));
    return C2D_OK;
}

c2d_status c2d_create(const c2d_spec *spec, void *arrays, const void *dims, c2d_device device)
{
    const c2d_status status =
        c2d_blame(create_all(spec, arrays, dims, device), "%s_create", spec->name);
    if (status != C2D_OK)
        c2d_destroy(spec, arrays);
    return status;
}

void c2d_destroy(const c2d_spec *spec, void *arrays)
{
    if (!arrays)
        return;
    /* Releasing fails only after a fault, whose own message is the one worth keeping. */
    char earlier[C2D_MESSAGE_BYTES];
    snprintf(earlier, sizeof earlier, "%s", c2d_last_error());
    c2d_record *const record = *(void **)((char *)arrays + spec->record_field);
    const uint64_t serial = *(uint64_t *)((char *)arrays + spec->serial_field);
    c2d_holding *const holdings = c2d_end_record(record, serial);
    for (int index = 0; holdings && index < spec->array_count; index++) {
        c2d_release(holdings[index].memory, holdings[index].device);
        c2d_offsets_release(holdings[index].structure);
    }
    free(holdings);
    memset(arrays, 0, spec->arrays_bytes);
    c2d_set_message("%s", earlier);
}
