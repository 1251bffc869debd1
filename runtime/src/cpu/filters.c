/* Threads take the source in rounds, a share each. Only a round's first share knows where its
 * values go. The others collect theirs in a buffer that stays in the cache, and deliver it at the
 * start of the next round. */
#include "cpu/filters.h"

#include <stdlib.h>

#include "base/threads.h"
#include "base/types.h"
#include "rows/offsets.h"

enum { LONGEST_SHARE = 1 << 16 };

/* Elements are numbered through all rows and planes. */
typedef struct share {
    int64_t begin, end;
    int64_t kept_before, kept;
} share;

typedef struct filter {
    const c2d_binding *binding;
    const c2d_plane_work *work;
    enum { ONE_LIST, BY_ROW, BY_PLANE } grouping; /* what a row of the targets stands for */
    int64_t plane_elements, elements;
    int64_t *ends; /* of the targets' rows */
    int64_t tasks, share_elements;
    char *buffers; /* for each task but the first, and in that for each target */
    int64_t round_start, kept_before_round;
    share *shares;
} filter;

static int64_t element_bytes(const filter *own, int index)
{
    return own->binding->op->operands[index].use & C2D_COLLECTS
               ? (int64_t)c2d_type_size(own->binding->arrays[index].type)
               : 0;
}

static int64_t bytes_before(const filter *own, int index)
{
    int64_t bytes = 0;
    while (index-- > 0)
        bytes += element_bytes(own, index) * own->share_elements;
    return bytes;
}

static char *buffer_of(const filter *own, int64_t task, int index)
{
    return own->buffers + (task - 1) * bytes_before(own, own->binding->op->operand_count) +
           bytes_before(own, index);
}

/* What is left of a target after so many values. */
static c2d_view room_after(const filter *own, int index, int64_t kept)
{
    c2d_view view = ((const c2d_view *)own->work->args)[index];
    kept = c2d_min_i64(kept, view.cols);
    view.data = kept ? view.data + kept * element_bytes(own, index) : view.data;
    view.cols -= kept;
    return view;
}

/* The targets' rows before this one end in the shares before that element. */
static int64_t row_open_at(const filter *own, int64_t element)
{
    return element == own->elements    ? own->binding->collector->rows
           : own->grouping == BY_ROW   ? c2d_row_with_element(&own->work->domain, element)
           : own->grouping == BY_PLANE ? element / own->plane_elements
                                       : 0;
}

static int64_t first_row_of(const filter *own, const share *part)
{
    return part->begin ? row_open_at(own, part->begin) : 0;
}

/* Each row that ends in the share gets the share's count so far, or 0 if it has no elements. */
static int64_t run_share(const filter *own, const share *part, c2d_plane_work work)
{
    const int64_t open_row = row_open_at(own, part->end);
    for (int64_t row = first_row_of(own, part); row < open_row; row++)
        own->ends[row] = 0;
    c2d_kept kept = {.ends = own->ends, .open_row = own->grouping == BY_ROW ? open_row : 0};
    for (int64_t at = part->begin; at < part->end;) {
        work.plane = at / own->plane_elements;
        const int64_t start = work.plane * own->plane_elements;
        const int64_t end = c2d_min_i64(part->end, start + own->plane_elements);
        if (work.stage->enter)
            work.stage->enter(work.args, work.plane);
        c2d_run_stretch(&work, at - start, end - start, &kept);
        const int64_t row = own->grouping == BY_PLANE ? work.plane : 0;
        if (own->grouping != BY_ROW && row < open_row)
            own->ends[row] = kept.count;
        at = end;
    }
    return kept.count;
}

static void collect(const filter *own, int64_t task, share *part)
{
    c2d_plane_work work = *own->work;
    max_align_t args[c2d_words_of_arguments(work.op)];
    c2d_view *const views = work.args = memcpy(args, work.args, work.op->args_bytes);
    for (int index = 0; index < work.op->operand_count; index++) {
        if (element_bytes(own, index) && task == 0)
            views[index] = room_after(own, index, own->kept_before_round);
        else if (element_bytes(own, index))
            views[index].data = buffer_of(own, task, index),
            views[index].cols = own->share_elements;
    }
    part->kept = run_share(own, part, work);
}

static void deliver(const filter *own, int64_t task, const share *part)
{
    for (int index = 0; task > 0 && index < own->binding->op->operand_count; index++) {
        const c2d_view room = room_after(own, index, part->kept_before);
        const int64_t bytes = c2d_min_i64(part->kept, room.cols) * element_bytes(own, index);
        if (bytes > 0)
            memcpy(room.data, buffer_of(own, task, index), (size_t)bytes);
    }
    int64_t in_share = 0;
    for (int64_t row = first_row_of(own, part), end = row_open_at(own, part->end); row < end;
         row++) {
        in_share = c2d_max_i64(in_share, own->ends[row]);
        own->ends[row] = part->kept_before + in_share;
    }
}

static void run_task(const void *argument, int64_t task)
{
    const filter *const own = argument;
    share *const part = &own->shares[task];
    if (own->round_start > 0 && part->begin < part->end)
        deliver(own, task, part);
    part->begin = c2d_min_i64(own->round_start + task * own->share_elements, own->elements);
    part->end = c2d_min_i64(part->begin + own->share_elements, own->elements);
    collect(own, task, part);
}

/* With one task, which needs no buffer, if more would not pay or cannot have theirs. */
static void share_out(filter *own)
{
    own->tasks = c2d_tasks_for(own->work->stage->weight, (double)own->elements / 2,
                               c2d_min_i64(c2d_thread_count(), C2D_MOST_TASKS));
    /* Whole cache lines keep each buffer aligned, and out of its neighbour's way. */
    own->share_elements =
        c2d_min_i64(c2d_ceil_div(own->elements, own->tasks * 64) * 64, LONGEST_SHARE);
    const int64_t bytes = (own->tasks - 1) * bytes_before(own, own->binding->op->operand_count);
    own->buffers = bytes ? malloc((size_t)bytes) : NULL;
    own->tasks = own->buffers ? own->tasks : 1;
    own->share_elements = own->buffers ? own->share_elements : c2d_max_i64(own->elements, 1);
}

c2d_status c2d_run_filter(const c2d_binding *binding, const c2d_plane_work *work)
{
    const c2d_array *const target = binding->collector;
    /* The rows' ends go straight into the targets' structure, which is then set from itself. */
    int64_t *const starts = target->structure->offsets;
    share shares[C2D_MOST_TASKS];
    filter own = {binding,
                  work,
                  target->rows <= 1     ? ONE_LIST
                  : work->stage->planes ? BY_PLANE
                                        : BY_ROW,
                  c2d_domain_elements(work->domain),
                  c2d_domain_elements(work->domain) * work->domain.planes,
                  starts + 1,
                  .shares = shares};
    share_out(&own);
    /* The last round only delivers. */
    for (bool is_last = false; !is_last; own.round_start += own.tasks * own.share_elements) {
        is_last = own.round_start >= own.elements;
        c2d_run_tasks(run_task, &own, own.tasks);
        for (share *part = shares; part < shares + own.tasks; part++) {
            part->kept_before = own.kept_before_round;
            own.kept_before_round += part->kept;
        }
    }
    free(own.buffers);
    starts[0] = 0;
    /* Only a single list can have a `most`. */
    starts[target->rows] = c2d_min_i64(starts[target->rows], binding->most_kept);
    const c2d_row_input input = {C2D_FROM_FILTER, target->rows, starts, .type = C2D_INT64};
    return c2d_offsets_set(target->structure, &input, NULL);
}
