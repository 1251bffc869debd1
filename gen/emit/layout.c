#include "emit/layout.h"

enum {
    MARGIN = 100,
    COMMENT_MARGIN = 92,
    CONTINUATION = 4,
    DEEPEST_ALIGNMENT = 56,
    MOST_BRACKETS = 64
};

/* Compilers warn of these, since they can reorder the code that a reader sees. */
static bool is_bidirectional_control(uint32_t code)
{
    return (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) ||
           code == 0x200e || code == 0x200f || code == 0x061c;
}

/* A comment's opening or end, or a trigraph. */
static bool forms_token(char previous, char next)
{
    return (previous == '*' && next == '/') || (previous == '/' && next == '*') ||
           (previous == '?' && next == '?');
}

static const char *defused(Arena *arena, const char *text, bool keep_newlines)
{
    Text out = {.arena = arena};
    for (int length = 0; *text; text += length ? length : 1) {
        uint32_t code = 0;
        length = utf8_decode(text, &code);
        if (!length || is_bidirectional_control(code))
            code = 0xfffd;
        else if ((code < ' ' && !(keep_newlines && code == '\n')) || (code >= 0x7f && code < 0xa0))
            code = ' ';
        if (out.length && code < 0x80 && forms_token(out.bytes[out.length - 1], (char)code))
            text_add_char(&out, ' ');
        text_add_code_point(&out, code);
    }
    return text_string(&out);
}

const char *harmless_line(Arena *arena, const char *text)
{
    char *const line = format(arena, "%s", defused(arena, text, false));
    for (char *c = strpbrk(line, "\"\\"); c; c = strpbrk(c + 1, "\"\\"))
        *c = *c == '"' ? '\'' : '|';
    return line;
}

const char *comment_text(Arena *arena, const char *text)
{
    Text out = {.arena = arena};
    size_t column = 0;
    text = defused(arena, text, true);
    for (text += strspn(text, " \n"); *text;) {
        const size_t gap = strspn(text, " \n");
        const size_t word = strcspn(text + gap, " \n");
        const char *const newline = memchr(text, '\n', gap);
        if (word && gap && (newline || column + word >= COMMENT_MARGIN)) {
            const bool is_paragraph =
                newline && memchr(newline + 1, '\n', gap - (size_t)(newline + 1 - text));
            text_add(&out, is_paragraph ? "\n *\n * " : "\n * ");
            column = 0;
        } else if (word && gap) {
            text_add_char(&out, ' ');
            column++;
        }
        text_add_bytes(&out, text + gap, word);
        column += word;
        text += gap + word;
    }
    return text_string(&out);
}

/* A line being broken. `columns` are where the text inside each open bracket starts. */
typedef struct Wrapper {
    size_t indent;
    size_t columns[MOST_BRACKETS];
    int depth;
    int open_templates;
    char previous;
    bool is_in_string;
} Wrapper;

static void step_over(Wrapper *wrapper, char c, size_t column)
{
    /* The operator < always follows a space or another <. */
    const bool opens_template = c == '<' && !strchr(" <", wrapper->previous);
    const bool closes_template = c == '>' && wrapper->open_templates > 0;
    wrapper->previous = c;
    wrapper->is_in_string ^= c == '"';
    if (wrapper->is_in_string)
        return;
    wrapper->open_templates += opens_template - closes_template;
    if ((opens_template || strchr("([{", c)) && wrapper->depth < MOST_BRACKETS)
        wrapper->columns[wrapper->depth++] = column + 1;
    else if ((closes_template || strchr(")]}", c)) && wrapper->depth > 0)
        wrapper->depth--;
}

/* How bad a break is at the space `at`, or -1 where there can be none. */
static int badness(const Wrapper *wrapper, const char *at)
{
    if (*at != ' ' || wrapper->is_in_string)
        return -1;
    const bool follows_operator =
        strchr("+-*/%|&<>", at[-1]) && (at[-2] == ' ' || (at[-2] == at[-1] && at[-3] == ' '));
    const int kind = at[-1] == ','                                    ? 0
                     : (at[1] == '?' || at[1] == ':') && at[2] == ' ' ? 1
                     : follows_operator                               ? 2 + !strchr("+-|&", at[-1])
                     : at[-1] == '=' && at[-2] == ' '                 ? 7
                                                                      : -1;
    return kind < 0 ? -1 : 4 * (wrapper->depth + 2 * wrapper->open_templates) + kind;
}

/* Where to break the rest of a line that starts at `column`, or `length` for nowhere. */
static size_t find_break(Wrapper wrapper, const char *line, size_t length, size_t column)
{
    size_t best = length;
    int least = INT32_MAX;
    for (size_t at = 0;
         at < length && column + length > MARGIN && (column + at <= MARGIN || best == length);
         at++) {
        /* A break early in the line gains little, so it counts as worse. */
        const int here = at >= 3 ? badness(&wrapper, line + at) : -1;
        const int weighed = here + (column + at < MARGIN / 2 ? 4 : 0);
        if (here >= 0 && weighed <= least) {
            best = at;
            least = weighed;
        }
        step_over(&wrapper, line[at], column + at);
    }
    return best;
}

static void wrap_line(Text *out, const char *line, size_t length)
{
    Wrapper wrapper = {.indent = strspn(line, " ")};
    for (size_t column = 0;;) {
        const size_t end = find_break(wrapper, line, length, column);
        text_add_bytes(out, line, end);
        if (end == length)
            return;
        for (size_t at = 0; at < end; at++)
            step_over(&wrapper, line[at], column + at);
        const size_t aligned = wrapper.depth ? wrapper.columns[wrapper.depth - 1] : 0;
        column = aligned && aligned <= DEEPEST_ALIGNMENT
                     ? aligned
                     : wrapper.indent + (wrapper.depth ? 2 * CONTINUATION : CONTINUATION);
        text_add_char(out, '\n');
        text_add_spaces(out, column);
        wrapper.previous = ' ';
        line += end + 1;
        length -= end + 1;
    }
}

const char *wrap_code(Arena *arena, const char *code)
{
    Text out = {.arena = arena};
    while (*code) {
        const size_t length = strcspn(code, "\n");
        const char *const start = code + strspn(code, " ");
        const bool is_code = *start != '#' && *start != '/' && !starts_with(start, "* ");
        if (is_code && length > MARGIN)
            wrap_line(&out, code, length);
        else
            text_add_bytes(&out, code, length);
        text_add_char(&out, '\n');
        code += length + (code[length] == '\n');
    }
    return text_string(&out);
}
