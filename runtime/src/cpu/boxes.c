/* Shares a nest's boxes out among the threads. */
#include "cpu/boxes.h"

#include <stdlib.h>

#include "base/threads.h"
#include "cpu/box_tiles.h"
#include "cpu/stages.h"

typedef struct box_work {
    c2d_box_shape shape;
    const void *args;
    int64_t count; /* of the boxes */
    char *memory;
    int64_t task_bytes;
} box_work;

static int64_t boxes_along(const c2d_box_shape *shape, int axis)
{
    return c2d_ceil_div(shape->space.extents[axis], shape->extents[axis]);
}

static void start_at(c2d_box_at_hand *own, int axis, int64_t start)
{
    const c2d_box_shape *const shape = own->shape;
    own->starts[axis] = start;
    own->counts[axis] = c2d_min_i64(shape->extents[axis], shape->space.extents[axis] - start);
}

/* Neighbouring boxes differ along an axis without lanes if there is one, and so share some tiles.
 */
static int nth_axis(const c2d_box_shape *shape, int nth)
{
    return shape->axes[(shape->lane_axes + nth) % shape->axis_count];
}

/* A window's border moves even where its stride is 0. */
static unsigned tiles_not_along(const c2d_box_shape *shape, int axis)
{
    unsigned tiles = 0;
    for (int tile = 0; tile < shape->space.nest->tile_count; tile++)
        if (!shape->strides[tile][axis] &&
            !c2d_has_window_along(&shape->space.footprints[tile], axis))
            tiles |= 1u << tile;
    return tiles;
}

static void move_on(c2d_box_at_hand *own)
{
    const c2d_box_shape *const shape = own->shape;
    own->keeps = ~0u;
    own->has_new_counts = false;
    for (int nth = 0; nth < shape->axis_count; nth++) {
        const int axis = nth_axis(shape, nth);
        const int64_t count = own->counts[axis], next = own->starts[axis] + count;
        if (count == shape->space.extents[axis])
            continue;
        start_at(own, axis, next < shape->space.extents[axis] ? next : 0);
        own->has_new_counts |= own->counts[axis] != count;
        own->keeps &= own->has_new_counts ? 0 : tiles_not_along(shape, axis);
        if (own->starts[axis])
            return;
    }
}

static void run_task(const void *argument, int64_t task)
{
    const box_work *const work = argument;
    const c2d_box_shape *const shape = &work->shape;
    char *const memory = work->memory + task * work->task_bytes;
    c2d_box_at_hand *const own = (void *)memory;
    own->shape = shape;
    own->keeps = 0;
    own->has_new_counts = true;
    own->box = (c2d_cpu_box){.length = shape->length,
                             .piece_length = shape->serial < 0 ? 1 : shape->extents[shape->serial]};
    c2d_share_out_rooms(own, memset(own + 1, 0, (size_t)work->task_bytes - sizeof *own));
    for (int axis = 0; axis < shape->space.nest->axis_count; axis++)
        start_at(own, axis, 0);
    const int64_t first = c2d_share_start(task, shape->tasks, work->count);
    for (int64_t nth = 0, rest = first; nth < shape->axis_count; nth++) {
        const int axis = nth_axis(shape, (int)nth);
        start_at(own, axis, rest % boxes_along(shape, axis) * shape->extents[axis]);
        rest /= boxes_along(shape, axis);
    }
    for (int64_t left = c2d_share_start(task + 1, shape->tasks, work->count) - first; left > 0;
         left--, move_on(own)) {
        if (!shape->form->run) {
            c2d_copy_box(own);
            continue;
        }
        c2d_open_box(own);
        shape->form->run(work->args, &own->box);
        c2d_close_box(own);
    }
}

bool c2d_run_boxes_on_cpu(const c2d_op *op, c2d_nest_draft *draft, const void *args)
{
    box_work work;
    c2d_box_shape *const shape = &work.shape;
    if (!c2d_shape_boxes(shape, op, draft))
        return false;
    work.args = args;
    work.count = 1;
    for (int k = 0; k < shape->axis_count; k++)
        work.count *= boxes_along(shape, shape->axes[k]);
    shape->tasks = c2d_min_i64(c2d_min_i64(shape->tasks, work.count), c2d_most_useful_tasks());
    work.task_bytes = (int64_t)sizeof(c2d_box_at_hand) + c2d_bytes_of_rooms(shape);
    work.memory = malloc((size_t)(shape->tasks * work.task_bytes));
    if (!work.memory)
        return false;
    c2d_run_tasks(run_task, &work, shape->tasks);
    free(work.memory);
    return true;
}
