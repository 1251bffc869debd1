/* Template data for a spec's sizes. */
#ifndef EMIT_SIZES_H
#define EMIT_SIZES_H

#include "emit/naming.h"
#include "schedule/plan.h"
#include "support/data.h"

typedef struct Sizes {
    Namer *file;
    Data *list;  /* each after those that it is derived from */
    Map symbols; /* of those that are listed, by their addresses */
    const Plans *plans;
} Sizes;

/* Whether they are row lengths that a filter sets. */
bool is_set_by_filter(const Plans *plans, const Size *size);

/* Lists the size, and returns the name of its c2d_size. */
const char *size_symbol(Sizes *sizes, const Size *size);

/* The same for a domain's planes, or "" if it has none. */
const char *planes_symbol(Sizes *sizes, Domain domain);

#endif
