/* The data that templates/ is filled from. */
#ifndef EMIT_SPEC_DATA_H
#define EMIT_SPEC_DATA_H

#include "schedule/plan.h"
#include "support/data.h"

Data *spec_data(Arena *arena, const Spec *spec, const Plans *plans);

#endif
