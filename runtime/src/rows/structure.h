/* The row structure of jagged arrays. */
#ifndef C2D_SRC_ROWS_STRUCTURE_H
#define C2D_SRC_ROWS_STRUCTURE_H

#include "cuda2d/schedule/bundles.h"
#include "cuda2d/schedule/jagged.h"
#include "rows/facts.h"

struct c2d_offsets {
    c2d_device device;
    int64_t rows;

    /* The offsets, on the device. They are in `allocation`, or are the host's own starts. */
    const int64_t *offsets; /* as the user gave them */
    const int64_t *starts;  /* less the first, so that they begin at 0 */
    void *allocation;

    c2d_row_facts host;

    /* What the GPU's schedules derive from those. The tables are in `allocation` too. */
    c2d_row_index index;
    c2d_row_groups groups;
};

static inline bool c2d_same_lengths(const c2d_offsets *a, const c2d_offsets *b)
{
    return a->rows == b->rows && c2d_same_hash(a->host.hash, b->host.hash);
}

/* Whether every row has `length` values. */
static inline bool c2d_is_uniform(const c2d_offsets *structure, int64_t length)
{
    return structure->rows == 0 ||
           (structure->host.shortest == length && structure->host.longest == length);
}

#endif
