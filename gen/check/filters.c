/* Ops with `keep`. They range over their source, and their targets collect what passes. */
#include "check/checker.h"

static void widen_source(Checker *checker, const Value *value)
{
    const Shape *const both = merge_shapes(checker, checker->kept_shape, value->shape);
    checker->kept_shape = both ? both : checker->kept_shape;
}

void check_keep(Checker *checker, const Stmt *statement)
{
    const Value *const passes =
        named(checker, "passes", scalar(check_condition(checker, statement->value)), 0).at[0];
    widen_source(checker, passes);
    emit(checker, checker->block, (Statement){STATEMENT_KEEP, .value = passes});
}

bool refuses_lengths(Checker *checker, const Size *size, Span span)
{
    for (int k = 0; checker->program->op->filters && is_lengths(size) && k < checker->named_arrays;
         k++) {
        const Array *const array = checker->program->arrays.items[k];
        if (array->cols != size || !use_array(checker, array)->is_written)
            continue;
        report(checker->diagnostics, span,
               "this filter sets the row lengths '%s', so it cannot read them, or an array that "
               "has them",
               size->text);
        advise(checker->diagnostics, "give its targets another name for their lengths");
        return true;
    }
    return false;
}

static bool names_axis(const Expr *index, Dimension dimension)
{
    return index->kind == EXPR_NAME && equal(index->text, axis_name(dimension));
}

static bool check_collector(Checker *checker, const Array *array, const Expr *element, Span span)
{
    Diagnostics *const diagnostics = checker->diagnostics;
    const Array *const first =
        checker->store_list.count ? checker->store_list.items[0]->array : array;
    Expr *const *const parts = element->operands.items;
    if (array->cols->kind != SIZE_NAMED_LENGTHS) {
        report(diagnostics, span,
               "a filter's target must be jagged, with a name for its row lengths, but %s",
               describe_shape(checker->arena, array->name, domain_of(array)));
        advise(diagnostics, "declare it with 'layout: jagged', and 'cols: kept' or the like");
    } else if (array->cols != first->cols) {
        report(diagnostics, span, "a filter's targets must have the same row lengths: %s, but %s",
               describe_shape(checker->arena, array->name, domain_of(array)),
               describe_shape(checker->arena, first->name, domain_of(first)));
    } else if (element->kind == EXPR_INDEX &&
               !(element->operands.count == 1 + RANK && names_axis(parts[1], ROWS) &&
                 names_axis(parts[2], COLS))) {
        report(diagnostics, span,
               "a filter stores what passes side by side, and so takes no index here");
        advise(diagnostics, "write %s = ...", array->name);
    } else if (checker->bodies) {
        report(diagnostics, span, "a filter's stores cannot stand in an 'if' or a loop");
        advise(diagnostics,
               "put the condition into 'keep', or choose the value with ?: or a 'var'");
    } else {
        return true;
    }
    return false;
}

Store *check_collected_target(Checker *checker, const Array *array, const Expr *element, Span span)
{
    if (!check_collector(checker, array, element, span))
        return NULL;
    return store_elsewhere(checker, array, TARGET_COLLECTED, span);
}

void add_collected_store(Checker *checker, const Stmt *statement, const Destination *destination,
                         Vector values)
{
    Store *const store = destination->cell->store;
    if (*sign_of(statement)) {
        report(checker->diagnostics, statement->op_span,
               "a filter's target has no old value, so it takes only '='");
        return;
    }
    for (int k = 0; k < values.channels; k++) {
        const int channel = destination->channels[k];
        widen_source(checker, values.at[k]);
        store->cell.at[channel] = bind(checker, ROLE_STORED, store->array->name,
                                       store->array->channels > 1 ? channel : -1, values.at[k]);
        store->sources[channel] = statement;
    }
}

static void add_collector(Checker *checker, const Store *store, Domain source)
{
    const Array *const array = store->array;
    store->target->domain = source;
    PUSH(checker->arena, checker->program->targets, store->target);
    for (int c = 0; c < array->channels; c++) {
        if (!store->cell.at[c]) {
            report(checker->diagnostics, store->span, "a filter must store every channel of '%s'",
                   array->name);
            return;
        }
        add_statement(checker->arena, &checker->top->statements,
                      (Statement){STATEMENT_STORE, c, store->sources[c], store->cell.at[c],
                                  .target = store->target});
    }
}

/* ---- The key `most` ---- */

static const Value *check_most(Checker *checker, const Expr *expr)
{
    const Symbol *const symbol = expr->kind == EXPR_NAME ? find_symbol(checker, expr->text) : NULL;
    const Vector most = check_expression(checker, expr);
    const Value *const value = most.channels == 1 ? most.at[0] : NULL;
    if (value && is_number(value->type) &&
        (symbol && symbol->param ? value->kind == VALUE_PARAM
                                 : value->kind == VALUE_CONSTANT && value->range.low >= 0 &&
                                       value->range.low <= LARGEST_SIZE))
        return value;
    if (most.channels)
        report(checker->diagnostics, expr->span,
               "'most' must be a whole number that is not negative, or an integer param");
    return NULL;
}

/* How many elements have passed in this one's row or plane, with itself. */
static const Value *passed_so_far(Checker *checker, const Value *passes, Domain source, Span span)
{
    const Value *const in_row = count_truths(
        checker, (Reduction){SCOPE_EACH_ROW, .domain = source, .is_scan = true}, passes, span);
    if (!has_planes(source))
        return in_row;
    const Domain rows = {source.rows, checker->spec->one, source.planes};
    const Value *const own =
        count_truths(checker, (Reduction){SCOPE_EACH_ROW, .domain = source}, passes, span);
    const Value *const down = count_truths(
        checker, (Reduction){SCOPE_EACH_COLUMN, .domain = rows, .is_scan = true}, own, span);
    const Value *const above =
        down ? apply_binary(checker, &operators[OP_SUB], down, own, span) : NULL;
    return above && in_row ? apply_binary(checker, &operators[OP_ADD], above, in_row, span) : NULL;
}

/* Makes the limit part of the condition. A single row needs none of this: it just has no more room.
 */
static void limit_each_row(Checker *checker, Domain source, const Value *most, Span span)
{
    const Block all = checker->top->statements;
    checker->top->statements = (Block){0};
    FOR_EACH (Statement, statement, all) {
        const Value *const count = statement->kind == STATEMENT_KEEP
                                       ? passed_so_far(checker, statement->value, source, span)
                                       : NULL;
        const Value *const fits =
            count ? apply_binary(checker, &operators[OP_LESS_EQUAL], count, most, span) : NULL;
        if (fits)
            statement->value = named(checker, "is_kept",
                                     scalar(apply_binary(checker, &operators[OP_AND],
                                                         statement->value, fits, span)),
                                     0)
                                   .at[0];
        PUSH(checker->arena, checker->top->statements, statement);
    }
}

/* ---- The whole filter ---- */

static bool check_source(Checker *checker, Domain source, const Store *first)
{
    const Size *const rows = first->array->rows;
    if (has_jagged_planes(source)) {
        report(checker->diagnostics, checker->program->op->span,
               "a filter cannot range over jagged planes, but this one is over %s",
               domain_text(checker->arena, source));
        advise(checker->diagnostics, "declare the planes' rows as one array, without planes");
        return false;
    }
    if (is_one(rows) || rows == (has_planes(source) ? source.planes : source.rows))
        return true;
    report(checker->diagnostics, first->span,
           "a filter's targets have one row, or one for each %s of its source, which is %s, but %s",
           has_planes(source) ? "plane" : "row", domain_text(checker->arena, source),
           describe_shape(checker->arena, first->array->name, domain_of(first->array)));
    advise(checker->diagnostics,
           "the source is the broadcast of the bare arrays, unless the key 'over' names one");
    return false;
}

void finish_filter(Checker *checker)
{
    const Store *const first = checker->store_list.items[0];
    const Op *const op = checker->program->op;
    Domain source;
    if ((checker->over && refuses_lengths(checker, checker->over->cols, op->over->span)) ||
        !settle_range(checker, checker->kept_shape, &source) ||
        !check_source(checker, source, first))
        return;
    checker->statement = op->statements.items[0];
    const Value *const most = checker->program->most_kept =
        op->most ? check_most(checker, op->most) : NULL;
    if (most && !is_one(first->array->rows))
        limit_each_row(checker, source, most, op->most->span);
    FOR_EACH (Store, store, checker->store_list)
        add_collector(checker, store, source);
}
