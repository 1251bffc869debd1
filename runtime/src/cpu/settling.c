#include "cuda2d/cpu/loops.h"

#include "base/threads.h"
#include "cpu/settling.h"
#include "cpu/stages.h"

static int64_t tasks_for(const c2d_totals *totals)
{
    return c2d_tasks_for(1, (double)totals->count, C2D_MOST_TASKS);
}

/* The copy and the branch tell the compiler what most totals are like, so that it vectorises. */
C2D_FUNCTION void for_each_slot(bool settles, c2d_totals own, int64_t task)
{
    const int64_t first = c2d_share_start(task, tasks_for(&own), own.count);
    const int64_t end = c2d_share_start(task + 1, tasks_for(&own), own.count);
    const bool is_plain = !own.tags && own.type == C2D_FLOAT32;
    own.copies = 1;
    for (int64_t slot = first; is_plain && slot < end; slot++)
        settles ? c2d_settle_total(&own, slot) : c2d_clear_total(&own, slot);
    for (int64_t slot = first; !is_plain && slot < end; slot++)
        settles ? c2d_settle_total(&own, slot) : c2d_clear_total(&own, slot);
}

C2D_CPU_LOOP void clear_share(const void *totals, int64_t task)
{
    for_each_slot(/*settles=*/false, *(const c2d_totals *)totals, task);
}

C2D_WIDE_CPU_LOOP void settle_share(const void *totals, int64_t task)
{
    for_each_slot(/*settles=*/true, *(const c2d_totals *)totals, task);
}

void c2d_clear_totals_on_cpu(const c2d_totals *totals)
{
    c2d_run_tasks(clear_share, totals, tasks_for(totals));
}

void c2d_settle_totals_on_cpu(const c2d_totals *totals)
{
    c2d_run_tasks(settle_share, totals, tasks_for(totals));
}
