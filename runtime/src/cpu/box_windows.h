#ifndef C2D_SRC_CPU_BOX_WINDOWS_H
#define C2D_SRC_CPU_BOX_WINDOWS_H

#include "cpu/box_at_hand.h"

/* Lays the tile out with its halo and its borders, and works out the offsets of its windows.
 * Returns how many scalars that takes. */
int64_t c2d_copy_in_through_windows(c2d_box_at_hand *own, int tile, const char *corner);

#endif
