/* The numbers of reductions. */
#ifndef LOWER_LIFTING_H
#define LOWER_LIFTING_H

#include "ir/program.h"

/* In the order of their feeds, since a result may be used only by what has a higher number. */
void renumber_reductions(Program *program);

#endif
