/* Rounding to powers of two. */
#ifndef C2D_SRC_BASE_POWERS_H
#define C2D_SRC_BASE_POWERS_H

#include <stdint.h>

/* The greatest that is at most `most`, or else 1. */
static inline int c2d_power_of_2_in(int64_t most)
{
    return most > 1 ? 1 << (63 - __builtin_clzll((uint64_t)most)) : 1;
}

#endif
