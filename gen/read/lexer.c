#include "read/lexer.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "read/encoding.h"

/* Longest first. */
static const char *const symbols[] = {
    "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=",
    "%=",  "&=",  "|=", "^=", "+",  "-",  "*",  "/",  "%",  "&",  "|",  "^",  "~",  "!",
    "<",   ">",   "=",  "?",  ":",  ";",  ",",  ".",  "(",  ")",  "[",  "]",  "{",  "}"};

typedef struct Mistake {
    const char *text, *problem, *advice;
} Mistake;

static const Mistake mistakes[] = {
    {"//", "'//' could mean a comment or a division",
     "start a comment with '#', and divide with '/'"},
    {"/*", "'/*' does not start a comment here", "start a comment with '#'"},
    {"**", "'**' is not an operator", "write pow(x, y), or x * x"},
    {"++", "'++' cannot stand in an expression", "write 'n++' as a statement of its own"},
    {"--", "'--' cannot stand in an expression",
     "write 'n--' as a statement of its own, or put a space between two minus signs"},
};

Lexer start_lexer(Diagnostics *diagnostics, const Node *scalar)
{
    const uint32_t *const offsets = map_scalar(diagnostics, scalar);
    return (Lexer){.diagnostics = diagnostics,
                   .text = scalar->text,
                   .offsets = offsets,
                   .previous_end = offsets[0]};
}

static void skip_blanks(Lexer *lexer, Token *token)
{
    bool is_in_comment = false;
    for (; lexer->text[lexer->at]; lexer->at++) {
        const char c = lexer->text[lexer->at];
        const bool is_fold =
            c == ' ' && lexer->diagnostics->source[lexer->offsets[lexer->at]] == '\n';
        if (c == '\n' || c == '\r' || is_fold) {
            token->follows_newline |= !is_fold;
            token->follows_fold |= is_fold;
            is_in_comment = false;
        } else if (c == '#') {
            is_in_comment = true;
        } else if (!is_in_comment && !is_blank(c)) {
            break;
        }
    }
}

/* Takes in every letter that follows, so that `2x` is one malformed number. */
static size_t number_length(const char *text)
{
    const bool is_hex = text[0] == '0' && (text[1] | 0x20) == 'x';
    size_t length = 1;
    while (is_name_char(text[length]) || text[length] == '.' ||
           ((text[length] == '+' || text[length] == '-') &&
            (text[length - 1] | 0x20) == (is_hex ? 'p' : 'e')))
        length++;
    return length;
}

static size_t measure(const char *text, Token *token)
{
    size_t length = 1;
    if (is_name_start(*text)) {
        token->kind = TOKEN_NAME;
        while (is_name_char(text[length]))
            length++;
        return length;
    }
    if (is_digit(*text) || (*text == '.' && is_digit(text[1]))) {
        token->kind = TOKEN_NUMBER;
        return number_length(text);
    }
    token->kind = TOKEN_BAD;
    for (int k = 0; k < COUNT_OF(mistakes); k++)
        if (starts_with(text, mistakes[k].text))
            return strlen(mistakes[k].text);
    for (int k = 0; k < COUNT_OF(symbols); k++) {
        if (*text == *symbols[k] && starts_with(text, symbols[k])) {
            token->kind = TOKEN_SYMBOL;
            token->text = symbols[k];
            return strlen(symbols[k]);
        }
    }
    while (is_utf8_continuation(text[length]))
        length++;
    return length;
}

Token next_token(Lexer *lexer)
{
    Token token = {.kind = TOKEN_END};
    skip_blanks(lexer, &token);
    const char *const text = lexer->text + lexer->at;
    if (!*text) {
        token.text = "";
        token.span = (Span){lexer->previous_end, lexer->previous_end};
        return token;
    }
    const size_t length = measure(text, &token);
    if (!token.text)
        token.text = arena_copy(lexer->diagnostics->arena, text, length);
    const uint32_t last = lexer->offsets[lexer->at + length - 1];
    token.span =
        (Span){lexer->offsets[lexer->at], last + (lexer->diagnostics->source[last] != '\0')};
    lexer->at += length;
    lexer->previous_end = token.span.end;
    return token;
}

void report_bad_token(Diagnostics *diagnostics, const Token *token)
{
    for (int k = 0; k < COUNT_OF(mistakes); k++) {
        if (equal(token->text, mistakes[k].text)) {
            report(diagnostics, token->span, "%s", mistakes[k].problem);
            advise(diagnostics, "%s", mistakes[k].advice);
            return;
        }
    }
    if (report_lookalike(diagnostics, token->span))
        return;
    report(diagnostics, token->span, "the character '%s' has no meaning in an expression",
           token->text);
    if ((unsigned char)*token->text >= 0x80)
        advise(diagnostics, "names and operators are ASCII");
}

static bool report_malformed(Diagnostics *diagnostics, const Token *token)
{
    report(diagnostics, token->span, "'%s' is not a number", token->text);
    advise(diagnostics,
           "numbers look like 12, 12u, 0xff, 1.5, 1e-3 or 1.5f; a product needs its '*'");
    return false;
}

static bool read_real(Diagnostics *diagnostics, const Token *token, Number *number)
{
    char *end = NULL;
    number->is_real = true;
    number->real = strtod(token->text, &end);
    number->has_suffix = equal_ignoring_case(end, "f");
    if (*end && !number->has_suffix)
        return report_malformed(diagnostics, token);
    if (number->has_suffix)
        number->real = strtof(token->text, NULL);
    if (isinf(number->real)) {
        report(diagnostics, token->span, "'%s' is too large for %s", token->text,
               number->has_suffix ? "float32" : "float64");
        advise(diagnostics, "write inf for infinity");
    }
    return !isinf(number->real);
}

bool read_number(Diagnostics *diagnostics, const Token *token, Number *number)
{
    const char *const text = token->text;
    const bool is_hex = text[0] == '0' && (text[1] | 0x20) == 'x';
    *number = (Number){0};
    if (strpbrk(text, is_hex ? "pP" : ".eEfF"))
        return read_real(diagnostics, token, number);
    char *end = NULL;
    errno = 0;
    number->integer = strtoull(text, &end, is_hex ? 16 : 10);
    number->has_suffix = equal_ignoring_case(end, "u");
    if (*end && !number->has_suffix)
        return report_malformed(diagnostics, token);
    if (errno == ERANGE) {
        report(diagnostics, token->span, "'%s' does not fit in 64 bits", text);
        return false;
    }
    if (text[0] == '0' && is_digit(text[1])) {
        report(diagnostics, token->span, "'%s' has a leading zero, which C would read as octal",
               text);
        advise(diagnostics, "write %llu, or use hex", (unsigned long long)number->integer);
        return false;
    }
    return true;
}
