/* From an expression's syntax to its values, one for each channel. */
#include <math.h>

#include "check/checker.h"

static const Vector failed = {0};

static Vector check_symbol(Checker *checker, const Symbol *symbol, const Expr *name)
{
    const Span span = name->span;
    if (table_of(symbol))
        return read_table(checker, table_of(symbol), name);
    if (symbol->array)
        return read_bare(checker, symbol->array, span);
    if (symbol->size)
        return scalar(read_named_size(checker, symbol->size, span));
    if (symbol->type_name) {
        report(checker->diagnostics, span, "'%s' is a type, not a value", symbol->name);
        advise(checker->diagnostics, "to convert a value, write %s(...)", symbol->name);
    }
    if (!symbol->param)
        return failed;
    const Type *const type = symbol->param->type;
    Value *const value =
        new_value(checker, VALUE_PARAM, is_narrow_real(type) ? promoted(type) : type);
    value->param = symbol->param;
    value->traits = type->bytes == 8 ? IS_FROM_DATA : 0;
    return scalar(convert(checker, value, type)); /* a half arrives as a float, and is rounded */
}

static Vector check_local(Checker *checker, const Binding *local)
{
    checker->operands_so_far->are_spent = true;
    if (!local->cell)
        return local->value;
    Vector vector = {.channels = local->cell->channels};
    for (int c = 0; c < vector.channels; c++)
        vector.at[c] = read_cell(checker, local->cell, c);
    return vector;
}

static Vector check_name_use(Checker *checker, const Expr *name)
{
    const char *const text = name->text;
    const Binding *const local = find_binding(checker, text);
    if (find_local_array(checker, name))
        return read_local_element(checker, local, name);
    if (local && !local->symbol)
        return check_local(checker, local);
    const Symbol *const symbol = find_symbol(checker, text);
    if (symbol)
        return check_symbol(checker, symbol, name);
    FOR_EACH_AXIS (d) {
        if (equal(text, axis_name(d)) && (d != PLANES || checker->program->op->name))
            return scalar(read_axis(checker, d, name->span));
    }
    if (equal(text, "true") || equal(text, "false"))
        return scalar(integer_constant(checker, &types[TYPE_BOOL], *text == 't'));
    if (equal(text, "pi") || equal(text, "inf") || equal(text, "nan"))
        return scalar(real_literal(checker, *text == 'p'   ? 3.14159265358979323846
                                            : *text == 'i' ? INFINITY
                                                           : NAN));
    report_unknown_name(checker, name);
    return failed;
}

static Vector check_number(Checker *checker, const Number *number)
{
    if (!number->is_real)
        return scalar(integer_literal(checker, number->integer, number->has_suffix));
    return scalar(number->has_suffix ? real_constant(checker, &types[TYPE_FLOAT32], number->real)
                                     : real_literal(checker, number->real));
}

/* An arm of a choice. It is taken if any channel of `condition` is `wanted`. */
static Vector check_arm(Checker *checker, const Expr *expr, Vector *condition, bool wanted)
{
    const bool was_fed = has_met_fed_request(checker);
    OpenBlock *const arm = open_block(checker);
    Vector vector = check_expression(checker, expr);
    close_block(checker);
    if (!was_fed && has_met_fed_request(checker)) { /* whose keys all elements compute */
        FOR_EACH (Statement, statement, arm->statements)
            PUSH(checker->arena, checker->block->statements, statement);
        return vector;
    }
    if (!vector.channels || !condition->channels || !arm->statements.count)
        return vector;
    *condition = named_as(checker, ORIGIN_CONDITION, "condition", *condition);
    const Value *is_taken = NULL;
    for (int c = 0; c < condition->channels; c++) {
        const Value *const own =
            wanted ? convert(checker, condition->at[c], &types[TYPE_BOOL])
                   : apply_unary(checker, &operators[OP_NOT], condition->at[c], expr->span);
        is_taken =
            c == 0 ? own : apply_binary(checker, &operators[OP_OR], is_taken, own, expr->span);
    }
    return is_taken ? guarded(checker, arm, vector, is_taken) : failed;
}

/* `1 / 2` is refused as a likely mistake, but `R / 2` may well be 0 for some R. */
static bool is_named_quotient(const Expr *expr, const Value *const *values)
{
    const Expr *dividend = expr;
    while (dividend->kind == EXPR_BINARY || dividend->kind == EXPR_UNARY)
        dividend = dividend->operands.items[0];
    for (int k = 0; expr->kind == EXPR_BINARY && k < 2; k++)
        if (!is_open_constant(values[k]) || is_real(values[k]->type))
            return false;
    return expr->kind == EXPR_BINARY && expr->op->id == OP_DIV && dividend->kind != EXPR_NUMBER &&
           fold_integers(expr->op, values[0]->range.low, values[1]->range.low, 64) == 0;
}

Vector check_channelwise(Checker *checker, const Expr *expr, const Function *function)
{
    const bool is_logical = expr->kind == EXPR_BINARY && expr->op->class == LOGICAL;
    const bool chooses = is_logical || (!function && expr->operands.count == 3);
    Vector operands[3] = {0};
    for (int k = 0; k < expr->operands.count; k++)
        operands[k] = chooses && k > 0 ? check_arm(checker, expr->operands.items[k], &operands[0],
                                                   is_logical ? expr->op->id == OP_AND : k == 1)
                                       : check_expression(checker, expr->operands.items[k]);
    Vector result = {.channels =
                         broadcast_channels(checker, operands, expr->operands.count, expr->head)};
    for (int c = 0; c < result.channels; c++) {
        const Value *const values[] = {operands[0].at[c], operands[1].at[c], operands[2].at[c]};
        if (function)
            result.at[c] = apply_function(checker, function, values, expr->head);
        else if (expr->kind == EXPR_UNARY)
            result.at[c] = apply_unary(checker, expr->op, values[0], expr->head);
        else if (is_named_quotient(expr, values))
            result.at[c] = integer_literal(checker, 0, false);
        else if (expr->kind == EXPR_BINARY)
            result.at[c] = apply_binary(checker, expr->op, values[0], values[1], expr->head);
        else
            result.at[c] = apply_select(checker, values, expr->head);
        if (!result.at[c])
            return failed;
    }
    return result;
}

static Vector check_binary(Checker *checker, const Expr *expr)
{
    const Expr *const left = expr->operands.items[0];
    if (expr->op->class != ORDERING || left->kind != EXPR_BINARY || left->op->class != ORDERING ||
        left->is_parenthesised)
        return check_channelwise(checker, expr, NULL);
    report(checker->diagnostics, expr->head,
           "comparisons do not chain: this one would compare a bool");
    if (takes_advice(checker->diagnostics))
        advise(checker->diagnostics, "write %s && %s %s %s", expression_text(checker->arena, left),
               expression_text(checker->arena, left->operands.items[1]), expr->op->symbol,
               expression_text(checker->arena, expr->operands.items[1]));
    return failed;
}

static Vector check_form(Checker *checker, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_NUMBER:
        return check_number(checker, &expr->number);
    case EXPR_NAME:
        return check_name_use(checker, expr);
    case EXPR_BINARY:
        return check_binary(checker, expr);
    case EXPR_CALL: {
        const Definition *const definition = find_definition(checker, expr->text);
        return definition ? check_call(checker, expr, definition) : check_builtin(checker, expr);
    }
    case EXPR_INDEX:
        return read_indexed(checker, expr);
    case EXPR_CHANNEL:
        return read_channel(checker, expr);
    case EXPR_MEMBER:
        return check_member(checker, expr);
    default:
        return check_channelwise(checker, expr, NULL);
    }
}

Vector above_suspicion(Checker *checker, Vector result)
{
    checker->operands_so_far->are_spent = true;
    result.suspects = (Suspects){0};
    return result;
}

Vector check_expression(Checker *checker, const Expr *expr)
{
    if (!enter(checker, expr->span, 1))
        return failed;
    Operands *const siblings = checker->operands_so_far;
    Operands operands = {0};
    checker->operands_so_far = &operands;
    Vector result = check_form(checker, expr);
    checker->operands_so_far = siblings;
    leave(checker, 1);
    if (result.channels && !operands.are_spent && !checker->diagnostics->error_count)
        result.suspects = find_suspects(checker, expr, &operands, &result);
    if (siblings && siblings->count < COUNT_OF(siblings->at))
        siblings->at[siblings->count++] = result;
    return result;
}

const char *text_of(Checker *checker, const Expr *expr)
{
    return takes_advice(checker->diagnostics) ? expression_text(checker->arena, expr) : "";
}
