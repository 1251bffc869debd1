/* The tokens of an op or a derived size, read one at a time. */
#ifndef READ_LEXER_H
#define READ_LEXER_H

#include "read/syntax.h"
#include "read/yaml_tree.h"

typedef enum TokenKind { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_SYMBOL, TOKEN_BAD } TokenKind;

typedef struct Token {
    TokenKind kind;
    const char *text;
    Span span;
    bool follows_newline;
    bool follows_fold; /* a line break that YAML has turned into a space */
} Token;

typedef struct Lexer {
    Diagnostics *diagnostics;
    const char *text;
    const uint32_t *offsets;
    size_t at;
    uint32_t previous_end;
} Lexer;

Lexer start_lexer(Diagnostics *diagnostics, const Node *scalar);

/* Reports nothing, so that the parser can look ahead with a copy of the lexer. */
Token next_token(Lexer *lexer);

/* Says what is wrong with a TOKEN_BAD. */
void report_bad_token(Diagnostics *diagnostics, const Token *token);

/* The value of a TOKEN_NUMBER. Returns false after reporting an error. */
bool read_number(Diagnostics *diagnostics, const Token *token, Number *number);

#endif
