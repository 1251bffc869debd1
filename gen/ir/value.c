#include "ir/value.h"

#include <math.h>

#include "ir/access.h"
#include "ir/ranges.h"

enum { MOST_SPELT_NODES = 48, DIVISION_COST = 10, LIBRARY_CALL_COST = 24 };

Value *make_value(Arena *arena, ValueKind kind, const Type *type)
{
    Value *const value = NEW(arena, Value);
    value->kind = kind;
    value->type = type;
    value->range = full_range(type);
    return value;
}

Value *copy_value(Arena *arena, const Value *value)
{
    return memcpy(NEW(arena, Value), value, sizeof *value);
}

static void depend_on(Value *value, const Value *other)
{
    FOR_EACH_AXIS (d) {
        value->uses_axis[d] |= other->uses_axis[d] && value->kind != VALUE_READ;
        value->varies_along[d] |= other->varies_along[d];
    }
    if (other->outermost_loop &&
        (!value->outermost_loop || other->outermost_loop < value->outermost_loop))
        value->outermost_loop = other->outermost_loop;
}

Value *make_compound(Arena *arena, ValueKind kind, const Type *type, const Value *const *operands,
                     int count)
{
    Value *const value = make_value(arena, kind, type);
    for (int k = 0; k < count; k++) {
        value->operands[k] = operands[k];
        depend_on(value, operands[k]);
    }
    return value;
}

Value *make_integer(Arena *arena, const Type *type, Wide integer)
{
    Value *const value = make_value(arena, VALUE_CONSTANT, type);
    value->range.low = value->range.high = wrap_to(type, integer);
    return value;
}

Value *make_int64(Arena *arena, Wide integer)
{
    return make_integer(arena, &types[TYPE_INT64], integer);
}

Value *make_zero(Arena *arena, const Type *type)
{
    return is_real(type) ? make_value(arena, VALUE_CONSTANT, type) : make_integer(arena, type, 0);
}

Value *make_axis(Arena *arena, Dimension dimension)
{
    Value *const value = make_value(arena, VALUE_AXIS, &types[TYPE_INT64]);
    value->dimension = dimension;
    value->uses_axis[dimension] = value->varies_along[dimension] = true;
    value->range = range_of_axis(dimension);
    return value;
}

const Value *make_conversion(Arena *arena, const Value *value, const Type *type)
{
    if (value->type == type)
        return value;
    const bool are_integers = !is_real(value->type) && !is_real(type);
    if (are_integers && value->kind == VALUE_CONSTANT)
        return make_integer(arena, type, value->range.low);
    const Value *const source = value->kind == VALUE_CONVERT ? value->operands[0] : NULL;
    if (are_integers && source && !is_real(source->type) && fits_type(source->range, value->type))
        return make_conversion(arena, source, type); /* since that one has changed nothing */
    Value *const converted = make_compound(arena, VALUE_CONVERT, type, &value, 1);
    if (are_integers && fits_type(value->range, type))
        converted->range = value->range;
    return converted;
}

Value *make_call(Arena *arena, const char *name, const Value *first, const Value *second)
{
    const Function *const function = find_function(name);
    Value *const call = make_compound(
        arena, VALUE_CALL, function->signature == REAL_TO_BOOL ? &types[TYPE_BOOL] : first->type,
        (const Value *[]){first, second}, second ? 2 : 1);
    call->function = function;
    infer_range(call);
    return call;
}

Value *make_binary(Arena *arena, OperatorId id, const Value *left, const Value *right)
{
    Value *const value =
        make_compound(arena, VALUE_OPERATOR, left->type, (const Value *[]){left, right}, 2);
    value->op = &operators[id];
    infer_range(value);
    return value;
}

Value *make_result(Arena *arena, const Reduction *reduction)
{
    Value *const result = make_value(arena, VALUE_RESULT, reduction->result_type);
    result->reduction = reduction;
    FOR_EACH_AXIS (d)
        result->varies_along[d] = results_vary_along(reduction, d);
    return result;
}

Value *make_reduction(Arena *arena, Reduction model, const Value *term)
{
    model.term_type = term->type;
    model.result_type = result_type_of(model.fold, term->type);
    Value *const value = make_result(arena, memcpy(NEW(arena, Reduction), &model, sizeof model));
    Loop *const loop = NEW(arena, Loop);
    *loop = (Loop){.along = value->reduction, .fold = model.fold};
    value->kind = VALUE_LOOP;
    value->loop = loop;
    value->operands[LOOP_TERM] = term;
    return value;
}

Value *make_use(Arena *arena, Variable *variable)
{
    Value *const use = make_value(arena, VALUE_VARIABLE, variable->type);
    use->variable = variable;
    if (variable->role == ROLE_COUNTER) {
        use->range = variable->loop->range;
        use->outermost_loop = (short)variable->loop->depth;
    } else if (variable->value) {
        use->range = variable->value->range;
        depend_on(use, variable->value);
    } else {
        FOR_EACH_AXIS (d)
            use->varies_along[d] = true;
    }
    return use;
}

Value *make_fold_step(Arena *arena, const Value *folded, const Value *total, const Value *term)
{
    const Fold fold = folded->loop->fold;
    const bool is_operator = fold == FOLD_SUM || fold == FOLD_PROD;
    Value *const next = make_compound(arena, is_operator ? VALUE_OPERATOR : VALUE_CALL,
                                      folded->type, (const Value *[]){total, term}, 2);
    if (is_operator)
        next->op = &operators[fold == FOLD_SUM ? OP_ADD : OP_MUL];
    else
        next->function = find_function(fold_names[fold]);
    next->is_plain = folded->is_plain;
    next->traits = folded->traits;
    return next;
}

const Value *with_operands(Arena *arena, const Value *value, const Value *const *operands)
{
    if (memcmp(operands, value->operands, sizeof value->operands) == 0)
        return value;
    Value *const changed = copy_value(arena, value);
    memcpy(changed->operands, operands, sizeof changed->operands);
    return changed;
}

Value *with_other_operands(Arena *arena, const Value *value, const Value *const *operands)
{
    Value *const changed = copy_value(arena, value);
    memcpy(changed->operands, operands, sizeof changed->operands);
    if (runs_along_domain(value))
        return changed;
    memset(changed->uses_axis, 0, sizeof changed->uses_axis);
    memset(changed->varies_along, 0, sizeof changed->varies_along);
    changed->outermost_loop = 0;
    FOR_EACH_OPERAND (operand, changed)
        depend_on(changed, operand);
    if (value->kind == VALUE_LOOP && changed->outermost_loop >= value->loop->depth)
        changed->outermost_loop = 0;
    return changed;
}

const Value *with_traits_of(Arena *arena, const Value *value, const Value *other)
{
    if (value->traits == other->traits)
        return value;
    Value *const changed = copy_value(arena, value);
    changed->traits = other->traits;
    return changed;
}

const Value *behind_variables(const Value *value)
{
    while (is_named_value(value))
        value = value->variable->value;
    return value;
}

static const Value *spelt_out(Arena *arena, const Value *value, bool keeps_counters,
                              int *nodes_left)
{
    if (--*nodes_left < 0 || value->kind == VALUE_LOOP || is_state(value))
        return NULL;
    if (is_counter(value))
        return keeps_counters ? value : NULL;
    if (value->kind == VALUE_VARIABLE)
        return spelt_out(arena, value->variable->value, keeps_counters, nodes_left);
    const Value *operands[MOST_OPERANDS] = {0};
    for (int k = 0; k < MOST_OPERANDS && value->operands[k]; k++) {
        operands[k] = spelt_out(arena, value->operands[k], keeps_counters, nodes_left);
        if (!operands[k])
            return NULL;
    }
    return with_operands(arena, value, operands);
}

const Value *without_variables(Arena *arena, const Value *value)
{
    return spelt_out(arena, value, false, &(int){MOST_SPELT_NODES});
}

const Value *with_only_counters(Arena *arena, const Value *value)
{
    return spelt_out(arena, value, true, &(int){MOST_SPELT_NODES});
}

int own_cost(const Value *value, bool is_fast)
{
    if (value->kind == VALUE_READ)
        return value->operands[ROWS]->operands[0] || value->operands[COLS]->operands[0];
    if (value->kind == VALUE_OPERATOR && (value->op->id == OP_DIV || value->op->id == OP_REM) &&
        value->operands[1]->kind != VALUE_CONSTANT)
        return 1 + DIVISION_COST;
    const int traits = value->kind == VALUE_CALL ? value->function->traits : 0;
    if (traits & DIVIDES && value->operands[1]->kind != VALUE_CONSTANT)
        return 1 + DIVISION_COST;
    if (traits & (INEXACT | HAS_FAST | DRAWS) && !(traits & HAS_FAST && is_fast))
        return 1 + LIBRARY_CALL_COST;
    return value->operands[0] != NULL;
}

bool same_node(const Value *a, const Value *b)
{
    switch (a->kind) {
    case VALUE_CONSTANT:
        return is_real(a->type) ? a->real == b->real && !signbit(a->real) == !signbit(b->real)
                                : a->range.low == b->range.low;
    case VALUE_PARAM:
        return a->param == b->param;
    case VALUE_AXIS:
        return a->dimension == b->dimension;
    case VALUE_SIZE:
        return size_in(a->array, a->dimension) == size_in(b->array, b->dimension) &&
               a->channel == b->channel &&
               (!is_lengths(size_in(a->array, a->dimension)) || a->dimension == b->dimension);
    case VALUE_READ:
        return a->access->array == b->access->array && a->channel == b->channel;
    case VALUE_VARIABLE:
        return a->variable == b->variable && !is_state(a);
    case VALUE_ENTRY:
        return a->table == b->table;
    case VALUE_RESULT:
        return a->reduction == b->reduction;
    case VALUE_OPERATOR:
        return a->op == b->op;
    case VALUE_CALL:
        return a->function == b->function;
    case VALUE_LOOP:
        return a->loop == b->loop;
    default:
        return true;
    }
}

bool same_value(const Value *a, const Value *b)
{
    if (a == b || !a || !b)
        return a == b;
    bool is_same = a->kind == b->kind && a->type == b->type && same_node(a, b);
    for (int k = 0; is_same && k < MOST_OPERANDS; k++)
        is_same = same_value(a->operands[k], b->operands[k]);
    return is_same;
}
