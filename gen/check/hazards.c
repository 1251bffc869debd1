/* Reads of what the op also writes. They are of the element at hand, or in a recurrence of the ones
 * just before it. Any other would race with the stores. */
#include "check/checker.h"

enum { LONGEST_HISTORY = 8 };

static const Vector failed = {0};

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
    *hazard = (Hazard){.array = array, .span = span, .call = checker->diagnostics->call};
    for (Dimension d = ROWS; index && d < AXES; d++)
        hazard->offset[d] = offset_from(checker, index[d], d);
    PUSH(checker->arena, checker->hazards, hazard);
    return failed;
}

/* Whether the op reads the array only on one side of the element, along one of its lines. */
static bool is_recurrence(const Checker *checker, const Hazard *hazard, Dimension along)
{
    FOR_EACH (Hazard, other, checker->hazards) {
        if (other->array == hazard->array &&
            (other->offset[!along] != 0 || other->offset[PLANES] != 0 ||
             other->offset[along] == 0 ||
             (other->offset[along] < 0) != (hazard->offset[along] < 0)))
            return false;
    }
    return true;
}

static void advise_on_hazard(Checker *checker, const Hazard *hazard)
{
    Diagnostics *const diagnostics = checker->diagnostics;
    const Along order = checker->program->op->along;
    const Dimension along = hazard->offset[COLS] ? COLS : ROWS;
    if (order != ALONG_NOTHING)
        advise(diagnostics, "write %s[i%s][j%s], with a constant distance from 1 to %d",
               hazard->array->name,
               order == ALONG_I        ? " - 1"
               : order == BACK_ALONG_I ? " + 1"
                                       : "",
               order == ALONG_J        ? " - 1"
               : order == BACK_ALONG_J ? " + 1"
                                       : "",
               LONGEST_HISTORY);
    else if (takes_advice(diagnostics) && is_recurrence(checker, hazard, along))
        advise(diagnostics,
               "if each element needs the one just computed, give the op the key 'along: %s%s'. If "
               "it needs "
               "the old value, read that from a copy",
               hazard->offset[along] > 0 ? "-" : "", axis_name(along));
    else
        advise(diagnostics, "other threads may have overwritten the rest: write to a second "
                            "array, and swap the two after each call");
}

void report_hazards(Checker *checker)
{
    Diagnostics *const diagnostics = checker->diagnostics;
    FOR_EACH (Hazard, hazard, checker->hazards) {
        diagnostics->call = hazard->call;
        report(diagnostics, hazard->span,
               "this op writes '%s', so it can read it only at the element being written%s",
               hazard->array->name,
               checker->program->op->along == ALONG_NOTHING ? "" : ", and at those just before it");
        advise_on_hazard(checker, hazard);
    }
    diagnostics->call = NULL;
}

/* Whether the index is a few elements back along the op's lines. */
static bool looks_back(Checker *checker, const Value *index)
{
    const Along along = checker->program->op->along;
    const Index form = normal_form(checker->arena, index, dimension_of(along));
    for (int k = 0; k < form.offset.count; k++) {
        const Value *const term = form.offset.terms[k].value;
        if (!is_counter(term))
            return false;
    }
    const Range offsets = range_of_sum(form.offset);
    const Range distances = goes_backward(along) ? offsets : (Range){-offsets.high, -offsets.low};
    return follows_axis(&form, dimension_of(along)) && distances.low >= 1 &&
           distances.high <= LONGEST_HISTORY;
}

/* Rounding to 16 bits or fewer at each step would stall a recurrence whose steps are small. */
const Array *add_history(Checker *checker, const Array *array)
{
    Array *const history = memcpy(NEW(checker->arena, Array), array, sizeof *array);
    history->name = format(checker->arena, "%s_in_full", array->name);
    while (map_get(&checker->spec->symbol_by_name, history->name))
        history->name = format(checker->arena, "%s_too", history->name);
    history->index = checker->spec->arrays.count + array->index;
    history->type = promoted(array->type);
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
        advise(checker->diagnostics, "give '%s' one, such as 'border: 0'", array->name);
        return failed;
    }
    const Array *const history = use_array(checker, array)->history;
    if (is_narrow_real(array->type) && !history)
        note_finding(checker, &checker->findings->read_back, array);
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

Vector read_written(Checker *checker, const Operand *operand, const Value *const *index, Span span)
{
    const Array *const array = operand->array;
    if (operand->kind != TARGET_ORDINARY) {
        report(checker->diagnostics, span,
               operand->kind == TARGET_INDEXED
                   ? "this op stores to '%s' by index, so it cannot read it"
                   : "a filter cannot read its target '%s'",
               array->name);
        advise(checker->diagnostics, "%s",
               operand->kind == TARGET_INDEXED ? "to change what is there, use +=, -=, |=, &=, ^=, "
                                                 "min= or max=; to read it, use another op"
                                               : "name the value with 'let', and use that");
        return failed;
    }
    if (!index)
        return operand->is_written_by_column ? note_hazard(checker, array, NULL, span)
                                             : read_element(checker, array, -1, span);
    int64_t column = -1;
    if (operand->is_written_by_column && is_integer_constant(index[COLS]) &&
        index[COLS]->range.low >= 0)
        column = (int64_t)index[COLS]->range.low;
    if (!is_own(checker, index[PLANES], array, PLANES))
        return note_hazard(checker, array, index, span);
    const bool is_here[RANK] = {
        is_own(checker, index[ROWS], array, ROWS),
        operand->is_written_by_column ? column >= 0 : is_own(checker, index[COLS], array, COLS)};
    const Along along = checker->program->op->along;
    if (along != ALONG_NOTHING && is_here[!dimension_of(along)] &&
        looks_back(checker, index[dimension_of(along)]) &&
        (column >= 0 || !operand->is_written_by_column))
        return read_history(checker, array, domain_of_element(checker, array, column), index, span);
    if (!is_here[ROWS] || !is_here[COLS])
        return note_hazard(checker, array, index, span);
    if (column >= 0) {
        ColumnRead *const read = NEW(checker->arena, ColumnRead);
        *read = (ColumnRead){array, column, span, checker->diagnostics->call};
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

void check_column_reads(Checker *checker)
{
    FOR_EACH (ColumnRead, read, checker->column_reads) {
        const Value *const column = integer_constant(checker, &types[TYPE_INT64], read->column);
        /* With one target, a row that lacks the column stores nothing, so what it reads is moot. */
        const bool is_safe = read->array->edges[COLS].border != BORDER_NONE ||
                             checker->store_list.count == 1 ||
                             is_plainly_inside(column, read->array->cols);
        const Store *const store =
            map_get(&checker->stores, store_key(checker, read->array, read->column));
        checker->diagnostics->call = read->call;
        if (!store || !store->is_assigned)
            note_hazard(checker, read->array, NULL, read->span);
        else if (!is_safe)
            report_unbordered(checker, read->array, read->span);
    }
    checker->diagnostics->call = NULL;
}
