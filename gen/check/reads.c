/* Reads of arrays, sizes and indices, with the hazards of reading what the op also writes. */
#include "check/checker.h"

static const Vector failed = {0};

const Array *expect_array(Checker *checker, const Expr *name)
{
    const bool is_name = name->kind == EXPR_NAME;
    const Symbol *const symbol =
        is_name ? map_get(&checker->spec->symbol_by_name, name->text) : NULL;
    if (symbol && !symbol->param && !symbol->size)
        return symbol->array;
    if (!is_name)
        report(checker->diagnostics, name->span, "expected an array's name here");
    else if (symbol || map_get(&checker->locals, name->text) || is_one_of(name->text, "i j"))
        report(checker->diagnostics, name->span, "'%s' is %s, not an array", name->text,
               symbol                         ? symbol->param ? "a param" : "a size"
               : is_one_of(name->text, "i j") ? "an index"
                                              : "a local");
    else
        report_unknown_name(checker, name);
    return NULL;
}

Access *new_access(Checker *checker, const Array *array)
{
    Access *const access = NEW(checker->arena, Access);
    access->array = array;
    return access;
}

Operand *use_array(Checker *checker, const Array *array)
{
    Operand *operand = map_get(&checker->operands, array->name);
    if (!operand) {
        operand = NEW(checker->arena, Operand);
        operand->array = array;
        operand->own_element = new_access(checker, array);
        map_put(&checker->operands, array->name, operand);
        PUSH(checker->arena, checker->program->arrays, array);
    }
    return operand;
}

const char *store_key(Checker *checker, const Array *array, int64_t column)
{
    return column < 0 ? array->name
                      : format(checker->arena, "%s %lld", array->name, (long long)column);
}

static const Span *keep_span(Checker *checker, Span span)
{
    return memcpy(NEW(checker->arena, Span), &span, sizeof span);
}

const Value *read_axis(Checker *checker, Dimension dimension, Span span)
{
    Value *const value = make_axis(checker->arena, dimension);
    Shape *const shape = NEW(checker->arena, Shape);
    shape->index_use[dimension] = keep_span(checker, span);
    value->shape = shape;
    return value;
}

const Value *read_size_of(Checker *checker, const Array *array, Dimension dimension, Span span)
{
    const Size *const size = size_in(array, dimension);
    if (size->kind == SIZE_FIXED)
        return integer_constant(checker, &types[TYPE_INT64], size->value);
    Value *const value = new_value(checker, VALUE_SIZE, &types[TYPE_INT64]);
    value->array = array;
    value->dimension = dimension;
    value->range = (Range){0, LARGEST_SIZE};
    value->varies_along[ROWS] = is_lengths(size) && !is_one(array->rows);
    if (is_lengths(size))
        value->shape =
            shape_of_domain(checker, (Domain){array->rows, checker->spec->one}, size->text, span);
    return value;
}

const Value *read_named_size(Checker *checker, const Size *size, Span span)
{
    const Array *source = size->first_user;
    bool is_used = false;
    for (int k = 0; k < checker->named_arrays; k++) {
        const Array *const array = checker->program->arrays.items[k];
        if ((array->rows == size || array->cols == size) &&
            (!is_used || array->index < source->index)) {
            source = array;
            is_used = true;
        }
    }
    if (!source || (!is_used && checker->program->arrays.count > MOST_ARRAYS))
        return NULL; /* reported with the declaration, or with the op */
    use_array(checker, source);
    return read_size_of(checker, source, source->rows == size ? ROWS : COLS, span);
}

static Vector read_channels(Checker *checker, Access *access, const Value *row, const Value *col,
                            const Shape *own)
{
    const Array *const array = access->array;
    Vector result = {.channels = array->channels};
    for (int c = 0; c < array->channels; c++) {
        Value *const value = new_compound(checker, VALUE_READ, stored_type(array->type),
                                          (const Value *[]){row, col}, 2);
        if (!value)
            return failed;
        value->access = access;
        value->channel = (short)c;
        value->shape = merge_shapes(checker, value->shape, own);
        if (!value->shape)
            return failed;
        result.at[c] = convert(checker, value, array->type);
    }
    return result;
}

const Value *own_index(const Checker *checker, const Array *array, Dimension dimension)
{
    return is_one(size_in(array, dimension)) ? checker->zero : checker->axes[dimension];
}

static bool is_plainly_inside(const Value *index, const Size *size)
{
    if (!is_integer_constant(index) || index->range.low < 0)
        return false;
    bool is_inside = size->kind == SIZE_FIXED ? index->range.low < size->value
                                              : size->kind == SIZE_FIXED_LENGTHS;
    for (int64_t row = 0; size->kind == SIZE_FIXED_LENGTHS && is_inside && row < size->value; row++)
        is_inside = index->range.low < size->lengths[row];
    return is_inside;
}

Vector read_element(Checker *checker, const Array *array, int64_t column, Span span)
{
    const Domain domain = {array->rows, column < 0 ? array->cols : checker->spec->one};
    const Shape *const shape = shape_of_domain(checker, domain, array->name, span);
    const Value *const index =
        column < 0 ? NULL : integer_constant(checker, &types[TYPE_INT64], column);
    Vector result = read_channels(
        checker, index ? new_access(checker, array) : use_array(checker, array)->own_element,
        own_index(checker, array, ROWS), index ? index : own_index(checker, array, COLS), shape);
    const Store *const store = map_get(&checker->stores, store_key(checker, array, column));
    for (int c = 0; store && c < result.channels; c++) {
        if (!store->channels[c])
            continue;
        Value *const stored = copy_value(checker->arena, store->channels[c]);
        stored->shape = merge_shapes(checker, shape, stored->shape);
        if (!index || is_plainly_inside(index, array->cols)) {
            result.at[c] = stored;
            continue;
        }
        /* A row that is too short was left alone. */
        const Value *const was_stored = apply_binary(
            checker, &operators[OP_LESS], index, read_size_of(checker, array, COLS, span), span);
        result.at[c] = new_compound(checker, VALUE_SELECT, array->type,
                                    (const Value *[]){was_stored, stored, result.at[c]}, 3);
    }
    return result;
}

static Wide offset_from(Checker *checker, const Value *index, Dimension dimension)
{
    const Index form = normal_form(checker->arena, index, dimension);
    return follows_axis(&form, dimension) && !form.offset.count ? form.offset.constant : 0;
}

/* The advice depends on all such reads of the array, so they are reported together. */
static Vector note_hazard(Checker *checker, const Array *array, const Value *const *index,
                          Span span)
{
    Hazard *const hazard = NEW(checker->arena, Hazard);
    *hazard = (Hazard){.array = array, .span = span};
    for (Dimension d = ROWS; index && d <= COLS; d++)
        hazard->offset[d] = offset_from(checker, index[d], d);
    PUSH(checker->arena, checker->hazards, hazard);
    return failed;
}

/* Whether the op reads the array only on one side of the element, along one of its lines. */
static bool is_recurrence(const Checker *checker, const Hazard *hazard, Dimension along)
{
    FOR_EACH (Hazard, other, checker->hazards) {
        if (other->array == hazard->array &&
            (other->offset[!along] != 0 || other->offset[along] == 0 ||
             (other->offset[along] < 0) != (hazard->offset[along] < 0)))
            return false;
    }
    return true;
}

void report_hazards(Checker *checker)
{
    Diagnostics *const diagnostics = checker->diagnostics;
    FOR_EACH (Hazard, hazard, checker->hazards) {
        report(diagnostics, hazard->span,
               "this op writes '%s', so it can read it only at the element being written",
               hazard->array->name);
        const Dimension along = hazard->offset[COLS] ? COLS : ROWS;
        if (takes_advice(diagnostics) && is_recurrence(checker, hazard, along))
            advise(diagnostics,
                   "if each element needs the one just computed, this is a recurrence along %c, "
                   "which takes a kernel of your own: an op's elements have no order. If it needs "
                   "the old value, read that from a copy",
                   along == ROWS ? 'i' : 'j');
        else
            advise(diagnostics, "other threads may have overwritten the rest: write to a second "
                                "array, and swap the two after each call");
    }
}

Vector read_bare(Checker *checker, const Array *array, Span span)
{
    return use_array(checker, array)->is_written_by_column ? note_hazard(checker, array, NULL, span)
                                                           : read_element(checker, array, -1, span);
}

bool is_own_index(const Value *index, const Array *array, Dimension dimension)
{
    return (index->kind == VALUE_AXIS && index->dimension == dimension) ||
           (is_one(size_in(array, dimension)) && is_integer_constant(index) &&
            index->range.low == 0);
}

static Vector report_unbordered(Checker *checker, const Array *array, Span span)
{
    report(checker->diagnostics, span,
           "this read may fall outside its array: %s, and has no border",
           describe_shape(checker->arena, array->name, domain_of(array)));
    advise(checker->diagnostics, "give '%s' a border: clamp, wrap, mirror, reflect or a number",
           array->name);
    return failed;
}

static Vector read_written(Checker *checker, const Operand *operand, const Value *const *index,
                           Span span)
{
    const Array *const array = operand->array;
    int64_t column = -1;
    if (operand->is_written_by_column && is_integer_constant(index[COLS]) &&
        index[COLS]->range.low >= 0)
        column = (int64_t)index[COLS]->range.low;
    if (!is_own_index(index[ROWS], array, ROWS) ||
        (operand->is_written_by_column ? column < 0 : !is_own_index(index[COLS], array, COLS)))
        return note_hazard(checker, array, index, span);
    if (column >= 0) {
        ColumnRead *const read = NEW(checker->arena, ColumnRead);
        *read = (ColumnRead){array, column, span};
        PUSH(checker->arena, checker->column_reads, read);
    }
    /* Against a size of 1, i or j names that element only while it ranges over 1 too. */
    Shape *const limits = NEW(checker->arena, Shape);
    FOR_EACH_DIMENSION (d)
        if (index[d]->kind == VALUE_AXIS && is_one(size_in(array, d)))
            add_claim(&limits->limits[d], new_claim(checker, array, d, span, false));
    Vector result = read_element(checker, array, column, span);
    for (int c = 0; c < result.channels; c++) {
        Value *const value = copy_value(checker->arena, result.at[c]);
        value->shape = merge_shapes(checker, value->shape, limits);
        result.at[c] = value;
    }
    return result;
}

void check_column_reads(Checker *checker)
{
    FOR_EACH (ColumnRead, read, checker->column_reads) {
        const Value *const column = integer_constant(checker, &types[TYPE_INT64], read->column);
        /* With one target, a row that lacks the column stores nothing, so what it reads is moot. */
        const bool is_safe = read->array->border != BORDER_NONE || checker->store_list.count == 1 ||
                             is_plainly_inside(column, read->array->cols);
        if (!map_get(&checker->stores, store_key(checker, read->array, read->column)))
            note_hazard(checker, read->array, NULL, read->span);
        else if (!is_safe)
            report_unbordered(checker, read->array, read->span);
    }
}

/* Whether the read lends its array's size to a reduction: the index is i (or j), with or without an
 * offset that names no array. This is a rule of the language, and so goes by the spelling. */
static bool lends_size(const Value *index, Dimension dimension)
{
    enum { MOST_STEPS = 32 };
    for (int step = 0; step < MOST_STEPS && index->kind != VALUE_AXIS; step++) {
        const bool is_sum =
            index->kind == VALUE_OPERATOR && (index->op->id == OP_ADD || index->op->id == OP_SUB);
        int varying = 0;
        for (int k = 0; is_sum && k < 2; k++) {
            const Shape *const shape = index->operands[k]->shape;
            varying |= (shape->has_array || shape->index_use[ROWS] || shape->index_use[COLS]) << k;
        }
        if (index->kind == VALUE_VARIABLE && !is_counter(index))
            index = index->variable->value;
        else if (varying == 1 || (varying == 2 && index->op->id == OP_ADD))
            index = index->operands[varying - 1];
        else
            return false;
    }
    return index->kind == VALUE_AXIS && index->dimension == dimension;
}

Vector read_axised(Checker *checker, const Expr *expr)
{
    const Array *const array = expect_array(checker, expr->operands.items[0]);
    const Value *index[RANK];
    FOR_EACH_DIMENSION (d)
        index[d] = as_index(checker, check_expression(checker, expr->operands.items[1 + d]),
                            expr->operands.items[1 + d]->span, "an index");
    if (!array || !index[ROWS] || !index[COLS])
        return failed;
    const Operand *const operand = use_array(checker, array);
    if (operand->is_written)
        return read_written(checker, operand, index, expr->span);

    Shape *const own = NEW(checker->arena, Shape);
    const bool has_lengths = is_lengths(array->cols);
    FOR_EACH_DIMENSION (d) {
        if (lends_size(index[d], d) &&
            !(has_lengths && d == COLS && !lends_size(index[ROWS], ROWS) && !is_one(array->rows)))
            add_claim(&own->hints[d], new_claim(checker, array, d, expr->span, false));
        if (array->border != BORDER_NONE || is_plainly_inside(index[d], size_in(array, d)))
            continue;
        const bool is_other_row =
            has_lengths && d == COLS &&
            !(is_own_index(index[ROWS], array, ROWS) && is_own_index(index[COLS], array, COLS));
        if (index[d]->kind != VALUE_AXIS || is_other_row)
            return report_unbordered(checker, array, expr->span);
        add_claim(&own->limits[index[d]->dimension],
                  new_claim(checker, array, d, expr->span, true));
    }
    return read_channels(checker, new_access(checker, array), index[ROWS], index[COLS], own);
}
