/* A value that needs an axis only through its quotient, as in x[i][j / 64 * 64 + k], is the same
 * for a whole group of elements. It can be computed over the groups instead. */
#ifndef LOWER_GROUPS_H
#define LOWER_GROUPS_H

#include "ir/program.h"

typedef struct Grouping {
    const Size *groups;    /* how many there are */
    const Value *group_of; /* an element */
    const Value *value;    /* with the axis counting the groups */
} Grouping;

typedef struct Groupings {
    Program *program;
    LIST(const Size) sizes; /* by their numbers */
} Groupings;

/* Returns whether the value has groups along that axis, whose size is `whole`. */
bool find_groups(Groupings *known, const Value *value, Dimension axis, const Size *whole,
                 Grouping *found);

#endif
