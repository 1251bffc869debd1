/* The value of a size in a spec's tables. */
#ifndef C2D_SRC_SIZES_H
#define C2D_SRC_SIZES_H

#include "cuda2d/call/tables.h"

/* Gives the value of a named size, or of a derived one whose names are unknown. Or returns false.
 */
typedef bool c2d_size_lookup(const void *context, const c2d_size *name, int64_t *value);

typedef enum c2d_size_outcome {
    C2D_SIZE_KNOWN,
    C2D_SIZE_UNKNOWN,
    C2D_SIZE_OVERFLOWS
} c2d_size_outcome;

/* Of a fixed, named or derived size. */
c2d_size_outcome c2d_evaluate_size(const c2d_size *size, c2d_size_lookup *lookup,
                                   const void *context, int64_t *value);

static inline bool c2d_is_lengths(const c2d_size *size)
{
    return size->kind == C2D_SIZE_NAMED_LENGTHS || size->kind == C2D_SIZE_FIXED_LENGTHS;
}

static inline bool c2d_is_derived(const c2d_size *size) { return size->kind >= C2D_SIZE_ADD; }

#endif
