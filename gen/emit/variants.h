/* Template data for a spec with `types`: its names for them, and the choice among the variants. */
#ifndef EMIT_VARIANTS_H
#define EMIT_VARIANTS_H

#include "emit/declarations.h"
#include "ir/routine.h"

/* As in "T = float16, Index = int32". */
const char *choices_text(Arena *arena, const Spec *variant);

void add_type_names(Namer *file, Data *root);

/* The array among those that says which type the name stands for, or else the first that could. */
const Array *chooser_for(const TypeName *name, Arrays arrays);

/* A name for the op's or the part's code in this variant, which no other has. */
const char *name_in_variant(SpecBuilder *builder, const char *name);

/* Adds the variant's function to those that the op's public one chooses from. */
void add_case(SpecBuilder *builder, Data *cases, const Routine *routine, const char *symbol);

#endif
