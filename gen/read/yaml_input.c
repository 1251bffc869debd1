#include "read/yaml_input.h"

#include "support/map.h"

enum { MOST_USED_DIRECTIVES = 100 };

uint32_t offset_of(YamlCursor *cursor, yaml_mark_t mark)
{
    const char *const source = cursor->source;
    for (; cursor->character < mark.index && source[cursor->offset]; cursor->character++)
        while (is_utf8_continuation(source[++cursor->offset])) {
        }
    for (; cursor->character > mark.index; cursor->character--)
        while (is_utf8_continuation(source[--cursor->offset])) {
        }
    return cursor->offset;
}

void start_yaml_parser(yaml_parser_t *parser, const char *text)
{
    if (!yaml_parser_initialize(parser))
        exit_out_of_memory();
    yaml_parser_set_input_string(parser, (const unsigned char *)text, strlen(text));
}

typedef struct Directive {
    const char *handle;
    uint32_t offset;
} Directive;

typedef LIST(Directive) Directives;

/* It stops where parsing will: at an error, or where brackets nest too deeply. */
static void scan_tags(Arena *arena, const char *source, Directives *directives, Map *used)
{
    yaml_parser_t scanner;
    YamlCursor cursor = {source, 0, 0};
    start_yaml_parser(&scanner, source);
    yaml_token_t token;
    for (bool goes_on = true; goes_on && yaml_parser_scan(&scanner, &token);) {
        if (token.type == YAML_TAG_DIRECTIVE_TOKEN) {
            Directive *const directive = NEW(arena, Directive);
            *directive = (Directive){format(arena, "%s", token.data.tag_directive.handle),
                                     offset_of(&cursor, token.start_mark)};
            PUSH(arena, *directives, directive);
        } else if (token.type == YAML_TAG_TOKEN) {
            map_put(used, format(arena, "%s", token.data.tag.handle), source);
        }
        goes_on = token.type != YAML_STREAM_END_TOKEN && scanner.flow_level <= 2 * DEEPEST_NESTING;
        yaml_token_delete(&token);
    }
    if (scanner.error == YAML_MEMORY_ERROR)
        exit_out_of_memory();
    yaml_parser_delete(&scanner);
}

const char *without_idle_directives(Diagnostics *diagnostics)
{
    const char *const source = diagnostics->source;
    if (!strstr(source, "%TAG"))
        return source;
    Directives directives = {0};
    Map used = {.arena = diagnostics->arena};
    scan_tags(diagnostics->arena, source, &directives, &used);
    char *const text = arena_copy(diagnostics->arena, source, strlen(source));
    int count = 0;
    FOR_EACH (Directive, directive, directives) {
        if (!map_get(&used, directive->handle)) {
            text[directive->offset] = '#';
        } else if (++count > MOST_USED_DIRECTIVES) {
            report(diagnostics, (Span){directive->offset, directive->offset + 4},
                   "the tags use more than the limit of %d %%TAG directives", MOST_USED_DIRECTIVES);
            advise(diagnostics, "a spec needs no tags: remove them");
            return NULL;
        }
    }
    return text;
}
