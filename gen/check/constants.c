/* The value of a constant. What an op would leave to run time is worked out here, in float64. */
#include <math.h>

#include "check/checker.h"

static double sigmoid(double x) { return 1 / (1 + exp(-x)); }
static double reciprocal_root(double x) { return 1 / sqrt(x); }

static const struct {
    const char *name;
    double (*of_one)(double), (*of_two)(double, double);
} library[] = {
    {"abs", .of_one = fabs},
    {"acos", .of_one = acos},
    {"asin", .of_one = asin},
    {"atan", .of_one = atan},
    {"cbrt", .of_one = cbrt},
    {"ceil", .of_one = ceil},
    {"cos", .of_one = cos},
    {"cosh", .of_one = cosh},
    {"erf", .of_one = erf},
    {"exp", .of_one = exp},
    {"exp2", .of_one = exp2},
    {"fabs", .of_one = fabs},
    {"floor", .of_one = floor},
    {"log", .of_one = log},
    {"log10", .of_one = log10},
    {"log2", .of_one = log2},
    {"rint", .of_one = rint},
    {"round", .of_one = round},
    {"rsqrt", .of_one = reciprocal_root},
    {"sigmoid", .of_one = sigmoid},
    {"sin", .of_one = sin},
    {"sinh", .of_one = sinh},
    {"sqrt", .of_one = sqrt},
    {"tan", .of_one = tan},
    {"tanh", .of_one = tanh},
    {"trunc", .of_one = trunc},
    {"atan2", .of_two = atan2},
    {"fmod", .of_two = fmod},
    {"hypot", .of_two = hypot},
    {"max", .of_two = fmax},
    {"min", .of_two = fmin},
    {"pow", .of_two = pow},
};

static const Value *fold_call(Checker *checker, const Value *call, const Value *const *operands)
{
    if (!is_real(operands[0]->type)) {
        const Value *const folded = apply_function(checker, call->function, operands, (Span){0});
        const bool is_absolute = equal(call->function->name, "abs");
        return is_absolute ? integer_constant(checker, call->type, folded->range.high) : folded;
    }
    for (int k = 0; k < COUNT_OF(library); k++)
        if (equal(library[k].name, call->function->name))
            return real_constant(checker, call->type,
                                 operands[1]
                                     ? library[k].of_two(operands[0]->real, operands[1]->real)
                                     : library[k].of_one(operands[0]->real));
    return NULL;
}

static const Value *fold_operator(Checker *checker, const Value *value,
                                  const Value *const *operands)
{
    const Value *open[2] = {operands[0], operands[1]};
    for (int k = 0; k < COUNT_OF(open); k++)
        open[k] =
            open[k] && is_real(open[k]->type) ? real_literal(checker, open[k]->real) : open[k];
    return convert(checker,
                   open[1] ? apply_binary(checker, value->op, open[0], open[1], (Span){0})
                           : apply_unary(checker, value->op, open[0], (Span){0}),
                   value->type);
}

static const Value *fold_conversion(Checker *checker, const Value *operand, const Type *type)
{
    if (!is_real(operand->type) || is_real(type))
        return convert(checker, operand, type);
    const double real = operand->real;
    if (type->class == CLASS_BOOL || isnan(real))
        return integer_constant(checker, type, type->class == CLASS_BOOL && real != 0);
    return integer_constant(checker, type,
                            real <= (double)lowest_of(type)    ? lowest_of(type)
                            : real >= (double)highest_of(type) ? highest_of(type)
                                                               : (Wide)real);
}

/* A constant, or NULL. */
static const Value *folded(Checker *checker, const Value *value)
{
    if (!value || value->kind == VALUE_CONSTANT)
        return value;
    if (is_named_value(value))
        return value->variable->value = folded(checker, value->variable->value);
    const Value *operands[MOST_OPERANDS] = {0};
    for (int k = 0; k < MOST_OPERANDS && value->operands[k]; k++) {
        operands[k] = folded(checker, value->operands[k]);
        if (!operands[k])
            return NULL;
    }
    if (!operands[0])
        return NULL;
    const Value *const result =
        value->kind == VALUE_SELECT     ? operands[operands[0]->range.low ? 1 : 2]
        : value->kind == VALUE_OPERATOR ? fold_operator(checker, value, operands)
        : value->kind == VALUE_CALL     ? fold_call(checker, value, operands)
        : value->kind == VALUE_CONVERT  ? fold_conversion(checker, operands[0], value->type)
                                        : NULL;
    return result && result->kind == VALUE_CONSTANT ? result : NULL;
}

int evaluate_constant(Diagnostics *diagnostics, const Spec *spec, const Expr *expr,
                      Literal channels[MOST_CHANNELS])
{
    Checker checker;
    start_checker(&checker, diagnostics, spec, &(Op){.along = ALONG_NOTHING}, &(Budget){0});
    checker.default_real = &types[TYPE_FLOAT64];
    const Vector vector = check_expression(&checker, expr);
    const bool names_its_type = expr->kind == EXPR_CALL && find_type(expr->text, &(int){0});
    for (int c = 0; c < vector.channels; c++) {
        const Value *const value = folded(&checker, vector.at[c]);
        if (!value) {
            report(diagnostics, expr->span,
                   "this cannot be worked out before the op runs, so it is no constant");
            advise(diagnostics, "declare it under 'functions', as in 'f(): ...'");
            return 0;
        }
        const bool is_default =
            value->type == &types[TYPE_FLOAT64] || value->type == &types[TYPE_INT32];
        channels[c] = (Literal){value->type, value->is_literal || (is_default && !names_its_type),
                                value->range.low, is_real(value->type) ? value->real : 0};
    }
    return vector.channels;
}
