/* Where an op's other kernels, whose threads load their packs straight from memory, beat boxes. */
#ifndef C2D_SRC_RIVALS_H
#define C2D_SRC_RIVALS_H

#include "boxes/space.h"

bool c2d_rival_is_faster(const c2d_space *space);

#endif
