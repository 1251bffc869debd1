/* A first look at an op. Types and sizes depend on all that it names, wherever that stands. */
#include "check/checker.h"

typedef struct Survey {
    Checker *checker;
    Map *hidden; /* by the locals of the function at hand */
    Lines hiders;
    Map seen_params, seen_functions;
    LIST(const Definition) called;
    /* The outermost statement at hand, and the last one before it that stores, counted from 1. */
    int outermost, last_storer, earlier_storer;
    bool reports; /* what is wrong in a function whatever its arguments */
} Survey;

static void hide(Survey *survey, const Expr *name)
{
    if (!survey->hidden || name->kind != EXPR_NAME || map_get(survey->hidden, name->text))
        return;
    map_put(survey->hidden, name->text, name);
    PUSH(survey->checker->arena, survey->hiders, name->text);
}

static void reveal(Survey *survey, int kept)
{
    while (survey->hiders.count > kept)
        map_put(survey->hidden, survey->hiders.items[--survey->hiders.count], NULL);
}

static const Symbol *symbol_named(const Survey *survey, const Expr *expr)
{
    return expr->kind != EXPR_NAME || (survey->hidden && map_get(survey->hidden, expr->text))
               ? NULL
               : map_get(&survey->checker->spec->symbol_by_name, expr->text);
}

/* Each of these two returns the type that it names, or NULL. */
static const Type *note_symbol(Survey *survey, const Symbol *symbol)
{
    Checker *const checker = survey->checker;
    if (symbol->array)
        return use_array(checker, symbol->array)->array->type;
    if (symbol->constant && !symbol->constant->scalars->is_open)
        return symbol->constant->scalars->type;
    if (!symbol->param || map_get(&survey->seen_params, symbol->name))
        return NULL;
    map_put(&survey->seen_params, symbol->name, symbol);
    PUSH(checker->arena, checker->program->params, symbol->param);
    return symbol->param->type;
}

static const Type *note_call(Survey *survey, const Expr *call, const Definition *definition)
{
    if (definition && !map_get(&survey->seen_functions, call->text)) {
        map_put(&survey->seen_functions, call->text, definition);
        PUSH(survey->checker->arena, survey->called, definition);
    }
    const char *const name = equal(call->text, "bitcast") && call->operands.count
                                 ? call->operands.items[0]->text
                                 : call->text;
    const Symbol *const symbol =
        name ? map_get(&survey->checker->spec->symbol_by_name, name) : NULL;
    survey->checker->type_names |= symbol && symbol->type_name ? symbol->type_name->bit : 0;
    return definition || !name || find_function(name)
               ? NULL
               : type_in(survey->checker->spec, name, &(int){0});
}

static void survey_expression(Survey *survey, const Expr *expr)
{
    if (!expr)
        return;
    Checker *const checker = survey->checker;
    const Symbol *const symbol = symbol_named(survey, expr);
    const bool is_builtin =
        expr->kind == EXPR_CALL && !map_get(&checker->spec->definitions, expr->text);
    const Type *const type =
        symbol ? note_symbol(survey, symbol)
        : expr->kind == EXPR_CALL
            ? note_call(survey, expr, map_get(&checker->spec->definitions, expr->text))
            : NULL;
    checker->names_reduction |= is_builtin && after_scope(expr->text, &(Scope){0});
    if (type == &types[TYPE_FLOAT64])
        checker->default_real = type;

    if (survey->reports && expr->kind == EXPR_NAME && !symbol &&
        !map_get(survey->hidden, expr->text) &&
        !is_one_of(expr->text, "i j plane true false pi inf nan"))
        report_unknown_name(checker, expr);

    /* The counter of `min` and `max` is a new name. */
    const bool is_loop =
        is_builtin && has_loops_form(expr) &&
        (is_one_of(expr->text, "sum prod any all mean median argmin argmax") ||
         (is_one_of(expr->text, "min max") && expr->operands.items[0]->kind == EXPR_NAME &&
          !symbol_named(survey, expr->operands.items[0])));
    const int kept = survey->hiders.count;
    for (int k = is_builtin && equal(expr->text, "bitcast"); k < expr->operands.count; k++) {
        const bool starts_body = is_loop && k % LOOP_ARGUMENTS == 0;
        if (starts_body && k > 0)
            hide(survey, expr->operands.items[k - LOOP_ARGUMENTS]);
        if (!starts_body || k + 1 == expr->operands.count)
            survey_expression(survey, expr->operands.items[k]);
    }
    reveal(survey, kept);
}

const Expr *element_in_target(const Expr *target)
{
    return target->kind == EXPR_MEMBER || target->kind == EXPR_CHANNEL ? target->operands.items[0]
                                                                       : target;
}

const Expr *name_in_target(const Expr *target)
{
    const Expr *const element = element_in_target(target);
    return element->kind == EXPR_INDEX ? element->operands.items[0] : element;
}

static void note_target(Survey *survey, const Expr *target)
{
    const Symbol *const symbol = symbol_named(survey, name_in_target(target));
    if (symbol && symbol->array && survey->reports)
        report_store_in_function(survey->checker, target->span);
    if (!symbol || !symbol->array || survey->hidden)
        return;
    const Expr *const element = element_in_target(target);
    const Expr *const col =
        element->operands.count > RANK
            ? element->operands.items[element->operands.count - 1 -
                                      (channel_index_of(NULL, element, symbol->array) != NULL)]
            : NULL;
    const bool is_column = col && !(col->kind == EXPR_NAME && equal(col->text, "j"));
    Checker *const checker = survey->checker;
    Operand *const operand = use_array(checker, symbol->array);
    operand->kind = checker->program->op->filters                    ? TARGET_COLLECTED
                    : map_get(&checker->part->indexed, symbol->name) ? TARGET_INDEXED
                                                                     : TARGET_ORDINARY;
    const bool is_by_column =
        operand->kind == TARGET_ORDINARY && is_column && !is_one(symbol->array->cols);
    /* A part stores either to columns of an array, or to all of it. */
    if (operand->is_written && operand->is_written_by_column != is_by_column &&
        operand->last_storer != survey->outermost)
        end_part_after(checker, survey->earlier_storer);
    operand->is_written = true;
    operand->is_written_by_column |= is_by_column;
    operand->last_storer = survey->last_storer = survey->outermost;
}

static void survey_statements(Survey *survey, Stmts statements)
{
    const int outer = survey->hiders.count;
    FOR_EACH (Stmt, statement, statements) {
        survey_expression(survey, statement->value);
        FOR_EACH (Stmt, argument, statement->arguments)
            survey_expression(survey, argument->value);
        if (statement->kind == STMT_STORE)
            survey_expression(survey, statement->target);
        else if (statement->kind == STMT_LET || statement->kind == STMT_VAR)
            hide(survey, statement->target);
        if (statement->kind == STMT_STORE)
            note_target(survey, statement->target);
        const int kept = survey->hiders.count;
        if (statement->kind == STMT_FOR) {
            survey_expression(survey, statement->test->operands.items[1]);
            hide(survey, statement->target);
        }
        survey_statements(survey, statement->body);
        survey_statements(survey, statement->otherwise);
        reveal(survey, kept);
    }
    reveal(survey, outer);
}

static void survey_function(Survey *survey, const Definition *definition)
{
    FOR_EACH (Expr, parameter, definition->head->operands)
        hide(survey, parameter);
    survey_statements(survey, definition->statements);
    reveal(survey, 0);
}

static void survey_outermost(Checker *checker, Stmts statements)
{
    const Op *const op = checker->program->op;
    Survey survey = {.checker = checker};
    Map hidden = survey.seen_params = survey.seen_functions = (Map){.arena = checker->arena};
    FOR_EACH (const Param, param, checker->program->params)
        map_put(&survey.seen_params, param->name, param);
    for (int k = 0; k < statements.count; k++) {
        survey.outermost = op->filters || op->along != ALONG_NOTHING ? 1 : k + 1;
        survey.earlier_storer = survey.last_storer;
        survey_statements(&survey, (Stmts){statements.items + k, 1});
    }
    survey_expression(&survey, op->most);
    checker->over = op->over ? expect_array(checker, op->over) : NULL;
    if (checker->over)
        use_array(checker, checker->over);
    survey.hidden = &hidden;
    for (int k = 0; k < survey.called.count; k++)
        survey_function(&survey, survey.called.items[k]);
}

void survey_op(Checker *checker) { survey_outermost(checker, checker->program->op->statements); }

void survey_let(Checker *checker, const Stmt *let)
{
    const Type *const default_real = checker->default_real;
    survey_outermost(checker, (Stmts){(Stmt **)&let, 1});
    checker->default_real = default_real;
}

void survey_functions(Checker *checker)
{
    Survey survey = {.checker = checker, .reports = true};
    Map hidden = survey.seen_params = survey.seen_functions = (Map){.arena = checker->arena};
    survey.hidden = &hidden;
    FOR_EACH (Definition, definition, checker->spec->definition_list)
        survey_function(&survey, definition);
}
