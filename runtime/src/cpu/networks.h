/* Sorts signed words of 4 or 8 bytes by bitonic networks of vectors. Their work does not depend on
 * the data, so no order of it is slow. */
#ifndef C2D_SRC_CPU_NETWORKS_H
#define C2D_SRC_CPU_NETWORKS_H

#include <stdint.h>

enum {
    C2D_SORTED_BLOCK = 64,                    /* bytes */
    C2D_SORTING_SLACK = 16 * C2D_SORTED_BLOCK /* bytes after the last line, which are overwritten */
};

static inline int64_t c2d_bytes_in_blocks(int64_t count, int word_bytes)
{
    return (count * word_bytes + C2D_SORTED_BLOCK - 1) & -(int64_t)C2D_SORTED_BLOCK;
}

/* Sorts each of the lines, which have `counts` words. The first starts at a multiple of a block,
 * and each other one at the first such place after the one before it. What lies between is
 * overwritten. */
void c2d_sort_words(void *words, int word_bytes, const int64_t *counts, int lines);

#endif
