/* Forms that mean what the manual says, but seldom what their writer meant. Each gets a warning.
 *
 * Most become a surprise only where their value is used, as an integer quotient does when it meets
 * a real. So every expression carries its suspects upward, through locals too, until a use warns
 * of them or an explicit conversion clears them. */
#ifndef CHECK_SURPRISES_H
#define CHECK_SURPRISES_H

#include "ir/domain.h"
#include "read/syntax.h"

typedef struct Suspects {
    const Expr *quotient;         /* of integers */
    bool uses_axis[AXES];         /* i or j, as a number */
    const Expr *inner_axis[AXES]; /* a reduction that does so */
} Suspects;

#endif
