#include "ir/orderings.h"

// clang-format off
const OrderKind order_kinds[] = {
    {"sort",     ORDER_SORT,     ORDER_VALUES, 1},
    {"argsort",  ORDER_SORT,     ORDER_PLACES, 1},
    {"rank",     ORDER_SORT,     ORDER_RANKS,  1},
    {"top",      ORDER_TOP,      ORDER_VALUES, 2},
    {"argtop",   ORDER_TOP,      ORDER_PLACES, 2},
    {"median",   ORDER_QUANTILE, ORDER_VALUES, 1},
    {"quantile", ORDER_QUANTILE, ORDER_VALUES, 2},
    {0},
};
// clang-format on

const OrderKind *find_order_kind(const char *name, Scope *scope)
{
    const char *const rest = after_scope(name, scope);
    for (const OrderKind *kind = order_kinds; rest && kind->name; kind++)
        if (equal(rest, kind->name) && orders_scope(kind, *scope))
            return kind;
    return NULL;
}
