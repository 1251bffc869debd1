/* Binds an op's declarations to the views of one call, and checks them against each other. */
#ifndef C2D_SRC_BINDING_H
#define C2D_SRC_BINDING_H

#include "array/extent.h"
#include "cuda2d/call/tables.h"

typedef struct c2d_binding {
    const c2d_op *op;
    c2d_device device;
    c2d_array arrays[C2D_MAX_OPERANDS];
    c2d_hull hulls[C2D_MAX_OPERANDS];
    bool is_plain;              /* no array has planes or strides */
    const c2d_array *collector; /* one of a filter's targets, with the rows that it will have */
    int64_t most_kept;          /* by that filter, in all */
    int64_t joined_rows;        /* of all planes, where they are taken as one; or else 0 */
    bool has_column_strides;    /* that its kernel must take */
    int64_t group_sizes[C2D_MAX_GROUP_SIZES];
} c2d_binding;

/* `given` has a view for each operand. */
c2d_status c2d_bind(c2d_binding *binding, const c2d_op *op, const c2d_array *const *given);

/* The first operand that has `size` in any dimension, or -1. */
int c2d_first_with_size(const c2d_binding *binding, const c2d_size *size, int64_t *value);

#endif
