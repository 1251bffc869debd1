#include "read/syntax.h"

static Precedence precedence_of(const Expr *expr)
{
    if (expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY)
        return expr->op->precedence;
    return expr->kind == EXPR_CONDITION ? PRECEDENCE_CONDITION : PRECEDENCE_PRIMARY;
}

static void add_expression(Text *text, const Expr *expr, Precedence least);

static void add_operand(Text *text, const char *before, const Expr *expr, int index,
                        Precedence least)
{
    text_add(text, before);
    add_expression(text, expr->operands.items[index], least);
}

static void add_expression(Text *text, const Expr *expr, Precedence least)
{
    const Precedence own = precedence_of(expr);
    /* The user's own parentheses stay wherever C's precedence is hard to remember. */
    const bool is_wrapped = own < least || (expr->is_parenthesised && least > PRECEDENCE_ANY &&
                                            own < PRECEDENCE_PRODUCT);
    text_add(text, is_wrapped ? "(" : "");
    switch (expr->kind) {
    case EXPR_NUMBER:
    case EXPR_NAME:
        text_add(text, expr->text);
        break;
    case EXPR_UNARY:
        add_operand(text, expr->op->symbol, expr, 0, PRECEDENCE_PRIMARY);
        break;
    case EXPR_BINARY:
        add_operand(text, "", expr, 0, own);
        text_printf(text, " %s ", expr->op->symbol);
        add_operand(text, "", expr, 1, own + 1);
        break;
    case EXPR_CONDITION:
        add_operand(text, "", expr, 0, own + 1);
        add_operand(text, " ? ", expr, 1, own);
        add_operand(text, " : ", expr, 2, own);
        break;
    case EXPR_CALL:
        text_printf(text, "%s(", expr->text);
        for (int k = 0; k < expr->operands.count; k++)
            add_operand(text, k ? ", " : "", expr, k, PRECEDENCE_ANY);
        text_add(text, ")");
        break;
    case EXPR_INDEX:
        add_operand(text, "", expr, 0, own);
        add_operand(text, "[", expr, 1, PRECEDENCE_ANY);
        add_operand(text, "][", expr, 2, PRECEDENCE_ANY);
        text_add(text, "]");
        break;
    case EXPR_MEMBER:
        add_operand(text, "", expr, 0, own);
        text_printf(text, ".%s", expr->text);
        break;
    }
    text_add(text, is_wrapped ? ")" : "");
}

const char *expression_text(Arena *arena, const Expr *expr)
{
    Text text = {.arena = arena};
    add_expression(&text, expr, PRECEDENCE_ANY);
    return text_string(&text);
}

const char *statement_text(Arena *arena, const Stmt *statement)
{
    return format(arena, "%s%s %s= %s", statement->kind == STMT_LET ? "let " : "",
                  expression_text(arena, statement->target),
                  statement->op ? statement->op->symbol : "",
                  expression_text(arena, statement->value));
}
