/* Template data for a chain: its table in the .c file, and its kernel. */
#ifndef EMIT_CHAINS_H
#define EMIT_CHAINS_H

#include "emit/declarations.h"
#include "ir/chain.h"

/* Appends its record to the list, unless the file has one that is just like it. Returns the name of
 * its table. */
const char *add_chain(SpecBuilder *spec, Data *chains, const Routine *routine, const Chain *chain);

#endif
