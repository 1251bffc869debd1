#ifndef EMIT_EXPLAIN_H
#define EMIT_EXPLAIN_H

#include "emit/spec_data.h"

/* The data for the template of `--explain`. */
Data *explanation_data(Arena *arena, const Compiled *compiled);

#endif
