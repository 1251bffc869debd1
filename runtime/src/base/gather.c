#include "base/gather.h"

#include "cuda2d/element/unroll.h"

enum {
    VECTOR_BYTES = 16,
    SHORT_ROW = 8,         /* of items, below which the loop over the rows goes inside */
    LONG_COPY_BYTES = 512, /* from which on the library's memcpy is worth its call */
};

/* The functions with `bytes` are compiled for each of the usual sizes of an item. */

C2D_FUNCTION char *row_of(const c2d_gathering *job, int64_t row)
{
    return job->dst + (job->dst_rows ? job->dst_rows[row] : row * job->pitch);
}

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

#define VECTOR_OF(T) T __attribute__((vector_size(VECTOR_BYTES)))
typedef VECTOR_OF(uint8_t) vector;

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

/* ---- Shuffles: for rows that lie side by side, and for every second item ---- */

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
#define EIGHT_EVEN(k) (k), (k) + 2, (k) + 4, (k) + 6, (k) + 8, (k) + 10, (k) + 12, (k) + 14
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

/* Vectors that lie at so many steps from `first`, or at those offsets. */
typedef struct vectors {
    char *first;
    int64_t step;
    const int64_t *table;
} vectors;

C2D_FUNCTION char *vector_at(vectors all, int64_t nth)
{
    return all.first + (all.table ? all.table[nth] : nth * all.step);
}

/* A vector's worth of `few` stay the same, and `many` move on by squares. The last of those
 * overlaps the one before. `kept` of the results count. */
C2D_FUNCTION void transpose_strip(vectors few, int64_t first, vectors many, int64_t count,
                                  bool reads_few, int64_t kept, int64_t bytes)
{
    const int side = (int)(VECTOR_BYTES / bytes);
    char *fixed[VECTOR_BYTES];
    C2D_UNROLL
    for (int k = 0; k < side; k++)
        fixed[k] = vector_at(few, first + (k < kept ? k : 0));
    many.first += first * bytes;
    for (int64_t nth = 0;; nth += side) {
        if (nth + side > count) {
            if (nth == count)
                return;
            nth = count - side;
        }
        vector square[VECTOR_BYTES];
        C2D_UNROLL
        for (int k = 0; k < side; k++)
            memcpy(&square[k], reads_few ? fixed[k] + nth * bytes : vector_at(many, nth + k),
                   sizeof(vector));
        transpose_square(square, bytes);
        C2D_UNROLL
        for (int k = 0; k < side; k++)
            if (k < kept)
                memcpy(reads_few ? vector_at(many, nth + k) : fixed[k] + nth * bytes, &square[k],
                       sizeof(vector));
    }
}

C2D_FUNCTION void transpose_strips(vectors few, int64_t few_count, vectors many, int64_t count,
                                   bool reads_few, int64_t bytes)
{
    const int64_t side = VECTOR_BYTES / bytes;
    const vectors even = {many.first, many.step, NULL};
    for (int64_t next = 0; next < few_count; next += side) {
        const int64_t first = c2d_min_i64(next, few_count - side);
        if (!reads_few && first < 0)
            transpose_strip(few, 0, many, count, false, few_count, bytes);
        else if (many.table)
            transpose_strip(few, first, many, count, reads_few, side, bytes);
        else
            transpose_strip(few, first, even, count, reads_few, side, bytes);
    }
}

/* For rows that adjoin, and at least a vector's worth of items. The inner loop goes the longer way,
 * along which memory can be fetched ahead. */
C2D_FUNCTION void transpose_rows(c2d_gathering job, int64_t first, int64_t rows, int64_t bytes)
{
    const vectors src = {(char *)job.src + c2d_trail_at(job.rows, first), job.items.step,
                         job.items.table};
    const vectors dst = job.dst_rows ? (vectors){job.dst, .table = job.dst_rows + first}
                                     : (vectors){row_of(&job, first), job.pitch, NULL};
    if (rows > job.items.count)
        transpose_strips(src, job.items.count, dst, rows, true, bytes);
    else
        transpose_strips(dst, rows, src, job.items.count, false, bytes);
}

/* Every second item, for more than a vector's worth. It reads nothing beyond the last. */
C2D_FUNCTION void take_every_second(c2d_gathering job, int64_t bytes)
{
    const int64_t side = VECTOR_BYTES / bytes, last = job.items.count - 1;
    for (int64_t row = 0; row < job.rows.count; row++) {
        char *const dst = row_of(&job, row);
        const char *const src = job.src + c2d_trail_at(job.rows, row);
        for (int64_t next = 0; next < last; next += side) {
            const int64_t item = c2d_min_i64(next, last - side);
            vector a, b;
            memcpy(&a, src + 2 * item * bytes, sizeof a);
            memcpy(&b, src + 2 * item * bytes + sizeof a, sizeof b);
            const vector even = bytes == 1   ? SHUFFLE(uint8_t, a, b, EIGHT_EVEN(0), EIGHT_EVEN(16))
                                : bytes == 2 ? SHUFFLE(uint16_t, a, b, EIGHT_EVEN(0))
                                : bytes == 4 ? SHUFFLE(uint32_t, a, b, 0, 2, 4, 6)
                                             : SHUFFLE(uint64_t, a, b, 0, 2);
            memcpy(dst + item * bytes, &even, sizeof even);
        }
        memcpy(dst + last * bytes, src + 2 * last * bytes, (size_t)bytes);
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
        take_every_second(job, bytes);
        return;
    }
    const bool fills = has_vectors && !job.items.table && job.items.step == 0;
    int64_t row = fills ? fill_rows(job, bytes) : 0;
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
            transpose_rows(job, row, rows, bytes);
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
