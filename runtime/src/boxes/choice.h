/* Which boxes a nest is cut into. */
#ifndef C2D_SRC_CHOICE_H
#define C2D_SRC_CHOICE_H

#include "boxes/teams.h"

/* Returns false where no box fits, or the op's other kernels are faster. */
bool c2d_choose_boxes(const c2d_space *space, c2d_box_choice *choice);

#endif
