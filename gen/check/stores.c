/* An op's targets, and what is stored to them in the end. */
#include "check/op_checker.h"

const char *store_key(Checker *checker, const Array *array, int64_t column)
{
    return column < 0 ? array->name
                      : format(checker->arena, "%s %lld", array->name, (long long)column);
}

static Store *store_for(Checker *checker, const Array *array, int64_t column, Span span)
{
    const char *const key = store_key(checker, array, column);
    Store *store = map_get(&checker->stores, key);
    if (!store) {
        store = NEW(checker->arena, Store);
        *store = (Store){
            array, column, domain_of_element(checker, array, column), span,
            .cell = {array->name,
                     use_array(checker, array)->history ? promoted(array->type) : array->type,
                     array->channels, checker->top, .store = store}};
        map_put(&checker->stores, key, store);
        PUSH(checker->arena, checker->store_list, store);
    }
    return store;
}

Store *find_store(Checker *checker, const Array *array, int64_t column, Span span)
{
    if (!checker->compound || use_array(checker, array)->changed_by != checker->compound)
        return map_get(&checker->stores, store_key(checker, array, column));
    Store *const store = store_for(checker, array, column, span);
    const Vector old =
        store->cell.is_changing ? (Vector){0} : read_old_element(checker, array, column, span);
    for (int c = 0; c < old.channels; c++) {
        store->cell.at[c] =
            store->cell.at[c] ? store->cell.at[c] : convert(checker, old.at[c], store->cell.type);
        store->sources[c] = NULL;
    }
    const Stmt *const inner = checker->statement;
    checker->statement = checker->compound; /* which the state is declared for */
    start_changes(checker, &store->cell);
    checker->statement = inner;
    return store;
}

/* ---- Targets ---- */

/* The op must then be checked again. Returns false, as after an error. */
static bool turns_out_indexed(Checker *checker, const Array *array)
{
    Findings *const findings = checker->findings;
    note_finding(checker, &checker->part->indexed, array);
    findings->count += checker->whole->parts_checked && !map_get(&findings->indexed, array->name);
    map_put(&findings->indexed, array->name, array);
    return false;
}

static bool find_column(Checker *checker, const Expr *expr, const Array *array, int64_t *column)
{
    const Expr *const col_expr = expr->operands.items[expr->operands.count - 1];
    Vector indices[AXES];
    const int channels = check_indices(checker, expr, array, indices);
    if (channels != 1)
        return channels && turns_out_indexed(checker, array);
    const Value *const row = indices[ROWS].at[0];
    const Value *const col = indices[COLS].at[0];
    const bool is_j = col_expr->kind == EXPR_NAME && equal(col_expr->text, "j");
    if (!is_own_index(row, array, ROWS) || !is_own_index(indices[PLANES].at[0], array, PLANES) ||
        !(is_j || is_integer_constant(col)))
        return turns_out_indexed(checker, array);
    if (is_j)
        return true;
    if (col->range.low < 0 ||
        (array->cols->kind == SIZE_FIXED && col->range.low >= array->cols->value)) {
        report(checker->diagnostics, col_expr->span, "there is no column %s: %s",
               wide_text(checker->arena, col->range.low),
               describe_shape(checker->arena, array->name, domain_of(array)));
        return false;
    }
    *column = is_one(array->cols) ? -1 : (int64_t)col->range.low;
    return true;
}

static const Array *find_target_array(Checker *checker, const Expr *name)
{
    if (name->kind != EXPR_NAME || find_symbol(checker, name->text) || is_one_of(name->text, "i j"))
        return expect_array(checker, name);
    report(checker->diagnostics, name->span, "unknown name '%s'", name->text);
    Suggestion suggestion = {.word = name->text};
    for (int k = 0; takes_advice(checker->diagnostics) && k < checker->spec->arrays.count; k++)
        suggestion_offer(&suggestion, checker->spec->arrays.items[k]->name);
    if (!advise_suggestion(checker->diagnostics, &suggestion))
        advise(checker->diagnostics,
               "declare it under 'arrays', or write 'let %s = ...' for a local", name->text);
    /* So that its uses are not reported too. */
    add_binding(checker, (Binding){BOUND_BY_VAR, .name = name->text});
    return NULL;
}

void report_store_in_function(Checker *checker, Span span)
{
    report(checker->diagnostics, span, "a function cannot store to an array");
    advise(checker->diagnostics, "return the value, and let the op store it");
}

Store *check_target(Checker *checker, const Expr *element, Span span, Vector indices[AXES])
{
    const Array *const array = find_target_array(checker, name_in_target(element));
    if (array && checker->frame->definition) {
        report_store_in_function(checker, span);
        return NULL;
    }
    if (!array || !may_store_here(checker, use_array(checker, array)))
        return NULL;
    if (use_array(checker, array)->kind == TARGET_INDEXED)
        return check_indexed_target(checker, array, element, span, indices);
    if (use_array(checker, array)->kind == TARGET_COLLECTED)
        return check_collected_target(checker, array, element, span);
    const bool has_indices = element->kind == EXPR_INDEX;
    if (checker->over &&
        (has_indices || !same_domain(domain_of(array), domain_of(checker->over)))) {
        turns_out_indexed(checker, array);
        return NULL;
    }
    int64_t column = -1;
    if (has_indices && !find_column(checker, element, array, &column))
        return NULL;
    if (column < 0 && use_array(checker, array)->is_written_by_column) {
        report(checker->diagnostics, span,
               "this op writes a column of '%s', so it cannot write all of it too", array->name);
        return NULL;
    }
    find_store(checker, array, column, span);
    Store *const store = store_for(checker, array, column, span);
    store->is_assigned = true;
    const Expr *const col =
        has_indices ? element->operands.items[element->operands.count - 1] : NULL;
    store->has_indices |= has_indices;
    store->has_column |= col && !(col->kind == EXPR_NAME && equal(col->text, "j"));
    return store;
}

bool check_fits_store(Checker *checker, const Store *store, const Shape *shape)
{
    /* Once an op stores to an array by index, its other stores to that may have any range. */
    const bool may_be_indexed = map_get(&checker->findings->indexed, store->array->name);
    FOR_EACH_AXIS (d) {
        const Size *const size = size_along(store->domain, d);
        if (shape->extent[d] && shape->extent[d]->size != size &&
            (may_be_indexed || (store->has_indices && is_one(size))))
            return turns_out_indexed(checker, store->array);
    }
    if (store->has_column && shape->index_use[COLS]) {
        if (may_be_indexed)
            return turns_out_indexed(checker, store->array);
        report(checker->diagnostics, *shape->index_use[COLS],
               "a store to one column runs once a row, and has no 'j'");
        return false;
    }
    const char *const target = describe_shape(checker->arena, store->array->name, store->domain);
    return check_fits(checker, shape, store->domain,
                      format(checker->arena,
                             store->column < 0 ? "the target %s" : "the target column of %s",
                             target));
}

/* A later statement may broadcast the value, and would then compute it with its own i and j. */
const Shape *shape_once_stored(Checker *checker, const Store *store, const Shape *shape)
{
    Shape *const seen = NEW(checker->arena, Shape);
    FOR_EACH_AXIS (d) {
        seen->index_use[d] = shape->index_use[d];
        if (!seen->index_use[d] || !is_one(size_along(store->domain, d)))
            continue;
        Claim *const claim = NEW(checker->arena, Claim);
        *claim = (Claim){checker->spec->one,
                         describe_shape(checker->arena, store->array->name, store->domain),
                         .span = *seen->index_use[d]};
        add_claim(&seen->limits[d], claim);
    }
    return seen;
}

/* ---- The stores ---- */

void store_to_hidden(Checker *checker, const Array *array, Vector values, const Stmt *source)
{
    Store *const store = store_for(checker, array, -1, checker->program->op->span);
    for (int c = 0; c < values.channels; c++) {
        values.at[c] = sealed(checker, convert(checker, values.at[c], array->type));
        store->sources[c] = source;
    }
    assign_cell(checker, &store->cell, (const int[]){0, 1, 2, 3}, values);
}

static void report_other_shape(Checker *checker, const Store *store, const Store *model)
{
    report(checker->diagnostics, store->span,
           "the targets of a recurrence must have one shape: %s, but %s",
           describe_shape(checker->arena, store->array->name, store->domain),
           describe_shape(checker->arena, model->array->name, model->domain));
    advise(checker->diagnostics, "%s",
           store->column >= 0 || model->column >= 0
               ? "a column counts as rows x 1; split the op in two"
               : "split the op in two");
}

/* `array` is the store's own, or its history. */
static void add_store(Checker *checker, const Store *store, const Array *array)
{
    const bool is_whole = store->column < 0;
    Target *const target = NEW(checker->arena, Target);
    *target = (Target){new_access(checker, array),
                       {own_index(checker, array, ROWS),
                        is_whole ? own_index(checker, array, COLS)
                                 : integer_constant(checker, &types[TYPE_INT64], store->column),
                        has_planes(store->domain) ? own_index(checker, array, PLANES) : NULL},
                       .domain = store->domain};
    PUSH(checker->arena, checker->program->targets, target);

    /* Whole elements are stored, so channels that were not assigned go back as they were. */
    const Vector latest = is_whole || array != store->array
                              ? read_old_element(checker, store->array, store->column, store->span)
                              : (Vector){0};
    for (int c = 0; c < array->channels; c++) {
        const Value *const value = store->cell.at[c] ? store->cell.at[c] : latest.at[c];
        if (value)
            add_statement(checker->arena, &checker->top->statements,
                          (Statement){STATEMENT_STORE, c, store->sources[c],
                                      convert(checker, value, array->type), .target = target});
    }
}

void finish_stores(Checker *checker)
{
    FOR_EACH (Store, store, checker->store_list) {
        const Store *const first = checker->store_list.items[0];
        if (store->target)
            continue;
        if (checker->findings->goes_by_slices)
            check_sliceable(checker, store->domain, store->span, false);
        else if (checker->program->op->along != ALONG_NOTHING &&
                 !same_domain(store->domain, first->domain))
            report_other_shape(checker, store, first);
        add_store(checker, store, store->array);
        if (use_array(checker, store->array)->history)
            add_store(checker, store, use_array(checker, store->array)->history);
    }
}

Store *store_elsewhere(Checker *checker, const Array *array, TargetKind kind, Span span)
{
    Store *const store = store_for(checker, array, -1, span);
    if (!store->target) {
        store->domain = single_element(checker);
        store->target = NEW(checker->arena, Target);
        *store->target = (Target){new_access(checker, array), .kind = kind};
    }
    return store;
}
