/* One op: a first look at what it names, then its statements, then what only the whole shows. */
#include <stdlib.h>

#include "check/checker.h"

static const Symbol *symbol_named(const Checker *checker, const Expr *expr)
{
    return expr->kind == EXPR_NAME ? map_get(&checker->spec->symbol_by_name, expr->text) : NULL;
}

static void note_names(Checker *checker, const Expr *expr, Map *params)
{
    const Symbol *const symbol = symbol_named(checker, expr);
    int channels = 0;
    const Type *type = expr->kind == EXPR_CALL && !find_function(expr->text)
                           ? find_type(expr->text, &channels)
                           : NULL;
    if (symbol && symbol->array) {
        type = use_array(checker, symbol->array)->array->type;
    } else if (symbol && symbol->param && !map_get(params, symbol->name)) {
        map_put(params, symbol->name, symbol);
        PUSH(checker->arena, checker->program->params, symbol->param);
        type = symbol->param->type;
    }
    if (type == &types[TYPE_FLOAT64])
        checker->default_real = type;
    FOR_EACH (Expr, operand, expr->operands)
        note_names(checker, operand, params);
}

static void note_target(Checker *checker, const Expr *target)
{
    const Expr *const element = target->kind == EXPR_MEMBER ? target->operands.items[0] : target;
    const Expr *const col = element->kind == EXPR_INDEX ? element->operands.items[2] : NULL;
    const Symbol *const symbol = symbol_named(checker, col ? element->operands.items[0] : element);
    if (!symbol || !symbol->array)
        return;
    const bool is_column = col && !(col->kind == EXPR_NAME && equal(col->text, "j"));
    Operand *const operand = use_array(checker, symbol->array);
    operand->is_written = true;
    operand->is_written_by_column |= is_column && !is_one(symbol->array->cols);
    checker->column_targets += is_column;
}

static bool check_limit(Checker *checker, int count, int limit, const char *things)
{
    const Op *const op = checker->program->op;
    if (count > limit) {
        report(checker->diagnostics, op->span, "the op '%s' uses more than the limit of %d %s",
               op->name, limit, things);
        advise(checker->diagnostics, "split it into several ops");
    }
    return count <= limit;
}

static int by_array_index(const void *a, const void *b)
{
    return (*(const Array *const *)a)->index - (*(const Array *const *)b)->index;
}
static int by_param_index(const void *a, const void *b)
{
    return (*(const Param *const *)a)->index - (*(const Param *const *)b)->index;
}

Program *check_op(Diagnostics *diagnostics, const Spec *spec, const Op *op)
{
    Arena *const arena = diagnostics->arena;
    Program *const program = NEW(arena, Program);
    *program = (Program){.arena = arena, .op = op, .is_inexact = op->is_fast};
    Checker checker = {.diagnostics = diagnostics,
                       .arena = arena,
                       .spec = spec,
                       .program = program,
                       .default_real = &types[TYPE_FLOAT32]};
    checker.operands.arena = checker.locals.arena = checker.stores.arena = arena;

    checker.zero = integer_constant(&checker, &types[TYPE_INT64], 0);
    FOR_EACH_DIMENSION (d) {
        Value *const axis = make_axis(arena, d);
        axis->shape = &shapeless;
        checker.axes[d] = axis;
    }

    Map params = {.arena = arena};
    FOR_EACH (Stmt, statement, op->statements) {
        if (statement->value)
            note_names(&checker, statement->value, &params);
        if (statement->kind == STMT_STORE) {
            note_names(&checker, statement->target, &params);
            note_target(&checker, statement->target);
        }
    }
    if (!check_limit(&checker, program->arrays.count, MOST_ARRAYS, "arrays") ||
        !check_limit(&checker, program->params.count, MOST_PARAMS, "params"))
        return program;

    checker.named_arrays = program->arrays.count;
    const int earlier_errors = diagnostics->error_count;
    FOR_EACH (Stmt, statement, op->statements)
        check_statement(&checker, statement);
    check_limit(&checker, program->arrays.count, MOST_ARRAYS,
                "arrays"); /* sizes may have added some */
    const bool is_whole = diagnostics->error_count == earlier_errors && !checker.hazards.count &&
                          checker.store_list.count;
    if (is_whole)
        check_column_reads(&checker);
    report_hazards(&checker);
    if (!is_whole)
        return program;
    finish_stores(&checker);
    qsort((void *)program->arrays.items, (size_t)program->arrays.count, sizeof(void *),
          by_array_index);
    if (program->params.count)
        qsort((void *)program->params.items, (size_t)program->params.count, sizeof(void *),
              by_param_index);
    return program;
}
