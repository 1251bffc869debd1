/* A plan's jammed loops, which stand before the calls of its element function. */
#ifndef EMIT_JAMMED_LOOPS_H
#define EMIT_JAMMED_LOOPS_H

#include "emit/statements.h"

/* Without a newline at the end. It is empty if the plan has none. */
const char *print_jammed_loops(Printer *printer);

#endif
