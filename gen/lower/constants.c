/* Works out what is constant, and drops the operations that change nothing, such as `x * 1`. Every
 * result keeps its bits, so `x * 0` and `x + 0` of a real stay. */
#include <math.h>

#include "ir/ranges.h"
#include "ir/walks.h"
#include "lower/passes.h"
#include "lower/rewriting.h"

static bool is_constant(const Value *value)
{
    return value->kind == VALUE_CONSTANT && value->type->bytes <= 8;
}

static bool is_number_of(const Value *value, int number)
{
    return is_constant(value) &&
           (is_real(value->type) ? value->real == number : value->range.low == number);
}

static const Value *real_of(Arena *arena, const Type *type, double real)
{
    Value *const value = make_value(arena, VALUE_CONSTANT, type);
    value->real = type->bytes == 4 ? (float)real : real;
    return value;
}

/* ---- Of constants alone. Each gives NULL if it leaves the work to run time. ---- */

static const Value *converted(Arena *arena, const Value *from, const Type *type)
{
    if (is_real(from->type))
        return is_real(type) ? real_of(arena, type, from->real) : NULL;
    const Wide integer = from->range.low;
    return is_real(type) ? real_of(arena, type, type->bytes == 4 ? (float)integer : (double)integer)
                         : make_integer(arena, type, is_number(type) ? integer : integer != 0);
}

/* float64 has enough digits that a second rounding to float32 changes nothing. */
static const Value *of_reals(Arena *arena, const Value *value, double a, double b)
{
    const OperatorId id = value->op->id;
    const double real = id == OP_ADD      ? a + b
                        : id == OP_SUB    ? a - b
                        : id == OP_MUL    ? a * b
                        : id == OP_DIV    ? a / b
                        : id == OP_NEGATE ? -a
                                          : NAN;
    if (is_comparison(value->op) && !isnan(a) && !isnan(b))
        return make_integer(arena, value->type, fold_integers(value->op, (a > b) - (a < b), 0, 64));
    return isnan(real) ? NULL : real_of(arena, value->type, real);
}

static const Value *worked_out(Arena *arena, const Value *value)
{
    const Value *const a = value->operands[0];
    const Value *const b = value->operands[1] ? value->operands[1] : a;
    const Type *const type = value->type;
    if (is_narrow_real(type) || is_narrow_real(a->type) || type->bytes > 8)
        return NULL;
    if (value->kind == VALUE_ENTRY && !value->table->param) {
        const Literal *const entry = &value->table->scalars[a->range.low];
        return is_real(type) ? real_of(arena, type, entry->real)
                             : make_integer(arena, type, entry->integer);
    }
    if (value->kind == VALUE_CONVERT)
        return converted(arena, a, type);
    if (value->kind == VALUE_OPERATOR && is_real(a->type))
        return of_reals(arena, value, a->real, b->real);
    if (value->kind == VALUE_OPERATOR)
        return make_integer(arena, type,
                            fold_integers(value->op, a->range.low, b->range.low, 8 * type->bytes));
    return value->kind == VALUE_CALL && is_known_integer(value)
               ? make_integer(arena, type, value->range.low)
               : NULL;
}

/* ---- With one constant ---- */

static const Value *with_operator(Arena *arena, const Value *value, OperatorId id, const Value *a,
                                  const Value *b)
{
    Value *const other = with_other_operands(arena, value, (const Value *[]){a, b, NULL});
    other->op = &operators[id];
    other->is_plain = false;
    infer_range(other);
    other->range = value->range;
    return other;
}

static bool is_negation(const Value *value)
{
    return value->kind == VALUE_OPERATOR && value->op->id == OP_NEGATE;
}

static const Value *simpler_sum(Arena *arena, const Value *value)
{
    const Value *const a = value->operands[0], *const b = value->operands[1];
    const OperatorId opposite = value->op->id == OP_ADD ? OP_SUB : OP_ADD;
    if (is_real(value->type))
        return is_negation(b) ? with_operator(arena, value, opposite, a, b->operands[0]) : value;
    if (is_number_of(b, 0) || (is_number_of(a, 0) && value->op->id == OP_ADD))
        return is_number_of(b, 0) ? a : b;
    return is_constant(b) && b->range.low < 0 && b->range.low > lowest_of(b->type)
               ? with_operator(arena, value, opposite, a,
                               make_integer(arena, b->type, -b->range.low))
               : value;
}

static const Value *simpler_product(Arena *arena, const Value *value)
{
    for (int k = 0; k < 2; k++) {
        const Value *const factor = value->operands[k], *const other = value->operands[!k];
        if (is_number_of(factor, 1))
            return other;
        if (is_number_of(factor, -1))
            return with_operator(arena, value, OP_NEGATE, other, NULL);
        if (is_number_of(factor, 0) && !is_real(value->type))
            return factor;
    }
    return value;
}

static const Value *simpler_logic(const Value *value)
{
    const int decisive = value->op->id == OP_OR;
    for (int k = 0; k < 2; k++)
        if (is_constant(value->operands[k]))
            return value->operands[is_number_of(value->operands[k], decisive) ? k : !k];
    return value;
}

static const Value *without_idle_bounds(const Value *call)
{
    const char *const name = call->function->name;
    const Value *const *const operands = call->operands;
    const Value *const lower = is_one_of(name, "max clamp") ? operands[1] : NULL;
    const Value *const upper = equal(name, "min") ? operands[1] : lower ? operands[2] : NULL;
    return (lower || upper) && (!lower || operands[0]->range.low >= lower->range.high) &&
                   (!upper || operands[0]->range.high <= upper->range.low)
               ? operands[0]
               : call;
}

/* As that by which a `mean` counts its trips. */
static const Value *simpler_loop(Arena *arena, const Value *loop)
{
    const Type *const int64 = &types[TYPE_INT64];
    const Value *const *const operands = loop->operands;
    if (!loop->loop->counter || loop->loop->fold != FOLD_SUM || is_real(loop->type) ||
        loop->type->bytes > 8 || loop->loop->step != 1 || !on_host(arena, operands[LOOP_TERM]) ||
        magnitude_of(operands[LOOP_FIRST]->range) + magnitude_of(operands[LOOP_LAST]->range) >=
            INT64_MAX)
        return loop;
    const Value *const span =
        simpler_sum(arena, make_binary(arena, OP_SUB, operands[LOOP_LAST], operands[LOOP_FIRST]));
    const Value *const trips = make_call(
        arena, "max", simpler_sum(arena, make_binary(arena, OP_ADD, span, make_int64(arena, 1))),
        make_int64(arena, 0));
    const Value *const term = make_conversion(arena, operands[LOOP_TERM], int64);
    return make_conversion(arena, simpler_product(arena, make_binary(arena, OP_MUL, trips, term)),
                           loop->type);
}

static const Value *folded(void *arena, const Value *value)
{
    if (is_named_value(value) && is_constant(value->variable->value))
        return value->variable->value;
    if (!value->operands[0])
        return value;
    if (value->kind == VALUE_LOOP)
        return simpler_loop(arena, value);
    bool has_only_constants = true;
    FOR_EACH_OPERAND (operand, value)
        has_only_constants &= is_constant(operand);
    const Value *const constant = has_only_constants ? worked_out(arena, value) : NULL;
    if (constant)
        return constant;
    if (value->kind == VALUE_SELECT && is_constant(value->operands[0]))
        return value->operands[value->operands[0]->range.low ? 1 : 2];
    if (value->kind == VALUE_CALL && is_number(value->type))
        return without_idle_bounds(value);
    if (value->kind != VALUE_OPERATOR || !value->operands[1])
        return value;
    return value->op->id == OP_ADD || value->op->id == OP_SUB ? simpler_sum(arena, value)
           : value->op->id == OP_MUL                          ? simpler_product(arena, value)
           : value->op->class == LOGICAL                      ? simpler_logic(value)
                                                              : value;
}

/* ---- Statements ---- */

/* A jump needs its label and makes later code unreachable, and a target needs a store. */
static bool only_sets_variables(Block block)
{
    FOR_EACH (Statement, statement, block) {
        if (is_jump(statement) || statement->kind == STATEMENT_AT ||
            !only_sets_variables(statement->body) || !only_sets_variables(statement->otherwise))
            return false;
    }
    return true;
}

static void fold_block(Arena *arena, Block *into, Block block)
{
    FOR_EACH (Statement, statement, block) {
        Statement own = rewritten_head(&(Rewriting){arena, folded, arena}, statement);
        if (own.kind == STATEMENT_LET && own.variable->role != ROLE_STATE)
            own.variable->value = own.value;
        if (own.kind == STATEMENT_IF && is_constant(own.value) &&
            only_sets_variables(statement->body) && only_sets_variables(statement->otherwise)) {
            fold_block(arena, into, own.value->range.low ? statement->body : statement->otherwise);
            continue;
        }
        fold_block(arena, &own.body, statement->body);
        fold_block(arena, &own.otherwise, statement->otherwise);
        add_statement(arena, into, own);
    }
}

void fold_constants(Program *program)
{
    Block body = {0};
    fold_block(program->arena, &body, program->body);
    program->body = body;
    refresh_named_values(program);
}
