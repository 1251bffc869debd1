/* Where each variable is used and assigned. A position counts the statements in the order of the
 * text, from 1. */
#ifndef LOWER_LIFETIMES_H
#define LOWER_LIFETIMES_H

#include "ir/program.h"

typedef struct Lifetime {
    int uses;
    int end;             /* after its last use, or after the last trip of a loop that has that */
    bool is_only_copied; /* its one use is all that a statement beside its declaration has */
    struct Assignment *assignments;
    const Block *home;
    int loop_depth;
} Lifetime;

/* By the variables' numbers. */
Lifetime *find_lifetimes(const Program *program);

/* Whether the value, which `variable` gets at that position, is still the same at all its uses.
 * Positions must not fall from call to call. */
bool holds_to_the_end(Lifetime *lifetimes, const Variable *variable, const Value *value,
                      int position);

#endif
