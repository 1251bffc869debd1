/* How one device runs a stage.
 *
 * The stage's statements become an element function, which computes one element from its inputs.
 * An input is one thing that it reads, together with the way in which the device gets that. */
#ifndef SCHEDULE_STAGE_PLAN_H
#define SCHEDULE_STAGE_PLAN_H

#include "ir/program.h"
#include "schedule/tuning.h"
#include "support/numbers.h"

typedef enum Device { ON_CPU, ON_GPU, DEVICES } Device;

/* In the order of an element function's parameters. */
typedef enum InputKind {
    INPUT_ELEMENT,    /* of an array of the stage's shape */
    INPUT_PER_COLUMN, /* of 1 x cols */
    INPUT_PER_ROW,    /* of rows x 1 */
    INPUT_SINGLE,     /* of 1 x 1 */
    INPUT_PATCH,      /* the elements at small offsets from [i][j] */
    INPUT_SLICE,      /* the same, from another origin that moves evenly along a row as j grows */
    INPUT_TILE,       /* a wide window's elements, which many outputs share */
    INPUT_HISTORY,    /* what a recurrence has just stored along its line */
    INPUT_DRAW,       /* a random number, which a pack's elements compute together */
    INPUT_LOOP,       /* the result of a jammed loop */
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

static inline Reach hull_of(Reach a, Reach b)
{
    return (Reach){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

/* The elements of an array that lie within reach of an origin. */
typedef struct Region {
    const Array *array;
    Index origin[RANK];
    Reach reach[RANK];
} Region;

static inline bool fits_patch_limits(const Array *array, int rows, int cols)
{
    const int64_t scalars = (int64_t)rows * cols * array->channels;
    return scalars <= MOST_PATCH_SCALARS && scalars * array->type->bytes <= LARGEST_PATCH_BYTES &&
           rows <= MOST_PATCH_ROWS;
}

static inline bool is_one_element(const Region *region)
{
    return extent_of(region->reach[ROWS]) == 1 && extent_of(region->reach[COLS]) == 1;
}

/* Multiples of the numbers from `first` to `last`, which the host knows when the op is called. */
typedef struct Stretch {
    int64_t factor;
    const Value *first, *last;
} Stretch;

enum { MOST_STRETCHES = 4 };

/* Offsets from an axis: a constant reach, plus some stretches. */
typedef struct Spread {
    Reach fixed;
    int count;
    Stretch stretches[MOST_STRETCHES];
} Spread;

/* How far from [i][j] a tile is read. In each dimension, an offset lies in one of the spreads. */
typedef struct Halo {
    LIST(Spread) spreads[RANK];
} Halo;

typedef struct Input {
    InputKind kind;
    const Array *array; /* or else one of the next three */
    const Variable *variable;
    const Reduction *reduction;
    const Param *param;
    Dimension dimension;  /* of a size or an axis */
    const Target *bins;   /* of a view into which a GPU combines indexed stores */
    bool has_trip_sheets; /* of a view; see trip_sheets.h */
    bool is_argument;     /* a note of stage_plan.c */
    bool is_listed;       /* among the plan's inputs */
    bool is_in_register; /* the result of a reduction in the same kernel, or of the stage's own scan
                          */

    Halo *halo;           /* of a tile */
    const Region *region; /* of a patch or slice */
    int ordinal;          /* among the regions of its array */
    int depth;            /* of a history, in elements */
    const Value *call;    /* of a draw */
    /* A slice's origin, or else its one element, or a draw's arguments. They have no variables. */
    const Value *source[RANK], *dividend;
} Input;

/* Whether the element function says u(-1, 0), and not just u. */
static inline bool takes_offsets(const Input *input)
{
    return input->kind == INPUT_PATCH || input->kind == INPUT_TILE ||
           input->kind == INPUT_HISTORY ||
           (input->kind == INPUT_SLICE && !is_one_element(input->region));
}

/* Whether what an element gets depends on its row or column, and not just on its place in memory.
 */
static inline bool needs_position(const Input *input)
{
    const InputKind kind = input->kind;
    return kind != INPUT_ELEMENT && kind != INPUT_SINGLE &&
           (kind < INPUT_VIEW || input->has_trip_sheets ||
            (kind == INPUT_AXIS && input->dimension != PLANES));
}

/* What a plan with jammed loops knows of each variable. */
typedef struct VariableFacts {
    const Statement *loop;       /* of a counter */
    bool is_uniform;             /* the same for all elements */
    bool is_rolled;              /* a counter whose jammed loop is not unrolled */
    bool is_separated;           /* the result of a window that c2d_fold_window computes */
    bool is_jam_result;          /* a state that the element function is given */
    bool is_held_in_int32;       /* a sum; see window_sums.h */
    const Variable *window_loop; /* the counter around such a sum, whose own sum of it is one too */
    /* Where channels are merged: the variable whose array holds this one too, and its place there.
     */
    const Variable *first_channel;
    int channel;
} VariableFacts;

/* What a stage's place may be, in its kernel. Each allows the one before it too. */
typedef enum Freedom { ONLY_PACKS, MAY_HAVE_TILES, MAY_STACK_PACKS } Freedom;

typedef struct StagePlan {
    const Program *program;
    const Stage *stage;
    Device device;
    Block body; /* without the locals that only patches' and slices' indices used */
    LIST(Input) inputs;
    LIST(Input)
    arguments; /* of the element function. The others are for slices, jammed loops or scans. */
    LIST(Input) regions; /* the patches and slices among the inputs */
    LIST(struct StagePlan)
    scan_terms; /* for each level of scans: the part that feeds it, with the same inputs */
    Freedom freedom;
    bool is_flat;    /* nothing depends on where an element is */
    bool is_guarded; /* an element outside the row could access memory, or never end */
    bool has_patch, has_gather, transposes;
    bool is_buffered; /* on the CPU; see loops/buffers.h */
    int cost;         /* of one element */

    /* These are for stages with wide windows or jammed loops; see halos.h and jam.h. */
    LIST(Input) tiles;
    Block jammed;        /* runs before `body` */
    int jammed_channels; /* that each of its statements stands for; see cpu_jam.h */
    int body_channels;   /* the same for `body` */
    VariableFacts *facts;
    bool is_separated_along[RANK];   /* some window is */
    LIST(struct StagePlan) computed; /* which fill the tiles of computed arrays, in order */
    struct StagePlan *otherwise;     /* runs where the tiles do not fit, if that can happen */
    bool stands_by;                  /* it is such a plan, and not worth much time to compile */

    bool has_no_places; /* its reads go through views, unless they have tiles or are near */
    const struct BoxPlan *boxes;   /* if it is for a nest */
    const struct LaneForm *form;   /* the same on the CPU */
    const struct Stencil *stencil; /* the same for a link of a chain */
    bool is_in_strands;
    struct StageLoops *loops; /* which loops/ adds */
} StagePlan;

StagePlan *plan_stage(const Program *program, const Stage *stage, Device device, Freedom freedom);

/* For a buffered loop that runs `body` in place of the stage's own. */
StagePlan *plan_buffered_body(const StagePlan *by_rows, Block body);

/* For the statements of a nest. */
StagePlan *plan_nest(const struct BoxPlan *boxes);
StagePlan *plan_lanes(const struct LaneForm *form);

/* For those of a stencil. */
StagePlan *plan_stencil(const struct Stencil *stencil);

/* For those of a part's `key_form`. */
StagePlan *plan_key_form(const Program *form);

StagePlan *plan_stage_of_strands(const struct Strands *strands, const Stage *stage);

/* The inputs of a value that is computed apart from any stage. */
StagePlan *plan_value(const Program *program, const Value *value, Domain domain, Device device);

/* For a stage of program->shared, or NULL if its computed arrays cannot all be tiles. */
StagePlan *plan_shared_stage(const Program *shared, const Stage *stage, Device device,
                             StagePlan *otherwise);

/* The computed array that the stage fills, or NULL. */
static inline const Array *computed_by(const StagePlan *plan)
{
    const Array *const array =
        plan->stage->targets.count ? plan->stage->targets.items[0]->access->array : NULL;
    return array && array->is_computed ? array : NULL;
}

/* The input that gives a param, axis, size, read, draw or result. A row's length comes from a view.
 */
const Input *input_for(Arena *arena, const StagePlan *plan, const Value *value);

/* NULL if there is none. */
const Input *find_input(const StagePlan *plan, InputKind kind, const Array *array);

#endif
