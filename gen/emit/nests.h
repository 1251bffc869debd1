/* The function by which the runtime learns a nest's axes and tiles, for either device. */
#ifndef EMIT_NESTS_H
#define EMIT_NESTS_H

#include "emit/elements.h"

/* Sets `nest`, a list that has one record if a device takes boxes. */
void add_nest(OpBuilder *builder, Data *op);

#endif
