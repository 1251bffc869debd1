/* The data that templates/ is filled from. */
#ifndef EMIT_SPEC_DATA_H
#define EMIT_SPEC_DATA_H

#include "ir/routine.h"
#include "schedule/plan.h"
#include "support/data.h"

typedef struct Compiled {
    const Spec *spec;
    Routines routines;
    Plans plans;           /* of all their parts, in that order */
    struct Compiled *next; /* the spec's next variant, or NULL */
} Compiled;

/* Whether the variant is the first with its choices for the names of types that the op depends on.
 * Only then do calls from outside come to it. */
bool is_entry(const Spec *variant, const Routine *routine);

Data *spec_data(Arena *arena, const Compiled *compiled);

#endif
