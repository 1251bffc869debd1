#include "cpu/tiles.h"

#include <stddef.h>

#include "base/threads.h"
#include "cpu/own_sums.h"
#include "cuda2d/cpu/buffers.h"

enum {
    LINES_FOR_A_TRANSPOSE = 32, /* so that whole cache lines are used on both sides */
    NARROW_ROW = 16,
    WORK_WORTH_A_RUN = 2048, /* elements times their weight */
    FEWEST_LANES = 8,        /* to which long loops may cut a run, so that all threads have one */
};

typedef struct tiling {
    const c2d_plane_work *first;
    int64_t planes;
    c2d_run tile;                /* the sizes of a whole one */
    int64_t down, across, count; /* of tiles */
    int64_t tasks;
} tiling;

/* The least size that cuts `whole` into as few parts as `most` does. */
static int64_t evened(int64_t whole, int64_t most)
{
    return c2d_ceil_div(whole, c2d_ceil_div(whole, c2d_max_i64(most, 1)));
}

static c2d_run shape_tile(const c2d_stage *stage, c2d_domain domain, int64_t planes,
                          int64_t elements)
{
    const c2d_buffering *const wish = &stage->buffering;
    planes = wish->spans_planes ? planes : 1;
    c2d_run tile = {.planes_first = wish->wants_planes && planes > 1};
    const int64_t wanted_lines = tile.planes_first ? planes : wish->wants_rows ? domain.rows : 1;
    const int64_t most_cols =
        c2d_min_i64(wish->cols, elements / c2d_min_i64(wanted_lines, LINES_FOR_A_TRANSPOSE));
    tile.count =
        c2d_min_i64(domain.cols, c2d_max_i64(most_cols, c2d_min_i64(elements, NARROW_ROW)));
    const bool is_one_line =
        wish->picks_rows && wanted_lines == 1 && tile.count * stage->weight >= WORK_WORTH_A_RUN;
    const int64_t lines = is_one_line ? 1 : c2d_min_i64(elements / tile.count, C2D_MOST_LINES);
    if (tile.planes_first) {
        tile.planes = c2d_min_i64(
            planes, c2d_max_i64(c2d_min_i64(lines, LINES_FOR_A_TRANSPOSE), lines / domain.rows));
        tile.rows = c2d_min_i64(domain.rows, lines / tile.planes);
    } else {
        tile.rows = wish->wants_rows ? c2d_min_i64(domain.rows, lines) : evened(domain.rows, lines);
        tile.planes = tile.rows == domain.rows ? c2d_min_i64(planes, lines / tile.rows) : 1;
    }
    tile.is_turned =
        wish->wants_turning && tile.count < NARROW_ROW && c2d_lines_in(&tile) > tile.count;
    return tile;
}

static void run_task(const void *argument, int64_t task)
{
    const tiling *const work = argument;
    const c2d_plane_work *const first = work->first;
    const c2d_stage *const stage = first->stage;
    const bool enters = stage->enter;
    max_align_t args[c2d_words_of_arguments(first->op)];
    c2d_enter_sums(first->sums, task, memcpy(args, first->args, first->op->args_bytes));
    const int64_t begin = c2d_share_start(task, work->tasks, work->count);
    const int64_t end = c2d_share_start(task + 1, work->tasks, work->count);
    c2d_run run = work->tile;
    run.j = first->first_col + begin % work->across * run.count;
    const int64_t end_col = first->first_col + first->domain.cols;
    const int64_t end_row = first->first_row + first->domain.rows;
    run.i = first->first_row + begin / work->across % work->down * run.rows;
    run.plane = first->plane + begin / work->across / work->down * run.planes;
    for (int64_t number = begin; number < end; number++) {
        if (enters && (number == begin || (run.i == first->first_row && run.j == first->first_col)))
            stage->enter(args, run.plane);
        run.count = c2d_min_i64(work->tile.count, end_col - run.j);
        run.rows = c2d_min_i64(work->tile.rows, end_row - run.i);
        run.planes = c2d_min_i64(work->tile.planes, first->plane + work->planes - run.plane);
        run.position = run.j;
        stage->run(args, run);
        if ((run.j += run.count) < end_col)
            continue;
        run.j = first->first_col;
        if ((run.i += run.rows) < end_row)
            continue;
        run.i = first->first_row;
        run.plane += run.planes;
    }
}

c2d_status c2d_run_in_tiles(const c2d_plane_work *first, int64_t planes)
{
    const c2d_buffering *const wish = &first->stage->buffering;
    const c2d_domain domain = first->domain;
    const double elements = (double)planes * (double)domain.rows * (double)domain.cols;
    if (elements == 0)
        return C2D_OK;
    const double trips = wish->trips ? wish->trips(first->args) : 1;
    tiling work = {first, planes,
                   .tasks =
                       c2d_tasks_for(first->stage->weight, trips > 1 ? elements * trips : elements,
                                     first->most_tasks)};
    int64_t most = wish->elements;
    if (work.tasks > 1 && !first->sums && elements < (double)(most * c2d_thread_count()))
        most = c2d_max_i64(c2d_ceil_div((int64_t)elements, c2d_thread_count()), FEWEST_LANES);
    work.tile = shape_tile(first->stage, domain, planes, most);
    work.across = c2d_ceil_div(domain.cols, work.tile.count);
    work.down = c2d_ceil_div(domain.rows, work.tile.rows);
    work.count = c2d_ceil_div(planes, work.tile.planes) * work.down * work.across;
    work.tasks = c2d_min_i64(work.tasks, work.count);
    c2d_run_tasks(run_task, &work, work.tasks);
    return C2D_OK;
}
