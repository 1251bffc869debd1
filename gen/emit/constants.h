/* Numbers as C constants. */
#ifndef EMIT_CONSTANTS_H
#define EMIT_CONSTANTS_H

#include "read/spec.h"

/* The shortest text that gives the same float32 or float64. */
const char *print_real(Arena *arena, const Type *type, double real);

/* With `may_be_int`, the context converts it, so a small number needs no suffix. */
const char *print_integer(Arena *arena, const Type *type, Wide integer, bool may_be_int);

/* What a read outside the array gives, as one scalar of its stored type. */
const char *print_border_number(Arena *arena, const Array *array);
/* The same, as a pointer. */
const char *print_border_address(Arena *arena, const Array *array);
const char *type_constant(Arena *arena, const Array *array);
const char *border_constant(Border border);
/* Those of the rows and the cols, as one c2d_border. */
const char *print_borders(Arena *arena, const Array *array);
const char *order_constant(Along along);

#endif
