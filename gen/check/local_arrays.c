/* A local array is a `var` for each element, all of one type. An index that is no constant chooses
 * among them, so they stay in registers, and the choices go once a loop is unrolled. */
#include "check/checker.h"

enum { MOST_ELEMENTS = 256 };

static const Vector failed = {0};

void declare_local_array(Checker *checker, const Stmt *statement, Vector first)
{
    const Expr *const name = statement->target;
    const Span span = statement->step->span;
    const Value *const length =
        as_index(checker, check_expression(checker, statement->step), span, "an array's length");
    const bool is_valid = length && is_integer_constant(length) && length->range.low >= 1 &&
                          length->range.low <= MOST_ELEMENTS;
    if (length && !is_valid) {
        report(checker->diagnostics, span, "a local array's length is a constant from 1 to %d",
               MOST_ELEMENTS);
        advise(checker->diagnostics,
               "a longer one can be a temporary, with a plane for each element");
    }
    Binding binding = {.kind = BOUND_BY_VAR};
    first = named(checker, format(checker->arena, "first_%s", name->text), first, 1);
    for (int k = 0; is_valid && first.channels && k < length->range.low; k++) {
        Vector own = first;
        Cell *const cell =
            declare_var(checker, statement, format(checker->arena, "%s_%d", name->text, k), &own);
        if (!cell)
            break;
        PUSH(checker->arena, binding.elements, cell);
    }
    declare_local(checker, name, binding);
}

const Binding *find_local_array(const Checker *checker, const Expr *name)
{
    const Binding *const local = name->kind == EXPR_NAME ? find_binding(checker, name->text) : NULL;
    return local && local->elements.count ? local : NULL;
}

static const Value *check_index(Checker *checker, const Binding *array, const Expr *element)
{
    if (element->kind != EXPR_INDEX || element->operands.count != 2) {
        report(checker->diagnostics, element->span, "the local array '%s' takes one index",
               array->name);
        advise(checker->diagnostics, "write %s[k]", array->name);
        return NULL;
    }
    const Expr *const spelt = element->operands.items[1];
    const Value *index =
        as_index(checker, check_expression(checker, spelt), spelt->span, "an index");
    index = index ? clamped_index(checker, array->name, array->elements.count, index, spelt->span)
                  : NULL;
    return index ? named(checker, "element", scalar(index), uses_state(index) ? 0 : 1).at[0] : NULL;
}

static const Value *compared(Checker *checker, const Value *index, OperatorId id, Wide number)
{
    return apply_binary(checker, &operators[id], index, integer_literal(checker, number, false),
                        (Span){0});
}

static const Value *either(Checker *checker, const Value *condition, const Value *yes,
                           const Value *no)
{
    Value *const choice = new_compound(checker, VALUE_SELECT, no->type,
                                       (const Value *[]){condition, yes, no}, MOST_OPERANDS);
    return choice ? with_traits(checker, choice, choice->traits | no->traits) : NULL;
}

/* As a tree, which stays shallow. */
static const Value *chosen(Checker *checker, const Binding *array, const Value *index, Range among,
                           int channel)
{
    if (among.low == among.high)
        return read_cell(checker, array->elements.items[among.low], channel);
    const Wide middle = (among.low + among.high) / 2;
    const Value *const early = chosen(checker, array, index, (Range){among.low, middle}, channel);
    const Value *const late =
        chosen(checker, array, index, (Range){middle + 1, among.high}, channel);
    return early && late
               ? either(checker, compared(checker, index, OP_LESS_EQUAL, middle), early, late)
               : NULL;
}

static Vector element_at(Checker *checker, const Binding *array, const Value *index)
{
    Vector result = {.channels = index ? array->elements.items[0]->channels : 0};
    for (int c = 0; c < result.channels; c++) {
        result.at[c] = chosen(checker, array, index, index->range, c);
        if (!result.at[c])
            return failed;
    }
    return result;
}

Vector read_local_element(Checker *checker, const Binding *array, const Expr *element)
{
    return above_suspicion(checker,
                           element_at(checker, array, check_index(checker, array, element)));
}

Cell *open_local_element(Checker *checker, const Binding *array, const Expr *element,
                         Destination *destination)
{
    const Value *const index = check_index(checker, array, element);
    const Vector old = element_at(checker, array, index);
    if (!old.channels)
        return NULL;
    const Cell *const model = array->elements.items[0];
    Cell *const cell = NEW(checker->arena, Cell);
    *cell = (Cell){format(checker->arena, "new_%s", array->name), model->type, model->channels,
                   checker->block, .capacity = model->capacity};
    memcpy(cell->at, old.at, sizeof old.at);
    destination->local_array = array;
    destination->element = index;
    return cell;
}

void close_local_element(Checker *checker, const Destination *destination)
{
    const Value *const index = destination->element;
    for (Wide k = index->range.low; k <= index->range.high; k++) {
        Cell *const cell = destination->local_array->elements.items[k];
        if (cell->type != destination->cell->type || cell->channels != destination->cell->channels)
            return; /* the array needs more room, and this check is in vain */
        Vector values = {.channels = destination->count};
        for (int c = 0; c < values.channels; c++) {
            const int channel = destination->channels[c];
            values.at[c] = destination->cell->at[channel];
            if (!is_known_integer(index))
                values.at[c] = either(checker, compared(checker, index, OP_EQUAL, k), values.at[c],
                                      read_cell(checker, cell, channel));
            if (!values.at[c])
                return;
        }
        assign_cell(checker, cell, destination->channels, values);
    }
}
