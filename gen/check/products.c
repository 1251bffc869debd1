/* A statement such as d = sum(k, 0, K - 1, x[i][k] * c[j][k]) ends its part if a reduction follows.
 * Boxes walk only one axis, and in one part that would be the reduction's, and not k. */
#include "check/op_checker.h"
#include "ir/walks.h"

enum { FEWEST_TRIPS = 64 };

/* In a loop, and at places that vary along only that one of the rows and the columns. */
static bool is_read_along(const void *dimension, const Value *value)
{
    const Dimension own = *(const Dimension *)dimension;
    return value->kind == VALUE_READ && value->outermost_loop && value->varies_along[own] &&
           !value->varies_along[own == ROWS ? COLS : ROWS];
}

static bool is_long_product(const void *unused, const Value *value)
{
    (void)unused;
    return value->kind == VALUE_LOOP && value->loop->counter &&
           most_trips_of(value->loop) >= FEWEST_TRIPS &&
           any_in_value(value, is_read_along, &(Dimension){ROWS}) &&
           any_in_value(value, is_read_along, &(Dimension){COLS});
}

bool has_long_product(Block block) { return any_in_block(block, is_long_product, NULL); }
