/* The kernel that takes all slices of a recurrence. */
#ifndef EMIT_STRANDS_H
#define EMIT_STRANDS_H

#include "emit/elements.h"

/* Adds the list `strands`, which has a record if the part has those. */
void add_strands(OpBuilder *builder, Data *op);

/* A store or a feed. */
void print_result_in_strand(Printer *printer, const Statement *statement);

#endif
