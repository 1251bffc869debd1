/* Puts the bodies of the spec's functions in the place of their calls. */
#ifndef LOWER_CALLS_H
#define LOWER_CALLS_H

#include "lower/copying.h"

typedef struct Inliner {
    Copier copier; /* first, so that its functions can find the rest */
    /* It may be NULL, or declare a call's results in another way and return true. */
    bool (*replace)(struct Inliner *inliner, Block *into, const Statement *call);
    void *context;
    bool *is_in_scope; /* by the call's number */
    struct Inlined *latest;
    int depth; /* of the branches and loops around the statement at hand */
} Inliner;

/* For statements of `from`, which copy_block then takes. */
Inliner new_inliner(Program *program, const Program *from);

#endif
