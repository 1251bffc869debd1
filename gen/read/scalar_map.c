/* libyaml tells where a scalar starts, but not where each of its characters stood before quotes,
 * escapes and indentation were taken out. Walking the text and the source together finds that. */
#include "read/yaml_tree.h"

/* Past an anchor, a tag, an opening quote or a block's header. */
static uint32_t content_start(const char *source, const Node *scalar)
{
    uint32_t at = scalar->span.start;
    while (at < scalar->span.end && (source[at] == '&' || source[at] == '!')) {
        at += (uint32_t)strcspn(source + at, " \t\n");
        at += (uint32_t)strspn(source + at, " \t\n");
    }
    if (scalar->style == '|' || scalar->style == '>')
        return at + (uint32_t)strcspn(source + at, "\n");
    return scalar->style ? at + 1 : at;
}

static uint32_t escape_length(char letter)
{
    return letter == 'x' ? 4 : letter == 'u' ? 6 : letter == 'U' ? 10 : 2;
}

const uint32_t *map_scalar(Diagnostics *diagnostics, const Node *scalar)
{
    const char *const source = diagnostics->source;
    const char *const text = scalar->text;
    const uint32_t end = scalar->span.end;
    const bool has_escapes = scalar->style == '"';
    uint32_t *const offsets =
        arena_alloc(diagnostics->arena, (scalar->bytes + 1) * sizeof *offsets);
    uint32_t at = content_start(source, scalar);
    uint32_t k = 0;
    while (text[k] && at < end) {
        if (has_escapes && source[at] == '\\' && source[at + 1] == '\n') {
            at += 2 + (uint32_t)strspn(source + at + 2, " \t");
        } else if (has_escapes && source[at] == '\\') {
            /* An escaped blank may have been taken already, with the blanks before it. */
            if (is_blank(text[k]) || !strchr("nt \t", source[at + 1])) {
                do
                    offsets[k++] = at;
                while (is_utf8_continuation(text[k]));
            }
            at += escape_length(source[at + 1]);
        } else if (is_blank(source[at])) {
            /* Blanks that stand for a line break point at it, even where YAML folded it away. */
            uint32_t place = at;
            for (; at < end && is_blank(source[at]); at++)
                if (source[at] == '\n' && source[place] != '\n')
                    place = at;
            while (is_blank(text[k]))
                offsets[k++] = place;
        } else {
            offsets[k++] = at;
            at += scalar->style == '\'' && source[at] == '\'' ? 2 : 1;
        }
    }
    for (; k <= scalar->bytes; k++)
        offsets[k] = at < end ? at : end;
    return offsets;
}
