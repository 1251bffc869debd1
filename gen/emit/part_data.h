/* Template data for one part of an op. */
#ifndef EMIT_PART_DATA_H
#define EMIT_PART_DATA_H

#include "emit/declarations.h"
#include "emit/gpu_kernels.h"

/* Its c2d_axis. */
const char *axis_constant(Scope scope);

/* Returns the names that its code has chosen. */
Namer fill_part_data(SpecBuilder *spec, Data *record, const Plan *plan);

#endif
