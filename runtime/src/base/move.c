/* The walks that are dense in the destination become a gathering's items, and those that are
 * closest in the source its rows. It can then transpose, however short each walk is. */
#include "base/move.h"

#include "base/shuffles.h"

enum {
    LONG_WALK = 16,
    ITEMS_WORTH_A_CALL = 96,
};

static int64_t distance_of(c2d_walk walk, bool in_source)
{
    /* One that repeats the source has nothing to do with its neighbours there. */
    return !in_source        ? c2d_abs_i64(walk.dst_stride)
           : walk.src_stride ? c2d_abs_i64(walk.src_stride)
                             : INT64_MAX;
}

static void sort_walks(c2d_walk *walks, int count, bool in_source)
{
    for (int k = 1; k < count; k++) {
        const c2d_walk walk = walks[k];
        int at = k;
        for (; at > 0 && distance_of(walks[at - 1], in_source) > distance_of(walk, in_source); at--)
            walks[at] = walks[at - 1];
        walks[at] = walk;
    }
}

static void join_walks(c2d_walks *walks)
{
    int kept = 0;
    for (int k = 0; k < walks->count; k++) {
        const c2d_walk walk = walks->each[k];
        c2d_walk *const last = &walks->each[kept ? kept - 1 : 0];
        if (kept && walk.dst_stride == last->count * last->dst_stride &&
            walk.src_stride == last->count * last->src_stride)
            last->count *= walk.count;
        else
            walks->each[kept++] = walk;
    }
    walks->count = kept;
}

/* Repeats the table's `count` offsets at multiples of the step. */
static void extend(int64_t *table, int64_t count, int64_t times, int64_t step)
{
    for (int64_t nth = 1; nth < times; nth++)
        for (int64_t k = 0; k < count; k++)
            table[nth * count + k] = table[k] + nth * step;
}

/* Returns how many of the walks it has taken. They are in the destination's order. */
static int take_items(c2d_gathering *job, const c2d_walk *walks, int count, int64_t *table)
{
    int taken = 0;
    if (count && walks[0].dst_stride == job->bytes && walks[0].src_stride == job->bytes) {
        const int64_t bytes = walks[0].count * job->bytes;
        if (bytes >= VECTOR_BYTES || bytes & (bytes - 1)) {
            job->items = (c2d_trail){walks[0].count, job->bytes, NULL};
            return 1;
        }
        job->bytes = bytes;
        taken++;
    }
    if (taken == count || walks[taken].dst_stride != job->bytes)
        return taken;
    job->items = (c2d_trail){walks[taken].count, walks[taken].src_stride, NULL};
    for (taken++; taken < count && job->items.count < LONG_WALK; taken++) {
        const c2d_walk walk = walks[taken];
        const int64_t so_far = job->items.count;
        const bool fills_vector = so_far * job->bytes >= VECTOR_BYTES;
        if (walk.dst_stride != so_far * job->bytes || walk.count > C2D_MOST_LISTED / so_far ||
            (walk.src_stride == job->bytes && (fills_vector || walk.count >= LONG_WALK)))
            break;
        if (!job->items.table)
            table[0] = 0, extend(table, 1, so_far, job->items.step);
        extend(table, so_far, walk.count, walk.src_stride);
        job->items = (c2d_trail){so_far * walk.count, .table = table};
    }
    return taken;
}

/* Returns how many of the walks the rows have in full. They are in the source's order. */
static int take_rows(c2d_move *move, const c2d_walk *walks, int count)
{
    c2d_gathering *const job = &move->job;
    move->rows = 1;
    if (count == 1 ||
        (walks[0].count >= LONG_WALK && walks[0].count * job->items.count >= ITEMS_WORTH_A_CALL)) {
        move->steps = walks[0].count;
        job->pitch = walks[0].dst_stride;
        job->rows.step = walks[0].src_stride;
        return 0;
    }
    job->rows.table = move->src_rows, job->dst_rows = move->dst_rows;
    move->src_rows[0] = move->dst_rows[0] = 0;
    for (int k = 0;; k++, move->rows *= move->steps) {
        move->steps = c2d_min_i64(walks[k].count, C2D_MOST_LISTED / move->rows);
        extend(move->src_rows, move->rows, move->steps, walks[k].src_stride);
        extend(move->dst_rows, move->rows, move->steps, walks[k].dst_stride);
        if (k + 1 == count || move->steps < walks[k].count ||
            2 * move->rows * move->steps > C2D_MOST_LISTED)
            return k;
    }
}

/* Too few items for a vector go best one after the other, each along a long walk. */
static void put_longest_first(c2d_walk *walks, int count)
{
    for (int k = 1; k < count; k++) {
        if (walks[0].count >= LONG_WALK || walks[k].count < 2 * LONG_WALK)
            continue;
        const c2d_walk longer = walks[k];
        memmove(walks + 1, walks, (size_t)k * sizeof *walks);
        walks[0] = longer;
    }
}

void c2d_plan_move(c2d_move *move, c2d_walks *walks, int64_t item_bytes, intptr_t end)
{
    sort_walks(walks->each, walks->count, false);
    join_walks(walks);
    c2d_gathering *const job = &move->job;
    *job = (c2d_gathering){.items.count = 1, .bytes = item_bytes, .end = end};
    const int taken = take_items(job, walks->each, walks->count, move->items);
    c2d_walk *const rest = taken < walks->count ? walks->each + taken : &(c2d_walk){.count = 1};
    const int count = c2d_max_i32(walks->count - taken, 1);
    /* Rows that are copied whole gain nothing from the source's order, and stores cost more. */
    sort_walks(rest, count, job->items.step != job->bytes);
    if (job->items.count * job->bytes < VECTOR_BYTES && job->items.step != job->bytes)
        put_longest_first(rest, count);
    const int listed = take_rows(move, rest, count);
    move->outer.count = count - listed;
    memcpy(move->outer.each, rest + listed, (size_t)move->outer.count * sizeof *rest);
}

static void go_along(c2d_move *move, int last, char *dst, const char *src)
{
    const c2d_walk walk = move->outer.each[last];
    for (int64_t k = 0; last && k < walk.count; k++)
        go_along(move, last - 1, dst + k * walk.dst_stride, src + k * walk.src_stride);
    for (int64_t k = 0; !last && k < walk.count; k += move->steps) {
        move->job.dst = dst + k * walk.dst_stride;
        move->job.src = src + k * walk.src_stride;
        move->job.rows.count = move->rows * c2d_min_i64(walk.count - k, move->steps);
        c2d_gather(&move->job);
    }
}

void c2d_make_move(c2d_move *move, char *dst, const char *src)
{
    go_along(move, move->outer.count - 1, dst, src);
}
