/* Searches among the starts of rows. */
#ifndef C2D_SRC_BASE_STARTS_H
#define C2D_SRC_BASE_STARTS_H

#include <stdint.h>

/* The row that holds value `position`, which is below starts[rows]. */
static inline int64_t c2d_row_holding(const int64_t *starts, int64_t rows, int64_t position)
{
    int64_t low = 0;
    int64_t high = rows - 1;
    while (low < high) {
        const int64_t middle = high - (high - low) / 2;
        if (starts[middle] <= position)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

#endif
