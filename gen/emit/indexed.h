/* Indexed stores, as statements of an element function. */
#ifndef EMIT_INDEXED_H
#define EMIT_INDEXED_H

#include "emit/expressions.h"

/* Prints the test that the target has the element, with its opening brace. */
void print_element_test(Printer *printer, const Statement *at);
/* These two come inside those braces. */
void print_element_search(Printer *printer, const Statement *at);
/* Stores to `scalar`, or combines with it. */
void print_update(Printer *printer, const Statement *store, const char *scalar);
void print_indexed_store(Printer *printer, const Statement *store);

/* `total` and `term` folded into one, as C. Both have the type `type`, in which it computes. */
const char *print_fold(Arena *arena, Fold fold, const Type *type, const char *total,
                       const char *term);

#endif
