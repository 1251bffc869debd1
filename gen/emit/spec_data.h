/* The data that templates/ is filled from. */
#ifndef EMIT_SPEC_DATA_H
#define EMIT_SPEC_DATA_H

#include "ir/routine.h"
#include "schedule/plan.h"
#include "support/data.h"

typedef struct Compiled {
    const Spec *spec;
    Routines routines;
    Plans plans; /* of all their parts, in that order */
} Compiled;

Data *spec_data(Arena *arena, const Compiled *compiled);

#endif
