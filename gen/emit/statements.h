/* A stage's statements as the body of its element function. */
#ifndef EMIT_STATEMENTS_H
#define EMIT_STATEMENTS_H

#include "emit/expressions.h"

const char *print_body(Printer *printer);

enum { INDENT = 4 };

/* `quoted` is the spec's statement that the block is part of. */
void print_block(Printer *printer, Block block, const Stmt *quoted);
void print_statement(Printer *printer, const Statement *statement);

/* Up to the opening brace. `pragma` may be NULL. */
void print_loop_head(Printer *printer, const Statement *statement, const char *pragma);

/* Quotes the spec's statement, unless that is `*quoted` already. */
void quote_source(Printer *printer, const Statement *statement, const Stmt **quoted);

#endif
