/* Setting a row structure: its input, its rules and what it finds out, for both devices. */
#ifndef C2D_SRC_DRIVER_ROW_SETTING_H
#define C2D_SRC_DRIVER_ROW_SETTING_H

#include "base/hash.h"
#include "cuda2d/call/jagged_rows.h"

typedef enum c2d_row_source {
    C2D_FROM_OFFSETS,
    C2D_FROM_LENGTHS,
    C2D_FROM_FILTER,
    C2D_FROM_OTHER_PLAN /* only of a fault: work was planned for `start` rows, and met `end` */
} c2d_row_source;

typedef struct c2d_row_input {
    c2d_row_source source;
    int64_t rows;
    const void *entries; /* or NULL, when every length is `uniform` */
    c2d_type type;
    int64_t uniform;
    c2d_kept_slots kept;
    bool is_checked; /* by the host, which reports a fault itself */
} c2d_row_input;

/* Entries are clamped to this, which is beyond any size, and can be added to one. */
#define C2D_WILDEST_ENTRY (INT64_C(1) << 62)

C2D_FUNCTION int64_t c2d_row_entry(const void *entries, c2d_type type, int64_t k)
{
    if (type == C2D_INT32)
        return ((const int32_t *)entries)[k];
    if (type == C2D_UINT32)
        return ((const uint32_t *)entries)[k];
    return type == C2D_UINT64
               ? (int64_t)c2d_min_u64(((const uint64_t *)entries)[k], C2D_WILDEST_ENTRY)
               : c2d_clamp_i64(((const int64_t *)entries)[k], -C2D_WILDEST_ENTRY,
                               C2D_WILDEST_ENTRY);
}

C2D_FUNCTION bool c2d_is_sound_row(int64_t start, int64_t end, int64_t most_values)
{
    return start >= 0 && start <= end && end <= most_values;
}

/* Of row lengths. It is a sum over the rows, so that they can be taken in any order. */
typedef struct c2d_hash {
    uint64_t low, high;
} c2d_hash;

C2D_FUNCTION void c2d_hash_row(c2d_hash *hash, int64_t row, int64_t length)
{
    const uint64_t pair = c2d_mix((uint64_t)row, (uint64_t)length);
    hash->low += c2d_mix(pair, (uint64_t)row);
    hash->high += c2d_mix((uint64_t)length, ~pair);
}

/* The first row that is not sound. With no rows at all, it is the one offset. */
typedef struct c2d_row_fault {
    bool exists;
    c2d_row_source source;
    int64_t row, start, end;
} c2d_row_fault;

typedef struct c2d_row_facts {
    c2d_row_counts counts; /* of empty rows, after a fault */
    c2d_row_fault fault;
    /* These two are found only for a structure that never changes. */
    int64_t shortest;
    c2d_hash hash;
} c2d_row_facts;

/* ---- On a GPU ---- */

enum {
    C2D_ROWS_IN_A_CHUNK = 4096, /* which one block of a setting takes */
    C2D_FEW_ROWS = 16384,       /* whose setting is bound by its latency, and so has small chunks */
    C2D_ROWS_IN_A_SMALL_CHUNK = 512,
    C2D_LEAST_BUNDLES_IN_A_SHARE = 4, /* of a chunk, which one warp fills */
    C2D_PART_VALUES = 8192,
    C2D_MARKS_IN_A_BLOCK = 254,
    C2D_ROWS_SHARED_BY_BLOCKS = 3 * C2D_MARKED_VALUES /* in the table of filled rows, at most */
};

C2D_FUNCTION int64_t c2d_rows_in_a_chunk(int64_t rows)
{
    return rows <= C2D_FEW_ROWS ? C2D_ROWS_IN_A_SMALL_CHUNK : C2D_ROWS_IN_A_CHUNK;
}

/* Where a kernel leaves a fault for the host; see row_faults.h. */
typedef struct c2d_row_notice {
    int is_posted;
    c2d_row_fault fault;
} c2d_row_notice;

/* What a setting's blocks add up. The last one leaves it zeroed for the next setting. */
typedef struct c2d_row_tally {
    unsigned long long bundles, parts, long_rows, longest, hash_low, hash_high;
    unsigned long long not_shortest, not_bad_row; /* complements, of which the greatest is kept */
    unsigned long long blocks_done;
} c2d_row_tally;

typedef struct c2d_row_tables {
    c2d_row_facts *facts;
    c2d_row_tally *tally;
    c2d_row_notice *notice; /* or NULL, where the host does not need one */
    int64_t *offsets;       /* as they were given, or NULL */
    int64_t *starts;        /* the same less the first, or NULL */
    uint16_t *low_starts;
    int64_t *chunk_starts;
    c2d_bundle *bundles;
    c2d_segment *parts, *long_rows;
    c2d_row_counts room; /* in those. What does not fit is only counted. */
    int64_t most_values;
    bool splits_rows; /* that are very long, among several blocks */
} c2d_row_tables;

C2D_FUNCTION int64_t c2d_blocks_of_marks(int64_t values)
{
    return c2d_ceil_div((values + C2D_MARKS_OVERRUN) / C2D_MARKED_VALUES + 3, C2D_MARKS_IN_A_BLOCK);
}

#endif
