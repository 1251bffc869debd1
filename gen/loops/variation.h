/* How a value differs among the elements of a CPU's run, and so how often it must be computed. A
 * line is one row of one of the run's planes. */
#ifndef LOOPS_VARIATION_H
#define LOOPS_VARIATION_H

#include "schedule/stage_plan.h"

typedef enum Variation {
    SAME_FOR_ALL,
    BY_LINE,
    BY_COLUMN,
    BY_ELEMENT = BY_LINE | BY_COLUMN,
    VARIATIONS
} Variation;

typedef struct Dependence {
    Variation variation;
    int depth; /* of the innermost jammed loop whose counter it needs */
} Dependence;

/* factor * (axis / divisors[0] / divisors[1] ... % modulus) */
typedef struct Digit {
    Dimension axis;
    const Value *factor, *modulus; /* the second may be NULL */
    LIST(const Value) divisors;
} Digit;

/* A sum of int64 terms, any of which may be NULL. */
typedef struct SplitIndex {
    const Value *first;
    const Value *by_axis[AXES], *by_trip; /* factors of the axes, and of a loop's counter */
    LIST(Digit) digits;
    const Value *of_line, *of_column; /* any other terms that vary so */
} SplitIndex;

/* A read or a result that the runtime can put into a buffer. */
typedef struct Fetch {
    const Input *input;
    Dependence dependence;
    bool follows[AXES];       /* the axes along which it has the run's own place */
    SplitIndex indices[AXES]; /* if the input is a view */
    const Statement *loop; /* whose trips read neighbours in a row, and so are fetched together */
} Fetch;

typedef struct Variations {
    const StagePlan *plan;
    bool spans_planes;    /* a run may have several */
    bool needs_one_plane; /* something has turned up that forbids that */
    struct VariableNote *variables;
    Map fetches;
} Variations;

Variations find_variations(const StagePlan *plan, bool spans_planes);

Dependence dependence_of(Variations *all, const Value *value);

/* NULL unless the value can be fetched. */
const Fetch *fetch_of(Variations *all, const Value *value);

/* Whether the statement is a loop that runs once for all elements. */
bool is_jammed(const Variations *all, const Statement *statement);

const Statement *declaring(const Variations *all, const Variable *variable);

#endif
