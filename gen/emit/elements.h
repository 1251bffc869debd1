/* A stage's element function, and what both back ends need in order to call it. */
#ifndef EMIT_ELEMENTS_H
#define EMIT_ELEMENTS_H

#include "emit/statements.h"
#include "schedule/plan.h"

/* What the files that make an op's template data share. */
typedef struct OpBuilder {
    Arena *arena;
    const Plan *plan;
    Namer *file;
    Namer names;
    Accessors *accessors; /* by device */
} OpBuilder;

/* A file-scope name for something of the op's: the one at `index` among `count` of its kind. */
const char *op_symbol(Namer *file, const Program *program, const char *role, int index, int count);

/* The element function of a computed array. */
const char *computed_symbol(Namer *file, const Program *program, const Array *array);

/* The function that gives the terms of a stage's level of scans. */
const char *terms_symbol(Namer *file, const Program *program, int stage, int level);

/* What an element function takes: `channels` scalars of `type`. */
typedef struct Pixel {
    const Type *type;
    int channels;
} Pixel;

Pixel pixel_of_input(const Input *input);

/* As template arguments: "float", or "uint8_t, 3". */
const char *pixel_text(Arena *arena, Pixel pixel);

/* Its size in bytes, as an expression. */
const char *size_text(Arena *arena, Pixel pixel);

const char *param_c_type(const Param *param);

/* Where an element function leaves a reduction's term, a filter's verdict, or its own element of a
 * target. */
typedef struct Output {
    const char *name;
    Pixel pixel;
    const Array *array; /* or NULL */
} Output;

typedef LIST(Output) Outputs;

Outputs outputs_of(OpBuilder *builder, const Stage *stage);

/* The argument for a view, a size, a param or the plane, which is the same on both devices. */
const char *uniform_argument(Namer *names, const Input *input);

/* A printer's `spell` for code that has the op's `args` at hand. */
const char *spell_from_arguments(Namer *names, const StagePlan *plan, const Input *input);

Printer printer_for(OpBuilder *builder, const StagePlan *plan);

/* The type by which a GPU's element function takes an input with offsets. */
const char *around_type(Arena *arena, const StagePlan *plan, const Input *input);

/* That by which a GPU folds terms of that type. */
const char *reducer_type(Arena *arena, Fold fold, const Type *type);
const char *reducer_of(Arena *arena, const Reduction *reduction);

/* That for a target that combines. */
const char *bins_type(Arena *arena, const Target *target);

/* C has no operator(), so there a macro lets the statements say u(-1, 0). `near` is a c2d_near. */
void add_macro(Data *macros, const Input *input, const char *name, const char *near);

/* For the stage at `index`, or for the plan that runs in its place. */
const char *stage_symbol(OpBuilder *builder, const StagePlan *plan, const char *role, int index);

/* Sets `element`, the function's name, and its `qualifiers`, `parameters`, `macros` and `body`.
 * `helpers` has the same for each of the plan's computed arrays and levels of scans. */
void set_element_function(OpBuilder *builder, Data *record, const StagePlan *plan, int index);

#endif
