/* Operators and functions on scalars. Arithmetic on constants is done here. */
#include "check/checker.h"

static const Type *const boolean = &types[TYPE_BOOL];

static bool gives_bool(const Operator *op)
{
    return op->class == ORDERING || op->class == EQUALITY || op->class == LOGICAL;
}

static const Value *fold_integer_literals(Checker *checker, const Operator *op, const Value *a,
                                          const Value *b, Span span)
{
    const Type *const uint32 = &types[TYPE_UINT32];
    Wide result = fold_integers(op, a->range.low, b->range.low, 64);
    if (gives_bool(op))
        return integer_constant(checker, boolean, result);
    if (op->id == OP_DIV && result == 0 && a->range.low != 0 && b->range.low != 0) {
        const char *const dividend = wide_text(checker->arena, a->range.low);
        const char *const divisor = wide_text(checker->arena, b->range.low);
        report(checker->diagnostics, span, "%s / %s is 0, since integers truncate", dividend,
               divisor);
        advise(checker->diagnostics, "write %s.0 / %s", dividend, divisor);
        return NULL;
    }
    /* Only a `u` makes a literal uint32, and arithmetic on it then wraps as it does in C. */
    const bool is_unsigned = a->type == uint32 || (b->type == uint32 && op->class != SHIFT);
    if (is_unsigned && fits_type(a->range, uint32) && fits_type(b->range, uint32))
        result = wrap_to(uint32, result);
    if (op->id == OP_COMPLEMENT && a->type == &types[TYPE_UINT64])
        result = wrap_to(a->type, result);
    if (result < INT64_MIN || result > UINT64_MAX)
        result = wrap_to(
            &types[a->type == &types[TYPE_UINT64] || b->type == &types[TYPE_UINT64] ? TYPE_UINT64
                                                                                    : TYPE_INT64],
            result);
    return integer_literal(checker, result, is_unsigned);
}

static const Value *fold_real_literals(Checker *checker, const Operator *op, const Value *left,
                                       const Value *right)
{
    const double a = is_real(left->type) ? left->real : (double)left->range.low;
    const double b = is_real(right->type) ? right->real : (double)right->range.low;
    if (op->class == ARITHMETIC)
        return real_literal(checker, op->id == OP_ADD   ? a + b
                                     : op->id == OP_SUB ? a - b
                                     : op->id == OP_MUL ? a * b
                                                        : a / b);
    const bool is_ordered = a < b || a >= b;
    const Wide truth =
        is_ordered ? fold_integers(op, (a > b) - (a < b), 0, 64) : op->id == OP_NOT_EQUAL;
    return integer_constant(checker, boolean, truth);
}

static const Value *make_operator(Checker *checker, const Operator *op, const Type *type,
                                  const Value *const *operands, int count)
{
    const Value *const last = operands[count - 1];
    if (is_integer_constant(operands[0]) && is_integer_constant(last))
        return integer_constant(
            checker, type,
            fold_integers(op, operands[0]->range.low, last->range.low, 8 * type->bytes));
    Value *const value = new_compound(checker, VALUE_OPERATOR, type, operands, count);
    if (!value)
        return NULL;
    value->op = op;
    infer_range(value);
    return value;
}

static bool check_integers_only(Checker *checker, const Operator *op, const Value *operand,
                                Span span)
{
    if (!is_real(operand->type) ||
        !(op->id == OP_REM || op->class == SHIFT || op->class == BITWISE))
        return true;
    report(checker->diagnostics, span, "'%s' takes integers, but one operand is %s", op->symbol,
           settle(checker, operand)->type->name);
    advise(checker->diagnostics, "%s",
           op->id == OP_REM       ? "write fmod(x, y) for the remainder of reals"
           : op->id == OP_BIT_XOR ? "'^' is exclusive or; write pow(x, y) for a power"
                                  : "convert it first, as in int(x)");
    return false;
}

/* The 64-bit integer that a value is or stands for, or NULL. */
static const Value *exact_integer(Checker *checker, const Value *value, const Value *other)
{
    if (is_real(value->type))
        return value->exact;
    if (value->type->bytes == 8)
        return settle(checker, value);
    const bool is_unsigned = other->exact && other->exact->type == &types[TYPE_UINT64];
    return convert(checker, value,
                   &types[is_unsigned && value->range.low >= 0 ? TYPE_UINT64 : TYPE_INT64]);
}

static const Value *standing_for(Checker *checker, const Value *real, const Value *exact)
{
    if (!real || !exact)
        return real;
    Value *const value = copy_value(checker->arena, real);
    value->exact = exact;
    return value;
}

const Value *apply_unary(Checker *checker, const Operator *op, const Value *operand, Span span)
{
    if (!operand || !check_integers_only(checker, op, operand, span))
        return NULL;
    if (op->id == OP_COMPLEMENT && operand->type == boolean && !operand->was_integer) {
        report(checker->diagnostics, span, "'~' of a bool is -1 or -2, and so always true");
        advise(checker->diagnostics, "write 'not' or '!'");
        return NULL;
    }
    if (op->id == OP_NOT) {
        operand = convert(checker, operand, boolean);
        return make_operator(checker, op, boolean, &operand, 1);
    }
    if (operand->kind == VALUE_CONSTANT && is_real(operand->type)) {
        const double real = op->id == OP_NEGATE ? -operand->real : operand->real;
        return operand->is_literal ? real_literal(checker, real)
                                   : real_constant(checker, operand->type, real);
    }
    if (is_open_constant(operand))
        return fold_integer_literals(checker, op, operand, operand, span);
    operand = promote(checker, operand);
    if (op->id == OP_PLUS)
        return operand;
    const bool stays_exact = operand->exact && operand->exact->type->class == CLASS_SIGNED;
    return standing_for(checker, make_operator(checker, op, operand->type, &operand, 1),
                        stays_exact ? apply_unary(checker, op, operand->exact, span) : NULL);
}

const Value *apply_binary(Checker *checker, const Operator *op, const Value *left,
                          const Value *right, Span span)
{
    if (!left || !right || !check_integers_only(checker, op, left, span) ||
        !check_integers_only(checker, op, right, span))
        return NULL;
    const Value *operands[] = {left, right};
    if (op->class == LOGICAL ||
        (op->class == BITWISE && left->type == boolean && right->type == boolean)) {
        for (int k = 0; k < 2; k++)
            operands[k] = convert(checker, operands[k], boolean);
        return make_operator(checker, op, boolean, operands, 2);
    }
    if (is_open_constant(left) && is_open_constant(right))
        return is_real(left->type) || is_real(right->type)
                   ? fold_real_literals(checker, op, left, right)
                   : fold_integer_literals(checker, op, left, right, span);
    const Value *exact = NULL;
    if ((left->exact || right->exact) && op->id != OP_DIV) {
        const Value *const a = exact_integer(checker, left, right);
        const Value *const b = exact_integer(checker, right, left);
        /* In uint64, a difference that is negative as a real would wrap. */
        if (a && b && a->type == b->type && (gives_bool(op) || a->type->class == CLASS_SIGNED))
            exact = apply_binary(checker, op, a, b, span);
    }
    if (exact && gives_bool(op))
        return exact;
    if (op->class == SHIFT) {
        for (int k = 0; k < 2; k++)
            operands[k] = promote(checker, operands[k]);
    } else if (!unify(checker, operands, 2, false, span)) {
        return NULL;
    }
    return standing_for(
        checker,
        make_operator(checker, op, gives_bool(op) ? boolean : operands[0]->type, operands, 2),
        exact);
}

const Value *apply_select(Checker *checker, const Value *const *operands, Span span)
{
    const Value *parts[] = {convert(checker, operands[0], boolean), operands[1], operands[2]};
    if (!parts[0] || !parts[1] || !parts[2])
        return NULL;
    if (parts[0]->kind == VALUE_CONSTANT && parts[1]->is_literal && parts[2]->is_literal &&
        is_real(parts[1]->type) == is_real(parts[2]->type))
        return parts[parts[0]->range.low ? 1 : 2];
    if ((parts[1]->type != boolean || parts[2]->type != boolean) &&
        !unify(checker, parts + 1, 2, false, span))
        return NULL;
    Value *const value = new_compound(checker, VALUE_SELECT, parts[1]->type, parts, 3);
    if (value)
        value->range = hull_of_ranges(parts[1]->range, parts[2]->range);
    return value;
}

static bool expect_integer(Checker *checker, const Function *function, const Value *argument,
                           Span span)
{
    if (argument && is_real(argument->type))
        report(checker->diagnostics, span, "%s takes an integer here, but this is %s",
               function->name, settle(checker, argument)->type->name);
    return argument && !is_real(argument->type);
}

/* Converts the arguments, and returns the result's type. */
static const Type *type_call(Checker *checker, const Function *function, const Value **arguments,
                             Span span)
{
    switch (function->signature) {
    case INTEGER_BITS:
        if (!expect_integer(checker, function, arguments[0], span))
            return NULL;
        arguments[0] = convert(checker, arguments[0], unsigned_of_size(arguments[0]->type->bytes));
        return &types[TYPE_INT32];
    case WORDS_TO_REAL:
        for (int k = 0; k < function->arity; k++) {
            if (!expect_integer(checker, function, arguments[k], span))
                return NULL;
            arguments[k] = convert(checker, arguments[k], &types[TYPE_INT64]);
        }
        return &types[TYPE_FLOAT32];
    case REAL_AND_INTEGER:
        if (!expect_integer(checker, function, arguments[1], span))
            return NULL;
        arguments[1] = convert(checker, arguments[1], &types[TYPE_INT64]);
        return unify(checker, arguments, 1, true, span) ? arguments[0]->type : NULL;
    default:
        if (!unify(checker, arguments, function->arity, function->signature != KEEPS_TYPE, span))
            return NULL;
        return function->signature == REAL_TO_BOOL ? boolean : arguments[0]->type;
    }
}

const Value *apply_function(Checker *checker, const Function *function,
                            const Value *const *arguments, Span span)
{
    const Value *converted[MOST_OPERANDS] = {0};
    bool all_constant = true;
    bool all_bool = true;
    for (int k = 0; k < function->arity && k < MOST_OPERANDS; k++) {
        if (!arguments[k])
            return NULL;
        converted[k] = arguments[k];
        all_bool &= arguments[k]->type == boolean;
        all_constant &= is_integer_constant(arguments[k]);
    }
    const Type *const type = converted[0] ? type_call(checker, function, converted, span) : NULL;
    Value *const value =
        type ? new_compound(checker, VALUE_CALL, type, converted, function->arity) : NULL;
    if (!value)
        return NULL;
    value->function = function;
    checker->work += own_cost(value, checker->program->op->is_fast) - 1;
    checker->program->is_inexact |= (function->traits & INEXACT) != 0;
    infer_range(value);
    const bool is_known = all_constant && !is_real(type) && value->range.low == value->range.high;
    if (function->traits & ROUNDS)
        value->exact = exact_integer(checker, arguments[0], arguments[0]);
    const Value *const result =
        is_known ? integer_constant(checker, type, value->range.low) : value;
    return all_bool && function->traits & CHOOSES ? as_bool_again(checker, result) : result;
}

static const Value *bounded(Checker *checker, const char *min_or_max, const Value *value,
                            Wide bound)
{
    const Value *const arguments[MOST_OPERANDS] = {value,
                                                   integer_constant(checker, value->type, bound)};
    return apply_function(checker, find_function(min_or_max), arguments, (Span){0});
}

const Value *saturate(Checker *checker, const Value *value, const Type *type)
{
    if (value->exact)
        value = value->exact;
    if (value->is_literal && is_real(value->type))
        value = close_real(checker, value, value->type);
    value = promote(checker, value);
    if (!value || is_real(value->type))
        return value ? new_compound(checker, VALUE_SATURATE, type, &value, 1) : NULL;
    if (value->range.low < lowest_of(type))
        value = bounded(checker, "max", value, lowest_of(type));
    if (value && value->range.high > highest_of(type))
        value = bounded(checker, "min", value, highest_of(type));
    return convert(checker, value, type);
}
