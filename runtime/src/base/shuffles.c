#include "base/shuffles.h"

#include "cuda2d/element/unroll.h"

/* Calls an inlined function with the size of an item as a constant. */
#define FOR_ITEMS(bytes, function, ...)                                                            \
    ((bytes) == 1   ? function(__VA_ARGS__, 1)                                                     \
     : (bytes) == 2 ? function(__VA_ARGS__, 2)                                                     \
     : (bytes) == 4 ? function(__VA_ARGS__, 4)                                                     \
                    : function(__VA_ARGS__, 8))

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

/* Puts the vectors' first items first, then their second ones, and so on. Their count is a power of
 * two, and each round of a perfect shuffle moves one bit of a vector's number into an item's. */
C2D_FUNCTION void interleave(vector *all, int count, int64_t bytes)
{
    C2D_UNROLL
    for (int round = 0; round < __builtin_ctz((unsigned)count); round++) {
        vector next[VECTOR_BYTES];
        C2D_UNROLL
        for (int k = 0; k < count / 2; k++) {
            next[2 * k] = INTERLEAVED(all[k], all[k + count / 2], bytes, 0);
            next[2 * k + 1] = INTERLEAVED(all[k], all[k + count / 2], bytes, 1);
        }
        C2D_UNROLL
        for (int k = 0; k < count; k++)
            all[k] = next[k];
    }
}

/* ---- Transposes ---- */

/* Vectors that lie at so many steps from `first`, or at those offsets. */
typedef struct vectors {
    char *first;
    int64_t step;
    const int64_t *table;
    int64_t count;
} vectors;

C2D_FUNCTION char *vector_at(vectors all, int64_t nth)
{
    return all.first + (all.table ? all.table[nth] : nth * all.step);
}

/* A vector's worth of `few` stay the same, and `many` move on by squares. The last of those
 * overlaps the one before. `kept` of the results count. */
C2D_FUNCTION void transpose_strip(vectors few, int64_t first, vectors many, bool reads_few,
                                  int64_t kept, int64_t bytes)
{
    const int side = (int)(VECTOR_BYTES / bytes);
    char *fixed[VECTOR_BYTES];
    C2D_UNROLL
    for (int k = 0; k < side; k++)
        fixed[k] = vector_at(few, first + (k < kept ? k : 0));
    many.first += first * bytes;
    for (int64_t nth = 0;; nth += side) {
        if (nth + side > many.count) {
            if (nth == many.count)
                return;
            nth = many.count - side;
        }
        vector square[VECTOR_BYTES];
        C2D_UNROLL
        for (int k = 0; k < side; k++)
            memcpy(&square[k], reads_few ? fixed[k] + nth * bytes : vector_at(many, nth + k),
                   sizeof(vector));
        interleave(square, side, bytes);
        C2D_UNROLL
        for (int k = 0; k < side; k++)
            if (k < kept)
                memcpy(reads_few ? vector_at(many, nth + k) : fixed[k] + nth * bytes, &square[k],
                       sizeof(vector));
    }
}

C2D_FUNCTION void transpose_strips(vectors few, vectors many, bool reads_few, int64_t bytes)
{
    const int64_t side = VECTOR_BYTES / bytes;
    const vectors even = {many.first, many.step, NULL, many.count};
    for (int64_t next = 0; next < few.count; next += side) {
        const int64_t first = c2d_min_i64(next, few.count - side);
        if (!reads_few && first < 0)
            transpose_strip(few, 0, many, false, few.count, bytes);
        else if (many.table)
            transpose_strip(few, first, many, reads_few, side, bytes);
        else
            transpose_strip(few, first, even, reads_few, side, bytes);
    }
}

/* The inner loop goes the longer way, along which memory can be fetched ahead. */
void c2d_transpose_rows(const c2d_gathering *job, int64_t first, int64_t rows)
{
    const vectors src = {(char *)job->src + c2d_trail_at(job->rows, first), job->items.step,
                         job->items.table, job->items.count};
    const vectors dst = job->dst_rows ? (vectors){job->dst, 0, job->dst_rows + first, rows}
                                      : (vectors){row_of(job, first), job->pitch, NULL, rows};
    if (rows > job->items.count)
        FOR_ITEMS(job->bytes, transpose_strips, src, dst, true);
    else
        FOR_ITEMS(job->bytes, transpose_strips, dst, src, false);
}

/* ---- Short rows ---- */

/* Each row is stored as if it had `width` items. That is at most twice as many, so it spills only
 * into the next row, which is stored after it. */
C2D_FUNCTION void weave_rows(c2d_gathering job, int width, int64_t bytes)
{
    const int side = (int)(VECTOR_BYTES / bytes);
    const char *columns[VECTOR_BYTES];
    C2D_UNROLL
    for (int k = 0; k < width; k++)
        columns[k] = job.src + c2d_trail_at(job.items, k < job.items.count ? k : 0);
    for (int64_t next = 0; next < job.rows.count; next += side) {
        const int64_t first = c2d_min_i64(next, job.rows.count - side);
        char *const dst = job.dst + first * job.pitch;
        vector woven[VECTOR_BYTES];
        C2D_UNROLL
        for (int k = 0; k < width; k++)
            memcpy(&woven[k], columns[k] + first * bytes, sizeof(vector));
        interleave(woven, width, bytes);
        if (job.items.count == width) {
            C2D_UNROLL
            for (int k = 0; k < width; k++)
                memcpy(dst + k * VECTOR_BYTES, &woven[k], sizeof(vector));
            continue;
        }
        C2D_UNROLL
        for (int row = 0; row < side; row++)
            memcpy(dst + row * job.pitch, (char *)woven + row * width * bytes,
                   (size_t)(width * bytes));
    }
}

C2D_FUNCTION void weave_any_rows(c2d_gathering job, int64_t bytes)
{
    const int64_t items = c2d_min_i64(job.items.count, VECTOR_BYTES / bytes);
    if (items <= 2)
        weave_rows(job, 2, bytes);
    else if (items <= 4)
        weave_rows(job, 4, bytes);
    else if (items <= 8)
        weave_rows(job, 8, bytes);
    else
        weave_rows(job, 16, bytes);
}

int64_t c2d_weave_rows(const c2d_gathering *job)
{
    c2d_gathering followed = *job; /* the rows that have a next one to spill into */
    followed.rows.count--;
    FOR_ITEMS(job->bytes, weave_any_rows, followed);
    return followed.rows.count;
}

/* ---- Every second item ---- */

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

void c2d_take_every_second(const c2d_gathering *job)
{
    FOR_ITEMS(job->bytes, take_every_second, *job);
}
