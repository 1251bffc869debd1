/* A stage's statements as the body of its element function. */
#ifndef EMIT_STATEMENTS_H
#define EMIT_STATEMENTS_H

#include "emit/expressions.h"

const char *print_body(Printer *printer);

#endif
