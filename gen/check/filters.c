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

void finish_filter(Checker *checker)
{
    const Store *const first = checker->store_list.items[0];
    const Expr *const over = checker->program->op->over;
    Domain source;
    if ((checker->over && refuses_lengths(checker, checker->over->cols, over->span)) ||
        !settle_range(checker, checker->kept_shape, &source))
        return;
    if (has_planes(source)) {
        report(checker->diagnostics, checker->program->op->span,
               "a filter ranges over jagged rows or a rectangle, but this one is over %s",
               domain_text(checker->arena, source));
        advise(checker->diagnostics, "declare the planes' rows as one array, without planes");
        return;
    }
    if (source.rows != first->array->rows) {
        report(checker->diagnostics, first->span,
               "a filter keeps the rows of its source, which is %s x %s, but %s", source.rows->text,
               source.cols->text,
               describe_shape(checker->arena, first->array->name, domain_of(first->array)));
        advise(checker->diagnostics,
               "the source is the broadcast of the bare arrays, unless the key 'over' names one");
        return;
    }
    FOR_EACH (Store, store, checker->store_list)
        add_collector(checker, store, source);
}
