/* Buffers for reads by index. Each index is a sum of a line's part and a column's, so an address is
 * too, and a border costs a test for each line and each column. */
#include "cuda2d/cpu/loops.h"

#include "cpu/buffers.h"
#include "cpu/indices.h"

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
    int64_t offset; /* of the first element */
    int64_t plane_step, row_step, col_step;
    side lines, columns;
} fetch;

static int64_t *offsets_of(side *own)
{
    if (!own->has_offsets)
        memset(own->offsets, 0, (size_t)own->count * sizeof *own->offsets);
    own->has_offsets = true;
    return own->offsets;
}

static c2d_bounds bounds_of(const int64_t *parts, int64_t count)
{
    int64_t low = parts[0], high = low;
    for (int64_t k = 1; k < count; k++)
        low = c2d_min_i64(low, parts[k]), high = c2d_max_i64(high, parts[k]);
    return (c2d_bounds){low, high};
}

/* ---- From indices to addresses. Sums may wrap on their way to an offset that is inside. ---- */

/* For an index without tables that stays inside. */
static void add_inside(fetch *work, const dimension *along)
{
    const c2d_run *const run = work->run;
    const c2d_index *const index = &along->index;
    const c2d_index digits = {.digits = index->digits, .digit_count = index->digit_count};
    const c2d_variation variation = c2d_variation_of(&digits);
    if (variation & C2D_BY_LINE)
        c2d_add_line_parts(run, &digits, along->stride, offsets_of(&work->lines));
    if (variation & C2D_BY_COLUMN)
        c2d_add_column_parts(run, &digits, along->stride, offsets_of(&work->columns));
    const c2d_i128 first = index->first + (c2d_i128)index->by_plane * run->plane +
                           (c2d_i128)index->by_i * run->i + (c2d_i128)index->by_j * run->j;
    work->offset = c2d_add_i64(work->offset, c2d_mul_i64((int64_t)first, along->stride));
    work->plane_step += run->planes > 1 ? index->by_plane * along->stride : 0;
    work->row_step += run->rows > 1 ? index->by_i * along->stride : 0;
    work->col_step += run->count > 1 ? index->by_j * along->stride : 0;
}

/* Those that are outside count as 0. Returns whether there are any. */
C2D_WIDE_CPU_LOOP bool add_those_inside(int64_t *restrict offsets, int64_t count, int64_t first,
                                        const int64_t *parts, int64_t size, int64_t stride)
{
    int64_t outside = 0;
    for (int64_t k = 0; k < count; k++) {
        const int64_t at = c2d_add_i64(first, parts[k]);
        outside += !c2d_is_inside(at, size);
        offsets[k] = c2d_add_i64(offsets[k], (c2d_is_inside(at, size) ? at : 0) * stride);
    }
    return outside;
}

/* For an index that is `first` plus these parts. One that gives the border's number is marked. */
static void add_through_border(side *own, const dimension *along, int64_t first,
                               const int64_t *parts)
{
    int64_t *const offsets = offsets_of(own);
    const int64_t count = own->count, size = along->size;
    if (!add_those_inside(offsets, count, first, parts, size, along->stride))
        return;
    for (int64_t k = 0; k < count; k++) {
        int64_t at = c2d_add_i64(first, parts[k]);
        if (c2d_is_inside(at, size))
            continue;
        at = c2d_border_index(at, size, along->index.border);
        if (at < 0 && !own->has_outside)
            memset(own->is_outside, 0, (size_t)count);
        if (at < 0)
            own->has_outside = own->is_outside[k] = true;
        else
            offsets[k] = c2d_add_i64(offsets[k], at * along->stride);
    }
}

static void add_scaled(side *own, const int64_t *parts, int64_t stride)
{
    int64_t *restrict const offsets = offsets_of(own);
    for (int64_t k = 0, count = own->count; k < count; k++)
        offsets[k] = c2d_add_i64(offsets[k], c2d_mul_i64(parts[k], stride));
}

static const int64_t *line_parts(const c2d_run *run, const c2d_index *index, int64_t *room)
{
    memset(room, 0, (size_t)c2d_lines_in(run) * sizeof *room);
    c2d_add_line_parts(run, index, 1, room);
    return room;
}

static const int64_t *column_parts(const c2d_run *run, const c2d_index *index, int64_t *room)
{
    if (index->of_column && !index->by_j && !index->digit_count)
        return index->of_column;
    memset(room, 0, (size_t)run->count * sizeof *room);
    c2d_add_column_parts(run, index, 1, room);
    return room;
}

/* Returns false if elements, and not whole lines or columns, would need the border. That goes for
 * `ahead` steps further too. */
static bool add_dimension(fetch *work, const dimension *along, int64_t ahead)
{
    const c2d_run *const run = work->run;
    const c2d_index *const index = &along->index;
    const c2d_bounds bounds =
        index->of_line || index->of_column ? (c2d_bounds){-1, -1} : c2d_bounds_of(run, index);
    if (bounds.low >= 0 && bounds.high + ahead < along->size) {
        add_inside(work, along);
        return true;
    }
    int64_t line_room[C2D_MOST_LINES], column_room[C2D_MOST_BUFFERED];
    const c2d_variation variation = c2d_variation_of(index);
    if (!ahead && variation == C2D_BY_COLUMN) {
        add_through_border(&work->columns, along, index->first,
                           column_parts(run, index, column_room));
        return true;
    }
    const int64_t *const of_lines = line_parts(run, index, line_room);
    if (!ahead && variation != C2D_BY_ELEMENT) {
        add_through_border(&work->lines, along, 0, of_lines);
        return true;
    }
    const int64_t *const of_columns = column_parts(run, index, column_room);
    const c2d_bounds lines = bounds_of(of_lines, work->lines.count);
    const c2d_bounds columns = bounds_of(of_columns, work->columns.count);
    if (lines.low + columns.low < 0 || lines.high + columns.high + ahead >= along->size)
        return false;
    add_scaled(&work->lines, of_lines, along->stride);
    add_scaled(&work->columns, of_columns, along->stride);
    return true;
}

/* The table starts at 0, so that no sum with another one wraps. */
static c2d_trail with_offsets(fetch *work, side *own, c2d_trail trail)
{
    if (!own->has_offsets)
        return trail;
    int64_t *restrict const offsets = own->offsets;
    const int64_t first = offsets[0];
    work->offset = c2d_add_i64(work->offset, first);
    for (int64_t k = 0; trail.table && k < trail.count; k++)
        offsets[k] = c2d_add_i64(c2d_sub_i64(offsets[k], first), trail.table[k]);
    for (int64_t k = 0, along = c2d_neg_i64(first); !trail.table && k < trail.count;
         k++, along = c2d_add_i64(along, trail.step))
        offsets[k] = c2d_add_i64(offsets[k], along);
    return (c2d_trail){trail.count, .table = offsets};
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
    int64_t of_lines[DIMENSIONS][C2D_MOST_LINES], column_rooms[DIMENSIONS][run->count];
    const int64_t *of_columns[DIMENSIONS];
    char number[MOST_ELEMENT_BYTES];
    make_number(access, number);
    for (int d = 0; d < DIMENSIONS; d++) {
        line_parts(run, &dimensions[d].index, of_lines[d]);
        of_columns[d] = column_parts(run, &dimensions[d].index, column_rooms[d]);
    }
    for (int64_t line = 0; line < lines; line++) {
        for (int64_t col = 0; col < run->count; col++) {
            int64_t offset = 0;
            bool is_inside = true;
            for (int d = 0; d < DIMENSIONS; d++) {
                const int64_t at =
                    c2d_border_index(c2d_add_i64(of_lines[d][line], of_columns[d][col]),
                                     dimensions[d].size, dimensions[d].index.border);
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
    c2d_gathering job = {room,  trip_bytes,   places.src,       {trips, places.bytes, NULL},
                         inner, places.bytes, .end = places.end};
    int64_t table[C2D_MOST_BUFFERED];
    if (!moves(outer)) {
        job.src += c2d_trail_at(outer, 0);
        c2d_gather(&job);
        for (int trip = 0; outer.count > 1 && trip < trips; trip++, room += trip_bytes)
            c2d_gather(&(c2d_gathering){room + row_bytes,
                                        row_bytes,
                                        room,
                                        {.count = outer.count - 1},
                                        {inner.count, places.bytes, NULL},
                                        .bytes = places.bytes});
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
                    table[row * inner.count + item] =
                        c2d_trail_at(outer, row) + c2d_trail_at(inner, item);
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
    fetch work = {
        run, .lines = {c2d_lines_in(run), .offsets = line_offsets, .is_outside = outside_lines},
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
    c2d_places places = {.bytes = bytes, .end = view->end};
    places.lines = with_offsets(&work, &work.lines,
                                c2d_trail_of_lines(run, work.plane_step, work.row_step, table));
    places.columns =
        with_offsets(&work, &work.columns, (c2d_trail){run->count, work.col_step, NULL});
    places.src = origin + work.offset;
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

/* For a run of one line. NULL unless that lies in the array as it is. */
static const void *find_line(const c2d_run *run, const c2d_view *view, const c2d_access *access)
{
    const c2d_index *const indices[DIMENSIONS] = {&access->plane, &access->row, &access->col};
    const int64_t sizes[DIMENSIONS] = {access->has_plane ? view->planes : 1, view->rows,
                                       view->cols - run->count + 1};
    int64_t at[DIMENSIONS];
    for (int d = 0; d < DIMENSIONS; d++) {
        const c2d_index *const index = indices[d];
        at[d] = c2d_add_i64(
            c2d_add_i64(index->first, c2d_mul_i64(index->by_plane, run->plane)),
            c2d_add_i64(c2d_mul_i64(index->by_i, run->i), c2d_mul_i64(index->by_j, run->j)));
        at[d] = c2d_add_i64(at[d], index->of_line ? index->of_line[0] : 0);
        const bool do_adjoin = run->count == 1 || index->by_j == (d == DIMENSIONS - 1);
        if (index->of_column || index->digit_count || !do_adjoin || at[d] < 0 || at[d] >= sizes[d])
            return NULL;
    }
    return (access->has_plane ? view->origin + at[0] * view->plane_pitch : view->data) +
           at[1] * view->pitch + at[2] * (int64_t)c2d_type_size(access->type);
}

const void *c2d_fetch(const c2d_run *run, c2d_variation variation, const c2d_view *view,
                      const c2d_access *access, void *room)
{
    const c2d_run part = c2d_part_of(*run, variation);
    const void *const line = c2d_lines_in(&part) == 1 ? find_line(&part, view, access) : NULL;
    return line ? line : fetch_part(&part, view, access, room);
}

void c2d_fetch_trips(const c2d_run *run, const c2d_view *view, const c2d_access *access, void *room)
{
    if (access->trips == 1)
        fetch_trips_singly(run, view, *access, room);
    else
        fetch_part(run, view, access, room);
}
