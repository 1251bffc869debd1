/* Lets and stores. */
#include "check/checker.h"

typedef struct Destination {
    const Array *array;
    int64_t column; /* or -1 */
    int channel;    /* or -1 */
    Span span;
} Destination;

static Value *bind(Checker *checker, Role role, const char *name, int channel, const Value *value)
{
    Variable *const variable = add_variable(
        checker->program, (Variable){role, name, channel, .type = value->type, .value = value});
    add_statement(checker->arena, &checker->program->body,
                  (Statement){STATEMENT_LET, .source = checker->statement, .value = value,
                              .variable = variable});
    Value *const use = make_use(checker->arena, variable);
    use->shape = value->shape;
    use->was_integer = value->was_integer;
    return use;
}

static void check_let(Checker *checker, const Stmt *statement)
{
    Vector vector = statement->value ? check_expression(checker, statement->value) : (Vector){0};
    for (int c = 0; c < vector.channels; c++) {
        /* These stay themselves, so that a named constant or index works wherever it would. */
        const Value *const value = vector.at[c];
        if (value->kind == VALUE_CONSTANT || value->kind == VALUE_AXIS)
            continue;
        const char *const name = statement->target->text;
        const int channel = vector.channels > 1 ? c : -1;
        Value *const use = bind(checker, ROLE_LOCAL, name, channel, value);
        if (value->exact)
            use->exact = bind(checker, ROLE_STORED, name, channel, value->exact);
        vector.at[c] = use;
    }
    declare_local(checker, statement->target, vector);
    Local *const local = NEW(checker->arena, Local);
    *local = (Local){statement->target->text, vector.at[0], vector.channels};
    PUSH(checker->arena, checker->program->locals, local);
}

static bool read_target_index(Checker *checker, const Expr *expr, Destination *target)
{
    const Array *const array = target->array;
    const Expr *const col_expr = expr->operands.items[2];
    const Value *const row = as_index(checker, check_expression(checker, expr->operands.items[1]),
                                      expr->operands.items[1]->span, "an index");
    const Value *const col =
        as_index(checker, check_expression(checker, col_expr), col_expr->span, "an index");
    if (!row || !col)
        return false;
    const bool is_j = col_expr->kind == EXPR_NAME && equal(col_expr->text, "j");
    if (!is_own_index(row, array, ROWS) || !(is_j || is_integer_constant(col))) {
        report(checker->diagnostics, expr->span,
               "a target is a whole array, %s[i][j], or one constant column such as %s[i][0]",
               array->name, array->name);
        advise(checker->diagnostics, "move the indices to the right side, as in t = a[j][i]");
        return false;
    }
    if (is_j)
        return true;
    if (col->range.low < 0 ||
        (array->cols->kind == SIZE_FIXED && col->range.low >= array->cols->value)) {
        report(checker->diagnostics, col_expr->span, "there is no column %s: %s",
               wide_text(checker->arena, col->range.low),
               describe_shape(checker->arena, array->name, domain_of(array)));
        return false;
    }
    target->column = is_one(array->cols) ? -1 : (int64_t)col->range.low;
    return true;
}

static const Array *find_target_array(Checker *checker, const Expr *name)
{
    const bool is_name = name->kind == EXPR_NAME;
    if (is_name && map_get(&checker->locals, name->text)) {
        report(checker->diagnostics, name->span, "the local '%s' cannot be assigned again",
               name->text);
        advise(checker->diagnostics, "name the new value with another 'let'");
        return NULL;
    }
    if (!is_name || map_get(&checker->spec->symbol_by_name, name->text) || equal(name->text, "i") ||
        equal(name->text, "j"))
        return expect_array(checker, name);
    report(checker->diagnostics, name->span, "unknown name '%s'", name->text);
    Suggestion suggestion = {.word = name->text};
    for (int k = 0; takes_advice(checker->diagnostics) && k < checker->spec->arrays.count; k++)
        suggestion_offer(&suggestion, checker->spec->arrays.items[k]->name);
    if (!advise_suggestion(checker->diagnostics, &suggestion))
        advise(checker->diagnostics,
               "declare it under 'arrays', or write 'let %s = ...' for a local", name->text);
    map_put(&checker->locals, name->text,
            NEW(checker->arena, Vector)); /* so that its uses are not reported too */
    return NULL;
}

static bool read_target(Checker *checker, const Expr *expr, Destination *target)
{
    const Expr *const element = expr->kind == EXPR_MEMBER ? expr->operands.items[0] : expr;
    *target = (Destination){find_target_array(checker, element->kind == EXPR_INDEX
                                                           ? element->operands.items[0]
                                                           : element),
                            -1, -1, expr->span};
    if (!target->array ||
        (element->kind == EXPR_INDEX && !read_target_index(checker, element, target)))
        return false;
    if (target->column < 0 && use_array(checker, target->array)->is_written_by_column) {
        report(checker->diagnostics, expr->span,
               "this op writes a column of '%s', so it cannot write all of it too",
               target->array->name);
        return false;
    }
    if (expr == element)
        return true;
    if (is_one_of(expr->text, "rows cols"))
        report(checker->diagnostics, expr->span, "a size cannot be assigned");
    else
        target->channel = find_channel(checker, expr, target->array->channels);
    return target->channel >= 0;
}

static bool is_saturation(const Stmt *statement)
{
    const Expr *const value = statement->value;
    return !statement->op && value->kind == EXPR_CALL && equal(value->text, "sat") &&
           value->operands.count == 1;
}

static const Value *to_stored_type(Checker *checker, const Stmt *statement, const Value *value,
                                   const Type *type)
{
    if (!value)
        return NULL;
    if (is_saturation(statement)) {
        if (type->class == CLASS_SIGNED || type->class == CLASS_UNSIGNED)
            return saturate(checker, value, type);
        report(checker->diagnostics, statement->value->head,
               "'sat' stores into an integer array, but this one is %s", type->name);
        advise(checker->diagnostics, "write clamp(x, low, high)");
        return NULL;
    }
    const Remark *const last =
        checker->program->remarks.count
            ? checker->program->remarks.items[checker->program->remarks.count - 1]
            : NULL;
    const bool narrows = !is_real(value->type) && !is_real(type) && type->class != CLASS_BOOL &&
                         !fits_type(value->range, type);
    if (narrows && !(last && last->statement == statement && starts_with(last->text, "stores")))
        remark(checker,
               format(checker->arena, "stores %s into %s, which can wrap; sat(...) would clamp",
                      value->type->name, type->name));
    return convert(checker, value, type);
}

static bool check_has_no_j(Checker *checker, const Destination *target, const Value *value)
{
    const Span *const use = value->shape->index_use[COLS];
    /* With a reduction, a column may stand beside a target of the full shape. */
    if (!checker->column_targets || !use ||
        (checker->program->reductions.count && target->column < 0))
        return true;
    report(checker->diagnostics, *use,
           "an op that assigns a column runs once a row, and has no 'j'");
    return false;
}

static void store_channel(Checker *checker, Store *store, int channel, const Value *value)
{
    const Array *const array = store->array;
    Value *const stored =
        bind(checker, ROLE_STORED, array->name, array->channels > 1 ? channel : -1, value);
    /* A later statement may broadcast it, and would then compute it with its own i and j. */
    Shape *const shape = NEW(checker->arena, Shape);
    FOR_EACH_DIMENSION (d) {
        shape->index_use[d] = value->shape->index_use[d];
        if (shape->index_use[d] && is_one(size_along(store->domain, d))) {
            Claim *const claim = NEW(checker->arena, Claim);
            *claim = (Claim){checker->spec->one,
                             describe_shape(checker->arena, array->name, store->domain),
                             *shape->index_use[d], NULL};
            add_claim(&shape->limits[d], claim);
        }
    }
    stored->shape = shape;
    store->channels[channel] = stored;
    store->sources[channel] = checker->statement;
}

static Store *store_for(Checker *checker, const Destination *target)
{
    const char *const key = store_key(checker, target->array, target->column);
    Store *store = map_get(&checker->stores, key);
    if (!store) {
        store = NEW(checker->arena, Store);
        *store = (Store){.array = target->array,
                         .column = target->column,
                         .span = target->span,
                         .domain = {target->array->rows,
                                    target->column < 0 ? target->array->cols : checker->spec->one}};
        map_put(&checker->stores, key, store);
        PUSH(checker->arena, checker->store_list, store);
    }
    return store;
}

/* `a += b` is looked at as `a + (b)`. */
static Suspects suspects_of_compound(Checker *checker, const Stmt *statement, Operands *operands,
                                     const Vector *result)
{
    Expr *const right = memcpy(NEW(checker->arena, Expr), statement->value, sizeof(Expr));
    right->is_parenthesised = true;
    Expr *const expr = NEW(checker->arena, Expr);
    *expr = (Expr){.kind = EXPR_BINARY,
                   .span = {statement->target->span.start, right->span.end},
                   .head = statement->op_span,
                   .text = statement->op->symbol,
                   .op = statement->op};
    PUSH(checker->arena, expr->operands, (Expr *)statement->target);
    PUSH(checker->arena, expr->operands, right);
    operands->at[0].suspects =
        find_suspects(checker, statement->target, &(Operands){0}, &operands->at[0]);
    return find_suspects(checker, expr, operands, result);
}

static void check_assignment(Checker *checker, const Stmt *statement)
{
    Destination target;
    const bool has_target = read_target(checker, statement->target, &target);
    Vector vector = check_expression(
        checker, is_saturation(statement) ? statement->value->operands.items[0] : statement->value);
    if (!has_target)
        return;
    Store *const store = store_for(checker, &target);
    const Array *const array = target.array;
    const int first = target.channel < 0 ? 0 : target.channel;
    const int count = target.channel < 0 ? array->channels : 1;
    if (vector.channels > 1 && vector.channels != count) {
        report(checker->diagnostics, statement->value->span,
               "this value has %d channels, but the target has %d", vector.channels, count);
        advise(checker->diagnostics,
               "pick channels with .r, .g, .b and .a, and join them with vec(...)");
        return;
    }
    const Vector old =
        statement->op ? read_element(checker, array, target.column, target.span) : (Vector){0};
    const char *const subject =
        format(checker->arena, "the target %s",
               describe_shape(checker->arena, target.column < 0 ? array->name : "one column",
                              store->domain));
    Operands operands = {2, {{.channels = count}, vector}};
    Vector result = {.channels = count, .suspects = vector.suspects};
    for (int c = 0; c < count; c++) {
        if (!vector.channels)
            return;
        const Value *value = vector.at[vector.channels > 1 ? c : 0];
        operands.at[0].at[c] = old.at[first + c];
        if (!check_has_no_j(checker, &target, value) ||
            !check_fits(checker, value->shape, store->domain, subject))
            return;
        if (statement->op)
            value =
                apply_binary(checker, statement->op, old.at[first + c], value, statement->op_span);
        result.at[c] = value;
        value = to_stored_type(checker, statement, value, array->type);
        if (!value)
            return;
        store_channel(checker, store, first + c, value);
    }
    if (checker->diagnostics->error_count)
        return;
    if (statement->op)
        result.suspects = suspects_of_compound(checker, statement, &operands, &result);
    warn_of_store(checker, statement->value, &result, store, is_saturation(statement));
}

void check_statement(Checker *checker, const Stmt *statement)
{
    checker->statement = statement;
    if (statement->kind == STMT_LET)
        check_let(checker, statement);
    else
        check_assignment(checker, statement);
}

static bool sizes_agree(const Size *a, const Size *b, bool may_be_reduced)
{
    return a == b || (may_be_reduced && (is_one(a) || is_one(b)));
}

static void report_other_shape(Checker *checker, const Store *store, const Store *model)
{
    report(checker->diagnostics, store->span,
           "the targets of one op must have one shape: %s, but %s",
           describe_shape(checker->arena, store->array->name, store->domain),
           describe_shape(checker->arena, model->array->name, model->domain));
    advise(checker->diagnostics, "%s",
           store->column >= 0 || model->column >= 0
               ? "a column counts as rows x 1; split the op in two"
               : "split the op in two");
}

static void add_store(Checker *checker, const Store *store)
{
    const Array *const array = store->array;
    const bool is_whole = store->column < 0;
    Target *const target = NEW(checker->arena, Target);
    *target = (Target){new_access(checker, array),
                       {own_index(checker, array, ROWS),
                        is_whole ? own_index(checker, array, COLS)
                                 : integer_constant(checker, &types[TYPE_INT64], store->column)},
                       store->domain};
    PUSH(checker->arena, checker->program->targets, target);

    /* Whole elements are stored, so channels that were not assigned go back as they were. */
    const Vector latest = is_whole ? read_element(checker, array, -1, store->span) : (Vector){0};
    for (int c = 0; c < array->channels; c++) {
        const Value *const value = store->channels[c] ? store->channels[c] : latest.at[c];
        if (value)
            add_statement(
                checker->arena, &checker->program->body,
                (Statement){STATEMENT_STORE, c, store->sources[c], value, .target = target});
    }
}

void finish_stores(Checker *checker)
{
    const bool reduces = checker->program->reductions.count > 0;
    const Store *with_rows = checker->store_list.items[0];
    const Store *with_cols = with_rows;
    FOR_EACH (Store, store, checker->store_list) {
        if (!sizes_agree(store->domain.rows, with_rows->domain.rows, reduces))
            report_other_shape(checker, store, with_rows);
        else if (!sizes_agree(store->domain.cols, with_cols->domain.cols, reduces))
            report_other_shape(checker, store, with_cols);
        with_rows = is_one(with_rows->domain.rows) && reduces ? store : with_rows;
        with_cols = is_one(with_cols->domain.cols) && reduces ? store : with_cols;
        add_store(checker, store);
    }
}
