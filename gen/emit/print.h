/* Checked values as C, which is CUDA C too. */
#ifndef EMIT_PRINT_H
#define EMIT_PRINT_H

#include "emit/naming.h"

/* The statements of a stage's element function. */
const char *print_stage(Namer *file, Namer *names, const CheckedOp *op, const Stage *stage);

/* What a read outside the array gives, as one scalar of its stored type. */
const char *print_border_number(Arena *arena, const Array *array);

#endif
