/* A CPU's buffered loop as C; see loops/buffers.h. */
#ifndef EMIT_BUFFERED_LOOPS_H
#define EMIT_BUFFERED_LOOPS_H

#include "emit/elements.h"

/* Sets `buffered`, which is the function's body, and `trips` with its `trips_symbol`. */
void set_buffered_loop(OpBuilder *builder, Data *record, const StagePlan *plan, int stage_index);

/* As in C2D_ALONG_ROWS | C2D_ALONG_COLS. It is empty for none. */
const char *print_axes(Arena *arena, const bool chosen[AXES]);

/* The field of its c2d_stage. */
const char *buffering_trait(OpBuilder *builder, const StagePlan *plan, int stage_index);

#endif
