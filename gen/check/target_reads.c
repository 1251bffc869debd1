/* Reads of what the part also writes. One of the element at hand sees what has been stored there,
 * and so does a recurrence's of those just before it. Any other sees the array as it was. */
#include "check/op_checker.h"

enum { LONGEST_HISTORY = 8 };

static const Vector failed = {0};

/* How far a recurrence has come from an index to its own element, if that is constant or comes from
 * counters. It is negative for those ahead. */
static bool find_distances(Checker *checker, const Value *const *index, Range *distances)
{
    const Along along = checker->program->op->along;
    const Index form = normal_form(checker->arena, index[dimension_of(along)], dimension_of(along));
    const Range offsets = range_of_sum(form.offset);
    *distances = goes_backward(along) ? offsets : (Range){-offsets.high, -offsets.low};
    bool is_known = follows_axis(&form, dimension_of(along));
    for (int k = 0; k < form.offset.count; k++)
        is_known &= is_counter(form.offset.terms[k].value) || distances->high <= 0;
    return is_known;
}

static Vector report_out_of_reach(Checker *checker, const Array *array, Span span)
{
    const Along along = checker->program->op->along;
    const char *const axis = axis_name(dimension_of(along));
    report(checker->diagnostics, span,
           "along %s, a recurrence can read its target '%s' from 1 to %d back, or ahead", axis,
           array->name, LONGEST_HISTORY);
    advise(checker->diagnostics, "write %s %c 1 as that index, or use another constant distance",
           axis, goes_backward(along) ? '+' : '-');
    return failed;
}

void go_by_slices(Checker *checker)
{
    checker->findings->count += !checker->findings->goes_by_slices;
    checker->findings->goes_by_slices = true;
}

/* `index` is NULL for a bare read. */
static Vector read_as_it_was(Checker *checker, const Operand *operand, const Value *const *index,
                             Span span)
{
    if (!may_read_as_it_was(checker, operand))
        return failed;
    return index ? read_from(checker, operand->array, operand->source, index, span)
                 : read_old_element(checker, operand->array, -1, span);
}

/* Rounding to 16 bits or fewer at each step would stall a recurrence whose steps are small. */
const Array *add_history(Checker *checker, const Array *array)
{
    if (checker->findings->goes_by_slices) {
        Array *const lasting =
            new_hidden_array(checker, format(checker->arena, "%s_in_full", array->name),
                             promoted(array->type), array->channels, domain_of(array));
        memcpy(lasting->edges, array->edges, sizeof array->edges);
        return use_array(checker, lasting)->array;
    }
    Array *const history = memcpy(NEW(checker->arena, Array), array, sizeof *array);
    history->name = unused_array_name(checker, array->name, "_in_full");
    history->index = checker->spec->arrays.count + array->index;
    history->type = promoted(array->type);
    history->is_temporary = false;
    PUSH(checker->arena, checker->program->temporaries, history);
    return history;
}

static Vector read_history(Checker *checker, const Array *array, Domain domain,
                           const Value *const *index, Span span)
{
    const Dimension along = dimension_of(checker->program->op->along);
    /* A jagged row that is too short for the column gives the border too. */
    if (array->edges[along].border != BORDER_NUMBER ||
        (is_jagged(domain_of(array)) && array->edges[COLS].border != BORDER_NUMBER)) {
        report(checker->diagnostics, span,
               "before its line starts, this reads the border of '%s', which must be a number",
               array->name);
        if (is_jagged(domain_of(array)))
            advise(checker->diagnostics, "give '%s' one, such as 'border: 0'", array->name);
        else
            advise(checker->diagnostics,
                   "give '%s' one in its %s, as in 'border: {%s: 0, %s: clamp}', or in all, as in "
                   "'border: 0'",
                   array->name, size_name(along), size_name(along),
                   size_name(along == COLS ? ROWS : COLS));
        return failed;
    }
    const Array *const history = use_array(checker, array)->history;
    if (is_narrow_real(array->type) && !history)
        note_finding(checker, &checker->part->read_back, array);
    if (checker->findings->goes_by_slices)
        return read_from(checker, array, history ? history : array, index, span);
    Access *const access = new_access(checker, history ? history : array);
    access->is_history = true;
    const Value *own[AXES] = {index[ROWS], index[COLS], own_index(checker, array, PLANES)};
    return read_through_border(checker, access, own,
                               shape_of_domain(checker, domain, array->name, span), span);
}

/* An index may reach a function as j + 1 - 1. */
static bool is_own(Checker *checker, const Value *index, const Array *array, Dimension dimension)
{
    const Index form = normal_form(checker->arena, index, dimension);
    return is_own_index(index, array, dimension) ||
           (is_bare_axis(&form) && form.axis == dimension && !is_one(size_in(array, dimension)));
}

/* Later slices are still as they were, but a border must not lead to one that is not. */
static Vector read_ahead_of_slice(Checker *checker, const Array *array, const Value *const *index,
                                  Range distances, Span span)
{
    const Dimension along = dimension_of(checker->program->op->along);
    add_once(checker->arena, &checker->program->read_targets, array);
    if (distances.high < 0 && array->edges[along].border >= BORDER_NUMBER)
        return read_from(checker, array, array, index, span);
    report(checker->diagnostics, span,
           "this may read an element of '%s' that the recurrence is storing to at the same time",
           array->name);
    advise(checker->diagnostics, "read the old values from a copy, which an op that calls this one "
                                 "stores to a temporary");
    return failed;
}

/* Of another element than the own one. `column` is -1 unless the op stores by column. */
static Vector read_in_recurrence(Checker *checker, const Operand *operand,
                                 const Value *const *index, bool is_on_own_line, int64_t column,
                                 Span span)
{
    Range distances;
    if (!find_distances(checker, index, &distances) || distances.high > LONGEST_HISTORY ||
        (distances.low < 1 && distances.high > 0))
        return report_out_of_reach(checker, operand->array, span);
    if (distances.high <= 0 && checker->findings->goes_by_slices)
        return read_ahead_of_slice(checker, operand->array, index, distances, span);
    if (distances.high <= 0)
        return read_as_it_was(checker, operand, index, span);
    note_order(checker, domain_of(operand->array), dimension_of(checker->program->op->along));
    if (!is_on_own_line)
        go_by_slices(checker);
    return read_history(checker, operand->array, domain_of_element(checker, operand->array, column),
                        index, span);
}

Vector read_written(Checker *checker, const Operand *operand, const Value *const *index, Span span)
{
    const Array *const array = operand->array;
    if (operand->kind == TARGET_COLLECTED) {
        report(checker->diagnostics, span, "a filter cannot read its target '%s'", array->name);
        advise(checker->diagnostics, "name the value with 'let', and use that");
        return failed;
    }
    if (operand->kind == TARGET_INDEXED || (!index && operand->is_written_by_column))
        return read_as_it_was(checker, operand, index, span);
    if (!index)
        return read_element(checker, array, -1, span);
    int64_t column = -1;
    if (operand->is_written_by_column && is_integer_constant(index[COLS]) &&
        index[COLS]->range.low >= 0)
        column = (int64_t)index[COLS]->range.low;
    const Along along = checker->program->op->along;
    bool is_here = true, is_on_own_line = true;
    FOR_EACH_AXIS (d) {
        const bool is_same = d == COLS && operand->is_written_by_column
                                 ? column >= 0
                                 : is_own(checker, index[d], array, d);
        is_here &= is_same;
        is_on_own_line &=
            is_same || (d == dimension_of(along) && !(d == COLS && operand->is_written_by_column));
    }
    if (!is_here && along != ALONG_NOTHING)
        return read_in_recurrence(checker, operand, index, is_on_own_line, column, span);
    if (!is_here || is_from_other_shape(checker, span))
        return read_as_it_was(checker, operand, index, span);
    if (column >= 0) {
        ColumnRead *const read = NEW(checker->arena, ColumnRead);
        *read = (ColumnRead){array, column, span, checker->diagnostics->call,
                             operand->first_storer && operand->first_storer != checker->outermost
                                 ? checker->stored_length
                                 : 0};
        PUSH(checker->arena, checker->column_reads, read);
    }
    /* Against a size of 1, i or j names that element only while it ranges over 1 too. */
    Shape *const limits = NEW(checker->arena, Shape);
    FOR_EACH_AXIS (d)
        if (index[d]->kind == VALUE_AXIS && is_one(size_in(array, d)))
            add_claim(&limits->limits[d], new_claim(checker, array, d, span));
    Vector result = read_element(checker, array, column, span);
    for (int c = 0; c < result.channels; c++) {
        Value *const value = copy_value(checker->arena, result.at[c]);
        value->shape = merge_shapes(checker, value->shape, limits);
        result.at[c] = value;
    }
    return result;
}

/* A border may lead from a column that is not there to one that the part stores to. */
static bool may_meet_stores(const ColumnRead *read, const Value *column)
{
    return read->array->edges[COLS].border < BORDER_NUMBER &&
           !is_plainly_inside(column, read->array->cols);
}

void check_column_reads(Checker *checker)
{
    FOR_EACH (ColumnRead, read, checker->column_reads) {
        const Value *const column = integer_constant(checker, &types[TYPE_INT64], read->column);
        const Store *const store =
            map_get(&checker->stores, store_key(checker, read->array, read->column));
        /* With one target, a row that lacks the column stores nothing, so what it reads is moot. */
        const bool is_safe = read->array->edges[COLS].border != BORDER_NONE ||
                             (checker->store_list.count == 1 && store && store->is_assigned) ||
                             is_plainly_inside(column, read->array->cols);
        checker->diagnostics->call = read->call;
        if (!is_safe)
            report_unbordered(checker, read->array, read->span);
        else if (!(store && store->is_assigned) && may_meet_stores(read, column) &&
                 read->earlier_length)
            end_part_after(checker, read->earlier_length);
    }
    checker->diagnostics->call = NULL;
}
