/* One or two nested loops with one fold, as in sum(u, -r, r, sum(v, -r, r, a[i + u][j + v])). */
#ifndef SCHEDULE_SEPARABLE_H
#define SCHEDULE_SEPARABLE_H

#include "schedule/stage_plan.h"

typedef struct WindowLoops {
    const Statement *inner;
    const Statement *step; /* which folds the inner loop's result into the outer one's */
    const Value *term;
} WindowLoops;

/* Whether the loop does nothing but fold the results of another of its kind. */
bool is_nest(const Statement *loop, WindowLoops *nest);

/* A nest whose term depends on the element and the counters only through i + u and j + v. So
 * neighbouring elements have terms, and whole rows of them, in common. A long loop may also stand
 * alone, as its own inner one, and then the other dimension has none. */
typedef struct Separable {
    WindowLoops nest;
    const Statement *loops[RANK];
    int direction;    /* -1 where a lone loop's counter is subtracted, and else 1 */
    bool keeps_order; /* as an exact sum of reals must */
} Separable;

bool is_separable(Arena *arena, const StagePlan *plan, const Statement *loop, bool is_fast,
                  Separable *window);

#endif
