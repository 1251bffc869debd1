/* What S_create has allocated. The arrays struct points to its record, since its fields may be
 * swapped or overwritten. Copies of the struct share the record, and the first S_destroy ends it.
 */
#ifndef C2D_SRC_RECORD_H
#define C2D_SRC_RECORD_H

#include "cuda2d.h"

/* For one array. */
typedef struct c2d_holding {
    void *memory;
    c2d_offsets *structure; /* unless an earlier array holds it */
    c2d_device device;
} c2d_holding;

typedef struct c2d_record {
    c2d_holding *holdings;
    uint64_t serial; /* goes up when the record ends, so that a stale copy can tell */
    struct c2d_record *next_idle;
} c2d_record;

c2d_status c2d_begin_record(c2d_record **record, int array_count);

/* Gives the holdings, for the caller to release and free, or NULL if the record has ended. */
c2d_holding *c2d_end_record(c2d_record *record, uint64_t serial);

#endif
