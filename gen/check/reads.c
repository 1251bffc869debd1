/* Reads of arrays, sizes and indices. */
#include "check/op_checker.h"

static const Vector failed = {0};

const Array *expect_array(Checker *checker, const Expr *name)
{
    const bool is_name = name->kind == EXPR_NAME;
    const Symbol *const symbol = is_name ? find_symbol(checker, name->text) : NULL;
    if (symbol && !symbol->param && !symbol->size && !symbol->constant && !symbol->type_name)
        return symbol->array;
    const Binding *const local = is_name ? find_binding(checker, name->text) : NULL;
    if (local && !local->cell && !local->value.channels && !local->symbol && !local->elements.count)
        return NULL; /* its declaration has had an error */
    if (!is_name)
        report(checker->diagnostics, name->span, "expected an array's name here");
    else if (symbol || local || is_one_of(name->text, "i j"))
        report(checker->diagnostics, name->span, "'%s' is %s, not an array", name->text,
               symbol                         ? describe_symbol(symbol)
               : !local                       ? "an index"
               : local->kind == BOUND_BY_CALL ? "a value here"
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
        operand->array = operand->source = array;
        if (map_get(&checker->part->read_back, array->name))
            operand->history = add_history(checker, array);
        map_put(&checker->operands, array->name, operand);
        PUSH(checker->arena, checker->program->arrays, array);
        if (map_get(&checker->part->in_place, array->name))
            operand->source = use_array(checker, add_array_before(checker, array))->array;
        operand->own_element = new_access(checker, operand->source);
    }
    return operand;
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
    if (refuses_lengths(checker, size, span))
        return NULL;
    Value *const value = new_value(checker, VALUE_SIZE, &types[TYPE_INT64]);
    value->array = array;
    value->dimension = dimension;
    value->range = (Range){0, LARGEST_SIZE};
    if (!is_lengths(size))
        return value;
    checker->reads_met++;
    const Dimension owner = owner_of(dimension);
    Domain each = single_element(checker);
    *(owner == ROWS ? &each.rows : &each.planes) = size->owner;
    value->varies_along[owner] = !is_one(size->owner);
    value->shape = shape_of_domain(checker, each, size->text, span);
    return value;
}

static Dimension dimension_with(const Array *array, const Size *size)
{
    Dimension dimension = ROWS;
    while (dimension < AXES && size_in(array, dimension) != size)
        dimension++;
    return dimension;
}

/* Jagged rows and jagged planes may share a name, which then goes by the op's targets. */
static bool is_better_source(Checker *checker, const Array *array, const Array *other,
                             const Size *size)
{
    const bool has_own_planes = has_planes(domain_of(array));
    const Operand *const rival = map_get(&checker->operands, other->name);
    const Operand *const own = map_get(&checker->operands, array->name);
    if (checker->known_requests && own && rival && own->kind != rival->kind)
        return own->kind < rival->kind; /* a filter's target has no rows yet */
    if (!is_lengths(size) || has_own_planes == has_planes(domain_of(other)))
        return array->index < other->index;
    bool wants_planes = checker->over && has_planes(domain_of(checker->over));
    FOR_EACH (const Array, target, checker->program->arrays)
        wants_planes |= use_array(checker, target)->is_written && has_planes(domain_of(target));
    return has_own_planes == wants_planes;
}

/* NULL if none of them has the size. */
static const Array *best_source(Checker *checker, Arrays arrays, const Size *size)
{
    const Array *source = NULL;
    FOR_EACH (const Array, array, arrays) {
        if (dimension_with(array, size) < AXES &&
            (!source || is_better_source(checker, array, source, size)))
            source = array;
    }
    return source;
}

const Value *read_named_size(Checker *checker, const Size *size, Span span)
{
    const Array *source =
        best_source(checker, (Arrays){checker->program->arrays.items, checker->named_arrays}, size);
    const bool is_used = source != NULL;
    if (!source && checker->whole)
        source = best_source(checker, checker->whole->routine->arrays, size);
    source = source ? source : size->first_user;
    if (!source || (!is_used && checker->program->arrays.count > MOST_ARRAYS))
        return NULL; /* reported with the declaration, or with the op */
    use_array(checker, source);
    return read_size_of(checker, source, dimension_with(source, size), span);
}

/* The sum of the lengths before those of the own row, or plane. */
static const Value *lengths_before(Checker *checker, const Size *lengths, Dimension dimension,
                                   Span span)
{
    const Value *const own = read_named_size(checker, lengths, span);
    if (!own)
        return NULL;
    Value *const total =
        new_compound(checker, VALUE_SIZE, own->type, &checker->axes[owner_of(dimension)], 1);
    total->array = own->array;
    total->dimension = own->dimension;
    total->range = own->range;
    total->channel = SIZES_BEFORE;
    return total;
}

const Value *number_of_element(Checker *checker, Span span)
{
    Domain domain;
    const Shape *shape;
    if (!checker->whole || !open_draw(checker, &domain, &shape))
        return checker->whole ? NULL : checker->zero;
    const Value *number = checker->zero;
    for (int k = 0; k < AXES; k++) {
        const Size *const size = size_along(domain, inwards[k]);
        if (is_one(size))
            continue;
        const Value *before = NULL;
        if (number != checker->zero && is_lengths(size))
            before = lengths_before(checker, size, inwards[k], span);
        else if (number != checker->zero)
            before = apply_binary(checker, &operators[OP_MUL], number,
                                  size->kind == SIZE_FIXED
                                      ? integer_constant(checker, number->type, size->value)
                                      : read_named_size(checker, size, span),
                                  span);
        const Value *const axis = checker->axes[inwards[k]];
        number = before ? apply_binary(checker, &operators[OP_ADD], before, axis, span) : axis;
    }
    Value *const result = copy_value(checker->arena, number);
    result->shape = shape;
    result->traits = 0; /* no array is large enough for it to wrap */
    return result;
}

Vector read_access(Checker *checker, Access *access, const Value *const *indices, const Shape *own)
{
    const Array *const array = access->array;
    Vector result = {.channels = array->channels};
    checker->reads_met++;
    own = merge_shapes(checker, own, indices[PLANES]->shape);
    for (int c = 0; c < array->channels; c++) {
        Value *const value = new_compound(checker, VALUE_READ, stored_type(array->type), indices,
                                          has_planes(domain_of(array)) ? AXES : RANK);
        if (!value || !own)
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

Vector read_old_element(Checker *checker, const Array *array, int64_t column, Span span)
{
    const Value *indices[AXES];
    FOR_EACH_AXIS (d)
        indices[d] = own_index(checker, array, d);
    if (column >= 0)
        indices[COLS] = integer_constant(checker, &types[TYPE_INT64], column);
    const Operand *const operand = use_array(checker, array);
    return read_access(
        checker, column < 0 ? operand->own_element : new_access(checker, operand->source), indices,
        shape_of_domain(checker, domain_of_element(checker, array, column), array->name, span));
}

Vector read_element(Checker *checker, const Array *array, int64_t column, Span span)
{
    add_once(checker->arena, &checker->program->read_targets, array);
    Vector result = read_old_element(checker, array, column, span);
    for (int c = 0; use_array(checker, array)->history && c < result.channels; c++)
        result.at[c] = promote(checker, result.at[c]);
    Store *const store = find_store(checker, array, column, span);
    for (int c = 0; store && c < result.channels; c++) {
        if (!store->cell.at[c])
            continue;
        const Value *const index =
            column < 0 ? NULL : integer_constant(checker, &types[TYPE_INT64], column);
        Value *const stored = copy_value(checker->arena, store->cell.at[c]);
        stored->shape = merge_shapes(checker, result.at[c]->shape, stored->shape);
        if (!index || is_plainly_inside(index, array->cols)) {
            result.at[c] = stored;
            continue;
        }
        /* A row that is too short was left alone. */
        const Value *const was_stored = apply_binary(
            checker, &operators[OP_LESS], index, read_size_of(checker, array, COLS, span), span);
        result.at[c] = new_compound(checker, VALUE_SELECT, stored->type,
                                    (const Value *[]){was_stored, stored, result.at[c]}, 3);
    }
    return result;
}

Vector read_bare(Checker *checker, const Array *array, Span span)
{
    const Operand *const operand = use_array(checker, array);
    if (operand->is_written)
        return read_written(checker, operand, NULL, span);
    return refuses_lengths(checker, array->cols, span) ? failed
                                                       : read_old_element(checker, array, -1, span);
}

bool is_own_index(const Value *index, const Array *array, Dimension dimension)
{
    return is_axis(index, dimension) || (is_one(size_in(array, dimension)) &&
                                         is_integer_constant(index) && index->range.low == 0);
}

const char *lack_of_border(const Array *array)
{
    for (int axis = 0; axis < AXES; axis++)
        if (array->edges[axis].border != BORDER_NONE)
            return "and has no border in that dimension";
    return "and has no border";
}

Vector report_unbordered(Checker *checker, const Array *array, Span span)
{
    report(checker->diagnostics, span, "this read may fall outside its array: %s, %s",
           describe_shape(checker->arena, array->name, domain_of(array)), lack_of_border(array));
    advise(checker->diagnostics, "give '%s' a border: clamp, wrap, mirror, reflect or a number",
           array->name);
    return failed;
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
            varying |= (shape->has_array || shape->index_use[ROWS] || shape->index_use[COLS] ||
                        shape->index_use[dimension])
                       << k;
        }
        if (is_named_value(index))
            index = index->variable->value;
        else if (varying == 1 || (varying == 2 && index->op->id == OP_ADD))
            index = index->operands[varying - 1];
        else
            return false;
    }
    return is_axis(index, dimension);
}

static bool expect_two_indices(Checker *checker, const Expr *expr, const Array *array)
{
    if (expr->operands.count > RANK)
        return true;
    const char *const name = expr->operands.items[0]->text;
    report(checker->diagnostics, expr->span, "'%s' needs two indices, a row and a column", name);
    const char *const index = text_of(checker, expr->operands.items[1]);
    if (is_one(array->cols))
        advise(checker->diagnostics, "it has one column: write %s[%s][0]", name, index);
    else if (is_one(array->rows))
        advise(checker->diagnostics, "it has one row: write %s[0][%s]", name, index);
    else
        advise(checker->diagnostics, "write %s[%s][j]", name, equal(index, "j") ? "i" : index);
    return false;
}

int check_indices(Checker *checker, const Expr *expr, const Array *array, Vector indices[AXES])
{
    const int count = expr->operands.count - 1;
    Vector given[MOST_INDICES] = {0};
    for (int k = 0; k < count; k++)
        given[k] = check_expression(checker, expr->operands.items[1 + k]);
    if (!array || !expect_two_indices(checker, expr, array))
        return 0;
    const int channels = channels_of_indices(checker, expr, given, array->channels);
    indices[ROWS] = given[count - 2];
    indices[COLS] = given[count - 1];
    indices[PLANES] = given[0];
    for (int c = 0; count == RANK && c < channels; c++)
        indices[PLANES].at[c] = own_index(checker, array, PLANES);
    return channels;
}

void claim_own_plane(Checker *checker, Shape *shape, const Array *array, const Value *plane,
                     Span span)
{
    if (plane == checker->axes[PLANES])
        shape->extent[PLANES] = new_claim(checker, array, PLANES, span);
}

/* Whether the index comes from an ordering of lines as long as the one that is read. */
static bool is_place_in(const Array *array, Dimension dimension, const Value *const *index)
{
    const Size *const size = size_in(array, dimension);
    return line_of_place(index[dimension]) == size &&
           (!is_lengths(size) || lengths_reached(array, dimension, index) == dimension);
}

/* Elements that are computed in vain may have any index. */
static const Value *held_inside(Checker *checker, const Array *array, Dimension dimension,
                                const Value *index, Span span)
{
    const Value *const last =
        apply_binary(checker, &operators[OP_SUB], read_size_of(checker, array, dimension, span),
                     integer_literal(checker, 1, false), span);
    index =
        apply_function(checker, find_function("min"), (const Value *[]){index, last, NULL}, span);
    return index ? convert(checker, bounded(checker, "max", index, 0), &types[TYPE_INT64]) : NULL;
}

Vector read_in_own_row(Checker *checker, const Array *array, const Value *col, Span span)
{
    const Operand *const operand = use_array(checker, array);
    if (array->channels > 1 ||
        (operand->is_written &&
         (operand->kind == TARGET_COLLECTED || checker->program->op->along != ALONG_NOTHING))) {
        report(checker->diagnostics, span, "'%s' cannot be searched, since %s", array->name,
               array->channels > 1 ? "it has channels" : "this op is still storing to it");
        return failed;
    }
    if (operand->is_written && !may_read_as_it_was(checker, operand))
        return failed;
    const Value *const index[AXES] = {own_index(checker, array, ROWS), col,
                                      own_index(checker, array, PLANES)};
    Access *const access = new_access(checker, operand->source);
    access->has_its_col = true;
    return read_access(
        checker, access, index,
        shape_of_domain(checker, domain_of_element(checker, array, 0), array->name, span));
}

Vector read_from(Checker *checker, const Array *array, const Array *source,
                 const Value *const *given, Span span)
{
    if (refuses_lengths(checker, array->cols, span))
        return failed;
    const Value *index[AXES] = {given[ROWS], given[COLS], given[PLANES]};
    Shape *const own = NEW(checker->arena, Shape);
    note_reach(checker, array, index);
    claim_lone_axes(checker, own, array, index, span);
    claim_own_plane(checker, own, array, index[PLANES], span);
    FOR_EACH_AXIS (d) {
        if (index[d] == checker->axes[PLANES] || index[d] == checker->zero)
            continue;
        const Size *const size = size_in(array, d);
        if (lends_size(index[d], d) &&
            (!is_lengths(size) || lends_size(index[owner_of(d)], owner_of(d)) ||
             is_one(size->owner)))
            add_claim(&own->hints[d], new_claim(checker, array, d, span));
        if (array->edges[d].border != BORDER_NONE)
            continue;
        if (is_place_in(array, d, given))
            index[d] = held_inside(checker, array, d, given[d], span);
        else if (!claim_inside(checker, array, d, index, span, own))
            return report_unbordered(checker, array, span);
        if (!index[d])
            return failed;
    }
    return read_through_border(checker, new_access(checker, source), index, own, span);
}

Vector read_indexed(Checker *checker, const Expr *expr)
{
    const Expr *const name = expr->operands.items[0];
    if (find_local_array(checker, name) && expr->operands.count != 1 + RANK)
        return read_local_element(checker, find_local_array(checker, name), expr);
    if (find_local_array(checker, name) || ends_in_channel(checker, expr))
        return read_channel(checker, expr);
    const Table *const table = table_of(find_symbol(checker, name->text));
    if (table)
        return read_table(checker, table, expr);
    const Array *const array = expect_array(checker, name);
    Vector indices[AXES] = {0};
    Vector result = {.channels = check_indices(checker, expr, array, indices)};
    for (int c = 0; c < result.channels; c++) {
        const Value *index[AXES] = {indices[ROWS].at[c], indices[COLS].at[c],
                                    indices[PLANES].at[c]};
        index[PLANES] = index_within_period(checker, array, index, PLANES, expr->span);
        FOR_EACH_DIMENSION (d)
            index[d] = index_within_period(checker, array, index, d, expr->span);
        const Operand *const operand = use_array(checker, array);
        const Vector element = operand->is_written
                                   ? read_written(checker, operand, index, expr->span)
                                   : read_from(checker, array, array, index, expr->span);
        if (result.channels == 1 || !element.channels)
            return element;
        result.at[c] = element.at[0];
    }
    return result;
}
