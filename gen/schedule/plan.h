/* How a lowered program is run. The CPU runs its stages in order. On a GPU each kernel has a
 * schedule, which says which threads take which elements. */
#ifndef SCHEDULE_PLAN_H
#define SCHEDULE_PLAN_H

#include "schedule/stage_plan.h"

typedef struct Work Work;
typedef struct KernelPlan KernelPlan;

/* How a thread learns its plane. */
typedef enum PlaneFinder {
    PLANES_BY_GRID,
    JAGGED_PLANES_BY_GRID,
    JAGGED_PLANES_BY_ROW,  /* the rows of all planes are numbered together */
    JAGGED_PLANES_BY_PIECE /* each long one is shared out among many threads */
} PlaneFinder;

typedef struct Schedule {
    const char *name; /* its type is c2d_NAME */
    /* It is in cuda2d/schedule/HEADER.cuh, unless its tilings have it, and
     * templates/gpu/about_HEADER.in describes it. */
    const char *header;
    const char *form;             /* its templates are kernel_FORM.in and launch_FORM.in */
    const char *summary, *reason; /* for `--explain`: what it is, and why a kernel gets it */
    /* If the schedule suits the work, sets the kernel's tilings and returns true. */
    bool (*choose)(const Work *work, KernelPlan *kernel);
    bool finds_rows;           /* its places know i and j only after a step of their own */
    PlaneFinder jagged_planes; /* if it has a better way than the grid */
} Schedule;

/* A thread takes `packs` packs of `width` elements, in the places that `schedule` gives it. */
typedef struct Tiling {
    const Schedule *schedule;
    int packs, width;
} Tiling;

/* A jagged array that a kernel of bundles goes through value by value. */
typedef struct Walked {
    const Array *array;
    bool is_read, is_written;
    bool is_buffered; /* in shared memory */
} Walked;

struct KernelPlan {
    const Kernel *source;
    LIST(StagePlan) stages;
    int first_stage; /* among the program's */
    const Schedule *schedule;
    Tiling tiling;
    Tiling fallback;       /* for views that `tiling` does not suit, or without a schedule */
    Tiling strided;        /* for views with column strides, or without a schedule */
    Tiling stacked;        /* for those whose rows are aligned alike, or without one */
    bool stores_rows;      /* each indexed store has column j, in a row that is the same for all */
    bool has_aligned_form; /* `tiling` is compiled once more, as c2d_aligned has it */
    int least_blocks;      /* that its registers must allow on a multiprocessor, or 0 */
    bool always_fits;      /* tiles, in shared memory */
    KernelPlan *otherwise; /* runs where they do not */
    bool stands_by;        /* it is such a kernel */
    KernelPlan *joint; /* runs in the place of this one and the next, where it suits the sizes */
    PlaneFinder planes;
    bool awaits_on_entry; /* since moving its views on to a plane takes offsets from memory */
    bool walks;           /* its rows reach the jagged arrays through `walked` */
    LIST(Walked) walked;
    LIST(const Input) held; /* whose part of a row waits on the chip between sweeps */
};

typedef struct Plan {
    const Program *program;
    LIST(StagePlan) stages[DEVICES];
    LIST(KernelPlan) kernels;
    const struct BoxPlan *boxes;        /* which a GPU tries before the kernels, or NULL */
    const struct CpuBoxPlan *cpu_boxes; /* the same for the CPU and its stages */
    ReductionSet kept;                  /* those whose results leave their kernel */
} Plan;

typedef LIST(Plan) Plans;

Plan *plan_program(const Program *program);

/* Whether the array is a temporary that a GPU only ever has as a recurrence's history. */
bool stays_in_registers(const Plan *plan, const Array *array);

#endif
