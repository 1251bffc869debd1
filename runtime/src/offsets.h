/* The row structure of jagged arrays. */
#ifndef C2D_SRC_OFFSETS_H
#define C2D_SRC_OFFSETS_H

#include "cuda2d/geometry.h"

typedef struct c2d_hash {
    uint64_t low, high;
} c2d_hash;

struct c2d_offsets {
    c2d_device device;
    int64_t rows, total;
    int64_t first; /* offsets[0] */
    int64_t shortest, longest;
    c2d_hash hash;        /* of the lengths */
    int64_t *host_starts; /* rows + 1 offsets that begin at 0 */

    /* On the device, and all in `allocation` or `host_starts`. */
    void *allocation;
    const int64_t *offsets;
    const int64_t *starts;
    c2d_row_index index; /* GPU only */
    c2d_teams teams;     /* GPU only */
};

static inline uint64_t c2d_scramble(uint64_t x)
{
    x = (x ^ x >> 32) * 0xd6e8feb86659fd93;
    x = (x ^ x >> 29) * 0x9e3779b97f4a7c15;
    return x ^ x >> 32;
}

static inline void c2d_hash_length(c2d_hash *hash, int64_t length)
{
    hash->low = c2d_scramble(hash->low + (uint64_t)length + 1);
    hash->high = c2d_scramble(~hash->high ^ (uint64_t)length * 0xc2b2ae3d27d4eb4f);
}

static inline bool c2d_same_hash(c2d_hash a, c2d_hash b)
{
    return a.low == b.low && a.high == b.high;
}

static inline bool c2d_same_lengths(const c2d_offsets *a, const c2d_offsets *b)
{
    return a->rows == b->rows && c2d_same_hash(a->hash, b->hash);
}

/* Whether every row has `length` values. */
static inline bool c2d_is_uniform(const c2d_offsets *structure, int64_t length)
{
    return structure->rows == 0 || (structure->shortest == length && structure->longest == length);
}

/* The row that holds value `position`, which is below starts[rows]. */
int64_t c2d_row_holding(const int64_t *starts, int64_t rows, int64_t position);

/* From host lengths, for a settled device. With `lengths` null, every row has `uniform` values. */
c2d_status c2d_offsets_make(c2d_offsets **structure, const int64_t *lengths, int64_t uniform,
                            int64_t rows, c2d_device device);
c2d_status c2d_offsets_release(c2d_offsets *structure);

/* Builds the tables that GPU schedules need from the host's fields, and uploads them. */
c2d_status c2d_upload_row_tables(c2d_offsets *structure);

#endif
