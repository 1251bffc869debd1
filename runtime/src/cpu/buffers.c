/* Buffers for what needs no border: a run's own elements, and values that are spread. */
#include "cpu/buffers.h"

/* The lines are numbered through an outer and an inner one of the run's planes and rows. */
typedef struct line_walks {
    c2d_trail outer, inner;
} line_walks;

static line_walks walks_of(const c2d_run *run, int64_t plane_step, int64_t row_step)
{
    const c2d_trail planes = {run->planes, plane_step, NULL}, rows = {run->rows, row_step, NULL};
    const line_walks walks =
        run->planes_first ? (line_walks){rows, planes} : (line_walks){planes, rows};
    const bool are_one = walks.outer.count == 1 || walks.inner.count == 1 ||
                         walks.outer.step == c2d_mul_i64(walks.inner.count, walks.inner.step);
    const int64_t step = walks.inner.count == 1 ? walks.outer.step : walks.inner.step;
    return are_one ? (line_walks){{.count = 1}, {c2d_lines_in(run), step, NULL}} : walks;
}

static void list_walks(line_walks walks, int64_t first, int64_t *values)
{
    for (int64_t outer = 0; outer < walks.outer.count; outer++) {
        int64_t value = c2d_add_i64(first, c2d_mul_i64(outer, walks.outer.step));
        for (int64_t inner = 0; inner < walks.inner.count; inner++) {
            *values++ = value;
            value = c2d_add_i64(value, walks.inner.step);
        }
    }
}

void c2d_list_lines(const c2d_run *run, c2d_index index, int64_t *values)
{
    const int64_t along_axes =
        c2d_add_i64(c2d_mul_i64(index.by_plane, run->plane), c2d_mul_i64(index.by_i, run->i));
    list_walks(walks_of(run, index.by_plane, index.by_i), c2d_add_i64(index.first, along_axes),
               values);
}

c2d_trail c2d_trail_of_lines(const c2d_run *run, int64_t plane_step, int64_t row_step,
                             int64_t *table)
{
    const line_walks walks = walks_of(run, plane_step, row_step);
    if (walks.outer.count <= 1 || walks.inner.count < 1)
        return walks.inner;
    list_walks(walks, 0, table);
    return (c2d_trail){c2d_lines_in(run), .table = table};
}

/* The buffer's own rows and items. */
static c2d_gathering gathering_of(const c2d_run *run, const c2d_places *places, void *room)
{
    const c2d_trail items = run->is_turned ? places->lines : places->columns;
    return (c2d_gathering){room,
                           items.count * places->bytes,
                           places->src,
                           run->is_turned ? places->columns : places->lines,
                           items,
                           places->bytes,
                           .end = places->end};
}

static bool has_step(c2d_trail trail, int64_t step)
{
    return trail.count == 1 || (!trail.table && trail.step == step);
}

static bool is_buffer(const c2d_gathering *job)
{
    return has_step(job->items, job->bytes) && has_step(job->rows, job->pitch);
}

void c2d_fill_buffer(const c2d_run *run, const c2d_places *places, void *room)
{
    const c2d_gathering job = gathering_of(run, places, room);
    c2d_gather(&job);
}

const void *c2d_as_buffer(const c2d_run *run, const c2d_places *places, void *room)
{
    const c2d_gathering job = gathering_of(run, places, room);
    if (is_buffer(&job))
        return job.src + c2d_trail_at(job.rows, 0) + c2d_trail_at(job.items, 0);
    c2d_gather(&job);
    return room;
}

const void *c2d_spread(const c2d_run *run, c2d_variation variation, const void *values,
                       size_t bytes, void *room)
{
    const int64_t step = (int64_t)bytes;
    if (run->starts && run->rows > 1) {
        c2d_repeat_items(room, values, step, run->starts + run->i, run->rows);
        return room;
    }
    const c2d_places places = {values,
                               {c2d_lines_in(run), variation == C2D_BY_LINE ? step : 0, NULL},
                               {run->count, variation == C2D_BY_COLUMN ? step : 0, NULL},
                               step,
                               0};
    return c2d_as_buffer(run, &places, room);
}

static c2d_places own_places(const c2d_run *run, const c2d_view *view, int64_t bytes, int axes,
                             int64_t *table)
{
    const int64_t pitch = axes & C2D_ALONG_ROWS ? view->pitch : 0;
    const int64_t step = axes & C2D_ALONG_COLS ? bytes : 0;
    return (c2d_places){
        view->data + run->i * pitch + run->j * step,
        c2d_trail_of_lines(run, axes & C2D_ALONG_PLANES ? view->plane_pitch : 0, pitch, table),
        {run->count, step, NULL},
        bytes,
        view->end};
}

const void *c2d_fetch_own(const c2d_run *run, const c2d_view *view, size_t bytes, int axes,
                          void *room)
{
    int64_t table[C2D_MOST_LINES];
    const c2d_run part = c2d_part_of(*run, (axes & ~C2D_ALONG_COLS ? C2D_BY_LINE : 0) |
                                               (axes & C2D_ALONG_COLS ? C2D_BY_COLUMN : 0));
    const c2d_places places = own_places(&part, view, (int64_t)bytes, axes, table);
    return c2d_as_buffer(&part, &places, room);
}

void *c2d_open_target(const c2d_run *run, const c2d_view *view, size_t bytes, void *room)
{
    const line_walks walks = walks_of(run, view->plane_pitch, view->pitch);
    const c2d_places places = {.lines = walks.inner,
                               .columns = {run->count, (int64_t)bytes, NULL},
                               .bytes = (int64_t)bytes};
    const c2d_gathering job = gathering_of(run, &places, room);
    return walks.outer.count == 1 && is_buffer(&job)
               ? view->data + run->i * view->pitch + run->j * places.bytes
               : room;
}

void c2d_close_target(const c2d_run *run, const c2d_view *view, size_t bytes, const void *buffer)
{
    const int64_t item = (int64_t)bytes;
    char *const first = view->data + run->i * view->pitch + run->j * item;
    if (buffer == first)
        return;
    const line_walks walks = walks_of(run, view->plane_pitch, view->pitch);
    const int64_t line_bytes = run->is_turned ? item : run->count * item;
    for (int64_t outer = 0; outer < walks.outer.count; outer++)
        c2d_gather(
            &(c2d_gathering){first + outer * walks.outer.step,
                             walks.inner.step,
                             (const char *)buffer + outer * walks.inner.count * line_bytes,
                             {walks.inner.count, line_bytes, NULL},
                             {run->count, run->is_turned ? c2d_lines_in(run) * item : item, NULL},
                             .bytes = item});
}
