/* libyaml says what its scanner met. These messages say what the user probably typed. */
#include "read/encoding.h"
#include "read/yaml_tree.h"

/* The line at `offset`, without a comment. */
static Span line_at(const char *source, uint32_t offset)
{
    Span line = {offset, offset};
    while (line.start > 0 && source[line.start - 1] != '\n')
        line.start--;
    for (line.end = line.start; source[line.end] && source[line.end] != '\n'; line.end++)
        if (source[line.end] == '#' && (line.end == line.start || is_blank(source[line.end - 1])))
            break;
    return line;
}

static bool holds(const char *source, Span span, char c)
{
    return memchr(source + span.start, c, span.end - span.start) != NULL;
}

static bool report_tab(Diagnostics *diagnostics, Span line)
{
    const uint32_t tab = line.start + (uint32_t)strspn(diagnostics->source + line.start, " ");
    if (diagnostics->source[tab] != '\t')
        return false;
    report(diagnostics, (Span){tab, tab + 1},
           "this line is indented with a tab, which YAML does not allow");
    advise(diagnostics, "indent with spaces");
    return true;
}

/* `rows:4` is one word to YAML, and the error then comes on the next line. */
static bool report_tight_colon(Diagnostics *diagnostics, Span line)
{
    const char *const source = diagnostics->source;
    const uint32_t key = line.start + (uint32_t)strspn(source + line.start, " ");
    uint32_t colon = key;
    while (is_name_char(source[colon]))
        colon++;
    if (colon == key || source[colon] != ':' || !source[colon + 1] || is_blank(source[colon + 1]))
        return false;
    report(diagnostics, (Span){colon, colon + 1}, "YAML needs a space after the colon of a key");
    advise(diagnostics, "write '%.*s: ...'", (int)(colon - key), source + key);
    return true;
}

void report_yaml_error(Diagnostics *diagnostics, const char *problem, uint32_t offset,
                       const char *context, uint32_t context_offset)
{
    const char *const source = diagnostics->source;
    const Span line = line_at(source, offset);
    const Span previous = line_at(source, line.start ? line.start - 1 : 0);
    const Span suspects[] = {line, line_at(source, context_offset), previous};
    const bool is_in_brackets = context && strstr(context, "flow");
    if (!is_in_brackets && report_tab(diagnostics, line))
        return;
    for (int k = 0; k < COUNT_OF(suspects); k++) {
        const bool is_doc = starts_with(
            source + suspects[k].start + strspn(source + suspects[k].start, " "), "doc: ");
        if ((!is_doc && report_lookalike(diagnostics, suspects[k])) ||
            report_tight_colon(diagnostics, suspects[k]))
            return;
    }

    const Span here = {offset, offset + 1};
    const bool is_colon = starts_with(problem, "mapping values are not allowed");
    const bool is_statement = holds(source, (Span){line.start, offset}, '=');
    if (starts_with(source + line.start, "```")) {
        report(diagnostics, line, "this is a Markdown code fence, not YAML");
        advise(diagnostics, "delete the lines that start with ```");
    } else if (is_colon && is_statement) {
        report(diagnostics, here, "YAML takes this ':' as the end of a key");
        advise(diagnostics, "write where(c, a, b) for c ? a : b, or " BLOCK_ADVICE);
    } else if (is_colon) {
        report(diagnostics, here, "YAML does not expect a ':' here");
        advise(diagnostics, "check the indentation, and put text that holds ': ' in quotes");
    } else if (is_in_brackets && is_statement) {
        report(diagnostics, here, "between { } or [ ], YAML takes this character as its own");
        advise(diagnostics, "use quotes, or " BLOCK_ADVICE);
    } else if (context && (is_in_brackets || strstr(context, "quoted scalar")) &&
               !strstr(problem, "escape")) {
        report(diagnostics, (Span){context_offset, context_offset + 1},
               "invalid YAML in what opens here: %s", problem);
        advise(diagnostics, "look for a missing comma, or a bracket or quote that is not closed");
    } else {
        const bool is_keyless = strstr(problem, "expected ':'") != NULL;
        report(diagnostics, is_keyless ? (Span){context_offset, context_offset + 1} : here,
               "invalid YAML: %s", problem);
        if (strstr(problem, "escape"))
            advise(diagnostics,
                   "use single quotes, where a backslash is itself and any character can be typed");
        else
            advise(diagnostics, "check the indentation. If this is part of an op, " BLOCK_ADVICE);
    }
}
