/* Template data for the arrays, and for the operands that name them. */
#ifndef EMIT_DECLARATIONS_H
#define EMIT_DECLARATIONS_H

#include "emit/accessors.h"
#include "emit/sizes.h"

/* What the ops of a spec share. */
typedef struct SpecBuilder {
    Arena *arena;
    const Spec *spec;
    Namer file;
    Sizes sizes;
    Data *declarations; /* in the order of the runtime's table */
    const char *table;  /* that one's name */
    Map declaration_by_array;
    Map variant_names;
    Map part_names; /* each part's Namer, by its link's symbol */
    Map chains;     /* their tables' names */
    Accessors accessors[DEVICES];
} SpecBuilder;

/* The array's record, which joins the table when it is first asked for. */
Data *declaration_of(SpecBuilder *builder, const Array *array);

/* Appends a record with `array`, `uses` and `is_written`. `uses` has bits of Use. */
Data *add_operand(SpecBuilder *builder, Data *operands, const Array *array, int uses);

#endif
