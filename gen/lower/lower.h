/* From a checked program to stages and kernels of plain statements. Each pass has a file, and
 * lower.c has their order. */
#ifndef LOWER_LOWER_H
#define LOWER_LOWER_H

#include "ir/routine.h"

/* If `dump` is not NULL, the program's text is added to it after each pass that changes it. */
void lower(Program *program, Text *dump);

/* Once its parts and its callees are lowered. */
void find_usage(Arena *arena, Routine *routine);

#endif
