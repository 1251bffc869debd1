/* Reads of constants, and of params with channels or dimensions. */
#include "check/checker.h"

enum { SMALL_INDEX = 12 };

static const Vector failed = {0};
static const Type *const int64 = &types[TYPE_INT64];

const Table *table_of(const Symbol *symbol)
{
    return !symbol ? NULL : symbol->param ? symbol->param->table : symbol->constant;
}

static const Value *value_of_literal(Checker *checker, const Literal *literal)
{
    if (is_real(literal->type))
        return literal->is_open ? real_literal(checker, literal->real)
                                : real_constant(checker, literal->type, literal->real);
    return literal->is_open
               ? integer_literal(checker, literal->integer, literal->type == &types[TYPE_UINT32])
               : integer_constant(checker, literal->type, literal->integer);
}

static void list_table(Checker *checker, const Table *table)
{
    FOR_EACH (const Table, listed, checker->program->tables) {
        if (listed == table)
            return;
    }
    PUSH(checker->arena, checker->program->tables, table);
}

static const Value *read_scalar(Checker *checker, const Table *table, const Value *number,
                                Span span)
{
    if (!number || (!table->param && number->kind == VALUE_CONSTANT))
        return number ? value_of_literal(checker, &table->scalars[number->range.low]) : NULL;
    const bool is_open = !table->param && is_real(table->scalars->type);
    const Type *const type = table->param ? table->param->type
                             : is_open    ? &types[TYPE_FLOAT64]
                                          : table->read_as;
    if (!type) {
        report(checker->diagnostics, span, "no integer type holds every entry of '%s'",
               table->name);
        return NULL;
    }
    /* A literal is never given a name, so it must be cheap and keep its value. */
    if (is_open)
        number =
            named(checker, "entry", scalar(number), uses_state(number) ? 0 : SMALL_INDEX).at[0];
    Value *const entry = new_compound(checker, VALUE_ENTRY,
                                      is_narrow_real(type) ? promoted(type) : type, &number, 1);
    entry->table = table;
    entry->is_literal = is_open;
    if (table->param)
        return convert(checker, entry, type); /* a half arrives as a float, and is rounded */
    entry->range = is_open ? entry->range : (Range){table->least, table->greatest};
    list_table(checker, table);
    return entry;
}

const Value *clamped_index(Checker *checker, const char *name, int size, const Value *index,
                           Span span)
{
    if (index->range.low >= 0 && index->range.high < size)
        return index;
    if (index->kind != VALUE_CONSTANT)
        return apply_function(checker, find_function("clamp"),
                              (const Value *[]){index, integer_constant(checker, int64, 0),
                                                integer_constant(checker, int64, size - 1)},
                              span);
    report(checker->diagnostics, span, "the index %s is outside '%s', where it goes from 0 to %d",
           wide_text(checker->arena, index->range.low), name, size - 1);
    return NULL;
}

/* number * factor + rest, where a NULL number is 0. */
static const Value *multiply_add(Checker *checker, const Value *number, int factor,
                                 const Value *rest)
{
    if (!number)
        return rest;
    if (factor > 1)
        number = apply_binary(checker, &operators[OP_MUL], number,
                              integer_constant(checker, int64, factor), (Span){0});
    return rest->kind == VALUE_CONSTANT && !rest->range.low
               ? number
               : apply_binary(checker, &operators[OP_ADD], number, rest, (Span){0});
}

static bool expect_rank(Checker *checker, const Table *table, const Expr *expr, int rank)
{
    static const char *const counts[] = {"no index", "one index", "two indices", "three indices"};
    const char *const name = (rank ? expr->operands.items[0] : expr)->text;
    if (rank == table->rank)
        return true;
    report(checker->diagnostics, expr->span, "'%s' takes %s, but has %s here", name,
           counts[table->rank], counts[rank]);
    if (table->rank)
        advise(checker->diagnostics, "write %s%s", name, table->rank == 1 ? "[k]" : "[row][col]");
    else if (table->channels > 1)
        advise(checker->diagnostics, "its channels are .x .y .z .w, or .r .g .b .a");
    return false;
}

Vector read_table(Checker *checker, const Table *table, const Expr *expr)
{
    const int rank = expr->kind == EXPR_INDEX ? expr->operands.count - 1 : 0;
    Vector indices[MOST_INDICES] = {0};
    for (int k = 0; k < rank; k++)
        indices[k] = check_expression(checker, expr->operands.items[1 + k]);
    const int reads = !expect_rank(checker, table, expr, rank) ? 0
                      : rank ? channels_of_indices(checker, expr, indices, table->channels)
                             : 1;
    Vector result = {.channels = reads * table->channels};
    for (int c = 0; c < result.channels; c++) {
        const Value *number = NULL;
        for (int k = 0; k < rank; k++) {
            const Value *const index =
                clamped_index(checker, table->name, table->sizes[k],
                              indices[k].at[reads > 1 ? c : 0], expr->operands.items[1 + k]->span);
            number = index ? multiply_add(checker, number, table->sizes[k], index) : NULL;
            if (!number)
                return failed;
        }
        number = multiply_add(checker, number, table->channels,
                              integer_constant(checker, int64, reads > 1 ? 0 : c));
        result.at[c] = read_scalar(checker, table, number, expr->span);
        if (!result.at[c])
            return failed;
    }
    return result;
}
