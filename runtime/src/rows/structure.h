/* The row structure of jagged arrays. A fixed one never changes. A reserved one can be set again,
 * and on a GPU the host learns its facts only by waiting. */
#ifndef C2D_SRC_ROWS_STRUCTURE_H
#define C2D_SRC_ROWS_STRUCTURE_H

#include <pthread.h>

#include "driver/row_faults.h"
#include "rows/facts.h"

/* The row index on a GPU, which is derived when an op first needs it. */
typedef struct c2d_index_state {
    void *allocation;
    int64_t most_rows, most_values; /* that it has room for */
    bool is_derived;
    /* A reserved structure's index is ready only for later work in the same place. */
    c2d_stream stream;
    pthread_t thread;
    unsigned long long capture;
} c2d_index_state;

struct c2d_offsets {
    c2d_device device;
    bool is_reserved;
    int64_t rows;
    int64_t most_rows, most_values;
    /* On the device. Ops go by `starts`, which begin at 0 if the structure is fixed, so that arrays
     * with equal lengths mix wherever their values begin. */
    int64_t *offsets, *starts;
    void *allocation;
    c2d_row_facts facts;
    int64_t seen_total;

    pthread_mutex_t lock; /* for what ops and copies change, which may be in several threads */
    c2d_row_tables tables;
    c2d_jagged_rows for_kernels;
    c2d_index_state index;

    /* These are for a reserved structure on a GPU. */
    c2d_watch *watch;
    bool may_change_unseen;             /* since a setting has been captured */
    bool has_changed_rows;              /* their number, ever */
    unsigned long long planned_capture; /* in which `rows` is known to hold, or else is checked */
};

static inline bool c2d_same_lengths(const c2d_offsets *a, const c2d_offsets *b)
{
    return a == b || (!a->is_reserved && !b->is_reserved && a->rows == b->rows &&
                      c2d_same_hash(a->facts.hash, b->facts.hash));
}

/* Whether every row has `length` values, and always will. */
static inline bool c2d_is_uniform(const c2d_offsets *structure, int64_t length)
{
    return !structure->is_reserved &&
           (structure->rows == 0 ||
            (structure->facts.shortest == length && structure->facts.counts.longest == length));
}

/* The values that lie before those of a view, and those that a view covers. */
static inline int64_t c2d_values_skipped(const c2d_offsets *structure)
{
    return structure->is_reserved ? 0 : structure->facts.counts.first;
}

static inline int64_t c2d_values_covered(const c2d_offsets *structure)
{
    return structure->is_reserved ? structure->most_values : structure->facts.counts.total;
}

/* How many values, or rows of jagged planes, the offsets can index in an array's `data`. */
static inline int64_t c2d_items_indexed(const c2d_offsets *structure)
{
    return c2d_values_skipped(structure) + c2d_values_covered(structure);
}

/* A view's `cols`. */
static inline int64_t c2d_longest_possible(const c2d_offsets *structure)
{
    return structure->is_reserved ? structure->most_values : structure->facts.counts.longest;
}

#endif
