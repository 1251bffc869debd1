#include "base/gather.h"

#include "base/shuffles.h"
#include "cuda2d/element/unroll.h"

enum {
    SHORT_ROW = 8,         /* of items, below which the loop over the rows goes inside */
    LONG_COPY_BYTES = 512, /* from which on the library's memcpy is worth its call */
};

/* The functions with `bytes` are compiled for each of the usual sizes of an item. */

/* ---- Items that lie side by side ---- */

/* The last piece of a row overlaps the one before it. */
C2D_FUNCTION void copy_in_pieces(c2d_gathering job, int64_t row_bytes, int64_t piece)
{
    for (int64_t row = 0; row < job.rows.count; row++) {
        char *const dst = row_of(&job, row);
        const char *const src = job.src + c2d_trail_at(job.rows, row);
        memcpy(dst, src, (size_t)piece);
        for (int64_t at = piece; piece > VECTOR_BYTES && at < row_bytes - piece; at += piece)
            memcpy(dst + at, src + at, (size_t)piece);
        memcpy(dst + row_bytes - piece, src + row_bytes - piece, (size_t)piece);
    }
}

static void copy_rows(const c2d_gathering *job)
{
    const int64_t row_bytes = job->items.count * job->bytes;
    if (row_bytes >= LONG_COPY_BYTES) {
        for (int64_t row = 0; row < job->rows.count; row++)
            memcpy(row_of(job, row), job->src + c2d_trail_at(job->rows, row), (size_t)row_bytes);
    } else if (row_bytes >= 32) {
        copy_in_pieces(*job, row_bytes, 32);
    } else if (row_bytes >= 16) {
        copy_in_pieces(*job, row_bytes, 16);
    } else if (row_bytes >= 8) {
        copy_in_pieces(*job, row_bytes, 8);
    } else if (row_bytes >= 4) {
        copy_in_pieces(*job, row_bytes, 4);
    } else if (row_bytes >= 2) {
        copy_in_pieces(*job, row_bytes, 2);
    } else {
        copy_in_pieces(*job, row_bytes, 1);
    }
}

/* ---- One item for a whole row ---- */

#define REPEATED(T, item) (vector)((VECTOR_OF(T)){0} + *(T *)memcpy(&(T){0}, item, sizeof(T)))

C2D_FUNCTION vector repeated(const char *item, int64_t bytes)
{
    return bytes == 1   ? (vector){0} + *(const uint8_t *)item
           : bytes == 2 ? REPEATED(uint16_t, item)
           : bytes == 4 ? REPEATED(uint32_t, item)
                        : REPEATED(uint64_t, item);
}

/* Returns how many rows it has filled. Short ones that adjoin may spill into the next. */
C2D_FUNCTION int64_t fill_rows(c2d_gathering job, int64_t bytes)
{
    const int64_t row_bytes = job.items.count * bytes;
    const int64_t last = c2d_max_i64(row_bytes - VECTOR_BYTES, 0);
    const int64_t rows = row_bytes >= VECTOR_BYTES ? job.rows.count
                         : job.pitch == row_bytes  ? job.rows.count - VECTOR_BYTES / row_bytes
                                                   : 0;
    for (int64_t row = 0; row < rows; row++) {
        char *const dst = row_of(&job, row);
        const vector items = repeated(job.src + c2d_trail_at(job.rows, row), bytes);
        int64_t at = 0;
        for (; at + 4 * VECTOR_BYTES <= last; at += 4 * VECTOR_BYTES) {
            C2D_UNROLL
            for (int k = 0; k < 4; k++)
                memcpy(dst + at + k * VECTOR_BYTES, &items, sizeof items);
        }
        for (; at < last; at += VECTOR_BYTES)
            memcpy(dst + at, &items, sizeof items);
        memcpy(dst + last, &items, sizeof items);
    }
    return c2d_max_i64(rows, 0);
}

/* Each may spill into the next ones' places, which spares short rows a mispredicted branch. */
C2D_FUNCTION void repeat_items(char *dst, const char *items, int64_t bytes, const int64_t *starts,
                               int64_t count, bool has_vectors)
{
    enum { SPILL = 4 * VECTOR_BYTES };
    const int64_t all_bytes = (starts[count] - starts[0]) * bytes;
    for (int64_t k = 0; k < count; k++) {
        const int64_t end = (starts[k + 1] - starts[0]) * bytes;
        int64_t at = (starts[k] - starts[0]) * bytes;
        for (; has_vectors && at < end && at + SPILL <= all_bytes; at += SPILL) {
            const vector repeats = repeated(items + k * bytes, bytes);
            C2D_UNROLL
            for (int part = 0; part < SPILL; part += VECTOR_BYTES)
                memcpy(dst + at + part, &repeats, sizeof repeats);
        }
        for (; at < end; at += bytes)
            memcpy(dst + at, items + k * bytes, (size_t)bytes);
    }
}

void c2d_repeat_items(char *dst, const char *items, int64_t bytes, const int64_t *starts,
                      int64_t count)
{
    if (bytes == 4)
        repeat_items(dst, items, 4, starts, count, true);
    else if (bytes == 8)
        repeat_items(dst, items, 8, starts, count, true);
    else
        repeat_items(dst, items, bytes, starts, count, bytes <= 2);
}

/* ---- Trails ---- */

static int64_t farthest_of(c2d_trail trail)
{
    int64_t farthest = c2d_max_i64(c2d_trail_at(trail, 0), c2d_trail_at(trail, trail.count - 1));
    for (int64_t nth = 0; trail.table && nth < trail.count; nth++)
        farthest = c2d_max_i64(farthest, trail.table[nth]);
    return farthest;
}

/* How many of the trail's items from `first` on lie side by side, up to `most`. */
C2D_FUNCTION int64_t count_adjoining(c2d_trail trail, int64_t first, int64_t most, int64_t bytes)
{
    const int64_t end = c2d_min_i64(first + most, trail.count);
    if (!trail.table)
        return trail.step == bytes ? end - first : 1;
    int64_t next = first + 1;
    while (next < end && trail.table[next] == trail.table[next - 1] + bytes)
        next++;
    return next - first;
}

C2D_FUNCTION bool are_short_and_adjoin(const c2d_gathering *job, int64_t side)
{
    return job->items.count < side && job->rows.count > side && !job->rows.table &&
           job->rows.step == job->bytes && !job->dst_rows &&
           job->pitch == job->items.count * job->bytes;
}

/* ---- Item by item ---- */

C2D_FUNCTION void pick_items(char *restrict dst, int64_t dst_step, const char *restrict src,
                             c2d_trail items, int64_t bytes)
{
    if (items.table) {
        _Pragma("GCC unroll 4") for (int64_t nth = 0; nth < items.count; nth++)
            memcpy(dst + nth * dst_step, src + items.table[nth], (size_t)bytes);
    } else {
        _Pragma("GCC unroll 4") for (int64_t nth = 0; nth < items.count; nth++)
            memcpy(dst + nth * dst_step, src + nth * items.step, (size_t)bytes);
    }
}

C2D_FUNCTION void gather_apart(c2d_gathering job, int64_t bytes, bool has_vectors)
{
    const int64_t side = has_vectors ? VECTOR_BYTES / bytes : 1;
    if (has_vectors && !job.items.table && job.items.step == 2 * bytes && job.items.count > side) {
        c2d_take_every_second(&job);
        return;
    }
    const bool fills = has_vectors && !job.items.table && job.items.step == 0;
    int64_t row = has_vectors && are_short_and_adjoin(&job, side) ? c2d_weave_rows(&job)
                  : fills                                         ? fill_rows(job, bytes)
                                                                  : 0;
    const bool may_transpose = has_vectors && job.items.count >= side;
    if (!row && !job.dst_rows && job.items.count < SHORT_ROW && job.rows.count > job.items.count &&
        !(may_transpose && count_adjoining(job.rows, 0, side, bytes) == side)) {
        for (int64_t item = 0; item < job.items.count; item++)
            pick_items(job.dst + item * bytes, job.pitch, job.src + c2d_trail_at(job.items, item),
                       job.rows, bytes);
        return;
    }
    int64_t room = -1; /* for a row's offset, if a whole vector is read at each of its items */
    while (row < job.rows.count) {
        const int64_t offset = c2d_trail_at(job.rows, row);
        const int64_t rows =
            may_transpose ? count_adjoining(job.rows, row, job.rows.count, bytes) : 1;
        if (rows > 1 && rows < side && room == -1)
            room = job.end - (intptr_t)job.src - farthest_of(job.items) - VECTOR_BYTES;
        if (rows >= c2d_max_i64(side, 2) ||
            (rows > 1 && 4 * rows >= side && job.end && offset <= room)) {
            c2d_transpose_rows(&job, row, rows);
        } else {
            char *const dst = row_of(&job, row);
            if (row++ && offset == c2d_trail_at(job.rows, row - 2))
                memcpy(dst, row_of(&job, row - 2), (size_t)(job.items.count * bytes));
            else
                pick_items(dst, bytes, job.src + offset, job.items, bytes);
            continue;
        }
        row += rows;
    }
}

static void gather_scattered(const c2d_gathering *job)
{
    if (job->items.count == 0)
        return;
    if (job->bytes == 1)
        gather_apart(*job, 1, true);
    else if (job->bytes == 2)
        gather_apart(*job, 2, true);
    else if (job->bytes == 4)
        gather_apart(*job, 4, true);
    else if (job->bytes == 8)
        gather_apart(*job, 8, true);
    else if (job->bytes == 3)
        gather_apart(*job, 3, false);
    else if (job->bytes == 12)
        gather_apart(*job, 12, false);
    else if (job->bytes == 16)
        gather_apart(*job, 16, false);
    else
        gather_apart(*job, job->bytes, false);
}

static void gather_evenly(const c2d_gathering *job)
{
    const bool is_one_column =
        job->items.count == 1 && job->bytes <= VECTOR_BYTES && !job->dst_rows;
    if (!is_one_column &&
        (job->items.count == 1 || (job->items.count && job->items.step == job->bytes)))
        copy_rows(job);
    else
        gather_scattered(job);
}

static c2d_gathering part_of_table(c2d_gathering job, int64_t first, int64_t count)
{
    job.dst += first * job.bytes;
    job.items.table += first;
    job.items.count = count;
    return job;
}

/* The long stretches of a table whose items lie close and evenly go in vectors. */
static void gather_by_table(const c2d_gathering *job)
{
    enum { PROBE = 4, SHORTEST_STRETCH = 8 };
    const int64_t *const table = job->items.table;
    const int64_t count = job->items.count;
    int64_t done = 0;
    for (int64_t probe = 0; probe + PROBE < count; probe += PROBE) {
        const int64_t step = table[probe + 1] - table[probe];
        if ((table[probe + PROBE] - table[probe] != PROBE * step) |
            ((uint64_t)step > 2 * (uint64_t)job->bytes))
            continue;
        int64_t first = probe, end = probe + 2;
        while (first > done && table[first] - table[first - 1] == step)
            first--;
        while (end < count && table[end] - table[end - 1] == step)
            end++;
        if (end - first < SHORTEST_STRETCH && end - first < count)
            continue;
        c2d_gathering part = part_of_table(*job, done, first - done);
        gather_scattered(&part);
        part = part_of_table(*job, first, end - first);
        part.src += table[first];
        part.items = (c2d_trail){end - first, step, NULL};
        gather_evenly(&part);
        done = end;
        probe = end - PROBE;
    }
    const c2d_gathering rest = part_of_table(*job, done, count - done);
    gather_scattered(&rest);
}

void c2d_gather(const c2d_gathering *job)
{
    if (job->items.count == 1 && job->rows.count > 1 && job->pitch == job->bytes) {
        c2d_gathering one_row = *job;
        one_row.rows = job->items;
        one_row.items = job->rows;
        c2d_gather(&one_row);
    } else if (job->items.table) {
        gather_by_table(job);
    } else {
        gather_evenly(job);
    }
}
