/* Forms that mean what the manual says, but seldom what their writer meant. Each gets a warning.
 *
 * Most become a surprise only where their value is used, as an integer quotient does when it meets
 * a real. So every expression carries its suspects upward, through locals too, until a use warns
 * of them or an explicit conversion clears them. */
#ifndef CHECK_SURPRISES_H
#define CHECK_SURPRISES_H

#include "check/interval.h"
#include "read/syntax.h"

/* The ranges that types allow would make every sum with an int param a suspect. Overflow is judged
 * by likely values instead: small params, sizes of pictures, and arrays of 32 bits or more that
 * hold either modest numbers or any at all. */
typedef enum Outlook { MODEST, EXTREME, OUTLOOKS } Outlook;

typedef struct Suspects {
    Interval likely[OUTLOOKS];
    const Expr *overflow[OUTLOOKS]; /* arithmetic that can wrap in 32 bits */
    const Expr *narrow_loop;        /* a sum loop that can */
    const Expr *rounded;            /* an integer that float32 cannot hold, and has been given */
    const Expr *quotient;           /* of integers */
    bool uses_axis[AXES];           /* i or j, as a number */
    const Expr *inner_axis[AXES];   /* a reduction that does so */
} Suspects;

#endif
