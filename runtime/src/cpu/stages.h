/* Runs a stage in one plane. */
#ifndef C2D_SRC_CPU_STAGES_H
#define C2D_SRC_CPU_STAGES_H

#include "call/domain.h"

enum {
    C2D_TASK_ELEMENTS = 1 << 15, /* less than this is not worth waking a thread for */
    C2D_MOST_TASKS = 256
};

typedef struct c2d_plane_work {
    const c2d_binding *binding;
    const c2d_stage *stage;
    const void *args;
    c2d_domain domain;
    int64_t most_tasks;
    /* For C2D_ALL: what its terms are folded into, and how many came before. */
    c2d_accumulator *totals;
    int64_t elements_before;
    c2d_kept *kept; /* of a filter */
} c2d_plane_work;

c2d_status c2d_run_in_plane(const c2d_plane_work *plane);

/* Where share number `share` starts when `count` things are cut evenly. */
static inline int64_t c2d_share_start(int64_t share, int64_t shares, int64_t count)
{
    return share * (count / shares) + c2d_min_i64(share, count % shares);
}

#endif
