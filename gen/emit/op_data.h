/* Template data for one op. */
#ifndef EMIT_OP_DATA_H
#define EMIT_OP_DATA_H

#include "emit/gpu_kernels.h"
#include "emit/sizes.h"

/* What the ops of a spec share. */
typedef struct SpecBuilder {
    Arena *arena;
    const Spec *spec;
    Namer file;
    Sizes sizes;
    Data **arrays; /* their records, by index */
    Accessors accessors[DEVICES];
} SpecBuilder;

void fill_op_data(SpecBuilder *spec, Data *record, const Plan *plan);

#endif
