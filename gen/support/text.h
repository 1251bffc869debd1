/* A growing string, and small questions about strings. */
#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include <string.h>

#include "support/arena.h"

typedef struct Text {
    Arena *arena;
    char *bytes;
    size_t length, capacity;
} Text;

void text_add_bytes(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_add_char(Text *text, char c);
void text_add_spaces(Text *text, size_t count);
void text_add_code_point(Text *text, uint32_t code_point);
void text_printf(Text *text, const char *pattern, ...) PRINTF_LIKE(2);

/* Adds `item`, after `separator` unless the text is empty. */
void text_add_item(Text *text, const char *separator, const char *item);
const char *text_string(const Text *text);

static inline bool equal(const char *a, const char *b) { return strcmp(a, b) == 0; }
bool equal_ignoring_case(const char *a, const char *b);
bool starts_with(const char *string, const char *prefix);

/* Whether `word` is among the space-separated `words`, in any letter case. */
bool is_one_of(const char *word, const char *words);

static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\n'; }
static inline bool is_name_start(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}
static inline bool is_name_char(char c) { return is_name_start(c) || is_digit(c); }
static inline bool is_utf8_continuation(char c) { return ((unsigned char)c & 0xc0) == 0x80; }

/* Decodes one character of a NUL-terminated string. Returns its length, or 0 if it is not UTF-8. */
int utf8_decode(const char *bytes, uint32_t *code_point);

/* Finds the nearest of several candidates to a misspelt word. */
typedef struct Suggestion {
    const char *word;
    const char *best; /* NULL while none is near enough */
    int distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);

#endif
