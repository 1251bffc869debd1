#include "loops/variation.h"

#include <stdio.h>

#include "ir/ranges.h"
#include "ir/walks.h"

enum { MOST_SPLIT_NODES = 64, MOST_DIGITS = 8 };

typedef struct VariableNote {
    const Statement *declaration;
    Dependence dependence;
    bool is_jammed;         /* of a counter */
    bool has_lanes_along_j; /* its loop reads along the rows, so that no trips need be together */
} VariableNote;

static Dependence joined(Dependence a, Dependence b)
{
    return (Dependence){a.variation | b.variation, larger(a.depth, b.depth)};
}

static Dependence dependence_of_axis(const Variations *all, Dimension axis)
{
    return (Dependence){axis == COLS                        ? BY_COLUMN
                        : axis == ROWS || all->spans_planes ? BY_LINE
                                                            : SAME_FOR_ALL,
                        0};
}

/* ---- Indices ---- */

typedef struct Splitter {
    Variations *all;
    Arena *arena;
    const Variable *counter; /* whose factor is wanted, or NULL */
    SplitIndex index;
    int nodes_left;
} Splitter;

static bool is_the_number(const Value *value, Wide integer)
{
    return value && value->kind == VALUE_CONSTANT && value->range.low == integer;
}

static const Value *product_of(Arena *arena, const Value *factor, const Value *value)
{
    value = make_conversion(arena, value, &types[TYPE_INT64]);
    if (factor->kind == VALUE_CONSTANT && value->kind == VALUE_CONSTANT)
        return make_int64(arena, factor->range.low * value->range.low);
    return is_the_number(factor, 1)  ? value
           : is_the_number(value, 1) ? factor
                                     : make_binary(arena, OP_MUL, factor, value);
}

static void add_to(Arena *arena, const Value **sum, const Value *term)
{
    if (*sum && (*sum)->kind == VALUE_CONSTANT && term->kind == VALUE_CONSTANT)
        *sum = make_int64(arena, (*sum)->range.low + term->range.low);
    else if (!is_the_number(term, 0))
        *sum = *sum ? make_binary(arena, OP_ADD, *sum, term) : term;
}

static bool is_steady(Splitter *splitter, const Value *value)
{
    const Dependence dependence = dependence_of(splitter->all, value);
    return dependence.variation == SAME_FOR_ALL &&
           (!splitter->counter ||
            dependence.depth <
                splitter->all->variables[splitter->counter->number].dependence.depth);
}

/* The same integer, without the names and conversions around it. */
static const Value *unwrapped(const Splitter *splitter, const Value *value)
{
    for (int steps = 0; steps < MOST_SPLIT_NODES; steps++) {
        const Value *const operand = value->operands[0];
        if (is_named_value(value))
            value = declaring(splitter->all, value->variable)->value;
        else if (value->kind == VALUE_CONVERT && !is_real(operand->type) &&
                 fits_type(operand->range, value->type))
            value = operand;
        else
            break;
    }
    return value;
}

/* Returns whether the value is an axis, divided by what is the same for all elements. */
static bool find_quotient(Splitter *splitter, const Value *value, Digit *digit)
{
    value = unwrapped(splitter, value);
    digit->axis = value->dimension;
    if (value->kind != VALUE_OPERATOR || !value->operands[1] || splitter->nodes_left-- <= 0)
        return value->kind == VALUE_AXIS;
    const Value *const by = value->operands[1];
    const bool shifts = value->op->id == OP_SHR && by->kind == VALUE_CONSTANT &&
                        by->range.low >= 0 && by->range.low < 62;
    if (!(shifts || value->op->id == OP_DIV) || !acts_as_int64(value) || !is_steady(splitter, by) ||
        !find_quotient(splitter, value->operands[0], digit))
        return false;
    PUSH(splitter->arena, digit->divisors,
         shifts ? make_int64(splitter->arena, (Wide)1 << by->range.low) : by);
    return true;
}

/* NULL if the operator gives none. */
static Digit *as_digit(Splitter *splitter, const Value *factor, const Value *value)
{
    const Value *const by = value->operands[1];
    const Wide mask =
        by->kind == VALUE_CONSTANT && value->op->id == OP_BIT_AND ? by->range.low : -1;
    Digit digit = {.factor = factor};
    if (value->op->id == OP_REM && is_steady(splitter, by))
        digit.modulus = by;
    else if (mask >= 0 && mask < INT64_MAX && !(mask & (mask + 1)))
        digit.modulus = make_int64(splitter->arena, mask + 1);
    return find_quotient(splitter, digit.modulus ? value->operands[0] : value, &digit)
               ? memcpy(NEW(splitter->arena, Digit), &digit, sizeof digit)
               : NULL;
}

static bool add_term(Splitter *splitter, const Value *factor, const Value *value)
{
    Arena *const arena = splitter->arena;
    SplitIndex *const index = &splitter->index;
    const Value *const plain = unwrapped(splitter, value);
    const Value *const *const operands = plain->operands;
    const bool may_open = plain->kind == VALUE_OPERATOR && operands[1] && acts_as_int64(plain) &&
                          splitter->nodes_left-- > 0;
    Digit *digit = NULL;
    if (is_steady(splitter, value)) {
        add_to(arena, &index->first, product_of(arena, factor, value));
    } else if (plain->kind == VALUE_AXIS) {
        add_to(arena, &index->by_axis[plain->dimension], factor);
    } else if (is_counter(plain) && plain->variable == splitter->counter) {
        add_to(arena, &index->by_trip, factor);
    } else if (may_open && (plain->op->id == OP_ADD || plain->op->id == OP_SUB)) {
        const Value *const sign = make_int64(arena, plain->op->id == OP_ADD ? 1 : -1);
        return add_term(splitter, factor, operands[0]) &&
               add_term(splitter, product_of(arena, sign, factor), operands[1]);
    } else if (may_open && plain->op->id == OP_MUL &&
               (is_steady(splitter, operands[0]) || is_steady(splitter, operands[1]))) {
        const int steady = !is_steady(splitter, operands[0]);
        return add_term(splitter, product_of(arena, factor, operands[steady]), operands[!steady]);
    } else if (may_open && index->digits.count < MOST_DIGITS &&
               (digit = as_digit(splitter, factor, plain))) {
        PUSH(arena, index->digits, digit);
    } else {
        const Value **const sums[] = {&index->first, &index->of_line, &index->of_column};
        const Variation variation = dependence_of(splitter->all, value).variation;
        if (variation == BY_ELEMENT)
            return false;
        add_to(arena, sums[variation], product_of(arena, factor, value));
    }
    return true;
}

static bool split_indices(Variations *all, const Value *read, const Variable *counter, Fetch *fetch)
{
    Arena *const arena = all->plan->program->arena;
    FOR_EACH_AXIS (d) {
        Splitter splitter = {all, arena, counter, .nodes_left = MOST_SPLIT_NODES};
        if (read->operands[d] && !add_term(&splitter, make_int64(arena, 1), read->operands[d]))
            return false;
        fetch->indices[d] = splitter.index;
    }
    return true;
}

/* Whether only the column moves with the innermost loop, and by 1. */
static bool goes_along_row(Variations *all, const Fetch *fetch, int depth)
{
    bool does = is_the_number(fetch->indices[COLS].by_trip, 1) && !fetch->indices[ROWS].by_trip &&
                !fetch->indices[PLANES].by_trip;
    FOR_EACH_AXIS (d) {
        const SplitIndex *const index = &fetch->indices[d];
        const Value *const parts[] = {index->first, index->of_line, index->of_column};
        for (int k = 0; k < COUNT_OF(parts); k++)
            does &= !parts[k] || dependence_of(all, parts[k]).depth < depth;
    }
    return does;
}

/* ---- Fetches ---- */

static bool has_own_planes(const Value *value)
{
    if (value->kind == VALUE_RESULT)
        return value->reduction->scope != SCOPE_ALL && has_planes(value->reduction->domain);
    return !value->access->crosses_planes && has_planes(domain_of(value->access->array));
}

static bool note_counter(void *counter, const Value *value)
{
    const Variable **const innermost = counter;
    if (is_counter(value) &&
        (!*innermost || value->variable->loop->depth > (*innermost)->loop->depth))
        *innermost = value->variable;
    return true;
}

static void take_trips_together(Variations *all, const Value *read, Fetch *fetch)
{
    const Variable *counter = NULL;
    const Sum terms = read->access->indices[COLS].offset;
    for (int k = 0; k < terms.count; k++)
        walk_value(terms.terms[k].value, note_counter, (void *)&counter);
    const VariableNote *const note = counter ? &all->variables[counter->number] : NULL;
    Fetch together = *fetch;
    if (!note || !note->is_jammed || is_jagged(all->plan->stage->domain) ||
        note->has_lanes_along_j || counter->loop->step != 1 ||
        fetch->dependence.variation == SAME_FOR_ALL ||
        fetch->dependence.depth != note->dependence.depth ||
        !split_indices(all, read, counter, &together) ||
        !goes_along_row(all, &together, note->dependence.depth))
        return;
    *fetch = together;
    fetch->loop = note->declaration;
    fetch->dependence.variation = BY_ELEMENT;
}

/* It has no input if it cannot be fetched. */
static Fetch describe(Variations *all, const Value *value)
{
    const Input *const input = input_for(all->plan->program->arena, all->plan, value);
    Fetch fetch = {.follows[PLANES] = has_own_planes(value) && all->spans_planes};
    if (!input) /* only a dropped statement has it */
        return fetch;
    fetch.follows[ROWS] = input->kind == INPUT_ELEMENT || input->kind == INPUT_PER_ROW;
    fetch.follows[COLS] = input->kind == INPUT_ELEMENT || input->kind == INPUT_PER_COLUMN;
    FOR_EACH_AXIS (d) {
        if (fetch.follows[d])
            fetch.dependence = joined(fetch.dependence, dependence_of_axis(all, d));
        if (input->kind == INPUT_VIEW && value->operands[d])
            fetch.dependence = joined(fetch.dependence, dependence_of(all, value->operands[d]));
    }
    if (input->kind == INPUT_VIEW) {
        const Domain shape = domain_of(input->array);
        if (is_jagged(shape) || (has_jagged_planes(shape) && value->operands[PLANES]) ||
            !split_indices(all, value, NULL, &fetch)) {
            all->needs_one_plane |= fetch.follows[PLANES];
            return fetch;
        }
        take_trips_together(all, value, &fetch);
    }
    fetch.input = fetch.dependence.variation == SAME_FOR_ALL ? NULL : input;
    return fetch;
}

static const Fetch *described(Variations *all, const Value *value)
{
    Arena *const arena = all->plan->program->arena;
    char key[2 * sizeof(void *) + 4];
    snprintf(key, sizeof key, "%p", (const void *)value);
    if (!map_get(&all->fetches, key)) {
        const Fetch fetch = describe(all, value);
        map_put(&all->fetches, format(arena, "%s", key),
                memcpy(NEW(arena, Fetch), &fetch, sizeof fetch));
    }
    return map_get(&all->fetches, key);
}

const Fetch *fetch_of(Variations *all, const Value *value)
{
    const Fetch *const fetch =
        value->kind == VALUE_READ || value->kind == VALUE_RESULT ? described(all, value) : NULL;
    return fetch && fetch->input ? fetch : NULL;
}

Dependence dependence_of(Variations *all, const Value *value)
{
    if (value->kind == VALUE_READ || value->kind == VALUE_RESULT)
        return described(all, value)->dependence;
    if (value->kind == VALUE_VARIABLE)
        return all->variables[value->variable->number].dependence;
    if (value->kind == VALUE_AXIS)
        return dependence_of_axis(all, value->dimension);
    Dependence dependence = {0};
    if (value->kind == VALUE_SIZE && !value->operands[0] &&
        value->varies_along[owner_of(value->dimension)])
        return dependence_of_axis(all, owner_of(value->dimension));
    FOR_EACH_OPERAND (operand, value)
        dependence = joined(dependence, dependence_of(all, operand));
    return dependence;
}

/* ---- Statements ---- */

static bool is_read_in_loop(const void *context, const Value *value)
{
    (void)context;
    return value->kind == VALUE_READ && value->outermost_loop;
}

static bool is_read_along_j(const void *context, const Value *value)
{
    return is_read_in_loop(context, value) && follows_axis(&value->access->indices[COLS], COLS);
}

/* `depth` is -1 where not all elements go the same way. */
static void note_block(Variations *all, Block block, int depth)
{
    FOR_EACH (Statement, statement, block) {
        const bool is_loop = statement->kind == STATEMENT_LOOP;
        VariableNote note = {statement, .dependence = {BY_ELEMENT, 0}};
        if (statement->kind == STATEMENT_LET && statement->variable->role != ROLE_STATE)
            note.dependence = dependence_of(all, statement->value);
        if (is_loop && depth >= 0 && !is_cut_short(statement) &&
            (!statement->variable->loop->is_unrolled ||
             any_in_block(statement->body, is_read_in_loop, NULL))) {
            const Dependence bounds =
                joined(dependence_of(all, statement->value), dependence_of(all, statement->last));
            note.is_jammed = bounds.variation == SAME_FOR_ALL;
            note.has_lanes_along_j = any_in_block(statement->body, is_read_along_j, NULL);
            note.dependence =
                note.is_jammed ? (Dependence){SAME_FOR_ALL, depth + 1} : note.dependence;
        }
        if (is_loop || statement->kind == STATEMENT_LET)
            all->variables[statement->variable->number] = note;
        note_block(all, statement->body, note.is_jammed ? depth + 1 : -1);
        note_block(all, statement->otherwise, -1);
    }
}

Variations find_variations(const StagePlan *plan, bool spans_planes)
{
    Arena *const arena = plan->program->arena;
    Variations all = {plan, spans_planes,
                      .variables = NEW_ARRAY(arena, VariableNote, plan->program->variables.count),
                      .fetches.arena = arena};
    note_block(&all, plan->body, 0);
    return all;
}

bool is_jammed(const Variations *all, const Statement *statement)
{
    return statement->kind == STATEMENT_LOOP &&
           all->variables[statement->variable->number].is_jammed;
}

const Statement *declaring(const Variations *all, const Variable *variable)
{
    return all->variables[variable->number].declaration;
}
