#include "support/layout.h"

enum { MARGIN = 100, CONTINUATION = 4, DEEPEST_ALIGNMENT = 64, MOST_GROUPS = 64 };

typedef struct Writer {
    Text out;
    size_t line_start;
    size_t indents[MOST_GROUPS]; /* of each open group, and first that of the line as it came */
    int depth;
} Writer;

/* Up to the next gap that is not in a deeper group, or with `is_first_word` any gap. */
static size_t width_ahead(const char *text, bool is_first_word)
{
    size_t width = 0;
    int depth = 0;
    for (int shallowest = 0; *text && *text != '\n' && width <= MARGIN; text++) {
        if (*text == *GAP && (is_first_word || depth <= shallowest))
            break;
        depth += (*text == *GROUP) - (*text == *END_GROUP);
        shallowest = depth < shallowest ? depth : shallowest;
        width += *text != *GROUP && *text != *END_GROUP && !is_utf8_continuation(*text);
    }
    return width;
}

/* The longest piece of the group that starts at `text`, between any two gaps. */
static size_t widest_word(const char *text)
{
    size_t widest = width_ahead(text, true);
    for (int depth = 1, seen = 0; depth > 0 && *text && seen < 8 * MARGIN; text++, seen++) {
        depth += (*text == *GROUP) - (*text == *END_GROUP);
        const size_t width = *text == *GAP ? width_ahead(text + 1, true) : 0;
        widest = width > widest ? width : widest;
    }
    return widest;
}

static size_t column_of(const Writer *writer) { return writer->out.length - writer->line_start; }

static size_t *indent_of(Writer *writer)
{
    return &writer->indents[writer->depth < MOST_GROUPS ? writer->depth : MOST_GROUPS - 1];
}

static void break_line(Writer *writer)
{
    while (writer->out.bytes[writer->out.length - 1] == ' ')
        writer->out.bytes[--writer->out.length] = '\0';
    text_add_char(&writer->out, '\n');
    writer->line_start = writer->out.length;
    text_add_spaces(&writer->out, *indent_of(writer));
}

/* A group that is too cramped where it stands starts on a line of its own. */
static void open_group(Writer *writer, const char *text)
{
    const size_t column = column_of(writer);
    const size_t hanging = *indent_of(writer) + CONTINUATION;
    writer->depth++;
    *indent_of(writer) = column;
    if (column > hanging + CONTINUATION && hanging < DEEPEST_ALIGNMENT &&
        column + width_ahead(text - 1, false) > MARGIN &&
        (column > DEEPEST_ALIGNMENT || column + widest_word(text) > MARGIN)) {
        *indent_of(writer) = hanging;
        break_line(writer);
    }
}

const char *lay_out(Arena *arena, const char *marked)
{
    Writer writer = {.out.arena = arena};
    for (const char *at = marked; *at;) {
        if (column_of(&writer) == 0)
            writer.indents[0] = strspn(at, " ");
        const size_t plain = strcspn(at, "\n" GROUP GAP END_GROUP);
        text_add_bytes(&writer.out, at, plain);
        at += plain;
        if (*at == '\n') {
            text_add_char(&writer.out, '\n');
            writer.line_start = writer.out.length;
        } else if (*at == *GROUP) {
            open_group(&writer, at + 1);
        } else if (*at == *END_GROUP) {
            writer.depth -= writer.depth > 0;
        } else if (*at && column_of(&writer) + 1 + width_ahead(at + 1, false) > MARGIN) {
            break_line(&writer);
        } else if (*at) {
            text_add_char(&writer.out, ' ');
        }
        at += *at != '\0';
    }
    return text_string(&writer.out);
}
