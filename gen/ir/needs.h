/* The part of a block that something depends on. */
#ifndef IR_NEEDS_H
#define IR_NEEDS_H

#include "ir/walks.h"

/* The block's stores and feeds, and the statements that those need. `wanted` may be NULL, or marks
 * by their numbers more variables that are needed. `visit`, if it is given, sees the values that
 * are left, and what it does not go into needs nothing. */
Block needed_part(const Program *program, Block block, const bool *wanted, Visitor *visit,
                  void *context);

#endif
