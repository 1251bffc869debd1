/* Runs a stage in one plane after the other. */
#ifndef C2D_SRC_CPU_STAGES_H
#define C2D_SRC_CPU_STAGES_H

#include <stddef.h>

#include "call/domain.h"

enum {
    C2D_TASK_ELEMENTS = 1 << 15, /* less than this is not worth waking a thread for */
    C2D_MOST_TASKS = 256
};

typedef struct c2d_plane_work {
    const c2d_op *op;
    const c2d_stage *stage;
    void *args;
    c2d_domain domain;
    int64_t most_tasks;
    const struct c2d_own_sums *sums; /* for each of those tasks, or NULL */
    /* For C2D_ALL: what its terms are folded into, and how many came before. */
    c2d_accumulator *totals;
    int64_t elements_before;
    int64_t plane;
    int64_t first_row,
        first_col; /* of the domain, if that is part of a rectangle without reductions */
} c2d_plane_work;

/* In so many planes of one shape. It moves `args` on to each, if the stage has planes. */
c2d_status c2d_run_in_planes(const c2d_plane_work *first, int64_t count);

/* Those elements of a stage without reductions, in order, in the plane that `args` are at. */
void c2d_run_stretch(const c2d_plane_work *plane, int64_t begin, int64_t end, void *carried);

int64_t c2d_row_with_element(const c2d_domain *domain, int64_t element);

/* For a task's own copy of them, as max_align_t. */
static inline size_t c2d_words_of_arguments(const c2d_op *op)
{
    return op->args_bytes / sizeof(max_align_t) + 1;
}

/* How many tasks so many elements of that weight are worth. */
static inline int64_t c2d_tasks_for(int weight, double elements, int64_t most)
{
    const double tasks = elements * c2d_max_i32(weight, 1) / C2D_TASK_ELEMENTS;
    return tasks < 1 ? 1 : tasks < (double)most ? (int64_t)tasks : most;
}

/* Where share number `share` starts when `count` things are cut evenly. */
static inline int64_t c2d_share_start(int64_t share, int64_t shares, int64_t count)
{
    return share * (count / shares) + share * (count % shares) / shares;
}

#endif
