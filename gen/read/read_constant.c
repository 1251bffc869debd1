/* One constant's declaration: an expression, a list of those, or a list of such lists. */
#include "read/encoding.h"
#include "read/reader.h"

enum { MOST_ENTRIES = 1 << 16 };

typedef LIST(const Node) Nodes;

const Literal *find_integer_constant(const Reader *reader, const char *name)
{
    const Symbol *const symbol = map_get(&reader->spec->symbol_by_name, name);
    const Table *const table = symbol ? symbol->constant : NULL;
    return table && table->rank == 0 && table->channels == 1 && is_number(table->scalars->type)
               ? table->scalars
               : NULL;
}

/* Lists the entries of a table whose shape is known, from the dimension of `size` inward. */
static bool collect_entries(Reader *reader, const Table *table, const Node *node, const int *size,
                            Nodes *entries)
{
    if (size == table->sizes + table->rank && node->kind == NODE_SCALAR && !is_null_node(node)) {
        PUSH(reader->arena, *entries, node);
        return true;
    }
    if (size == table->sizes + table->rank) {
        report(reader->diagnostics, node->span, "expected a number, or arithmetic on constants");
        advise(
            reader->diagnostics,
            "a constant is a value such as 2 * pi, or a table such as [1, 2] or [[1, 2], [3, 4]]");
        return false;
    }
    if (node->kind != NODE_SEQUENCE || node->children.count != *size) {
        report(reader->diagnostics, node->span,
               "each row of '%s' needs %d entries, as the first has", table->name, *size);
        return false;
    }
    FOR_EACH (Node, child, node->children) {
        if (!collect_entries(reader, table, child, size + 1, entries))
            return false;
    }
    return true;
}

static bool read_shape(Reader *reader, Table *table, const Node *node)
{
    int64_t entries = 1;
    for (const Node *list = node; table->rank < 2 && list->kind == NODE_SEQUENCE;
         list = list->children.items[0]) {
        entries *= table->sizes[table->rank++] = list->children.count;
        if (entries == 0 || entries > MOST_ENTRIES) {
            report(reader->diagnostics, node->span, "a table has from 1 to the limit of %d entries",
                   MOST_ENTRIES);
            advise(reader->diagnostics, "a larger one can be an array");
            return false;
        }
    }
    return true;
}

static int evaluate_entry(Reader *reader, const Node *node, Literal *channels)
{
    const Expr *const expr = read_expression(reader, node);
    if (!expr && node->style == 0 && strchr(node->text, '(') && !strchr(node->text, ')'))
        advise(reader->diagnostics,
               "in [ ] or { }, YAML splits an entry at its commas: put it in quotes");
    return expr ? reader->evaluate(reader->diagnostics, reader->spec, expr, channels) : 0;
}

static void settle_type(Table *table, Literal *scalars)
{
    bool has_real = false;
    table->least = table->greatest = scalars->integer;
    for (const Literal *next = scalars; next < scalars + scalar_count(table); next++) {
        has_real |= is_real(next->type);
        table->least = next->integer < table->least ? next->integer : table->least;
        table->greatest = next->integer > table->greatest ? next->integer : table->greatest;
    }
    for (Literal *next = scalars; has_real && next < scalars + scalar_count(table); next++)
        if (!is_real(next->type))
            *next = (Literal){&types[TYPE_FLOAT64], true, .real = (double)next->integer};
    static const TypeId candidates[] = {TYPE_UINT64, TYPE_INT64, TYPE_INT32};
    for (int k = 0; !has_real && k < COUNT_OF(candidates); k++) {
        const Type *const type = &types[candidates[k]];
        if (table->least >= lowest_of(type) && table->greatest <= highest_of(type))
            table->read_as = type;
    }
    table->scalars = scalars;
}

static const Table *read_table(Reader *reader, const Entry *entry)
{
    Table *const table = NEW(reader->arena, Table);
    table->name = entry->key->text;
    Nodes entries = {0};
    if (!read_shape(reader, table, entry->value) ||
        !collect_entries(reader, table, entry->value, table->sizes, &entries))
        return NULL;
    Literal *const scalars = NEW_ARRAY(reader->arena, Literal, entries.count * MOST_CHANNELS);
    for (int k = 0; k < entries.count; k++) {
        const int channels =
            evaluate_entry(reader, entries.items[k], scalars + k * table->channels);
        if (channels && k > 0 && channels != table->channels)
            report(reader->diagnostics, entries.items[k]->span,
                   "each entry of '%s' needs the channels of the first, which has %d", table->name,
                   table->channels);
        if (!channels || (k > 0 && channels != table->channels))
            return NULL;
        table->channels = channels;
    }
    settle_type(table, scalars);
    return table;
}

/* The text is YAML, as it would be in the spec. */
static const Table *read_given_table(Reader *reader, const Entry *entry, const char *text)
{
    Diagnostics own = {reader->arena, .path = format(reader->arena, "-D %s", entry->key->text)};
    Reader outsider = *reader;
    outsider.diagnostics = &own;
    Text bytes = {.arena = reader->arena};
    text_add(&bytes, text);
    const Node *const value = decode_source(&own, &bytes) ? parse_yaml(&own) : NULL;
    const Table *const table = value ? read_table(&outsider, &(Entry){entry->key, value}) : NULL;
    if (table && !own.error_count)
        return table;
    report(reader->diagnostics, entry->key->span, "'%s' is given a value that it cannot have",
           entry->key->text);
    advise(reader->diagnostics, "%s", render_diagnostics(&own, false));
    return NULL;
}

void read_constant(Reader *reader, const Entry *entry)
{
    const char *const given = take_define(reader, entry->key->text);
    /* First, so that it cannot name itself. */
    const Table *const table =
        given ? read_given_table(reader, entry, given) : read_table(reader, entry);
    Symbol *const symbol = declare(reader, entry->key->text, entry->key->span);
    if (symbol)
        symbol->constant = table;
}
