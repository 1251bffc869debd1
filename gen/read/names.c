#include "read/names.h"

#include "read/encoding.h"
#include "support/embedded.h"

enum { LONGEST_NAME = 255 };

/* A list is words separated by blanks, after a heading of lines that start with '#'. */
static Map load_list(Arena *arena, const char *file_name)
{
    const char *text = find_named_text(embedded_files, file_name);
    while (*text == '#')
        text += strcspn(text, "\n") + 1;
    Map words = {.arena = arena};
    for (char *word = arena_copy(arena, text, strlen(text)); *word;) {
        char *const end = word + strcspn(word, " \n");
        const bool is_last = !*end;
        *end = '\0';
        if (*word)
            map_put(&words, word, word);
        word = end + !is_last;
    }
    return words;
}

const ReservedNames *load_reserved_names(Arena *arena)
{
    ReservedNames *const reserved = NEW(arena, ReservedNames);
    *reserved = (ReservedNames){load_list(arena, "keywords.txt"), load_list(arena, "macros.txt"),
                                load_list(arena, "symbols.txt"), load_list(arena, "headers.txt")};
    return reserved;
}

static bool is_identifier(const char *name)
{
    for (const char *c = name; *c; c++)
        if (!is_name_char(*c))
            return false;
    return is_name_start(*name);
}

static bool has_runtime_prefix(const char *name)
{
    return starts_with(name, "c2d_") || starts_with(name, "C2D_");
}

static const char *objection_to(const ReservedNames *reserved, const char *name)
{
    if (equal(name, "i") || equal(name, "j"))
        return "it is an element's index";
    if (equal(name, "let") || equal(name, "and") || equal(name, "or") || equal(name, "not"))
        return "it is a word of the spec language";
    if (map_get(&reserved->keywords, name))
        return "it is a keyword or basic type of C or C++";
    if (map_get(&reserved->macros, name))
        return "it is a macro of the compiler, the C library or CUDA";
    if (*name == '_')
        return "names that start with '_' belong to the compiler";
    if (has_runtime_prefix(name))
        return "names that start with 'c2d_' belong to the runtime";
    return strlen(name) > LONGEST_NAME ? "it is longer than the limit of 255 characters" : NULL;
}

bool check_name(Diagnostics *diagnostics, const ReservedNames *reserved, const char *name,
                Span span)
{
    if (!is_identifier(name)) {
        if (report_lookalike(diagnostics, span))
            return false;
        report(diagnostics, span, "'%s' is not a valid name", name);
        if (strchr(name, '='))
            advise(diagnostics, "an op needs a name before its statements, as in 'add: c = a + b'");
        else
            advise(diagnostics,
                   "a name is ASCII letters, digits and '_', and starts with a letter");
        return false;
    }
    const char *const objection = objection_to(reserved, name);
    if (objection) {
        report(diagnostics, span, "'%s' cannot be a name: %s", name, objection);
        advise(diagnostics, "choose another name");
    }
    return !objection;
}

bool is_reserved_symbol(const ReservedNames *reserved, const char *symbol)
{
    return has_runtime_prefix(symbol) || map_get(&reserved->keywords, symbol) ||
           map_get(&reserved->macros, symbol) || map_get(&reserved->symbols, symbol);
}

const char *identifier_from(Arena *arena, const char *stem)
{
    Text name = {.arena = arena};
    for (const char *c = stem; *c; c++) {
        if (!name.length && is_digit(*c))
            text_add(&name, "spec_");
        if (is_name_char(*c) && (name.length || *c != '_'))
            text_add_char(&name, *c);
        else if (name.length && is_name_char(c[1]))
            text_add_char(&name, '_');
    }
    return name.length ? text_string(&name) : "spec";
}
