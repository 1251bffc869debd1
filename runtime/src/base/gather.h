/* Moves items from any places into rows, for the CPU's loops. */
#ifndef C2D_SRC_BASE_GATHER_H
#define C2D_SRC_BASE_GATHER_H

#include "cuda2d/element/arithmetic.h"

/* The offsets of some items, in bytes: those in `table`, or else multiples of `step`. */
typedef struct c2d_trail {
    int64_t count, step;
    const int64_t *table;
} c2d_trail;

static inline int64_t c2d_trail_at(c2d_trail trail, int64_t nth)
{
    return trail.table ? trail.table[nth] : nth * trail.step;
}

/* Item n of row r comes from src + rows[r] + items[n]. */
typedef struct c2d_gathering {
    char *dst;
    int64_t pitch; /* of dst */
    const char *src;
    c2d_trail rows, items;
    int64_t bytes;           /* of an item */
    intptr_t end;            /* up to which the bytes after a source item may be read too, or 0 */
    const int64_t *dst_rows; /* the offsets of the rows in dst, if no pitch gives them */
} c2d_gathering;

void c2d_gather(const c2d_gathering *job);

/* Item k goes to the places from starts[k] up to starts[k + 1], counted from starts[0]. */
void c2d_repeat_items(char *dst, const char *items, int64_t bytes, const int64_t *starts,
                      int64_t count);

#endif
