/* Mappings and simple values, read against the schema's tables. */
#include "read/encoding.h"
#include "read/parser.h"
#include "read/reader.h"

static void collect(Reader *reader, const Node *mapping, bool ignore_case, Map *seen,
                    Entries *entries);

static void merge(Reader *reader, const Node *source, bool ignore_case, Map *seen, Entries *entries)
{
    if (source->kind == NODE_MAPPING) {
        collect(reader, source, ignore_case, seen, entries);
    } else if (source->kind == NODE_SEQUENCE) {
        FOR_EACH (Node, item, source->children)
            merge(reader, item, ignore_case, seen, entries);
    } else {
        report(reader->diagnostics, source->span, "'<<' takes a mapping to merge");
        advise(reader->diagnostics, "mark one with &name, and write '<<: *name'");
    }
}

static const char *lowered(Arena *arena, const char *text)
{
    char *const copy = format(arena, "%s", text);
    for (char *c = copy; *c; c++)
        if (*c >= 'A' && *c <= 'Z')
            *c += 'a' - 'A';
    return copy;
}

/* A mapping's own keys win over merged ones, and earlier merges over later ones. */
static void collect(Reader *reader, const Node *mapping, bool ignore_case, Map *seen,
                    Entries *entries)
{
    Map own = {.arena = reader->arena};
    const Node *merged = NULL;
    for (int k = 0; k + 1 < mapping->children.count; k += 2) {
        const Entry entry = {mapping->children.items[k], mapping->children.items[k + 1]};
        const char *const name =
            ignore_case ? lowered(reader->arena, entry.key->text) : entry.key->text;
        if (map_get(&own, name)) {
            report(reader->diagnostics, entry.key->span, "duplicate key '%s'", entry.key->text);
            advise(reader->diagnostics,
                   "it appears earlier in the same mapping: remove or rename one");
            continue;
        }
        map_put(&own, name, entry.key);
        if (equal(name, "<<")) {
            merged = entry.value;
        } else if (!map_get(seen, name)) {
            map_put(seen, name, entry.key);
            Entry *const kept = NEW(reader->arena, Entry);
            *kept = entry;
            PUSH(reader->arena, *entries, kept);
        }
    }
    if (merged)
        merge(reader, merged, ignore_case, seen, entries);
}

static Entries entries_of(Reader *reader, const Node *mapping, bool ignore_case)
{
    Entries entries = {0};
    collect(reader, mapping, ignore_case, &(Map){.arena = reader->arena}, &entries);
    return entries;
}

static const char *describe(const Node *node)
{
    return node->kind == NODE_SEQUENCE  ? "a list"
           : node->kind == NODE_MAPPING ? "a mapping"
           : is_null_node(node)         ? "nothing"
                                        : "text";
}

static bool report_lookalike_in(Reader *reader, const Node *node)
{
    return node->kind == NODE_SCALAR && report_lookalike(reader->diagnostics, node->span);
}

static void advise_example(Reader *reader, const Node *node, const char *example)
{
    const char *const colon =
        node->kind == NODE_SCALAR && node->text ? strchr(node->text, ':') : NULL;
    advise(reader->diagnostics, "%swrite it like this:\n    %s",
           colon && colon[1] != ' ' ? "put a space after each colon, and " : "", example);
}

Entries read_named_entries(Reader *reader, const Node *node, const Key *key)
{
    if (node && node->kind == NODE_MAPPING)
        return entries_of(reader, node, false);
    if (node && !is_null_node(node) && !report_lookalike_in(reader, node)) {
        report(reader->diagnostics, node->span, "'%s' takes a mapping from names, but this is %s",
               key->name, describe(node));
        advise_example(reader, node, key->example);
    }
    return (Entries){0};
}

/* The choice of which `word` is a synonym or a misspelling, or NULL. */
static const char *likely_choice(const char *word, const Key *key)
{
    Suggestion suggestion = {.word = word};
    for (const char *const *choice = key->choices; *choice; choice++) {
        if (is_one_of(word, synonyms_of_choice(*choice)))
            return *choice;
        suggestion_offer(&suggestion, *choice);
    }
    return suggestion.best;
}

static bool asks_for_planes(const Entry *entry)
{
    const Node *const value = entry->value;
    return value->kind == NODE_SEQUENCE && value->children.count > 2 &&
           is_one_of(entry->key->text, "shape size dims dimensions");
}

static void advise_on_planes(Diagnostics *diagnostics, const Entry *entry)
{
    const Node *const value = entry->value;
    const Node *const last = value->children.items[value->children.count - 1];
    const bool may_be_channels = last->kind == NODE_SCALAR && is_one_of(last->text, "2 3 4");
    advise(diagnostics, "each size has a key of its own: 'planes', 'rows' and 'cols'%s",
           may_be_channels ? ". For the interleaved components of a pixel, the key is 'channels'"
                           : "");
}

static void report_unknown_key(Reader *reader, const Entry *entry, const Section *section)
{
    const Node *const node = entry->key;
    Diagnostics *const diagnostics = reader->diagnostics;
    if (strchr(node->text, '=')) {
        report(diagnostics, node->span, "YAML takes the ':' in this statement as the end of a key");
        advise(diagnostics, BLOCK_ADVICE);
        return;
    }
    report(diagnostics, node->span, "unknown key '%s' in %s", node->text, section->title);
    if (section == &array_section && asks_for_planes(entry)) {
        advise_on_planes(diagnostics, entry);
        return;
    }
    Suggestion suggestion = {.word = node->text};
    Text names = {.arena = reader->arena};
    for (const Key *key = section->keys;
         key < section->keys + section->key_count && takes_advice(diagnostics); key++) {
        if (is_one_of(node->text, key->guesses)) {
            const char *const choice = key->choices ? likely_choice(node->text, key) : NULL;
            advise(diagnostics, "the key is '%s', as in:\n    %s", key->name,
                   choice ? format(reader->arena, "%s: %s", key->name, choice) : key->example);
            return;
        }
        suggestion_offer(&suggestion, key->name);
        text_add_item(&names, ", ", key->name);
    }
    if (!advise_suggestion(diagnostics, &suggestion))
        advise(diagnostics, "the keys of %s are %s", section->title, text_string(&names));
}

bool read_fields(Reader *reader, const Node *node, const Section *section, const Node **values)
{
    for (int k = 0; k < section->key_count; k++)
        values[k] = NULL;
    if (node->kind != NODE_MAPPING) {
        if (!report_lookalike_in(reader, node)) {
            report(reader->diagnostics, node->span, "expected %s, but found %s", section->title,
                   describe(node));
            advise_example(reader, node, section->example);
        }
        return false;
    }
    bool all_known = true;
    const Entries entries = entries_of(reader, node, true);
    FOR_EACH (Entry, entry, entries) {
        int k = 0;
        while (k < section->key_count &&
               !equal_ignoring_case(entry->key->text, section->keys[k].name))
            k++;
        if (k < section->key_count) {
            values[k] = entry->value;
        } else {
            report_unknown_key(reader, entry, section);
            all_known = false;
        }
    }
    return all_known;
}

void report_missing(Reader *reader, const Node *owner, const Key *key)
{
    if (owner->kind == NODE_SCALAR)
        report(reader->diagnostics, owner->span, "'%s' lacks the key '%s'", owner->text, key->name);
    else
        report(reader->diagnostics, owner->span, "the spec lacks the key '%s'", key->name);
    advise(reader->diagnostics, "write it like this:\n    %s", key->example);
}

bool expect_scalar(Reader *reader, const Node *node, const Key *key)
{
    if (node->kind == NODE_SCALAR && *node->text)
        return true;
    report(reader->diagnostics, node->span, "'%s' takes a single value, but this is %s", key->name,
           node->kind == NODE_SCALAR ? "empty" : describe(node));
    advise_example(reader, node, key->example);
    return false;
}

const char *read_doc(Reader *reader, const Node *node)
{
    if (!node || is_null_node(node))
        return "";
    if (node->kind == NODE_SCALAR)
        return node->text;
    report(reader->diagnostics, node->span, "'doc' takes text, but YAML reads this as %s",
           describe(node));
    advise(reader->diagnostics, "put it in quotes");
    return "";
}

const Type *read_type(Reader *reader, const Node *node, int *channels)
{
    if (!expect_scalar(reader, node, &array_section.keys[ARRAY_TYPE]) ||
        report_lookalike_in(reader, node))
        return NULL;
    Text spelling = {.arena = reader->arena}; /* with single spaces */
    for (const char *c = node->text; *c; c++)
        if (!is_blank(*c) || (spelling.length && c[1] && !is_blank(c[1])))
            text_add_char(&spelling, (char)(is_blank(*c) ? ' ' : *c));
    const Type *const type = type_in(reader->spec, text_string(&spelling), channels);
    if (!type)
        report_unknown_type(reader->diagnostics, node->span, text_string(&spelling));
    return type;
}

void read_channels(Reader *reader, const Node *node, int *channels)
{
    if (!node || !expect_scalar(reader, node, &array_section.keys[ARRAY_CHANNELS]))
        return;
    if (!is_one_of(node->text, "1 2 3 4"))
        report(reader->diagnostics, node->span, "there can be 2, 3 or 4 channels, not '%s'",
               node->text);
    else if (*channels > 1 && *channels != *node->text - '0')
        report(reader->diagnostics, node->span, "the type already has %d channels", *channels);
    else
        *channels = *node->text - '0';
}

const Expr *read_expression(Reader *reader, const Node *node)
{
    return parse_lone_expression(reader->diagnostics, node, &reader->spec->symbol_by_name);
}

bool expect_statements(Reader *reader, const Node *node, const char *owner)
{
    if (node->kind == NODE_SCALAR)
        return true;
    report(reader->diagnostics, node->span, "%s takes text, but YAML reads this as %s", owner,
           describe(node));
    advise(reader->diagnostics, BLOCK_ADVICE);
    return false;
}

int find_choice(const Node *node, const Key *key)
{
    for (int k = 0; node->kind == NODE_SCALAR && key->choices[k]; k++)
        if (equal_ignoring_case(node->text, key->choices[k]))
            return k;
    return -1;
}

int read_choice(Reader *reader, const Node *node, const Key *key, int otherwise)
{
    if (!node || !expect_scalar(reader, node, key) || report_lookalike_in(reader, node))
        return otherwise;
    const int choice = find_choice(node, key);
    if (choice >= 0)
        return choice;
    Text choices = {.arena = reader->arena};
    for (int k = 0; key->choices[k]; k++)
        text_add_item(&choices, ", ", key->choices[k]);
    report(reader->diagnostics, node->span, "unknown %s '%s'", key->name, node->text);
    const char *const likely = likely_choice(node->text, key);
    advise(reader->diagnostics, "%sthe choices are %s%s",
           likely ? format(reader->arena, "did you mean '%s'? In all, ", likely) : "",
           text_string(&choices),
           key->form == FORM_CHOICE_OR_NUMBER || key->form == FORM_BORDER ? ", or a number" : "");
    return otherwise;
}
