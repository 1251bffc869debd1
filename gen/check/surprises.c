#include <math.h>

#include "check/checker.h"

#define LIKELY_PARAM 32.0
#define LIKELY_SIZE 65536.0
#define MODEST_ELEMENT 0x1p20
#define EXACT_IN_FLOAT32 0x1p24

/* ---- Likely values ---- */

static Interval possible_values(const Vector *vector)
{
    Interval all = {INFINITY, -INFINITY};
    for (int c = 0; c < vector->channels; c++)
        all = hull(all,
                   (Interval){(double)vector->at[c]->range.low, (double)vector->at[c]->range.high});
    return all;
}

/* Whether the operator can make a number larger, and if so its likely results before wrapping. */
static bool grow(const Expr *expr, Interval a, Interval b, Interval *result)
{
    if (expr->op->id == OP_ADD)
        *result = (Interval){a.low + b.low, a.high + b.high};
    else if (expr->op->id == OP_SUB)
        *result = (Interval){a.low - b.high, a.high - b.low};
    else if (expr->op->id == OP_MUL)
        *result = product(a, b);
    else if (expr->op->id == OP_SHL && b.low == b.high)
        *result = product(a, (Interval){power_of_2(b.low), power_of_2(b.low)});
    else
        return false;
    return true;
}

static Interval likely_of_operands(const Expr *expr, const Operands *operands, Outlook outlook)
{
    Interval likely = operands->at[0].suspects.likely[outlook];
    const Interval last = operands->at[operands->count - 1].suspects.likely[outlook];
    if (expr->kind == EXPR_BINARY && expr->op->id == OP_DIV)
        return product(likely, (Interval){last.low < 0 ? -1 : 0, 1 / greater(last.low, 1)});
    if (expr->kind == EXPR_BINARY && expr->op->id == OP_SHR)
        return product(likely, (Interval){0, 1 / power_of_2(last.low)});
    for (int k = 1; k < operands->count; k++)
        likely = hull(likely, operands->at[k].suspects.likely[outlook]);
    const bool negates = expr->kind == EXPR_UNARY || equal(expr->text, "abs");
    return negates ? hull(likely, (Interval){-likely.high, -likely.low}) : likely;
}

Suspects fresh_suspects(const Vector *vector)
{
    const Value *value = vector->at[0];
    const Interval possible = possible_values(vector);
    Suspects suspects = {
        .likely = {within((Interval){-MODEST_ELEMENT, MODEST_ELEMENT}, possible), possible}};
    if (value->kind == VALUE_AXIS || value->kind == VALUE_SIZE)
        suspects.likely[MODEST] = suspects.likely[EXTREME] = (Interval){0, LIKELY_SIZE};
    if (value->kind == VALUE_PARAM && value->type->bytes >= 4)
        suspects.likely[MODEST] = within((Interval){-LIKELY_PARAM, LIKELY_PARAM}, possible);
    if (value->kind == VALUE_PARAM && value->type->bytes == 4)
        suspects.likely[EXTREME] = suspects.likely[MODEST];
    if (value->kind == VALUE_AXIS)
        suspects.uses_axis[value->dimension] = true;
    return suspects;
}

/* Nothing is known of what it holds, so nothing is suspected. */
Suspects suspects_of_var(const Vector *vector)
{
    const Interval likely =
        within((Interval){-LIKELY_PARAM, LIKELY_PARAM}, possible_values(vector));
    return (Suspects){.likely = {likely, likely}};
}

Suspects suspects_of_counter(const Vector *first, const Vector *last)
{
    Suspects suspects = {0};
    for (Outlook outlook = MODEST; outlook < OUTLOOKS; outlook++)
        suspects.likely[outlook] =
            hull(first->suspects.likely[MODEST], last->suspects.likely[MODEST]);
    return suspects;
}

/* ---- The warnings ---- */

static void warn_of_quotient(Checker *checker, const Expr *quotient)
{
    warn(checker->diagnostics, quotient->head,
         "this divides integers, and drops the fraction before the result becomes a real");
    advise(checker->diagnostics,
           "write float(%s) / ... to keep the fraction, or float(%s) if that is meant",
           text_of(checker, quotient->operands.items[0]), text_of(checker, quotient));
}

static void warn_of_narrow_loop(Checker *checker, const Expr *loop)
{
    warn(checker->diagnostics, loop->head,
         "this loop adds in 32 bits, and can wrap before its result is widened");
    advise(
        checker->diagnostics,
        "add int64(%s) to have 64 bits, as row_sum does, or write int64(sum(...)) if that is meant",
        text_of(checker, loop->operands.items[3]));
}

static void warn_of_overflow(Checker *checker, const Expr *overflow)
{
    warn(checker->diagnostics, overflow->head, "this can wrap in 32 bits before 'sat' sees it");
    advise(checker->diagnostics,
           "write int64(%s) to compute in 64 bits, or put int(...) around it if wrapping is meant",
           text_of(checker, overflow->operands.items[overflow->kind == EXPR_CALL ? 3 : 0]));
}

static void warn_of_rounding(Checker *checker, const Expr *rounded)
{
    warn(checker->diagnostics, rounded->span,
         "this integer goes through float32, which holds 24 bits, on its way back to an integer");
    advise(checker->diagnostics,
           "stay with integers, or write double(%s) for 53 bits, or float(%s) if 24 are enough",
           text_of(checker, rounded), text_of(checker, rounded));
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
static void inherit(Checker *checker, Suspects *into, const Expr *expr, const Vector *operand,
                    const Type *type)
{
    const Suspects *const from = &operand->suspects;
    const bool becomes_real = is_real(type) && is_number(type_of(operand));
    if (from->quotient && becomes_real)
        warn_of_quotient(checker, from->quotient);
    else
        keep_first(&into->quotient, from->quotient);
    if (from->narrow_loop && type->bytes == 8)
        warn_of_narrow_loop(checker, from->narrow_loop);
    else if (!becomes_real)
        keep_first(&into->narrow_loop, from->narrow_loop);
    for (Outlook outlook = MODEST; outlook < OUTLOOKS; outlook++)
        keep_first(&into->overflow[outlook], from->overflow[outlook]);
    keep_first(&into->rounded, from->rounded);
    if (becomes_real && type->bytes == 4 && operand->at[0]->kind != VALUE_CONSTANT &&
        farthest(from->likely[EXTREME]) > EXACT_IN_FLOAT32)
        keep_first(&into->rounded, expr);
}

static void note_growth(Suspects *suspects, const Expr *expr, const Type *type, Outlook outlook,
                        Interval grown)
{
    suspects->likely[outlook] = grown;
    if (is_number(type) && type->bytes == 4 &&
        (grown.low < (double)lowest_of(type) || grown.high > (double)highest_of(type)))
        keep_first(&suspects->overflow[outlook], expr);
}

/* The operands are the two bounds and the body. */
static Suspects suspects_of_loop(const Expr *expr, const Operands *operands, const Vector *result)
{
    Suspects suspects = operands->at[2].suspects;
    const Interval counter = suspects_of_counter(&operands->at[0], &operands->at[1]).likely[MODEST];
    const Interval trips = {0, counter.high - counter.low + 1};
    for (Outlook outlook = MODEST; equal(expr->text, "sum") && outlook < OUTLOOKS; outlook++)
        note_growth(&suspects, expr, type_of(result), outlook,
                    product(suspects.likely[outlook], trips));
    if (equal(expr->text, "sum") && suspects.overflow[EXTREME] && type_of(result)->bytes == 4 &&
        is_number(type_of(result)) && farthest(suspects.likely[EXTREME]) > INT32_MAX)
        keep_first(&suspects.narrow_loop, expr);
    return suspects;
}

static Suspects suspects_of_reduction(Checker *checker, const Expr *expr, const Vector *argument,
                                      const Vector *result)
{
    Scope scope;
    const ReductionKind *const kind = find_reduction(expr->text, &scope);
    const bool is_like_terms =
        kind->fold != FOLD_PROD && kind->fold < FOLD_ARGMIN && kind->form <= AS_SCAN;
    Suspects suspects = is_like_terms               ? argument->suspects
                        : kind->fold >= FOLD_ARGMIN ? (Suspects){0}
                                                    : suspects_of_var(result);
    if (suspects.narrow_loop && type_of(result)->bytes == 8)
        warn_of_narrow_loop(checker, suspects.narrow_loop);
    for (Outlook outlook = MODEST; outlook < OUTLOOKS; outlook++) {
        if (kind->fold == FOLD_SUM)
            suspects.likely[outlook] =
                product(suspects.likely[outlook], (Interval){0, LIKELY_SIZE});
        else if (kind->fold >= FOLD_ARGMIN)
            suspects.likely[outlook] = (Interval){-1, LIKELY_SIZE};
    }
    if (is_real(type_of(result)))
        suspects.quotient = NULL;
    inherit_axes(&suspects, &argument->suspects);
    FOR_EACH_AXIS (d) {
        if (kind->form == AS_SCAN || keeps_apart(scope, d))
            continue;
        if (suspects.uses_axis[d])
            keep_first(&suspects.inner_axis[d], expr);
        suspects.uses_axis[d] = false;
    }
    return suspects;
}

static bool is_made_of_sizes(const Value *value)
{
    if (value->kind == VALUE_OPERATOR)
        return is_made_of_sizes(value->operands[0]) &&
               (!value->operands[1] || is_made_of_sizes(value->operands[1]));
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
    return !is_made_of_sizes(dividend) && divisor->range.low != 1;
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
        Vector operand = operands->at[k];
        inherit_axes(&suspects, &operand.suspects);
        if (function && function->traits & ROUNDS) /* which says that no fraction is wanted */
            operand.suspects.quotient = NULL;
        if (!(chooses && k == 0) &&
            !(function && function->signature == REAL_AND_INTEGER && k == 1))
            inherit(checker, &suspects, expr->operands.items[k], &operand, type);
    }
    for (Outlook outlook = MODEST; outlook < OUTLOOKS; outlook++) {
        Interval grown;
        suspects.likely[outlook] = likely_of_operands(expr, operands, outlook);
        if (is_binary && result->at[0]->kind != VALUE_CONSTANT &&
            grow(expr, operands->at[0].suspects.likely[outlook],
                 operands->at[1].suspects.likely[outlook], &grown))
            note_growth(&suspects, expr, type, outlook, grown);
    }
    if (is_binary && expr->op->id == OP_DIV && is_number(type) && may_drop_a_fraction(operands))
        keep_first(&suspects.quotient, expr);
    if (function && equal(function->name, "pow") && type->bytes == 4 &&
        is_number(type_of(&operands->at[0])) && is_number(type_of(&operands->at[1])))
        keep_first(&suspects.rounded, expr);

    /* Whoever takes bits or a remainder knows that these are integers, and that they wrap. */
    if (type_of(result)->class == CLASS_BOOL ||
        (is_binary && (expr->op->class == BITWISE || expr->op->id == OP_REM))) {
        Suspects cleared = {.likely = {suspects.likely[MODEST], suspects.likely[EXTREME]}};
        inherit_axes(&cleared, &suspects);
        return cleared;
    }
    return suspects;
}

static Suspects suspects_of_conversion(const Vector *operand, const Vector *result)
{
    Suspects suspects = fresh_suspects(result);
    if (!is_real(type_of(operand)))
        memcpy(suspects.likely, operand->suspects.likely, sizeof suspects.likely);
    memcpy(suspects.uses_axis, operand->suspects.uses_axis, sizeof suspects.uses_axis);
    return suspects;
}

static Suspects suspects_of_form(Checker *checker, const Expr *expr, const Operands *operands,
                                 const Vector *result)
{
    int channels = 0;

    if (expr->kind == EXPR_INDEX || operands->count == 0)
        return fresh_suspects(result);
    if (expr->kind == EXPR_MEMBER)
        return operands->at[0].suspects;
    if (expr->kind == EXPR_CALL && !find_function(expr->text) && find_type(expr->text, &channels))
        return suspects_of_conversion(&operands->at[0], result);
    if (expr->kind == EXPR_CALL && operands->count < expr->operands.count)
        return suspects_of_loop(expr, operands, result);
    if (expr->kind == EXPR_CALL && find_reduction(expr->text, &(Scope){0}))
        return suspects_of_reduction(checker, expr, &operands->at[0], result);
    if (expr->kind == EXPR_BINARY)
        warn_of_precedence(checker, expr, operands);
    return suspects_of_arithmetic(checker, expr, operands, result);
}

Suspects find_suspects(Checker *checker, const Expr *expr, const Operands *operands,
                       const Vector *result)
{
    Suspects suspects = suspects_of_form(checker, expr, operands, result);
    for (Outlook outlook = MODEST; outlook < OUTLOOKS; outlook++)
        suspects.likely[outlook] = within(suspects.likely[outlook], possible_values(result));
    return suspects;
}

void warn_of_store(Checker *checker, const Expr *expr, const Vector *value, const Cell *cell,
                   bool saturates)
{
    const Store *const store = cell->store;
    const Type *const type = cell->type;
    Suspects suspects = {0};
    inherit(checker, &suspects, expr, value, type);
    const Expr *const overflow = suspects.overflow[type->bytes < 4 ? MODEST : EXTREME];
    const bool has_warned = value->suspects.narrow_loop && type->bytes == 8;
    if (saturates && overflow && !has_warned)
        warn_of_overflow(checker, overflow);
    if (suspects.rounded && is_number(type) && type->bytes >= 4 && !value->at[0]->exact)
        warn_of_rounding(checker, suspects.rounded);
    FOR_EACH_AXIS (d) {
        const Shape *const shape = value->at[0]->shape;
        if (store && value->suspects.inner_axis[d] && !shape->extent[d] && !shape->index_use[d] &&
            !is_one(size_along(store->domain, d)))
            warn_of_inner_axis(checker, value->suspects.inner_axis[d], d, store->array);
    }
}
