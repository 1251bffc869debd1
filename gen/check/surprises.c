#include "check/checker.h"

/* ---- The warnings ---- */

static void warn_of_quotient(Checker *checker, const Expr *quotient)
{
    warn(checker->diagnostics, quotient->head,
         "this divides integers, and drops the fraction before the result becomes a real");
    advise(checker->diagnostics,
           "write float(%s) / ... to keep the fraction, or float(%s) if that is meant",
           text_of(checker, quotient->operands.items[0]), text_of(checker, quotient));
}

static void warn_of_inner_axis(Checker *checker, const Expr *reduction, Dimension dimension,
                               const Array *target)
{
    const char *const line = dimension == ROWS ? "row" : "column";
    const char axis = dimension == ROWS ? 'i' : 'j';
    warn(checker->diagnostics, reduction->span,
         "'%c' in this reduction is its argument's %s, so every %s of '%s' gets the same value",
         axis, line, line, target->name);
    advise(checker->diagnostics,
           "for the target's %c, write a loop such as sum(k, 0, x.%s - 1, %s == %c); if this is "
           "meant, convert the result, as in int64(%s(...))",
           axis, dimension == ROWS ? "rows" : "cols", dimension == ROWS ? "x[k][j]" : "x[i][k]",
           axis, reduction->text);
}

/* ---- On the way up ---- */

static void keep_first(const Expr **kept, const Expr *other) { *kept = *kept ? *kept : other; }

static void inherit_axes(Suspects *into, const Suspects *from)
{
    FOR_EACH_AXIS (d) {
        into->uses_axis[d] |= from->uses_axis[d];
        keep_first(&into->inner_axis[d], from->inner_axis[d]);
    }
}

/* An operand's value goes into arithmetic in `type`, or is stored as that. */
static void inherit(Checker *checker, Suspects *into, const Vector *operand, const Type *type)
{
    const Expr *const quotient = operand->suspects.quotient;
    if (quotient && is_real(type) && is_number(type_of(operand)))
        warn_of_quotient(checker, quotient);
    else
        keep_first(&into->quotient, quotient);
}

static Suspects suspects_of_reduction(const Expr *expr, const Vector *argument,
                                      const Vector *result)
{
    Scope scope;
    const ReductionKind *const kind = find_reduction(expr->text, &scope);
    const bool is_like_terms = kind->fold != FOLD_PROD && kind->fold < FOLD_ARGMIN &&
                               kind->form <= AS_SCAN && !is_real(type_of(result));
    Suspects suspects = {.quotient = is_like_terms ? argument->suspects.quotient : NULL};
    inherit_axes(&suspects, &argument->suspects);
    FOR_EACH_AXIS (d) {
        if (kind->form == AS_SCAN || !runs_along(scope, d))
            continue;
        if (suspects.uses_axis[d])
            keep_first(&suspects.inner_axis[d], expr);
        suspects.uses_axis[d] = false;
    }
    return suspects;
}

static bool is_made_of_sizes(const Value *value, int calls_left)
{
    if (is_named_value(value) && value->variable->origin != ORIGIN_STATEMENT)
        return calls_left && is_made_of_sizes(value->variable->value, calls_left - 1);
    if (value->kind == VALUE_OPERATOR)
        return is_made_of_sizes(value->operands[0], calls_left) &&
               (!value->operands[1] || is_made_of_sizes(value->operands[1], calls_left));
    return value->kind == VALUE_SIZE || value->kind == VALUE_CONSTANT;
}

/* `W / 2` is the middle column, and nobody misses its fraction. */
static bool may_drop_a_fraction(const Operands *operands)
{
    const Value *const dividend = operands->at[0].at[0];
    const Value *const divisor = operands->at[1].at[0];
    if (divisor->kind != VALUE_CONSTANT || divisor->range.low == 0)
        return true;
    if (dividend->kind == VALUE_CONSTANT)
        return dividend->range.low % divisor->range.low != 0;
    return !is_made_of_sizes(dividend, /*calls_left=*/2) && divisor->range.low != 1;
}

/* Whoever takes bits or a remainder knows that these are integers. So does one who adds a quotient
 * to a count, as in `count + spare / 256`. */
static bool shows_intent(const Expr *binary, const Operands *operands)
{
    bool has_count = false;
    for (int k = 0; k < 2; k++)
        has_count |=
            !operands->at[k].suspects.quotient && operands->at[k].at[0]->kind != VALUE_CONSTANT;
    return binary->op->class == BITWISE || binary->op->id == OP_REM ||
           (binary->op->precedence == PRECEDENCE_SUM && has_count);
}

/* Operators, conditions and functions. */
static Suspects suspects_of_arithmetic(Checker *checker, const Expr *expr, const Operands *operands,
                                       const Vector *result)
{
    const bool is_binary = expr->kind == EXPR_BINARY;
    const Function *const function = expr->kind == EXPR_CALL ? find_function(expr->text) : NULL;
    const bool chooses = expr->kind == EXPR_CONDITION || equal(expr->text, "where");
    const Type *type = type_of(result);
    for (int k = 0; is_binary && is_comparison(expr->op) && k < 2; k++)
        type = is_real(type_of(&operands->at[k])) ? &types[TYPE_FLOAT32] : type;

    Suspects suspects = {0};
    for (int k = 0; k < operands->count; k++) {
        inherit_axes(&suspects, &operands->at[k].suspects);
        const bool wants_no_fraction =
            function &&
            (function->traits & ROUNDS || (function->signature == REAL_AND_INTEGER && k == 1));
        if (!(chooses && k == 0) && !wants_no_fraction)
            inherit(checker, &suspects, &operands->at[k], type);
    }
    if (is_binary && expr->op->id == OP_DIV && is_number(type) && may_drop_a_fraction(operands))
        keep_first(&suspects.quotient, expr);
    if (type_of(result)->class == CLASS_BOOL || (is_binary && shows_intent(expr, operands)))
        suspects.quotient = NULL;
    return suspects;
}

Suspects find_suspects(Checker *checker, const Expr *expr, const Operands *operands,
                       const Vector *result)
{
    Suspects suspects = {0};
    if (expr->kind == EXPR_INDEX || operands->count == 0) {
        if (result->at[0]->kind == VALUE_AXIS)
            suspects.uses_axis[result->at[0]->dimension] = true;
        return suspects;
    }
    if (expr->kind == EXPR_MEMBER)
        return operands->at[0].suspects;
    if (expr->kind == EXPR_CALL && !find_function(expr->text) &&
        type_in(checker->spec, expr->text, &(int){0})) {
        memcpy(suspects.uses_axis, operands->at[0].suspects.uses_axis, sizeof suspects.uses_axis);
        return suspects;
    }
    if (expr->kind == EXPR_CALL && operands->count < expr->operands.count)
        return operands->at[2].suspects; /* of a loop's body, which follows its two bounds */
    if (expr->kind == EXPR_CALL && find_reduction(expr->text, &(Scope){0}))
        return suspects_of_reduction(expr, &operands->at[0], result);
    if (expr->kind == EXPR_BINARY)
        warn_of_precedence(checker, expr, operands);
    return suspects_of_arithmetic(checker, expr, operands, result);
}

void warn_of_store(Checker *checker, const Vector *value, const Cell *cell)
{
    const Store *const store = cell->store;
    inherit(checker, &(Suspects){0}, value, cell->type);
    FOR_EACH_AXIS (d) {
        const Shape *const shape = value->at[0]->shape;
        if (store && value->suspects.inner_axis[d] && !shape->extent[d] && !shape->index_use[d] &&
            !is_one(size_along(store->domain, d)))
            warn_of_inner_axis(checker, value->suspects.inner_axis[d], d, store->array);
    }
}
