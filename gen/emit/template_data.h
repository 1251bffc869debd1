/* The data that templates/ is filled from. */
#ifndef EMIT_TEMPLATE_DATA_H
#define EMIT_TEMPLATE_DATA_H

#include "emit/naming.h"
#include "support/data.h"

typedef LIST(Plan) Plans;

Data *spec_data(Arena *arena, const Spec *spec, const Plans *plans);

/* ---- Between spec_data.c, op_data.c and stage_data.c ---- */

typedef struct SpecBuilder {
    Arena *arena;
    const Spec *spec;
    Namer file;
    Data *sizes;               /* each after those it is derived from */
    Data *readers;             /* of the arrays that are read at any index */
    const char **size_symbols; /* by index, once listed */
    Data **arrays;             /* by index */
    bool *has_reader;          /* by index */
} SpecBuilder;

typedef struct OpBuilder {
    SpecBuilder *spec;
    Arena *arena;
    const Plan *plan;
    Namer names;
} OpBuilder;

const char *size_symbol(SpecBuilder *builder, const Size *size);
void need_reader(SpecBuilder *builder, const Array *array);

/* The fields that say what an element is: c_type, channels and the like. */
void set_element_type(Data *record, const Type *type, int channels);

const char *param_c_type(const Param *param);

void fill_op_data(SpecBuilder *builder, Data *record, const Plan *plan);

/* A file-scope name for something of the op's. `number` counts from 1, and 0 is for the only one.
 */
const char *op_symbol(SpecBuilder *builder, const Plan *plan, const char *role, int number);

Data *stage_data(OpBuilder *builder, const Kernel *kernel, int stage_in_kernel);
Data *reduction_data(OpBuilder *builder, const Reduction *reduction);

#endif
