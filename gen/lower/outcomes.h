/* What a branch or a loop leaves in its states, as values. */
#ifndef LOWER_OUTCOMES_H
#define LOWER_OUTCOMES_H

#include "ir/program.h"

typedef struct Declaration {
    const Statement *let;
    int depth; /* of the branches and loops around it */
} Declaration;

typedef struct Outcome {
    Variable *state;
    const Value *value;
} Outcome;

typedef LIST(Outcome) Outcomes;

/* For a statement at that depth. `declarations` go by the variables' numbers. Returns false unless
 * it is a plain fold, a small arm, or a choice among a function's results. */
bool find_outcomes(Arena *arena, const Statement *compound, int depth,
                   const Declaration *declarations, Outcomes *outcomes);

#endif
