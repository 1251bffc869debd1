/* Buffers for reads by index. Each index is a sum of a line's part and a column's, so an address is
 * too, and a border costs a test for each line and each column. */
#include "cpu/buffers.h"

enum { DIMENSIONS = 3, MOST_ELEMENT_BYTES = 32 };

typedef struct dimension {
    c2d_index index;
    int64_t size, stride;
} dimension;

/* The lines' or the columns' part of the addresses. */
typedef struct side {
    int64_t count;
    bool has_offsets, has_outside;
    int64_t *offsets; /* beyond those that the steps give */
    bool *is_outside;
} side;

typedef struct fetch {
    const c2d_run *run;
    const char *src;
    int64_t plane_step, row_step, col_step;
    side lines, columns;
} fetch;

static bool follows_lines(const c2d_index *index)
{
    return index->by_plane || index->by_i || index->of_line;
}

static bool follows_columns(const c2d_index *index) { return index->by_j || index->of_column; }

/* ---- An index's parts ---- */

static void list_line_parts(const c2d_run *run, const c2d_index *index, int64_t *parts)
{
    c2d_list_lines(run, *index, parts);
    const int64_t lines = index->of_line ? c2d_lines_in(run) : 0;
    for (int64_t line = 0; line < lines; line++)
        parts[line] = c2d_add_i64(parts[line], index->of_line[line]);
}

static void list_column_parts(const c2d_run *run, const c2d_index *index, int64_t first,
                              int64_t *restrict parts)
{
    const int64_t step = index->by_j, count = run->count;
    int64_t part = c2d_add_i64(first, c2d_mul_i64(step, run->j));
    for (int64_t col = 0; col < count; col++, part = c2d_add_i64(part, step))
        parts[col] = part;
    for (int64_t col = 0; index->of_column && col < count; col++)
        parts[col] = c2d_add_i64(parts[col], index->of_column[col]);
}

typedef struct span {
    c2d_i128 low, high;
} span;

static span span_of(const int64_t *parts, int64_t count)
{
    int64_t low = parts[0], high = low;
    for (int64_t k = 1; k < count; k++)
        low = c2d_min_i64(low, parts[k]), high = c2d_max_i64(high, parts[k]);
    return (span){low, high};
}

/* By so many steps. */
static span widened(span range, int64_t step, int64_t steps)
{
    *(step < 0 ? &range.low : &range.high) += (c2d_i128)step * steps;
    return range;
}

/* ---- From indices to addresses ---- */

/* For an index without tables that stays inside, `ahead` columns further too. */
static bool add_steps(fetch *work, const dimension *along, int64_t ahead)
{
    const c2d_run *const run = work->run;
    const c2d_index *const index = &along->index;
    if (index->of_line || index->of_column)
        return false;
    const c2d_i128 first = index->first + (c2d_i128)index->by_plane * run->plane +
                             (c2d_i128)index->by_i * run->i + (c2d_i128)index->by_j * run->j;
    span range = widened((span){first, first + ahead}, index->by_plane, run->planes - 1);
    range = widened(widened(range, index->by_i, run->rows - 1), index->by_j, run->count - 1);
    if (range.low < 0 || range.high >= along->size)
        return false;
    work->src += (int64_t)first * along->stride;
    work->plane_step += run->planes > 1 ? index->by_plane * along->stride : 0;
    work->row_step += run->rows > 1 ? index->by_i * along->stride : 0;
    work->col_step += run->count > 1 ? index->by_j * along->stride : 0;
    return true;
}

/* For parts that are inside, once `least` has been taken off. */
static void add_offsets(side *own, const int64_t *parts, int64_t least, int64_t stride)
{
    int64_t *restrict const offsets = own->offsets;
    const int64_t count = own->count;
    if (!own->has_offsets)
        memset(offsets, 0, (size_t)count * sizeof *offsets);
    own->has_offsets = true;
    for (int64_t k = 0; k < count; k++)
        offsets[k] += (parts[k] - least) * stride;
}

/* An index that gives the border's number becomes 0, and is marked. */
static void apply_border(side *own, const dimension *along, int64_t *parts)
{
    const int64_t count = own->count, size = along->size;
    for (int64_t k = 0; k < count; k++) {
        if (c2d_is_inside(parts[k], size))
            continue;
        parts[k] = c2d_border_index(parts[k], size, along->index.border);
        if (parts[k] >= 0)
            continue;
        if (!own->has_outside)
            memset(own->is_outside, 0, (size_t)count);
        own->has_outside = own->is_outside[k] = true;
        parts[k] = 0;
    }
}

/* Returns false if elements, and not whole lines or columns, would need the border. */
static bool add_dimension(fetch *work, const dimension *along, int64_t ahead)
{
    if (add_steps(work, along, ahead))
        return true;
    const c2d_index *const index = &along->index;
    int64_t of_lines[C2D_MOST_LINES], of_columns[C2D_MOST_BUFFERED];
    const bool has_columns = follows_columns(index);
    const bool has_lines = follows_lines(index) || !has_columns;
    of_lines[0] = of_columns[0] = 0;
    if (has_lines)
        list_line_parts(work->run, index, of_lines);
    if (has_columns)
        list_column_parts(work->run, index, has_lines ? 0 : index->first, of_columns);
    span lines = {0}, columns = {0};
    if (ahead || (has_lines && has_columns)) {
        lines = span_of(of_lines, has_lines ? work->lines.count : 1);
        columns = span_of(of_columns, has_columns ? work->columns.count : 1);
        if (lines.low + columns.low < 0 || lines.high + columns.high + ahead >= along->size)
            return false;
        work->src += (int64_t)(lines.low + columns.low) * along->stride;
    } else {
        apply_border(has_lines ? &work->lines : &work->columns, along,
                     has_lines ? of_lines : of_columns);
    }
    if (has_lines)
        add_offsets(&work->lines, of_lines, (int64_t)lines.low, along->stride);
    if (has_columns)
        add_offsets(&work->columns, of_columns, (int64_t)columns.low, along->stride);
    return true;
}

static c2d_trail with_offsets(side *own, c2d_trail trail)
{
    if (!own->has_offsets)
        return trail;
    for (int64_t k = 0; (trail.table || trail.step) && k < trail.count; k++)
        own->offsets[k] += c2d_trail_at(trail, k);
    return (c2d_trail){trail.count, .table = own->offsets};
}

/* ---- The border's number ---- */

static void make_number(const c2d_access *access, char *element)
{
    const size_t scalar_bytes = c2d_type_size(c2d_scalar_type(access->type));
    for (size_t at = 0; at < c2d_type_size(access->type); at += scalar_bytes)
        memcpy(element + at, access->number, scalar_bytes);
}

/* In the buffer, the side's lines or columns are `own_step` apart, and their elements `step`. */
static void fill_outside(const side *own, int64_t own_step, int64_t count, int64_t step,
                         c2d_gathering fill)
{
    for (int64_t first = 0, end = 1; own->has_outside && first < own->count; first = end++) {
        if (!own->is_outside[first])
            continue;
        while (end < own->count && own->is_outside[end])
            end++;
        c2d_gathering part = fill;
        part.dst += first * own_step;
        part.pitch = c2d_max_i64(own_step, step);
        part.rows.count = own_step > step ? end - first : count;
        part.items.count = own_step > step ? count : end - first;
        if (own_step == step) /* the other side has one line or column, or else this one has */
            part.rows.count = 1, part.items.count *= count;
        c2d_gather(&part);
    }
}

static void fill_borders(const fetch *work, const c2d_access *access, int64_t bytes, void *room)
{
    char number[MOST_ELEMENT_BYTES];
    make_number(access, number);
    const c2d_gathering fill = {room, .src = number, .bytes = bytes};
    const int64_t lines = work->lines.count, cols = work->columns.count;
    const int64_t line_step = work->run->is_turned ? bytes : cols * bytes;
    const int64_t col_step = work->run->is_turned ? lines * bytes : bytes;
    fill_outside(&work->lines, line_step, cols, col_step, fill);
    fill_outside(&work->columns, col_step, lines, line_step, fill);
}

static void fetch_singly(const c2d_run *run, const char *origin, const dimension *dimensions,
                         const c2d_access *access, char *room)
{
    const size_t bytes = c2d_type_size(access->type);
    const int64_t lines = c2d_lines_in(run);
    int64_t of_lines[DIMENSIONS][C2D_MOST_LINES];
    char number[MOST_ELEMENT_BYTES];
    make_number(access, number);
    for (int d = 0; d < DIMENSIONS; d++)
        list_line_parts(run, &dimensions[d].index, of_lines[d]);
    for (int64_t line = 0; line < lines; line++) {
        for (int64_t col = 0; col < run->count; col++) {
            int64_t offset = 0;
            bool is_inside = true;
            for (int d = 0; d < DIMENSIONS; d++) {
                const c2d_index *const index = &dimensions[d].index;
                const int64_t part = c2d_add_i64(c2d_mul_i64(index->by_j, run->j + col),
                                                 index->of_column ? index->of_column[col] : 0);
                const int64_t at = c2d_border_index(c2d_add_i64(of_lines[d][line], part),
                                                    dimensions[d].size, index->border);
                is_inside &= at >= 0;
                offset += at * dimensions[d].stride;
            }
            const int64_t nth = run->is_turned ? col * lines + line : line * run->count + col;
            memcpy(room + (size_t)nth * bytes, is_inside ? origin + offset : number, bytes);
        }
    }
}

/* ---- Several trips at once ---- */

static bool moves(c2d_trail trail) { return trail.count > 1 && (trail.table || trail.step); }

/* Each element's trips lie side by side, so this is a transposition. */
static void transpose_trips(const c2d_run *run, c2d_places places, int trips, char *room)
{
    const c2d_trail inner = run->is_turned ? places.lines : places.columns;
    const c2d_trail outer = run->is_turned ? places.columns : places.lines;
    const int64_t row_bytes = inner.count * places.bytes, trip_bytes = outer.count * row_bytes;
    c2d_gathering job = {room,  trip_bytes,   places.src, {trips, places.bytes, NULL},
                         inner, places.bytes, places.end};
    int64_t table[C2D_MOST_BUFFERED];
    if (!moves(outer)) {
        job.src += c2d_trail_at(outer, 0);
        c2d_gather(&job);
        for (int trip = 0; outer.count > 1 && trip < trips; trip++, room += trip_bytes)
            c2d_gather(&(c2d_gathering){room + row_bytes, row_bytes, room, {.count = outer.count - 1},
                                        {inner.count, places.bytes, NULL}, places.bytes, 0});
    } else if (inner.count > 1 && !moves(inner)) {
        for (int trip = 0; trip < trips; trip++, places.src += places.bytes)
            c2d_fill_buffer(run, &places, room + trip * trip_bytes);
    } else if (inner.count == 1) {
        job.src += c2d_trail_at(inner, 0);
        job.items = outer;
        c2d_gather(&job);
    } else {
        job.items = (c2d_trail){outer.count * inner.count, outer.step / inner.count, NULL};
        if (outer.table || inner.table || outer.step != inner.count * inner.step) {
            for (int64_t row = 0; row < outer.count; row++)
                for (int64_t item = 0; item < inner.count; item++)
                    table[row * inner.count + item] = c2d_trail_at(outer, row) + c2d_trail_at(inner, item);
            job.items.table = table;
        }
        c2d_gather(&job);
    }
}

/* ---- The whole ---- */

static const void *fetch_part(const c2d_run *run, const c2d_view *view, const c2d_access *access,
                              char *room);

static void fetch_trips_singly(const c2d_run *run, const c2d_view *view, c2d_access access,
                               char *room)
{
    const size_t bytes = (size_t)(c2d_lines_in(run) * run->count) * c2d_type_size(access.type);
    const int trips = access.trips;
    access.trips = 1;
    for (int trip = 0; trip < trips; trip++, room += bytes) {
        const void *const buffer = fetch_part(run, view, &access, room);
        if (buffer != room)
            memcpy(room, buffer, bytes);
        access.col.first = c2d_add_i64(access.col.first, 1);
    }
}

static const void *fetch_part(const c2d_run *run, const c2d_view *view, const c2d_access *access,
                              char *room)
{
    const int64_t bytes = (int64_t)c2d_type_size(access->type);
    const int64_t ahead = c2d_max_i64(access->trips - 1, 0);
    const c2d_index own_plane = {-run->plane * access->has_own_planes,
                                 .by_plane = access->has_own_planes};
    const dimension dimensions[DIMENSIONS] = {
        access->has_plane ? (dimension){access->plane, view->planes, view->plane_pitch}
                          : (dimension){own_plane, run->planes, view->plane_pitch},
        {access->row, view->rows, view->pitch},
        {access->col, view->cols, bytes}};
    const char *const origin = access->has_plane ? view->origin : view->data;
    int64_t line_offsets[C2D_MOST_LINES], column_offsets[C2D_MOST_BUFFERED];
    bool outside_lines[C2D_MOST_LINES], outside_columns[C2D_MOST_BUFFERED];
    fetch work = {run, origin,
                  .lines = {c2d_lines_in(run), .offsets = line_offsets, .is_outside = outside_lines},
                  .columns = {run->count, .offsets = column_offsets, .is_outside = outside_columns}};
    bool is_separable = dimensions[0].size > 0 && view->rows > 0 && view->cols > 0;
    for (int d = 0; is_separable && d < DIMENSIONS; d++)
        is_separable = add_dimension(&work, &dimensions[d], d == DIMENSIONS - 1 ? ahead : 0);
    const bool has_outside = work.lines.has_outside || work.columns.has_outside;
    if (ahead && (!is_separable || has_outside)) {
        fetch_trips_singly(run, view, *access, room);
        return room;
    }
    if (!is_separable) {
        fetch_singly(run, origin, dimensions, access, room);
        return room;
    }
    int64_t table[C2D_MOST_LINES];
    const c2d_places places = {
        work.src,
        with_offsets(&work.lines, c2d_trail_of_lines(run, work.plane_step, work.row_step, table)),
        with_offsets(&work.columns, (c2d_trail){run->count, work.col_step, NULL}), bytes,
        view->end};
    if (ahead) {
        transpose_trips(run, places, access->trips, room);
    } else if (has_outside) {
        c2d_fill_buffer(run, &places, room);
        fill_borders(&work, access, bytes, room);
    } else {
        return c2d_as_buffer(run, &places, room);
    }
    return room;
}

const void *c2d_fetch(const c2d_run *run, c2d_variation variation, const c2d_view *view,
                      const c2d_access *access, void *room)
{
    const c2d_run part = c2d_part_of(*run, variation);
    return fetch_part(&part, view, access, room);
}

void c2d_fetch_trips(const c2d_run *run, const c2d_view *view, const c2d_access *access, void *room)
{
    if (access->trips == 1)
        fetch_trips_singly(run, view, *access, room);
    else
        fetch_part(run, view, access, room);
}
