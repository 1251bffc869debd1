/* The names under `types`, each of which stands for one type of a list. */
#include "read/reader.h"

const char *take_define(const Reader *reader, const char *name)
{
    const char *value = NULL;
    FOR_EACH (Define, define, reader->defines) {
        define->is_used |= equal(define->name, name);
        value = equal(define->name, name) ? define->value : value;
    }
    return value;
}

const Type *type_in(const Spec *spec, const char *spelling, int *channels)
{
    const Symbol *const symbol = map_get(&spec->symbol_by_name, spelling);
    if (!symbol || !symbol->type_name)
        return find_type(spelling, channels);
    *channels = symbol->type_name->channels;
    return symbol->type_name->chosen;
}

TypeName *type_name_in(const Reader *reader, const Node *node)
{
    FOR_EACH (TypeName, name, reader->spec->type_names) {
        if (node && node->kind == NODE_SCALAR && equal(node->text, name->name))
            return name;
    }
    return NULL;
}

static bool has_choice(const TypeName *name, const Type *type)
{
    FOR_EACH (const Type, choice, name->choices) {
        if (choice == type)
            return true;
    }
    return false;
}

static void read_choice_of(Reader *reader, TypeName *name, const Node *node)
{
    int channels = 1;
    const Type *const type = read_type(reader, node, &channels);
    if (!type)
        return;
    if (type_name_in(reader, node))
        report(reader->diagnostics, node->span, "a list of types cannot hold another's name");
    else if (has_choice(name, type))
        report(reader->diagnostics, node->span, "'%s' lists %s twice", name->name, type->name);
    else if (name->choices.count && channels != name->channels)
        report(reader->diagnostics, node->span, "all types of '%s' need the same channels",
               name->name);
    else
        PUSH(reader->arena, name->choices, type);
    name->channels = channels;
    name->passed_as = is_real(type) ? &types[TYPE_FLOAT64] : name->passed_as;
}

static void narrow_to_define(Reader *reader, TypeName *name)
{
    const char *const given = take_define(reader, name->name);
    const Type *const type = given ? find_type(given, &(int){0}) : NULL;
    if (given && !has_choice(name, type))
        report(reader->diagnostics, name->span, "'%s' is given as '%s', which is not in its list",
               name->name, given);
    if (!has_choice(name, type))
        return;
    name->choices.items[0] = type;
    name->choices.count = 1;
}

static void read_type_name(Reader *reader, const Entry *entry)
{
    Spec *const spec = reader->spec;
    TypeName *const name = NEW(reader->arena, TypeName);
    *name = (TypeName){entry->key->text, entry->key->span, .stride = spec->variants,
                       .passed_as = &types[TYPE_INT64]};
    if (find_type(name->name, &(int){0}) || is_ambiguous_type(name->name)) {
        report(reader->diagnostics, name->span, "'%s' is already a type", name->name);
        return;
    }
    if (entry->value->kind == NODE_SEQUENCE && !entry->value->children.count)
        report(reader->diagnostics, entry->value->span, "'%s' needs at least one type", name->name);
    else if (entry->value->kind != NODE_SEQUENCE)
        read_choice_of(reader, name, entry->value);
    for (int k = 0; entry->value->kind == NODE_SEQUENCE && k < entry->value->children.count; k++)
        read_choice_of(reader, name, entry->value->children.items[k]);
    narrow_to_define(reader, name);
    Symbol *const symbol = declare(reader, name->name, name->span);
    if (!symbol || !name->choices.count)
        return;
    if (spec->variants * name->choices.count > MOST_VARIANTS ||
        spec->type_names.count == MOST_TYPE_NAMES) {
        report(reader->diagnostics, name->span,
               "the types have more than the limit of %d combinations, or of %d names",
               MOST_VARIANTS, MOST_TYPE_NAMES);
        advise(reader->diagnostics, "split the spec");
        return;
    }
    name->bit = 1U << spec->type_names.count;
    name->chosen = name->choices.items[spec->variant / name->stride % name->choices.count];
    spec->variants *= name->choices.count;
    symbol->type_name = name;
    PUSH(reader->arena, spec->type_names, name);
}

void read_type_names(Reader *reader, Entries entries)
{
    FOR_EACH (Entry, entry, entries)
        read_type_name(reader, entry);
}

void check_type_names(Reader *reader)
{
    FOR_EACH (TypeName, name, reader->spec->type_names) {
        FOR_EACH (Array, array, reader->spec->arrays) {
            if (!name->first_user && array->type_name == name && !array->is_temporary)
                name->first_user = array;
        }
        if (!name->first_user)
            report(reader->diagnostics, name->span,
                   "no array that callers pass has the type '%s', so no call says what it is",
                   name->name);
    }
}
