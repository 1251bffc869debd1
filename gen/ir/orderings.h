/* An ordering is a sort, a selection or a quantile of the lines of one array. It is an action of a
 * routine, and the runtime has its code. The enums follow those of cuda2d/call/ordering.h. */
#ifndef IR_ORDERINGS_H
#define IR_ORDERINGS_H

#include "ir/reductions.h"

typedef enum OrderForm { ORDER_SORT, ORDER_TOP, ORDER_QUANTILE } OrderForm;

typedef enum OrderRole {
    ORDER_KEYS,
    ORDER_FRACTIONS,
    ORDER_INPUTS,
    ORDER_VALUES = ORDER_INPUTS,
    ORDER_PLACES,
    ORDER_RANKS,
    ORDER_ROLES
} OrderRole;

typedef struct Ordering {
    OrderForm form;
    Scope scope;
    const Array *arrays[ORDER_ROLES]; /* or NULL */
    const Expr *call;                 /* the first that asks for it */
} Ordering;

/* What a function such as row_sort stands for. */
typedef struct OrderKind {
    const char *name; /* after its prefix */
    OrderForm form;
    OrderRole result;
    int arguments;
} OrderKind;

extern const OrderKind order_kinds[]; /* ends with a null name */

static inline bool orders_scope(const OrderKind *kind, Scope scope)
{
    return kind->form != ORDER_SORT || !takes_whole_planes(scope);
}

/* NULL unless `name` is such a function. */
const OrderKind *find_order_kind(const char *name, Scope *scope);

#endif
