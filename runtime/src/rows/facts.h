/* What the host knows of a jagged array's rows. */
#ifndef C2D_SRC_ROWS_FACTS_H
#define C2D_SRC_ROWS_FACTS_H

#include "base/hash.h"
#include "cuda2d.h"

/* Of row lengths. */
typedef struct c2d_hash {
    uint64_t low, high;
} c2d_hash;

static inline void c2d_hash_length(c2d_hash *hash, int64_t length)
{
    *hash =
        (c2d_hash){c2d_mix(hash->low, (uint64_t)length), c2d_mix((uint64_t)length, ~hash->high)};
}

static inline bool c2d_same_hash(c2d_hash a, c2d_hash b)
{
    return a.low == b.low && a.high == b.high;
}

typedef struct c2d_row_facts {
    int64_t *starts; /* rows + 1 offsets that begin at 0 */
    int64_t first;   /* the first offset that the user gave */
    int64_t total, shortest, longest;
    c2d_hash hash;
} c2d_row_facts;

/* Lengths or offsets in host memory. */
typedef struct c2d_row_input {
    const void *entries; /* or NULL, when every entry is `uniform` */
    c2d_type type;
    int64_t uniform;
    bool is_csr;
} c2d_row_input;

/* Validates them. The caller frees facts->starts, whatever the status. */
c2d_status c2d_read_rows(c2d_row_facts *facts, const c2d_row_input *input, int64_t rows);

#endif
