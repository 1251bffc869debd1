/* One param's declaration. */
#include <stdlib.h>

#include "read/reader.h"

enum { LARGEST_PARAM_BYTES = 2048 };

/* The number or integer constant that is the `length` bytes at `text`, or else 0. */
static Wide dimension_from(Reader *reader, const char *text, size_t length)
{
    const size_t blanks = strspn(text, " ");
    while (length > blanks && text[length - 1] == ' ')
        length--;
    const char *const word = arena_copy(reader->arena, text + blanks, length - blanks);
    const Literal *const constant = find_integer_constant(reader, word);
    if (constant)
        return constant->integer;
    return word[strspn(word, "0123456789")] ? 0 : strtoull(word, NULL, 10);
}

/* `text` is what follows the type: nothing, or such as "[2][3]". */
static bool read_dimensions(Reader *reader, const char *text, Span span, Table *table)
{
    for (; *text; text += strspn(text, " ")) {
        const size_t length = strcspn(text + 1, "]");
        const Wide size =
            *text == '[' && text[1 + length] ? dimension_from(reader, text + 1, length) : 0;
        if (size < 1 || table->rank == COUNT_OF(table->sizes)) {
            report(reader->diagnostics, span,
                   "a param has up to two dimensions, each a positive number or constant");
            advise(reader->diagnostics, "write it like this:\n    matrix: float[2][3]");
            return false;
        }
        table->sizes[table->rank++] =
            size > LARGEST_PARAM_BYTES ? LARGEST_PARAM_BYTES + 1 : (int)size;
        text += length + 2;
    }
    return true;
}

/* Sets the type, and the table if the param is more than a scalar. */
static bool read_param_type(Reader *reader, const Node *const *values, Param *param)
{
    Node type = *values[PARAM_TYPE];
    const char *const dimensions =
        type.kind == NODE_SCALAR ? type.text + strcspn(type.text, "[") : "";
    if (*dimensions)
        type.text = arena_copy(reader->arena, type.text, (size_t)(dimensions - type.text));
    Table *const table = NEW(reader->arena, Table);
    *table = (Table){param->name, .channels = 1, .param = param};
    param->type = read_type(reader, &type, &table->channels);
    param->type_name = type_name_in(reader, &type);
    const bool is_value = type.kind == NODE_SEQUENCE || (type.kind == NODE_SCALAR && *type.text &&
                                                         strchr("0123456789-.", *type.text));
    if (!param->type && is_value)
        advise(reader->diagnostics,
               "a param declares a type, as in '%s: float', and gets its value at each call; a "
               "fixed value goes under 'constants'",
               param->name);
    if (!param->type || !read_dimensions(reader, dimensions, type.span, table))
        return false;
    read_channels(reader, values[PARAM_CHANNELS], &table->channels);
    if (scalar_count(table) * param->type->bytes > LARGEST_PARAM_BYTES) {
        report(reader->diagnostics, type.span, "this param is larger than the limit of 2 KiB");
        advise(reader->diagnostics, "declare it as an array");
        return false;
    }
    param->table = table->rank > 0 || table->channels > 1 ? table : NULL;
    return true;
}

void read_param(Reader *reader, const Entry *entry)
{
    Symbol *const symbol = declare(reader, entry->key->text, entry->key->span);
    const Node *values[PARAM_KEYS] = {entry->value};
    if (entry->value->kind == NODE_MAPPING &&
        read_fields(reader, entry->value, &param_section, values) && !values[PARAM_TYPE])
        report_missing(reader, entry->key, &param_section.keys[PARAM_TYPE]);
    if (!values[PARAM_TYPE])
        return;
    Param *const param = NEW(reader->arena, Param);
    *param = (Param){entry->key->text, read_doc(reader, values[PARAM_DOC]),
                     .index = reader->spec->params.count};
    if (read_param_type(reader, values, param) && symbol) {
        symbol->param = param;
        PUSH(reader->arena, reader->spec->params, param);
    }
}
