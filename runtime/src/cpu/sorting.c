#include "cpu/sorting.h"

#include "base/threads.h"

enum {
    DIGITS = 256,
    MERGED_FOR_A_BYTE =
        12,                /* of the key: up to so many items, merges beat the counting of digits */
    LEAST_CANDIDATES = 16, /* between two sorts of a selection */
    ELEMENTS_FOR_A_TASK = 1 << 14
};

/* ---- Stable sorts. Each has `spare` of the same size, and returns where the items end up. ---- */

static c2d_item *sort_by_merges(c2d_item *items, c2d_item *spare, int64_t count)
{
    for (int64_t width = 1; width < count; width *= 2) {
        for (int64_t start = 0; start < count; start += 2 * width) {
            const int64_t middle = c2d_min_i64(start + width, count);
            const int64_t end = c2d_min_i64(middle + width, count);
            int64_t left = start, right = middle, next = start;
            while (left < middle && right < end) { /* without a branch that goes by the data */
                const bool takes_right = items[right].key < items[left].key;
                spare[next++] = items[left + ((right - left) & -(int64_t)takes_right)];
                right += takes_right;
                left += !takes_right;
            }
            for (int64_t rest = left < middle ? left : right; next < end; rest++)
                spare[next++] = items[rest];
        }
        c2d_item *const merged = spare;
        spare = items, items = merged;
    }
    return items;
}

static c2d_item *sort_by_digits(c2d_item *items, c2d_item *spare, int64_t count, int bytes)
{
    for (int shift = 64 - 8 * bytes; shift < 64; shift += 8) {
        int64_t next[DIGITS] = {0};
        for (int64_t k = 0; k < count; k++)
            next[items[k].key >> shift & (DIGITS - 1)]++;
        if (next[items->key >> shift & (DIGITS - 1)] == count)
            continue;
        for (int64_t digit = 0, start = 0; digit < DIGITS; digit++) {
            start += next[digit];
            next[digit] = start - next[digit];
        }
        for (int64_t k = 0; k < count; k++)
            spare[next[items[k].key >> shift & (DIGITS - 1)]++] = items[k];
        c2d_item *const sorted = spare;
        spare = items, items = sorted;
    }
    return items;
}

/* ---- Lines ---- */

typedef struct ordering_work {
    const c2d_order_job *job;
    c2d_item *memory;
    int64_t room; /* for items. Each task has twice that. */
    int64_t tasks;
} ordering_work;

/* Returns the line's first items, in order. Whenever the room is full only those are kept, and the
 * last of them is a bound for the rest. */
static const c2d_item *first_items(const c2d_order_job *job, const c2d_line *line, c2d_item *memory,
                                   int64_t room)
{
    c2d_item *items = memory;
    int64_t count = 0;
    for (int64_t place = 0; place < line->length; count = c2d_min_i64(count, job->wanted)) {
        const bool has_bound = count > 0;
        const uint64_t bound = has_bound ? items[count - 1].key : 0;
        for (; place < line->length && count < room; place++) {
            items[count] = c2d_item_at(job, line, place);
            count += !has_bound || items[count].key < bound;
        }
        c2d_item *const spare = items == memory ? memory + room : memory;
        items = count <= MERGED_FOR_A_BYTE * job->keys.bytes
                    ? sort_by_merges(items, spare, count)
                    : sort_by_digits(items, spare, count, job->keys.bytes);
    }
    return items;
}

static void put_results(const c2d_order_job *job, const c2d_line *line, const c2d_item *items)
{
    if (job->form == C2D_QUANTILE) {
        const c2d_quantile quantile = line->length ? c2d_quantile_in(line) : (c2d_quantile){0};
        c2d_item chosen[C2D_QUANTILE_RANKS] = {0};
        for (int k = 0; line->length && k < C2D_QUANTILE_RANKS; k++)
            chosen[k] = items[quantile.ranks[k]];
        c2d_put_quantile(job, line, quantile.weight, chosen);
        return;
    }
    for (int64_t rank = 0; rank < line->length && rank < job->wanted; rank++)
        c2d_put_item(job, line, rank, items[rank]);
    for (int64_t rank = line->length; job->form == C2D_TOP && rank < job->wanted; rank++)
        c2d_put_nothing(job, line, rank);
}

/* Tasks take turns at batches of lines, which evens out long and short ones. */
static void order_lines(const void *context, int64_t task)
{
    const ordering_work *const work = context;
    const c2d_order_job job = *work->job; /* a copy, which no store can change */
    const int64_t batch = c2d_ceil_div(job.lines, 16 * work->tasks);
    for (int64_t first = task * batch; first < job.lines; first += work->tasks * batch) {
        for (int64_t number = first; number < first + batch; number++) {
            const c2d_line line = c2d_line_at(&job, number);
            if (line.length >= 0)
                put_results(
                    &job, &line,
                    first_items(&job, &line, work->memory + 2 * work->room * task, work->room));
        }
    }
}

void c2d_order_on_cpu(c2d_call *call, const c2d_order_job *job)
{
    const int64_t candidates = job->wanted < job->longest / 2
                                   ? job->wanted + c2d_max_i64(job->wanted, LEAST_CANDIDATES)
                                   : job->longest;
    const int64_t room = c2d_max_i64(candidates, 1);
    /* The memory of all tasks stays in proportion to the array. */
    const int64_t most_tasks = job->total / c2d_max_i64(room, ELEMENTS_FOR_A_TASK);
    const int64_t tasks = c2d_clamp_i64(c2d_min_i64(most_tasks, job->lines), 1, c2d_thread_count());
    const ordering_work work = {
        job, c2d_call_scratch(call, 2 * room * tasks * (int64_t)sizeof(c2d_item)), room, tasks};
    if (call->status == C2D_OK)
        c2d_run_tasks(order_lines, &work, tasks);
}
