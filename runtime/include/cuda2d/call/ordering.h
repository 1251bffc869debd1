/* A sort, a selection or a quantile. It is a part of a routine that the runtime has the code for.
 */
#ifndef C2D_CALL_ORDERING_H
#define C2D_CALL_ORDERING_H

#include "cuda2d/call/tables.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum c2d_order_form { C2D_SORT, C2D_TOP, C2D_QUANTILE } c2d_order_form;

/* What an operand is for. */
typedef enum c2d_order_role {
    C2D_ORDER_KEYS,      /* are ordered, and are the first operand */
    C2D_ORDER_FRACTIONS, /* say which quantile each line wants. Without them it is the median. */
    C2D_ORDER_VALUES,    /* get the keys in order, or the quantiles */
    C2D_ORDER_PLACES,    /* get where each of those came from */
    C2D_ORDER_RANKS,     /* get where each key goes */
    C2D_ORDER_ROLES
} c2d_order_role;

typedef struct c2d_ordering {
    c2d_order_form form;
    c2d_axis axis;
    c2d_order_role roles[C2D_ORDER_ROLES]; /* by operand */
} c2d_ordering;

/* The part that stores the keys, where a selection is to compute them in its place. */
typedef struct c2d_key_part {
    const c2d_op *part;
    void *args;
} c2d_key_part;

typedef struct c2d_order_args {
    c2d_view views[C2D_ORDER_ROLES];
    c2d_ordering ordering;
    c2d_key_part keys; /* which the runtime sets */
} c2d_order_args;

/* For a c2d_op's `run`. */
void c2d_run_ordering(c2d_call *call, const void *arguments) C2D_OF_THIS_RELEASE(c2d_run_ordering);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
