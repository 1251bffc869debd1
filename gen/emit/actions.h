/* The C function that runs an op's actions. */
#ifndef EMIT_ACTIONS_H
#define EMIT_ACTIONS_H

#include "emit/declarations.h"
#include "ir/routine.h"

/* A file-scope name for something of the op's. */
const char *routine_symbol(Namer *file, const Routine *routine, const char *suffix);

/* Sets what templates/c/actions.in needs, and returns the names within that function. */
Namer add_actions(SpecBuilder *spec, Data *record, const Routine *routine, Namer *part_names);

#endif
