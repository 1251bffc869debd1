#ifndef EMIT_SELECTIONS_H
#define EMIT_SELECTIONS_H

#include "emit/elements.h"

/* Adds the list `selection`, which has a record if a selection may compute the part's keys. */
void add_selection(OpBuilder *builder, Data *op);

#endif
