/* Lets threads share a stage whose indexed stores all add. Each task but the first adds to a copy
 * of its own, which starts as zeros. The number of copies depends on the shape alone. */
#ifndef C2D_SRC_CPU_OWN_SUMS_H
#define C2D_SRC_CPU_OWN_SUMS_H

#include "cpu/stages.h"

enum { C2D_ADDITIONS_FOR_A_COPIED_SCALAR = 16 }; /* so that clearing and merging it cost little */

typedef struct c2d_own_sums {
    const c2d_binding *binding;
    uint64_t operands;
    const c2d_view *views;
    int64_t tasks; /* at most, which is 1 where copies would not pay or cannot be had */
    char *memory;
    int64_t task_bytes;
} c2d_own_sums;

c2d_own_sums c2d_plan_sums(const c2d_binding *binding, const c2d_plane_work *work);
void c2d_open_sums(c2d_own_sums *sums);

/* `args` is the task's own copy of them, in any plane. `sums` may be NULL. */
void c2d_enter_sums(const c2d_own_sums *sums, int64_t task, void *args);

/* Adds the copies to the targets. */
void c2d_close_sums(const c2d_own_sums *sums);

#endif
