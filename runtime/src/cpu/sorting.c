#include "cpu/sorting.h"

#include "base/threads.h"
#include "cpu/networks.h"
#include "cpu/shortlists.h"

enum {
    LINES_IN_A_BATCH = 64,
    BATCH_BYTES = 8 << 10, /* of words, after which it takes no further line */
    LONGEST_INSERTION = 12,
    ELEMENTS_FOR_A_TASK = 1 << 14
};

typedef struct ordering_work {
    const c2d_order_job *job;
    char *memory;
    int64_t room; /* in bytes, for a batch. Each task has that and its spare. */
    int64_t spare_room;
    int64_t tasks;
} ordering_work;

/* Lines whose words are sorted together, so that short ones fill the networks too. */
typedef struct batch {
    c2d_order_job job; /* a copy, which no store can change */
    c2d_coding coding;
    bool has_tags;
    char *words;
    void *spare;
    int count;
    int64_t bytes;
    c2d_line lines[LINES_IN_A_BATCH];
    int64_t word_counts[LINES_IN_A_BATCH];
    c2d_excerpt excerpts[LINES_IN_A_BATCH];
} batch;

static bool needs_tags(const c2d_order_job *job)
{
    return job->form == C2D_TOP || job->arrays[C2D_ORDER_PLACES].data ||
           job->arrays[C2D_ORDER_RANKS].data;
}

/* ---- Keys that leave no room for their tags ---- */

static void sort_apart(int64_t *words, int64_t count, void *spare)
{
    if (count > LONGEST_INSERTION) {
        c2d_sort_words(memcpy(spare, words, (size_t)count * sizeof *words), sizeof *words, &count,
                       1);
        memcpy(words, spare, (size_t)count * sizeof *words);
        return;
    }
    for (int64_t next = 1; next < count; next++) {
        const int64_t word = words[next];
        int64_t place = next;
        for (; place > 0 && words[place - 1] > word; place--)
            words[place] = words[place - 1];
        words[place] = word;
    }
}

/* The words are sorted. Those that agree in their excerpts are sorted again by the next bits. */
static void settle_ties(const batch *own, const char *keys, int64_t *words, int64_t count,
                        c2d_excerpt excerpt)
{
    const c2d_coding *const coding = &own->coding;
    const int tag_bits = coding->tag_bits;
    excerpt.skipped += 64 - tag_bits;
    for (int64_t first = 0, end = 1; excerpt.skipped < 8 * coding->form.bytes && first < count;
         first = end++) {
        while (end < count && words[end] >> tag_bits == words[first] >> tag_bits)
            end++;
        if (end - first == 1)
            continue;
        bool is_sorted = true;
        for (int64_t k = first; k < end; k++) {
            words[k] = c2d_tagged_word(coding, keys, c2d_place_in(coding, words[k]), excerpt);
            is_sorted &= k == first || words[k - 1] < words[k];
        }
        if (!is_sorted)
            sort_apart(words + first, end - first, own->spare);
        settle_ties(own, keys, words + first, end - first, excerpt);
    }
}

/* ---- Results ---- */

static void put_quantile(const batch *own, const c2d_line *line, const char *words)
{
    const c2d_quantile quantile =
        line->length ? c2d_quantile_in(&own->job, line) : (c2d_quantile){0};
    const int bytes = own->coding.word_bytes;
    int64_t chosen[C2D_QUANTILE_RANKS] = {0};
    for (int k = 0; line->length && k < C2D_QUANTILE_RANKS; k++)
        chosen[k] = (int64_t)c2d_load_bits(words + quantile.ranks[k] * bytes, bytes);
    c2d_put_quantile(&own->job, line, quantile.weight, chosen);
}

static void put_results(const batch *own, int nth, void *words)
{
    const c2d_order_job *const job = &own->job;
    const c2d_line *const line = &own->lines[nth];
    const int64_t count = own->word_counts[nth];
    const char *const keys = c2d_in_line(job, line, C2D_ORDER_KEYS, 0);
    if (own->has_tags) {
        settle_ties(own, keys, words, count, own->excerpts[nth]);
        c2d_put_tagged(job, &own->coding, line, words, c2d_min_i64(count, job->wanted), own->spare);
        for (int64_t rank = count; job->form == C2D_TOP && rank < job->wanted; rank++)
            c2d_put_nothing(job, line, rank);
        return;
    }
    if (job->form == C2D_QUANTILE) {
        put_quantile(own, line, words);
        return;
    }
    c2d_restore_zeros(&own->coding, keys, count, words);
    c2d_decode(&own->coding, words, count, c2d_in_line(job, line, C2D_ORDER_VALUES, 0),
               job->arrays[C2D_ORDER_VALUES].step);
}

/* ---- Batches ---- */

static int word_bytes_of(const batch *own) { return own->has_tags ? 8 : own->coding.word_bytes; }

static void finish_batch(batch *own)
{
    c2d_sort_words(own->words, word_bytes_of(own), own->word_counts, own->count);
    char *words = own->words;
    for (int k = 0; k < own->count; k++) {
        put_results(own, k, words);
        words += c2d_bytes_in_blocks(own->word_counts[k], word_bytes_of(own));
    }
    own->count = 0, own->bytes = 0;
}

static void add_line(batch *own, c2d_line line)
{
    const char *const keys = c2d_in_line(&own->job, &line, C2D_ORDER_KEYS, 0);
    void *const words = own->words + own->bytes;
    int64_t count = line.length;
    if (own->has_tags)
        own->excerpts[own->count] =
            c2d_shortlist(&own->coding, keys, &count, own->job.wanted, words, own->spare);
    else
        c2d_encode(&own->coding, keys, count, words);
    own->lines[own->count] = line;
    own->word_counts[own->count++] = count;
    own->bytes += c2d_bytes_in_blocks(count, word_bytes_of(own));
    if (own->count == LINES_IN_A_BATCH || own->bytes >= BATCH_BYTES)
        finish_batch(own);
}

/* Tasks take turns at shares of the lines, which evens out long and short ones. */
static void order_lines(const void *context, int64_t task)
{
    const ordering_work *const work = context;
    const c2d_order_job *const job = work->job;
    char *const memory = work->memory + task * (work->room + work->spare_room);
    batch own = {*job, c2d_coding_of(job), needs_tags(job), memory, .spare = memory + work->room};
    const int64_t share = c2d_ceil_div(job->lines, 16 * work->tasks);
    for (int64_t first = task * share; first < job->lines; first += work->tasks * share) {
        for (int64_t number = first; number < first + share; number++) {
            const c2d_line line = c2d_line_at(&own.job, number);
            if (line.length >= 0)
                add_line(&own, line);
        }
    }
    finish_batch(&own);
}

void c2d_order_on_cpu(c2d_call *call, const c2d_order_job *job)
{
    const bool has_tags = needs_tags(job);
    const int64_t line_bytes =
        c2d_bytes_in_blocks(job->longest, has_tags ? 8 : c2d_coding_of(job).word_bytes);
    /* The memory of all tasks stays in proportion to the array. */
    const int64_t most_tasks = job->total / c2d_max_i64(job->longest, ELEMENTS_FOR_A_TASK);
    ordering_work work = {
        job, .room = BATCH_BYTES + line_bytes + C2D_SORTING_SLACK,
        .spare_room = has_tags ? 2 * (line_bytes + C2D_SORTING_SLACK) : 0,
        .tasks = c2d_clamp_i64(c2d_min_i64(most_tasks, job->lines), 1, c2d_thread_count())};
    char *const memory =
        c2d_call_scratch(call, (work.room + work.spare_room) * work.tasks + C2D_SORTED_BLOCK);
    if (call->status != C2D_OK)
        return;
    work.memory = memory + (-(uintptr_t)memory & (C2D_SORTED_BLOCK - 1));
    c2d_run_tasks(order_lines, &work, work.tasks);
}
