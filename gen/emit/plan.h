/* How a checked op is run.
 *
 * A stage is one element function over one domain: it stores, or feeds reductions, or both. An op
 * without reductions is a single stage. The CPU runs the stages in order. A GPU kernel runs one
 * stage, except that consecutive stages over the same rows share a kernel. */
#ifndef EMIT_PLAN_H
#define EMIT_PLAN_H

#include "check/checked.h"

/* How an element function gets something that it reads, in the order of its parameters. */
typedef enum Access {
    ACCESS_ELEMENT,    /* an array of the stage's shape */
    ACCESS_PER_COLUMN, /* 1 x cols */
    ACCESS_PER_ROW,    /* rows x 1 */
    ACCESS_SINGLE,     /* 1 x 1 */
    ACCESS_COARSE,     /* a[i / 2][j / 2], or with other powers of two */
    ACCESS_PATCH,      /* the neighbours at constant offsets */
    ACCESS_VIEW,       /* the whole array, for reads at any index */
    ACCESS_SIZE,
    ACCESS_PARAM,
    ACCESS_INDEX
} Access;

/* Offsets from i or j, ends included. */
typedef struct Reach {
    int low, high;
} Reach;

typedef struct Input {
    Access access;
    const Array *array; /* or else one of the next two */
    const Reduction *reduction;
    const Param *param;
    Dimension dimension; /* of a size or index */
    Reach reach[2];      /* of a patch */
    int shift[2];        /* of a coarse read */
    bool reads_elements; /* a coarse read, or a view that is there for more than row lengths */
    bool needs_border;   /* a view that may be read outside */
    bool is_in_register; /* a reduction of the same kernel */
} Input;

typedef struct Stage {
    Domain domain;
    Axis axis;
    LIST(const Reduction) reductions;
    LIST(const Store) stores;
    LIST(Input) inputs;
    bool *needs_binding; /* by the binding's index */
    int cost;            /* of one element */
    bool is_flat;        /* nothing depends on where an element is */
    bool is_guarded;     /* an element outside the row could read outside an array, or never end */
    bool has_patch, has_gather, transposes;
} Stage;

typedef enum Schedule {
    SCHEDULE_PACKS,
    SCHEDULE_STACKS,
    SCHEDULE_SQUARES,
    SCHEDULE_JAGGED,
    SCHEDULE_LONG_JAGGED,
    SCHEDULE_COLUMNS,
    SCHEDULE_ROWS
} Schedule;

/* A thread takes `packs` packs of `width` elements. */
typedef struct Tiling {
    Schedule schedule;
    int packs, width;
} Tiling;

typedef struct Kernel {
    LIST(Stage) stages;
    int first_stage; /* in plan->stages */
    Tiling tiling;
    Tiling fallback; /* for views that `tiling` does not suit; no packs if there is none */
} Kernel;

typedef struct Plan {
    const CheckedOp *op;
    LIST(Stage) stages;
    LIST(Kernel) kernels;
    uint64_t kept_reductions; /* a bit for each whose results another kernel reads */
} Plan;

Plan *plan_op(Arena *arena, const CheckedOp *op);

/* ---- inputs.c ---- */

/* Fills in everything after `stores`. */
void find_inputs(Arena *arena, const CheckedOp *op, Stage *stage);

/* The access that a load, gather or reduction's result has in the stage. */
Access access_of(const Stage *stage, const Value *read);

/* Whether a gather can do without its border. */
bool stays_inside(const Stage *stage, const Value *gather);

const Input *find_input(const Stage *stage, Access access, const Array *array);

/* An element that the stage's patch already holds, and so need not be loaded again. */
bool comes_from_patch(const Stage *stage, const Input *input);

/* A stored value that no later statement reads needs no variable. */
const Value *inlined_store(const Value *stored);

/* ---- tiling.c ---- */

void choose_tiling(Kernel *kernel);

#endif
