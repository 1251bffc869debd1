/* A nest as text, for `--explain` and `--dump-ir`. */
#ifndef IR_NEST_TEXT_H
#define IR_NEST_TEXT_H

#include "ir/nest.h"

/* As in "k < 2 * g". */
const char *axis_text(Arena *arena, const NestAxis *axis);
/* As in "x[plane][i + (-1..1)][g * j + k]". */
const char *tile_text(Arena *arena, const NestTile *tile);
void dump_nest(Text *out, const Nest *nest);

#endif
