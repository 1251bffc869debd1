#include "emit/comments.h"

enum { COMMENT_MARGIN = 92 };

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
