/* A part's stencil, as the function that a chain's kernel calls for a brick. */
#ifndef EMIT_LINKS_H
#define EMIT_LINKS_H

#include "emit/elements.h"

const char *link_symbol(Namer *file, const Program *part);

/* Adds the list `link`, which has a record if some chain runs the part. */
void add_link(OpBuilder *builder, Data *op);

const char *print_near_read(Printer *printer, const Value *read);
void print_store_to_cell(Printer *printer, const Statement *store);

#endif
