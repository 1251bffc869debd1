/* What the parsers of expressions and of statements share. Each function returns NULL, or false,
 * after an error. */
#ifndef READ_PARSING_H
#define READ_PARSING_H

#include "read/lexer.h"
#include "read/parser.h"

typedef struct Parser {
    Diagnostics *diagnostics;
    Arena *arena;
    Lexer lexer;
    Token token;
    Span previous;
    int brackets;       /* open ones, inside which a newline ends nothing */
    int depth, nesting; /* of expressions, and of statements */
    const Map *declared;
    Map locals;
} Parser;

Parser start_parser(Diagnostics *diagnostics, const Node *scalar, const Map *declared);
Token advance(Parser *parser);

static inline bool is(const Parser *parser, const char *text)
{
    return equal(parser->token.text, text);
}

static inline bool is_on_new_line(const Parser *parser)
{
    return parser->token.follows_newline && parser->brackets == 0;
}

/* Takes a token that would continue what has been read so far. */
bool accept(Parser *parser, const char *text);
bool expect(Parser *parser, const char *text);

/* Reports what stands in the place of `what`. */
Expr *expected(Parser *parser, const char *what);

/* An expression or a statement. Past the limit, no further statement is parsed. */
void count_term(Parser *parser);
Expr *new_expr(Parser *parser, ExprKind kind, const Token *head);
Expr *parse_expression(Parser *parser);
Expr *parse_postfix(Parser *parser);

#endif
