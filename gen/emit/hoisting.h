/* What a trip of a jammed loop works out before its loop over the elements. */
#ifndef EMIT_HOISTING_H
#define EMIT_HOISTING_H

#include "emit/expressions.h"

/* Declares there what the value needs, and returns how an element says it. It returns NULL for a
 * value that each element must compute by itself. */
const char *print_hoisted(Printer *printer, const Value *value);

#endif
