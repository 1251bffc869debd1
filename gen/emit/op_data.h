/* Template data for one op. */
#ifndef EMIT_OP_DATA_H
#define EMIT_OP_DATA_H

#include "emit/declarations.h"
#include "ir/routine.h"

/* `plans` are those of its parts. */
/* Returns the name of its C function. */
const char *fill_op_data(SpecBuilder *spec, Data *record, const Routine *routine, Plans plans);

#endif
