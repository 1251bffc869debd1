#include "cpu/slabs.h"

#include "base/threads.h"
#include "cuda2d/cpu/buffers.h"
#include "cuda2d/element/totals.h"

enum {
    NARROWEST_SLAB =
        512, /* columns; a thread fetches ahead, into the cache lines of its neighbour */
    COLUMN_GRAIN = 16
};

/* Memory gives pieces of rows more slowly than whole ones, so those are as wide as they can be. */
static int64_t most_slabs(c2d_domain domain, int axis)
{
    return axis == C2D_ALONG_PLANES ? domain.planes
           : axis == C2D_ALONG_ROWS ? domain.rows
                                    : c2d_min_i64(domain.cols / NARROWEST_SLAB, c2d_thread_count());
}

c2d_slabs c2d_cut_slabs(const c2d_plane_work *work)
{
    static const int axes[] = {C2D_ALONG_PLANES, C2D_ALONG_ROWS, C2D_ALONG_COLS};
    const c2d_domain domain = work->domain;
    c2d_slabs slabs = {work, .count = 1};
    for (int k = 0; k < C2D_COUNT(axes) && !domain.structure && !domain.plane_structure; k++) {
        if (!(work->stage->kept_axes & axes[k]))
            continue;
        const int64_t most =
            c2d_tasks_for(work->stage->weight, c2d_elements_in_all_planes(domain),
                          c2d_min_i64(most_slabs(domain, axes[k]), C2D_MOST_TASKS));
        /* A power of two, so that each has one of the slots of a hash table. */
        for (; slabs.count * 2 <= most; slabs.count *= 2)
            slabs.axis = axes[k];
    }
    return slabs;
}

static void narrow(int64_t *first, int64_t *extent, int64_t grain, int64_t slab, int64_t slabs)
{
    const int64_t grains = c2d_ceil_div(*extent, grain);
    *first = c2d_share_start(slab, slabs, grains) * grain;
    *extent = c2d_min_i64(c2d_share_start(slab + 1, slabs, grains) * grain, *extent) - *first;
}

static c2d_totals share_of(c2d_totals totals, int64_t slab, int64_t slabs)
{
    if (totals.tags) {
        totals.count /= slabs;
        totals.sums += slab * totals.count;
        totals.tags += slab * totals.count;
    }
    return totals;
}

static void run_slab(const void *argument, int64_t slab)
{
    const c2d_slabs *const slabs = argument;
    c2d_plane_work own = *slabs->work;
    max_align_t args[c2d_words_of_arguments(own.op)];
    c2d_view *const views = own.args = memcpy(args, own.args, own.op->args_bytes);
    c2d_totals totals[C2D_MAX_OPERANDS];
    for (int index = 0; index < own.op->operand_count; index++) {
        if (!own.op->operands[index].additions)
            continue;
        totals[index] = share_of(*views[index].totals, slab, slabs->count);
        views[index].totals = &totals[index];
    }
    if (slabs->axis == C2D_ALONG_PLANES)
        narrow(&own.plane, &own.domain.planes, 1, slab, slabs->count);
    else if (slabs->axis == C2D_ALONG_ROWS)
        narrow(&own.first_row, &own.domain.rows, 1, slab, slabs->count);
    else
        narrow(&own.first_col, &own.domain.cols, COLUMN_GRAIN, slab, slabs->count);
    /* It has no reductions, and so needs no memory and cannot fail. */
    (void)c2d_run_in_planes(&own, own.domain.planes);
}

void c2d_run_slabs(const c2d_slabs *slabs) { c2d_run_tasks(run_slab, slabs, slabs->count); }
