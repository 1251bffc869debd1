/* Finds the exact quotients of float32 that can be worked out from a reciprocal: those whose
 * divisor is the same all along a row, or a nest's line. That takes a test, unless the operands
 * come from integers and constants, and so are far from overflow and underflow, as in `u / 255.0`.
 */
#include <math.h>

#include "ir/walks.h"
#include "lower/passes.h"

enum { FINEST_GRAIN = -50, FARTHEST_EXPONENT = 100, FLOAT32_DIGITS = 24, MOST_STEPS = 64 };

static const Function div_by_shared = {"div_by_shared", 2, REALS_TO_REAL, IN_RUNTIME};
static const Function div_by_any_shared = {"div_by_any_shared", 2, REALS_TO_REAL,
                                           IN_RUNTIME | DIVIDES};
static const Function div_inexact_by_shared = {"div_inexact_by_shared", 2, REALS_TO_REAL,
                                               IN_RUNTIME | DIVIDES};
static const Function div_roughly_by_shared = {"div_roughly_by_shared", 2, REALS_TO_REAL,
                                               IN_RUNTIME | DIVIDES};

/* A value is a multiple of 2^grain, and no larger than 2^most. */
typedef struct Exponents {
    int grain, most;
} Exponents;

static const Exponents unknown = {-1000, 1000};

static bool is_moderate(Exponents exponents)
{
    return exponents.grain >= FINEST_GRAIN && exponents.most <= FARTHEST_EXPONENT;
}

static int exponent_above(double number)
{
    int exponent = 0;
    frexp(number, &exponent);
    return exponent;
}

static Exponents exponents_of(const Value *value, int *steps_left);

static Exponents exponents_of_operator(const Value *value, int *steps_left)
{
    const Value *const right = value->operands[1];
    const Exponents a = exponents_of(value->operands[0], steps_left);
    const Exponents b = right ? exponents_of(right, steps_left) : a;
    if (!is_moderate(a) || !is_moderate(b))
        return unknown;
    if (right && value->op->id == OP_MUL)
        return (Exponents){a.grain + b.grain, a.most + b.most};
    if (right && value->op->id == OP_DIV)
        return right->kind == VALUE_CONSTANT && right->real != 0
                   ? (Exponents){a.grain - b.most - FLOAT32_DIGITS, a.most - b.most + 1}
                   : unknown;
    return (Exponents){a.grain < b.grain ? a.grain : b.grain,
                       (a.most > b.most ? a.most : b.most) + 1};
}

static Exponents exponents_of(const Value *value, int *steps_left)
{
    if (!is_real(value->type)) {
        const Range range = value->range;
        return (Exponents){
            0, exponent_above((double)(-range.low > range.high ? range.low : range.high))};
    }
    const bool keeps_grain =
        value->kind == VALUE_CONVERT || (value->kind == VALUE_OPERATOR && value->op->id == OP_MUL);
    if ((value->type != &types[TYPE_FLOAT32] && !(value->type->bytes == 8 && keeps_grain)) ||
        --*steps_left < 0)
        return unknown;
    switch (value->kind) {
    case VALUE_CONSTANT: {
        const int most = exponent_above(value->real);
        const int grain = most - FLOAT32_DIGITS;
        return !isfinite(value->real)
                   ? unknown
                   : (Exponents){value->real == rint(value->real) ? 0 : grain, most};
    }
    case VALUE_VARIABLE:
        return is_state(value) ? unknown : exponents_of(value->variable->value, steps_left);
    case VALUE_CONVERT:
        return exponents_of(value->operands[0], steps_left);
    case VALUE_OPERATOR:
        return exponents_of_operator(value, steps_left);
    default:
        return unknown;
    }
}

static bool are_moderate(const Value *dividend, const Value *divisor)
{
    const Exponents a = exponents_of(dividend, &(int){MOST_STEPS});
    const Exponents b = exponents_of(divisor, &(int){MOST_STEPS});
    return is_moderate(a) && is_moderate(b) && a.most - b.grain <= FARTHEST_EXPONENT &&
           b.most - a.grain <= FARTHEST_EXPONENT;
}

/* Whether the devices may differ in its last bits. */
static bool is_inexact(const Value *value, int *steps_left)
{
    if (!is_real(value->type) || --*steps_left < 0)
        return false;
    if (value->kind == VALUE_RESULT)
        return value->reduction->fold <= FOLD_MEAN && is_real(value->reduction->term_type);
    if (is_named_value(value))
        return is_inexact(value->variable->value, steps_left);
    bool is = value->kind == VALUE_CALL && value->function->traits & INEXACT;
    FOR_EACH_OPERAND (operand, value)
        is = is || is_inexact(operand, steps_left);
    return is;
}

bool is_float32_quotient(const Value *value)
{
    return value->kind == VALUE_OPERATOR && value->op->id == OP_DIV && value->operands[1] &&
           value->type == &types[TYPE_FLOAT32];
}

/* NULL if the quotient is to stay as it is. */
static const Function *function_for(const Value *quotient)
{
    const Value *const dividend = quotient->operands[0], *const divisor = quotient->operands[1];
    if (divisor->kind == VALUE_CONSTANT && fabs(frexp(divisor->real, &(int){0})) == 0.5)
        return NULL;
    if (are_moderate(dividend, divisor))
        return &div_by_shared;
    if (is_inexact(quotient, &(int){MOST_STEPS}))
        return &div_inexact_by_shared;
    /* Its test would keep a window's elements from sharing their reads, as in sum(...) / 27. */
    return divisor->varies_along[ROWS] || divisor->varies_along[PLANES] ? &div_by_any_shared : NULL;
}

static const Value *as_call_of(Arena *arena, const Value *quotient, const Function *function)
{
    if (!function)
        return quotient;
    Value *const call = copy_value(arena, quotient);
    call->kind = VALUE_CALL;
    call->function = function;
    return call;
}

const Value *with_shared_reciprocal(Arena *arena, const Value *quotient)
{
    return as_call_of(arena, quotient, function_for(quotient));
}

const Value *without_needless_digits(Arena *arena, const Value *value)
{
    const Value *const quotient = value->operands[0];
    if (value->kind != VALUE_CONVERT || !is_narrow_real(value->type) ||
        quotient->kind != VALUE_CALL || quotient->function != &div_inexact_by_shared)
        return value;
    const Value *const dividend = behind_variables(quotient->operands[0]);
    if (dividend->kind != VALUE_CALL || !(dividend->function->traits & INEXACT))
        return value;
    const Value *const operands[MOST_OPERANDS] = {
        as_call_of(arena, quotient, &div_roughly_by_shared)};
    return with_operands(arena, value, operands);
}

static const Value *with_reciprocals(Arena *arena, const Value *value)
{
    const Value *operands[MOST_OPERANDS] = {0};
    for (int k = 0; k < MOST_OPERANDS && value->operands[k]; k++)
        operands[k] = with_reciprocals(arena, value->operands[k]);
    const bool is_shared = operands[1] && is_float32_quotient(value) &&
                           value->operands[0]->varies_along[COLS] &&
                           !value->operands[1]->varies_along[COLS];
    return as_call_of(arena, without_needless_digits(arena, with_operands(arena, value, operands)),
                      is_shared ? function_for(value) : NULL);
}

void share_reciprocals(Program *program)
{
    if (!program->op->is_fast)
        rewrite_block(program->arena, program->body, with_reciprocals);
}
