/* How one device runs a stage.
 *
 * The stage's statements become an element function, which computes one element from its inputs.
 * An input is one thing that it reads, together with the way in which the device gets that. */
#ifndef SCHEDULE_STAGE_PLAN_H
#define SCHEDULE_STAGE_PLAN_H

#include "ir/program.h"

typedef enum Device { ON_CPU, ON_GPU, DEVICES } Device;

/* In the order of an element function's parameters. */
typedef enum InputKind {
    INPUT_ELEMENT,    /* of an array of the stage's shape */
    INPUT_PER_COLUMN, /* of 1 x cols */
    INPUT_PER_ROW,    /* of rows x 1 */
    INPUT_SINGLE,     /* of 1 x 1 */
    INPUT_PATCH,      /* the elements at small offsets from [i][j] */
    INPUT_SLICE,      /* the same, from another origin that moves evenly along a row as j grows */
    INPUT_VIEW,       /* the whole array, for any index */
    INPUT_SIZE,
    INPUT_PARAM,
    INPUT_AXIS,
    INPUT_KINDS
} InputKind;

/* Offsets from an origin, ends included. */
typedef struct Reach {
    int low, high;
} Reach;

static inline int extent_of(Reach reach) { return reach.high - reach.low + 1; }

/* The elements of an array that lie within reach of an origin. */
typedef struct Region {
    const Array *array;
    Index origin[RANK];
    Reach reach[RANK];
} Region;

static inline bool is_one_element(const Region *region)
{
    return extent_of(region->reach[ROWS]) == 1 && extent_of(region->reach[COLS]) == 1;
}

typedef struct Input {
    InputKind kind;
    const Array *array; /* or else one of the next two */
    const Reduction *reduction;
    const Param *param;
    Dimension dimension; /* of a size or an axis */
    bool is_argument;    /* of the element function. Otherwise only slices' origins need it. */
    bool is_in_register; /* the result of a reduction in the same kernel */

    const Region *region; /* of a patch or slice */
    int ordinal;          /* among the regions of its array */
    /* A slice's origin, or else its one element, without variables. */
    const Value *source[RANK], *dividend;
} Input;

/* Whether the element function says u(-1, 0), and not just u. */
static inline bool takes_offsets(const Input *input)
{
    return input->kind == INPUT_PATCH ||
           (input->kind == INPUT_SLICE && !is_one_element(input->region));
}

typedef struct StagePlan {
    const Stage *stage;
    Device device;
    Block body; /* without the locals that only patches' and slices' indices used */
    LIST(Input) inputs;
    LIST(Input) regions; /* the patches and slices among them */
    bool is_flat;        /* nothing depends on where an element is */
    bool is_guarded;     /* an element outside the row could access memory, or never end */
    bool has_patch, has_gather, transposes;
} StagePlan;

StagePlan *plan_stage(const Program *program, const Stage *stage, Device device);

/* The input that gives a param, axis, size, read or result. A row's length comes from a view. */
const Input *input_for(Arena *arena, const StagePlan *plan, const Value *value);

/* NULL if there is none. */
const Input *find_input(const StagePlan *plan, InputKind kind, const Array *array);

#endif
