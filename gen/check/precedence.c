/* Warnings where C's precedence is not the one that most people read. */
#include "check/checker.h"

static bool is_bare_operator(const Expr *expr, ExprKind kind)
{
    return expr->kind == kind && !expr->is_parenthesised;
}

/* Whether `not a OP b` differs from the `not (a OP b)` that it reads as. C's `!a * b` is an idiom.
 */
static bool negates_too_little(const Expr *expr, const Operands *operands)
{
    const Expr *const left = expr->operands.items[0];
    if (!is_bare_operator(left, EXPR_UNARY) || left->op->id != OP_NOT || expr->op->class == LOGICAL)
        return false;
    const bool is_of_bools = type_of(&operands->at[1])->class == CLASS_BOOL;
    if (is_of_bools && (expr->op->class == EQUALITY || expr->op->id == OP_BIT_XOR))
        return false;
    return equal(left->text, "not") || is_comparison(expr->op) ||
           (expr->op->class == BITWISE && !is_of_bools);
}

void warn_of_precedence(Checker *checker, const Expr *expr, const Operands *operands)
{
    Diagnostics *const diagnostics = checker->diagnostics;
    const char *const symbol = expr->op->symbol;
    if (negates_too_little(expr, operands)) {
        const Expr *const negation = expr->operands.items[0];
        warn(diagnostics, negation->head, "'%s' binds more tightly than '%s', as in C",
             negation->text, symbol);
        const char *const left = text_of(checker, negation->operands.items[0]);
        const char *const right = text_of(checker, expr->operands.items[1]);
        advise(diagnostics, "write not (%s %s %s), or (not %s) %s %s if that is meant", left,
               symbol, right, left, symbol, right);
    }
    for (int k = 0; k < 2; k++) {
        const Expr *const inner = expr->operands.items[k];
        if (!is_bare_operator(inner, EXPR_BINARY))
            continue;
        const bool masks_a_comparison = expr->op->class == BITWISE && is_comparison(inner->op) &&
                                        is_number(type_of(&operands->at[!k]));
        const bool shifts_by_a_sum =
            expr->op->class == SHIFT && k == 1 && inner->op->precedence == PRECEDENCE_SUM;
        if (!masks_a_comparison && !shifts_by_a_sum)
            continue;
        warn(diagnostics, expr->head, "'%s' binds more tightly than '%s', as in C",
             inner->op->symbol, symbol);
        advise(diagnostics, "put brackets around %s %s %s, or around %s if that is meant",
               text_of(checker, k ? expr->operands.items[0] : inner->operands.items[1]), symbol,
               text_of(checker, k ? inner->operands.items[0] : expr->operands.items[1]),
               text_of(checker, inner));
    }
}
