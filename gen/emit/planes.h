/* The functions that move an op's views on to one plane. Both back ends call them. */
#ifndef EMIT_PLANES_H
#define EMIT_PLANES_H

#include "emit/elements.h"

/* For the kernel at `index`. */
const char *entry_symbol(Namer *file, const Program *program, int index);

/* Sets the op's `sheets`, and its `entries` for each device. */
void add_entries(OpBuilder *builder, Data *op);

#endif
