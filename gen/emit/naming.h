/* C names for the generated code. The user's names are kept wherever they can be, and get a
 * suffix where they would hide something that the code needs. */
#ifndef EMIT_NAMING_H
#define EMIT_NAMING_H

#include "schedule/stage_plan.h"

typedef struct Namer {
    Arena *arena;
    const Spec *spec;
    const struct Namer *outer; /* the file's, for an op's */
    Map taken;
    Map chosen;            /* by what was asked for */
    bool is_for_prototype; /* which has no body whose names could be hidden */
} Namer;

Namer file_namer(Arena *arena, const Spec *spec);

/* Starts with the op's own names, so that derived names give way to them. The file's names that
 * the op's code uses must have been chosen before. */
Namer op_namer(const Namer *file, const Program *program);

/* `stem` and `suffix` joined, or something close. The same pair always gives the same name. */
const char *name_for(Namer *namer, const char *stem, const char *suffix);

/* A name that has not been given out. */
const char *fresh_name(Namer *namer, const char *stem);

const char *reduction_name(Namer *namer, const Reduction *reduction, const char *suffix);
const char *variable_name(Namer *namer, const StagePlan *plan, const Variable *variable);

/* The function that gives a constant's entries in that type. */
const char *table_name(Namer *file, const Table *table, const Type *type);
/* The element function's parameter. */
const char *input_name(Namer *namer, const StagePlan *plan, const Input *input);
const char *output_name(Namer *namer, const Array *array);
const char *keep_name(Namer *namer);

/* The field of the op's arguments that an input comes from. */
const char *field_name(Namer *namer, const Input *input);
/* As in "args.x". */
const char *view_in_arguments(Namer *namer, const Array *array);
/* A kernel's function for the addresses in that field's view. */
const char *offset_name(Namer *namer, const Input *input);

#endif
