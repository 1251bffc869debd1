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

static bool can_wrap(const Value *model, const Value *const *operands, int count)
{
    Value trial = *model;
    memcpy(trial.operands, operands, (size_t)count * sizeof *operands);
    return !infer_range(&trial);
}

static bool is_unsigned_literal(const Value *value)
{
    return value->is_literal && value->type == &types[TYPE_UINT32];
}

/* An operator or a call, as `model` describes it. One of int32 is widened if it could overflow. */
static const Value *make_arithmetic(Checker *checker, Value model, const Value *const *given,
                                    int count)
{
    const Operator *const op = model.kind == VALUE_OPERATOR ? model.op : NULL;
    const Value *operands[MOST_OPERANDS] = {0};
    memcpy(operands, given, (size_t)count * sizeof *given);
    if (model.type == &types[TYPE_INT32] && !(op && op->id == OP_SHL) &&
        can_wrap(&model, operands, count)) {
        model.type = &types[TYPE_INT64];
        for (int k = 0; k < count; k++)
            operands[k] = widened(checker, operands[k]);
    }
    const Value *const last = operands[count - 1];
    if (op && is_integer_constant(operands[0]) && is_integer_constant(last)) {
        const Wide folded =
            fold_integers(op, operands[0]->range.low, last->range.low, 8 * model.type->bytes);
        const unsigned width = model.type->bytes == 8 ? operands[0]->traits & IS_WIDENED : 0;
        return no_wider_than_needed(
            checker, with_traits(checker, integer_constant(checker, model.type, folded), width));
    }
    Value *const value = new_compound(checker, model.kind, model.type, operands, count);
    if (!value)
        return NULL;
    if (op)
        value->op = op;
    else
        value->function = model.function;
    const bool wraps = !infer_range(value);
    if (op && op->class == BITWISE)
        value->traits = (Traits)((value->traits & ~(MAY_HAVE_WRAPPED | IS_BIT_PATTERN)) |
                                 (op->id == OP_BIT_XOR ? IS_BIT_PATTERN : 0));
    else if (op && (gives_bool(op) || op->id == OP_SHR || op->id == OP_DIV || op->id == OP_REM))
        take_as_bits(value);
    if (wraps && !(op && op->class == BITWISE))
        value->traits |= MAY_HAVE_WRAPPED;
    if (op && op->id == OP_SHL && value->traits & MAY_HAVE_WRAPPED)
        value->traits |= IS_BIT_PATTERN;
    return no_wider_than_needed(checker, value);
}

static const Value *make_operator(Checker *checker, const Operator *op, const Type *type,
                                  const Value *const *operands, int count)
{
    return make_arithmetic(checker, (Value){VALUE_OPERATOR, .type = type, .op = op}, operands,
                           count);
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
        return with_traits(checker, settle(checker, value), value->traits & ~(unsigned)IS_WIDENED);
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

/* A large integer from data is compared in float64, or with a whole literal as an integer. */
static const Value *comparable_with(Checker *checker, const Value *real, const Value *other)
{
    if (!is_real(real->type) || !is_beyond_float32(other) || !(other->traits & IS_FROM_DATA))
        return real;
    const bool is_whole = is_open_constant(real) && real->real >= (double)lowest_of(other->type) &&
                          real->real < 0x1p63 && real->real == (double)(int64_t)real->real;
    return is_whole ? integer_literal(checker, (int64_t)real->real, false)
                    : convert(checker, real, &types[TYPE_FLOAT64]);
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
    if (exact && gives_bool(op) && !(exact->traits & MAY_HAVE_WRAPPED))
        return exact;
    for (int k = 0; gives_bool(op) && k < 2; k++)
        operands[k] = comparable_with(checker, operands[k], operands[!k]);
    if (op->class == SHIFT) {
        operands[0] = promote(checker, op->id == OP_SHL ? in_nominal_width(checker, left) : left);
        operands[1] = promote(checker, right);
    } else if (!unify(checker, operands, 2, false, span)) {
        return NULL;
    }
    const Value *result =
        make_operator(checker, op, gives_bool(op) ? boolean : operands[0]->type, operands, 2);
    if (result && op->id == OP_MUL && (is_unsigned_literal(left) || is_unsigned_literal(right)) &&
        is_number(result->type))
        result = with_traits(checker, result, result->traits | IS_BIT_PATTERN);
    return standing_for(checker, result, gives_bool(op) ? NULL : exact);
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
    return no_wider_than_needed(checker, value);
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
        arguments[0] =
            sealed(checker, convert(checker, arguments[0],
                                    unsigned_of_size(nominal_type(arguments[0])->bytes)));
        return &types[TYPE_INT32];
    case WORDS_TO_REAL:
        for (int k = 0; k < function->arity; k++) {
            if (!expect_integer(checker, function, arguments[k], span))
                return NULL;
            arguments[k] = sealed(checker, convert(checker, arguments[k], &types[TYPE_INT64]));
        }
        return &types[TYPE_FLOAT32];
    case REAL_AND_INTEGER:
        if (!expect_integer(checker, function, arguments[1], span))
            return NULL;
        arguments[1] =
            sealed(checker, as_index(checker, scalar(arguments[1]), span, "an exponent"));
        return unify(checker, arguments, 1, true, span) ? arguments[0]->type : NULL;
    default:
        if (!unify(checker, arguments, function->arity, function->signature != KEEPS_TYPE, span))
            return NULL;
        return function->signature == REAL_TO_BOOL ? boolean : arguments[0]->type;
    }
}

/* The integer that pow(base, exponent) is, if it is known to be one. */
static const Value *exact_power(Checker *checker, const Value *base, const Value *exponent,
                                Span span)
{
    enum { GREATEST_EXPONENT = 64 };
    if (!is_integer_constant(exponent) || exponent->range.low < 1 ||
        exponent->range.low > GREATEST_EXPONENT)
        return NULL;
    const Value *const factor =
        named(checker, "base", scalar(exact_integer(checker, base, base)), REPEATABLE_NODES + 1)
            .at[0];
    const Value *power = factor;
    for (Wide count = 1; count < exponent->range.low; count++)
        power = apply_binary(checker, &operators[OP_MUL], power, factor, span);
    return power;
}

const Value *apply_function(Checker *checker, const Function *function,
                            const Value *const *arguments, Span span)
{
    const Value *converted[MOST_OPERANDS] = {0};
    bool all_constant = true;
    bool all_bool = true;
    bool all_integer = true;
    bool has_chosen_real = false;
    for (int k = 0; k < function->arity && k < MOST_OPERANDS; k++) {
        if (!arguments[k])
            return NULL;
        converted[k] = arguments[k];
        all_bool &= arguments[k]->type == boolean;
        all_integer &= !is_real(arguments[k]->type);
        all_constant &= is_integer_constant(arguments[k]);
        has_chosen_real |= is_real(arguments[k]->type) && !arguments[k]->is_literal;
    }
    const Type *const type = converted[0] ? type_call(checker, function, converted, span) : NULL;
    const bool is_whole_pow = all_integer && equal(function->name, "pow");
    const Value model = {VALUE_CALL, .type = type,
                         .function =
                             is_whole_pow && type && type->bytes == 8 ? &whole_pow : function};
    const Value *value = type ? make_arithmetic(checker, model, converted, function->arity) : NULL;
    if (!value)
        return NULL;
    checker->program->is_inexact |= (function->traits & INEXACT) != 0;
    if (function->traits & DRAWS)
        value = with_traits(checker, value, IS_DRAWN);
    if (function->traits & GROWS && !has_chosen_real && type->bytes == 4)
        value = with_traits(checker, value, value->traits | LACKS_DIGITS | LACKS_DATAS_DIGITS);
    if (function->traits & ROUNDS)
        value = standing_for(checker, value, exact_integer(checker, arguments[0], arguments[0]));
    if (is_whole_pow)
        value =
            standing_for(checker, value, exact_power(checker, arguments[0], arguments[1], span));
    if (all_constant && is_known_integer(value))
        value = with_traits(checker, integer_constant(checker, value->type, value->range.low),
                            value->traits & IS_WIDENED);
    return all_bool && function->traits & CHOOSES ? as_bool_again(checker, value) : value;
}

const Value *bounded(Checker *checker, const char *min_or_max, const Value *value, Wide bound)
{
    const Value *const limit = with_traits(checker, integer_constant(checker, value->type, bound),
                                           value->traits & IS_WIDENED);
    return apply_function(checker, find_function(min_or_max), (const Value *[]){value, limit, NULL},
                          (Span){0});
}

const Value *saturate(Checker *checker, const Value *value, const Type *type)
{
    if (value->exact)
        value = value->exact;
    if (value->is_literal && is_real(value->type))
        value = close_real(checker, value, value->type);
    value = promote(checker, value);
    if (!value)
        return NULL;
    if (is_real(value->type) || value->traits & MAY_HAVE_WRAPPED)
        return sealed(checker, new_compound(checker, VALUE_SATURATE, type, &value, 1));
    if (value->range.low < lowest_of(type))
        value = bounded(checker, "max", value, lowest_of(type));
    if (value && value->range.high > highest_of(type))
        value = bounded(checker, "min", value, highest_of(type));
    return convert(checker, value, type);
}
