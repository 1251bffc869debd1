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
    case EXPR_CHANNEL:
        add_operand(text, "", expr, 0, own);
        for (int k = 1; k < expr->operands.count; k++)
            add_operand(text, k == 1 ? "[" : "][", expr, k, PRECEDENCE_ANY);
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

static const char *loop_head_text(Arena *arena, const Stmt *loop)
{
    const char *const counter = loop->target->text;
    const char *const sign = loop->op->symbol;
    const char *const step = expression_text(arena, loop->step);
    return format(arena, "for (%s = %s; %s; %s%s)", counter, expression_text(arena, loop->value),
                  expression_text(arena, loop->test), counter,
                  equal(step, "1") ? format(arena, "%s%s", sign, sign)
                                   : format(arena, " %s= %s", sign, step));
}

static const char *call_text(Arena *arena, const Stmt *call)
{
    Text arguments = {.arena = arena};
    FOR_EACH (Stmt, argument, call->arguments)
        text_add_item(&arguments, ", ", statement_text(arena, argument));
    return format(arena, "%s(%s)", call->target->text, text_string(&arguments));
}

const char *statement_text(Arena *arena, const Stmt *statement)
{
    static const char *const words[] = {
        [STMT_STORE] = "",         [STMT_LET] = "let ",     [STMT_VAR] = "var ",
        [STMT_RETURN] = "return ", [STMT_BREAK] = "break",  [STMT_CONTINUE] = "continue",
        [STMT_KEEP] = "keep: ",    [STMT_BLOCK] = "",       [STMT_IF] = "if",
        [STMT_WHILE] = "while",    [STMT_REPEAT] = "repeat"};
    if (statement->kind == STMT_CALL)
        return call_text(arena, statement);
    if (statement->kind == STMT_FOR)
        return loop_head_text(arena, statement);
    const char *const word = words[statement->kind];
    const char *const value = statement->value ? expression_text(arena, statement->value) : "";
    if (statement->target && statement->kind == STMT_REPEAT)
        return format(arena, "%s (%s, %s)", word, statement->target->text, value);
    if (statement->target && statement->step)
        return format(arena, "%s%s[%s] = %s", word, statement->target->text,
                      expression_text(arena, statement->step), value);
    if (statement->target)
        return format(arena, "%s%s %s= %s", word, expression_text(arena, statement->target),
                      sign_of(statement), value);
    return format(arena, statement->kind >= STMT_IF ? "%s (%s)" : "%s%s", word, value);
}

static void add_lines(Arena *arena, Lines *lines, Stmts statements, int indent)
{
    FOR_EACH (Stmt, statement, statements) {
        const char *const opening = statement->kind < STMT_BLOCK    ? ""
                                    : statement->kind == STMT_BLOCK ? "{"
                                                                    : " {";
        PUSH(arena, *lines,
             format(arena, "%*s%s%s", indent, "", statement_text(arena, statement), opening));
        add_lines(arena, lines, statement->body, indent + 4);
        if (statement->otherwise.count)
            PUSH(arena, *lines, format(arena, "%*s} else {", indent, ""));
        add_lines(arena, lines, statement->otherwise, indent + 4);
        if (*opening)
            PUSH(arena, *lines, format(arena, "%*s}", indent, ""));
    }
}

Lines statement_lines(Arena *arena, Stmts statements)
{
    Lines lines = {0};
    add_lines(arena, &lines, statements, 0);
    return lines;
}

static void walk_expression(const Expr *expr, void visit(void *, const Expr *), void *context)
{
    if (!expr)
        return;
    visit(context, expr);
    FOR_EACH (Expr, operand, expr->operands)
        walk_expression(operand, visit, context);
}

void walk_syntax(Stmts statements, void visit(void *context, const Expr *expr), void *context)
{
    FOR_EACH (Stmt, statement, statements) {
        const Expr *const parts[] = {statement->kind == STMT_CALL ? NULL : statement->target,
                                     statement->value, statement->test, statement->step};
        for (int k = 0; k < COUNT_OF(parts); k++)
            walk_expression(parts[k], visit, context);
        FOR_EACH (Stmt, argument, statement->arguments)
            walk_expression(argument->value, visit, context);
        walk_syntax(statement->body, visit, context);
        walk_syntax(statement->otherwise, visit, context);
    }
}
