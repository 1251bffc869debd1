/* Loops, from values to statements. */
#ifndef LOWER_LOOPS_H
#define LOWER_LOOPS_H

#include "ir/program.h"

/* Adds to the block a state and a loop that compute a VALUE_LOOP, and gives a use of the state. */
const Value *expand_loop(Program *program, Block *block, const Stmt *source, const Value *folded);

/* The statements are copied, since stages share them. */
Block with_loops_expanded(Program *program, Block block);

#endif
