/* What runs, down to the loops. A plan says which threads take which elements, and how each input
 * reaches them. This is what one thread then does with its place, or the CPU with one run. */
#ifndef LOOPS_LOOPS_H
#define LOOPS_LOOPS_H

#include "loops/buffers.h"
#include "loops/lanes.h"
#include "schedule/plan.h"
#include "schedule/separable.h"

/* ---- A GPU's loads, which come first ---- */

typedef enum LoadKind {
    LOAD_INPUT,
    LOAD_REST_OF_SLICE,
    LOAD_ROWS,        /* gives jagged values their i and j */
    LOAD_AHEAD,       /* into the cache, further along a recurrence's line */
    LOAD_SMALL_ARRAY, /* all of it, into the cache */
    LOAD_DRAW,
    LOAD_AWAIT_TILES,
    LOAD_COMPUTED_TILE,
    LOAD_PARAM,       /* into a local */
    LOAD_ENDS_IF_IDLE /* the thread has no elements, and has done its part for the others */
} LoadKind;

typedef struct Load {
    LoadKind kind;
    const Input *input;
    const StagePlan *computed;
} Load;

typedef LIST(Load) Loads;

/* ---- Jammed loops, which come next; see schedule/jam.h ---- */

typedef enum StepKind {
    STEP_STATEMENT, /* once for all elements */
    STEP_LOOP,      /* the head of `statement`, around `steps` */
    STEP_LEAP,      /* `steps` do so many `trips` of that loop, if those are left */
    STEP_ROOM,      /* for `variable` in each element */
    STEP_SHEET,     /* `variable` gets the elements that its value reads, for so many `trips` */
    STEP_ELEMENTS,  /* for each element, the `blocks` of so many `trips` */
    STEP_WINDOW     /* folds `window` for all elements, which share its rows */
} StepKind;

/* By the C compiler. Any greater number is of the trips at once. */
enum { UNROLL_AS_IT_LIKES = -1, UNROLL_IN_FULL = 0, UNROLL_NOT = 1 };

typedef LIST(struct Step) Steps;

typedef struct Step {
    StepKind kind;
    const Statement *statement;
    const Variable *variable;
    int trip, trips; /* within a leap, and of all of it */
    int unrolling;
    Steps steps;
    const Block *blocks;
    const Separable *window;
} Step;

/* ---- The calls of the element function, which come last ---- */

typedef enum Walk {
    WALK_BY_NUMBER,
    WALK_ALONG_LINE,   /* in a recurrence's order */
    WALK_BY_COLUMNS,   /* so that what the rows of a patch share needs few registers */
    WALK_WHOLE_PLACES, /* without a guard, and the other places with one */
    WALK_IN_VECTORS    /* of a CPU */
} Walk;

/* The instructions that a CPU's loop is compiled for. */
typedef enum Vectors { VECTORS_NONE, VECTORS_ORDINARY, VECTORS_WIDE } Vectors;

typedef struct StageLoops {
    Loads loads;
    Steps jammed;
    bool *has_room; /* by the number of a variable in `jammed` */
    Walk walk;

    /* The rest is for the CPU. */
    const Buffering *buffering; /* or NULL, if its loop goes row by row */
    LaneSteps lanes;            /* of a nest */
    Vectors vectors;
    int weight;        /* an element takes about as long as so many plain ones */
    int margin;        /* the most columns that a window adds to a run */
    const Array *bare; /* whose own elements are its only terms, or NULL */
    bool cuts_runs;    /* it takes any, and cuts those whose patches would need too large a copy */
    bool wants_tall_runs; /* whose rows share its tiles */
    bool only_adds;       /* in its indexed stores, so that threads could each have a copy */
    bool is_serial;       /* two elements may store to one place */
    bool keeps[AXES];     /* but not if they differ along one of these */
} StageLoops;

/* Gives each of the plan's stages its `loops`. */
void build_loops(Plan *plan);

/* Whether it has a function that the CPU takes from its math library. */
bool calls_library(Block block);

/* Of a kernel whose blocks first wait for a copy to shared memory. */
Loads small_arrays_of(const KernelPlan *kernel);
bool is_read_early(const StagePlan *plan, const Input *input);

/* Those that hoisting.c makes have negative numbers. */
static inline bool has_room(const StagePlan *plan, const Variable *variable)
{
    return variable->number >= 0 && plan->loops->has_room[variable->number];
}

#endif
