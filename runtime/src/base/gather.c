#include "base/gather.h"

#include "cuda2d/element/unroll.h"

enum {
    VECTOR_BYTES = 16,
    SHORT_ROW = 8,         /* of items, below which the loop over the rows goes inside */
    LONG_COPY_BYTES = 512, /* from which on the library's memcpy is worth its call */
};

/* The functions with `bytes` are compiled for each of the usual sizes of an item. */

static c2d_gathering some_items(c2d_gathering job, int64_t first, int64_t count)
{
    job.dst += first * job.bytes;
    job.src += job.items.table ? 0 : first * job.items.step;
    job.items = (c2d_trail){count, job.items.step, job.items.table ? job.items.table + first : NULL};
    return job;
}

/* ---- Items that lie side by side ---- */

/* The last piece of a row overlaps the one before it. */
C2D_FUNCTION void copy_in_pieces(c2d_gathering job, int64_t row_bytes, int64_t piece)
{
    for (int64_t row = 0; row < job.rows.count; row++) {
        char *const dst = job.dst + row * job.pitch;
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
            memcpy(job->dst + row * job->pitch, job->src + c2d_trail_at(job->rows, row),
                   (size_t)row_bytes);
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

#define VECTOR_OF(T) T __attribute__((vector_size(VECTOR_BYTES)))
typedef VECTOR_OF(uint8_t) vector;

C2D_FUNCTION vector repeated(const char *item, int64_t bytes)
{
    uint64_t bits = 0;
    memcpy(&bits, item, (size_t)bytes);
    return bytes == 1   ? (vector){0} + (uint8_t)bits
           : bytes == 2 ? (vector)((VECTOR_OF(uint16_t)){0} + (uint16_t)bits)
           : bytes == 4 ? (vector)((VECTOR_OF(uint32_t)){0} + (uint32_t)bits)
                        : (vector)((VECTOR_OF(uint64_t)){0} + bits);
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
        char *const dst = job.dst + row * job.pitch;
        const vector items = repeated(job.src + c2d_trail_at(job.rows, row), bytes);
        int64_t at = 0;
        for (; at + 4 * VECTOR_BYTES <= last; at += 4 * VECTOR_BYTES)
            for (int k = 0; k < 4; k++)
                memcpy(dst + at + k * VECTOR_BYTES, &items, sizeof items);
        for (; at < last; at += VECTOR_BYTES)
            memcpy(dst + at, &items, sizeof items);
        memcpy(dst + last, &items, sizeof items);
    }
    return c2d_max_i64(rows, 0);
}

/* ---- Rows that lie side by side: a transposition ---- */

#ifdef __clang__
#define SHUFFLE(T, a, b, ...)                                                                      \
    (vector) __builtin_shufflevector((VECTOR_OF(T))(a), (VECTOR_OF(T))(b), __VA_ARGS__)
#else
#define SHUFFLE(T, a, b, ...)                                                                      \
    (vector) __builtin_shuffle((VECTOR_OF(T))(a), (VECTOR_OF(T))(b), (VECTOR_OF(T)){__VA_ARGS__})
#endif

/* Item k of the first vector and of the second, if each has n items. */
#define PAIR(k, n) (k), (k) + (n)
#define TWO_PAIRS(k, n) PAIR(k, n), PAIR((k) + 1, n)
#define FOUR_PAIRS(k, n) TWO_PAIRS(k, n), TWO_PAIRS((k) + 2, n)
#define EIGHT_PAIRS(k, n) FOUR_PAIRS(k, n), FOUR_PAIRS((k) + 4, n)
#define INTERLEAVED(a, b, bytes, half)                                                             \
    ((bytes) == 1   ? SHUFFLE(uint8_t, a, b, EIGHT_PAIRS(8 * (half), 16))                          \
     : (bytes) == 2 ? SHUFFLE(uint16_t, a, b, FOUR_PAIRS(4 * (half), 8))                           \
     : (bytes) == 4 ? SHUFFLE(uint32_t, a, b, TWO_PAIRS(2 * (half), 4))                            \
                    : SHUFFLE(uint64_t, a, b, PAIR(half, 2)))

/* Each round of a perfect shuffle moves one bit of an item's number into that of its vector. */
C2D_FUNCTION void transpose_square(vector *square, int64_t bytes)
{
    const int side = (int)(VECTOR_BYTES / bytes);
    C2D_UNROLL
    for (int round = 0; round < __builtin_ctz((unsigned)side); round++) {
        vector next[VECTOR_BYTES];
        C2D_UNROLL
        for (int k = 0; k < side / 2; k++) {
            next[2 * k] = INTERLEAVED(square[k], square[k + side / 2], bytes, 0);
            next[2 * k + 1] = INTERLEAVED(square[k], square[k + side / 2], bytes, 1);
        }
        C2D_UNROLL
        for (int k = 0; k < side; k++)
            square[k] = next[k];
    }
}

/* For at most a vector's worth of rows, and at least that of items. */
C2D_FUNCTION void transpose_rows(c2d_gathering job, int64_t first, int64_t rows, int64_t bytes)
{
    const int side = (int)(VECTOR_BYTES / bytes);
    const char *const src = job.src + c2d_trail_at(job.rows, first);
    for (int64_t next = 0; next < job.items.count; next += side) {
        const int64_t item = c2d_min_i64(next, job.items.count - side);
        vector square[VECTOR_BYTES];
        C2D_UNROLL
        for (int k = 0; k < side; k++)
            memcpy(&square[k], src + c2d_trail_at(job.items, item + k), sizeof(vector));
        transpose_square(square, bytes);
        C2D_UNROLL
        for (int k = 0; k < side; k++)
            if (k < rows)
                memcpy(job.dst + (first + k) * job.pitch + item * bytes, &square[k], sizeof(vector));
    }
}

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

/* ---- Item by item ---- */

C2D_FUNCTION void pick_items(char *restrict dst, int64_t dst_step, const char *restrict src,
                             c2d_trail items, int64_t bytes)
{
    if (items.table) {
        _Pragma("GCC unroll 4")
        for (int64_t nth = 0; nth < items.count; nth++)
            memcpy(dst + nth * dst_step, src + items.table[nth], (size_t)bytes);
    } else {
        _Pragma("GCC unroll 4")
        for (int64_t nth = 0; nth < items.count; nth++)
            memcpy(dst + nth * dst_step, src + nth * items.step, (size_t)bytes);
    }
}

C2D_FUNCTION void gather_apart(c2d_gathering job, int64_t bytes, bool has_vectors)
{
    const int64_t side = has_vectors ? VECTOR_BYTES / bytes : 1;
    const bool fills = has_vectors && !job.items.table && job.items.step == 0;
    int64_t row = fills ? fill_rows(job, bytes) : 0;
    const bool may_transpose = has_vectors && job.items.count >= side;
    if (!row && job.items.count < SHORT_ROW && job.rows.count > job.items.count &&
        !(may_transpose && count_adjoining(job.rows, 0, side, bytes) == side)) {
        for (int64_t item = 0; item < job.items.count; item++)
            pick_items(job.dst + item * bytes, job.pitch, job.src + c2d_trail_at(job.items, item),
                       job.rows, bytes);
        return;
    }
    int64_t room = -1; /* for a row's offset, if a whole vector is read at each of its items */
    while (row < job.rows.count) {
        const int64_t offset = c2d_trail_at(job.rows, row);
        const int64_t rows = may_transpose ? count_adjoining(job.rows, row, side, bytes) : 1;
        if (rows > 1 && rows < side && room == -1)
            room = job.end - (intptr_t)job.src - farthest_of(job.items) - VECTOR_BYTES;
        if (rows > 1 && rows == side) {
            transpose_rows(job, row, side, bytes);
        } else if (rows > 1 && 4 * rows >= side && job.end && offset <= room) {
            transpose_rows(job, row, rows, bytes);
        } else {
            char *const dst = job.dst + row * job.pitch;
            if (row++ && offset == c2d_trail_at(job.rows, row - 2))
                memcpy(dst, dst - job.pitch, (size_t)(job.items.count * bytes));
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

/* The stretches of a table that lie side by side are copied, and the rest is picked. */
static void gather_by_table(const c2d_gathering *job)
{
    enum { SHORTEST_STRETCH = 4 };
    const c2d_trail items = job->items;
    int64_t done = 0;
    for (int64_t next = 0; next < items.count;) {
        const int64_t count = count_adjoining(items, next, items.count, job->bytes);
        if (count >= SHORTEST_STRETCH || count == items.count) {
            c2d_gathering part = some_items(*job, done, next - done);
            gather_scattered(&part);
            part = some_items(*job, next, count);
            part.src += items.table[next];
            copy_rows(&part);
            done = next + count;
        }
        next += count;
    }
    const c2d_gathering rest = some_items(*job, done, items.count - done);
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
    } else if (job->items.count == 1 || (job->items.count && job->items.step == job->bytes)) {
        copy_rows(job);
    } else {
        gather_scattered(job);
    }
}
