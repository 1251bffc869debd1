/* One array's declaration. */
#include <math.h>

#include "read/reader.h"

static const Key *key_at(int index) { return &array_section.keys[index]; }

static void set_number(Reader *reader, const Node *node, const Array *array, Edge *edge,
                       Number number, bool is_negative)
{
    edge->border = BORDER_NUMBER;
    edge->real = (number.is_real ? number.real : (double)number.integer) * (is_negative ? -1 : 1);
    if (is_real(array->type))
        return;
    const bool is_whole =
        !number.is_real || (number.real < 0x1p64 && number.real == (double)(uint64_t)number.real);
    if (is_whole)
        edge->integer = (Wide)(number.is_real ? (uint64_t)number.real : number.integer) *
                        (is_negative ? -1 : 1);
    if (!is_whole || wrap_to(array->type, edge->integer) != edge->integer) {
        report(reader->diagnostics, node->span, "the border %s is not a value of %s", node->text,
               array->type->name);
        advise(reader->diagnostics, "write a whole number from %s to %s",
               wide_text(reader->arena, lowest_of(array->type)),
               wide_text(reader->arena, highest_of(array->type)));
    }
}

static bool is_below_zero(Literal literal) { return literal.integer < 0 || signbit(literal.real); }

static Number magnitude_of(Literal literal)
{
    return is_real(literal.type)
               ? (Number){true, .real = fabs(literal.real)}
               : (Number){.integer =
                              (uint64_t)(literal.integer < 0 ? -literal.integer : literal.integer)};
}

static void read_border_channels(Reader *reader, const Node *node, const Array *array, Edge *edge)
{
    Literal literals[MOST_CHANNELS];
    const Expr *const expr = read_expression(reader, node);
    const int count =
        expr ? reader->evaluate(reader->diagnostics, reader->spec, expr, literals) : 0;
    if (count && count != array->channels)
        report(reader->diagnostics, node->span, "this border has %d channels, but '%s' has %d",
               count, array->name, array->channels);
    if (count != array->channels)
        return;
    Edge *const channels = NEW_ARRAY(reader->arena, Edge, count);
    for (int c = 0; c < count; c++)
        set_number(reader, node, array, &channels[c], magnitude_of(literals[c]),
                   is_below_zero(literals[c]));
    *edge = channels[0];
    edge->channels = channels;
}

/* Returns false if the text is not meant as a number at all. */
static bool read_border_number(Reader *reader, const Node *node, const Array *array, Edge *edge)
{
    bool is_negative = *node->text == '-';
    const char *const text = node->text + (is_negative || *node->text == '+');
    const Symbol *const symbol = map_get(&reader->spec->symbol_by_name, text);
    const Table *const constant =
        symbol && find_choice(node, key_at(ARRAY_BORDER)) < 0 ? symbol->constant : NULL;
    Number number = {0};
    if ((!constant && starts_with(text, "vec")) ||
        (constant && constant->channels > 1 && !constant->rank)) {
        read_border_channels(reader, node, array, edge);
        return true;
    }
    if (constant && scalar_count(constant) == 1) {
        is_negative ^= is_below_zero(*constant->scalars);
        number = magnitude_of(*constant->scalars);
    } else if (is_one_of(text, "inf .inf nan .nan")) {
        number = (Number){.is_real = true, .real = strpbrk(text, "aA") ? NAN : INFINITY};
    } else if (is_one_of(node->text, "true false") && array->type->class == CLASS_BOOL) {
        number.integer = is_one_of(text, "true");
    } else if (is_digit(*text) || (*text == '.' && is_digit(text[1]))) {
        const Expr *expr = read_expression(reader, node);
        if (!expr)
            return true;
        expr = expr->kind == EXPR_UNARY ? expr->operands.items[0] : expr;
        if (expr->kind != EXPR_NUMBER)
            return false;
        number = expr->number;
    } else {
        return false;
    }
    set_number(reader, node, array, edge, number, is_negative);
    return true;
}

static void read_edge(Reader *reader, const Node *node, const Key *key, Array *array, Edge *edge)
{
    if (node && !(node->kind == NODE_SCALAR && read_border_number(reader, node, array, edge)))
        edge->border = (Border)read_choice(reader, node, key, BORDER_NONE);
}

static void read_border(Reader *reader, const Node *node, Array *array)
{
    Edge shared = {.border = BORDER_NONE};
    const Node *own[AXES] = {0};
    if (node && array->type && node->kind == NODE_MAPPING)
        read_fields(reader, node, &border_section, own);
    else if (array->type)
        read_edge(reader, node, key_at(ARRAY_BORDER), array, &shared);
    FOR_EACH_AXIS (d) {
        array->edges[d] = shared;
        read_edge(reader, own[d], &border_section.keys[d], array, &array->edges[d]);
    }
}

static void read_shape(Reader *reader, const Node *const *values, Array *array)
{
    const Node *const rows = values[ARRAY_ROWS];
    const Node *const cols = values[ARRAY_COLS];
    const bool is_jagged = array->layout == LAYOUT_JAGGED;
    array->planes = array->declares_planes
                        ? read_size(reader, values[ARRAY_PLANES], key_at(ARRAY_PLANES))
                        : reader->spec->one;
    if (rows && is_jagged && array->declares_planes)
        array->rows =
            array->planes ? read_lengths(reader, rows, key_at(ARRAY_ROWS), array->planes) : NULL;
    else if (rows)
        array->rows = read_size(reader, rows, key_at(ARRAY_ROWS));
    else if (cols && cols->kind == NODE_SEQUENCE)
        array->rows = fixed_size(reader->spec, cols->children.count);
    if (cols && (!is_jagged || array->declares_planes))
        array->cols = read_size(reader, cols, key_at(ARRAY_COLS));
    else if (cols && array->rows)
        array->cols = read_lengths(reader, cols, key_at(ARRAY_COLS), array->rows);
}

static void note_user(Reader *reader, const Size *size, const Array *array)
{
    if (size && !size->first_user && !array->is_temporary)
        reader->spec->sizes.items[size->index]->first_user = array;
}

/* Gives a gradient the values that its array has for the type and the sizes. */
static bool take_keys_of_source(Reader *reader, Entries all, const Node **values)
{
    static const int taken[] = {ARRAY_TYPE, ARRAY_PLANES, ARRAY_ROWS,
                                ARRAY_COLS, ARRAY_LAYOUT, ARRAY_CHANNELS};
    const Node *const name = values[ARRAY_GRADIENT];
    if (!expect_scalar(reader, name, key_at(ARRAY_GRADIENT)))
        return false;
    Reader unheard = *reader; /* the source has its own say */
    unheard.diagnostics = &(Diagnostics){reader->arena, .source = reader->diagnostics->source};
    const Node *source[ARRAY_KEYS] = {0};
    for (int k = 0; k < all.count && !source[ARRAY_TYPE]; k++)
        if (equal(all.items[k]->key->text, name->text))
            read_fields(&unheard, all.items[k]->value, &array_section, source);
    if (!source[ARRAY_TYPE]) {
        report(reader->diagnostics, name->span, "'%s' is no array with a type of its own",
               name->text);
        return false;
    }
    for (int k = 0; k < COUNT_OF(taken); k++) {
        if (values[taken[k]])
            report(reader->diagnostics, values[taken[k]]->span, "a gradient has the '%s' of '%s'",
                   key_at(taken[k])->name, name->text);
        values[taken[k]] = source[taken[k]];
    }
    return true;
}

void read_array(Reader *reader, Entries all, const Entry *entry, Symbol *symbol)
{
    const int earlier_errors = reader->diagnostics->error_count;
    const Node *values[ARRAY_KEYS];
    const bool all_known = read_fields(reader, entry->value, &array_section, values);
    if (values[ARRAY_GRADIENT] && !take_keys_of_source(reader, all, values))
        return;
    const bool lists_lengths = values[ARRAY_COLS] && values[ARRAY_COLS]->kind == NODE_SEQUENCE;
    for (int k = 0; all_known && k < ARRAY_KEYS; k++)
        if (key_at(k)->is_required && !values[k] && !(k == ARRAY_ROWS && lists_lengths))
            report_missing(reader, entry->key, key_at(k));

    Array *const array = NEW(reader->arena, Array);
    *array = (Array){.name = entry->key->text,
                     .span = entry->key->span,
                     .channels = 1,
                     .declares_planes = values[ARRAY_PLANES] != NULL};
    array->doc = read_doc(reader, values[ARRAY_DOC]);
    if (values[ARRAY_TYPE])
        array->type = read_type(reader, values[ARRAY_TYPE], &array->channels);
    array->type_name = type_name_in(reader, values[ARRAY_TYPE]);
    array->gradient_of = values[ARRAY_GRADIENT] ? values[ARRAY_GRADIENT]->text : NULL;
    if (array->gradient_of && array->type && !is_real(array->type))
        report(reader->diagnostics, values[ARRAY_GRADIENT]->span,
               "'%s' is %s, and only reals have gradients", array->gradient_of, array->type->name);
    read_channels(reader, values[ARRAY_CHANNELS], &array->channels);
    read_border(reader, values[ARRAY_BORDER], array);
    array->is_temporary =
        read_choice(reader, values[ARRAY_TEMPORARY], key_at(ARRAY_TEMPORARY), false);
    /* Without a sound layout, it is not known what `cols` means. */
    const int layout = values[ARRAY_LAYOUT]
                           ? read_choice(reader, values[ARRAY_LAYOUT], key_at(ARRAY_LAYOUT), -1)
                           : LAYOUT_PITCHED;
    if (layout >= 0 && all_known) {
        array->layout = (Layout)layout;
        read_shape(reader, values, array);
    }
    if (!symbol || reader->diagnostics->error_count > earlier_errors || !array->type ||
        !array->planes || !array->rows || !array->cols)
        return;
    note_user(reader, array->planes, array);
    note_user(reader, array->rows, array);
    note_user(reader, array->cols, array);
    array->index = reader->spec->arrays.count;
    PUSH(reader->arena, reader->spec->arrays, array);
    symbol->array = array;
}
