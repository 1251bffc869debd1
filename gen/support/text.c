#include "support/text.h"

#include <stdio.h>
#include <strings.h>

#include "support/numbers.h"

static char *extend(Text *text, size_t length)
{
    if (text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 32;
        char *const bytes = arena_alloc(text->arena, text->capacity);
        text->bytes = text->length ? memcpy(bytes, text->bytes, text->length) : bytes;
    }
    text->length += length;
    text->bytes[text->length] = '\0';
    return text->bytes + text->length - length;
}

void text_add_bytes(Text *text, const char *bytes, size_t length)
{
    memcpy(extend(text, length), bytes, length);
}
void text_add(Text *text, const char *string) { text_add_bytes(text, string, strlen(string)); }
void text_add_char(Text *text, char c) { *extend(text, 1) = c; }
void text_add_spaces(Text *text, size_t count) { memset(extend(text, count), ' ', count); }

void text_add_code_point(Text *text, uint32_t code_point)
{
    static const unsigned first_byte[] = {0x00, 0xc0, 0xe0, 0xf0};
    const int more = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    text_add_char(text, (char)(first_byte[more] | code_point >> 6 * more));
    for (int k = more - 1; k >= 0; k--)
        text_add_char(text, (char)(0x80 | (code_point >> 6 * k & 0x3f)));
}

void text_printf(Text *text, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    const size_t length = (size_t)vsnprintf(NULL, 0, pattern, arguments);
    va_end(arguments);
    va_start(arguments, pattern);
    vsnprintf(extend(text, length), length + 1, pattern, arguments);
    va_end(arguments);
}

void text_add_item(Text *text, const char *separator, const char *item)
{
    if (text->length)
        text_add(text, separator);
    text_add(text, item);
}

const char *text_string(const Text *text) { return text->bytes ? text->bytes : ""; }

bool equal_ignoring_case(const char *a, const char *b) { return strcasecmp(a, b) == 0; }

bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool is_one_of(const char *word, const char *words)
{
    const size_t length = strlen(word);
    while (*words) {
        const size_t next = strcspn(words, " ");
        if (next == length && strncasecmp(words, word, length) == 0)
            return true;
        words += next + (words[next] == ' ');
    }
    return false;
}

int utf8_decode(const char *bytes, uint32_t *code_point)
{
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned first = (unsigned char)bytes[0];
    const int more = (first >= 0xc0) + (first >= 0xe0) + (first >= 0xf0);
    *code_point = more ? first & 0x3fu >> more : first;
    if (is_utf8_continuation(bytes[0]) || first >= 0xf8)
        return 0;
    for (int k = 1; k <= more; k++) {
        if (!is_utf8_continuation(bytes[k]))
            return 0;
        *code_point = *code_point << 6 | ((unsigned char)bytes[k] & 0x3f);
    }
    const bool is_surrogate = *code_point >= 0xd800 && *code_point < 0xe000;
    return *code_point < smallest[more] || *code_point > 0x10ffff || is_surrogate ? 0 : more + 1;
}

enum { LONGEST_SUGGESTED = 40 };

/* Insertions, deletions, changes and swaps of neighbours, with letter case free. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int cost[LONGEST_SUGGESTED + 1][LONGEST_SUGGESTED + 1];
    for (int x = 0; x <= a_length; x++) {
        for (int y = 0; y <= b_length; y++) {
            if (x == 0 || y == 0) {
                cost[x][y] = x + y;
                continue;
            }
            const int change = strncasecmp(a + x - 1, b + y - 1, 1) != 0;
            cost[x][y] =
                smaller(cost[x - 1][y - 1] + change, smaller(cost[x - 1][y], cost[x][y - 1]) + 1);
            if (x > 1 && y > 1 && a[x - 1] == b[y - 2] && a[x - 2] == b[y - 1])
                cost[x][y] = smaller(cost[x][y], cost[x - 2][y - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

static bool is_anagram(const char *a, const char *b)
{
    return !a[strspn(a, b)] && !b[strspn(b, a)];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate)
{
    const size_t length = strnlen(suggestion->word, LONGEST_SUGGESTED + 1);
    const size_t candidate_length = strnlen(candidate, LONGEST_SUGGESTED + 1);
    if (length > LONGEST_SUGGESTED || candidate_length > LONGEST_SUGGESTED)
        return;
    const int distance =
        edit_distance(suggestion->word, (int)length, candidate, (int)candidate_length);
    /* In a short word, one changed letter makes another word: `mix` is no misspelling of `max`. */
    const bool is_changed = length == candidate_length && !is_anagram(suggestion->word, candidate);
    const int tolerated = length >= 8 ? 2 : length >= 4 || (length >= 2 && !is_changed) ? 1 : 0;
    if (distance <= tolerated && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
