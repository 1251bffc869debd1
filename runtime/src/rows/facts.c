#include "cuda2d/cpu/loops.h"

#include "rows/facts.h"

#include "base/threads.h"

/* Compiled once for each of the usual types. `offsets` may be null. */
C2D_FUNCTION c2d_row_facts read_as(c2d_type type, int64_t *offsets, const c2d_row_input *input,
                                   int64_t most_values)
{
    const int64_t rows = input->rows;
    const void *const entries = input->entries;
    const bool has_lengths = input->source == C2D_FROM_LENGTHS;
    const int64_t first = has_lengths ? 0 : c2d_row_entry(entries, type, 0);
    int64_t start = first;
    int64_t end = first;
    int64_t longest = 0;
    int64_t row = 0;
    for (; row < rows; row++, start = end) {
        end = !has_lengths ? c2d_row_entry(entries, type, row + 1)
                           : start + (entries ? c2d_row_entry(entries, type, row) : input->uniform);
        if (!c2d_is_sound_row(start, end, most_values))
            break;
        if (offsets)
            offsets[row] = start;
        longest = c2d_max_i64(longest, end - start);
    }
    if (offsets)
        offsets[rows] = end;
    if (c2d_is_sound_row(start, end, most_values))
        return (c2d_row_facts){.counts = {rows, first, end - first, .longest = longest}};
    if (offsets)
        memset(offsets, 0, (size_t)(rows + 1) * sizeof *offsets);
    return (c2d_row_facts){.counts.rows = rows, .fault = {true, input->source, row, start, end}};
}

static c2d_row_facts read_in_order(int64_t *offsets, const c2d_row_input *input,
                                   int64_t most_values)
{
    return input->type == C2D_INT64   ? read_as(C2D_INT64, offsets, input, most_values)
           : input->type == C2D_INT32 ? read_as(C2D_INT32, offsets, input, most_values)
                                      : read_as(input->type, offsets, input, most_values);
}

c2d_row_fault c2d_find_row_fault(const c2d_row_input *input, int64_t most_values)
{
    return read_in_order(NULL, input, most_values).fault;
}

enum { MOST_TASKS = 64, LEAST_TASK_ROWS = 1 << 14 };

typedef struct offset_copy {
    int64_t *offsets;
    const c2d_row_input *input;
    int64_t share;    /* of the rows, for each task */
    int64_t *longest; /* that each task finds, or -1 if its offsets decrease or are negative */
} offset_copy;

C2D_FUNCTION void copy_share_as(c2d_type type, const offset_copy *copy, int64_t task)
{
    const void *const entries = copy->input->entries;
    int64_t *const offsets = copy->offsets;
    const int64_t end = c2d_min_i64((task + 1) * copy->share, copy->input->rows);
    int64_t longest = 0;
    int64_t signs = 0;
    C2D_INDEPENDENT
    for (int64_t row = task * copy->share; row < end; row++) {
        const int64_t start = c2d_row_entry(entries, type, row);
        const int64_t length = c2d_sub_i64(c2d_row_entry(entries, type, row + 1), start);
        offsets[row] = start;
        longest = c2d_max_i64(longest, length);
        signs |= start | length;
    }
    copy->longest[task] = signs < 0 ? -1 : longest;
}

C2D_WIDE_CPU_LOOP void copy_share(const void *work, int64_t task)
{
    const offset_copy *const copy = work;
    if (copy->input->type == C2D_INT64)
        copy_share_as(C2D_INT64, copy, task);
    else if (copy->input->type == C2D_INT32)
        copy_share_as(C2D_INT32, copy, task);
    else
        copy_share_as(copy->input->type, copy, task);
}

/* On all threads. It returns false if any offset is bad, without finding out which. */
static bool copy_sound_offsets(c2d_row_counts *counts, int64_t *offsets, const c2d_row_input *input,
                               int64_t most_values)
{
    const int64_t rows = input->rows;
    const int64_t first = c2d_row_entry(input->entries, input->type, 0);
    const int64_t end = c2d_row_entry(input->entries, input->type, rows);
    if (!c2d_is_sound_row(first, end, most_values))
        return false;
    int64_t longest[MOST_TASKS];
    const offset_copy copy = {offsets, input, c2d_max_i64(rows / MOST_TASKS + 1, LEAST_TASK_ROWS),
                              longest};
    const int64_t tasks = c2d_ceil_div(rows, copy.share);
    c2d_run_tasks(copy_share, &copy, tasks);
    offsets[rows] = end;
    *counts = (c2d_row_counts){rows, first, .total = end - first};
    for (int64_t task = 0; task < tasks; task++) {
        if (longest[task] < 0)
            return false;
        counts->longest = c2d_max_i64(counts->longest, longest[task]);
    }
    return true;
}

c2d_row_facts c2d_read_rows(int64_t *offsets, const c2d_row_input *input, int64_t most_values)
{
    /* Tasks that copied in place would write what their neighbours read. */
    const bool is_copied = input->source == C2D_FROM_OFFSETS && input->entries != offsets;
    c2d_row_counts counts;
    if (is_copied && copy_sound_offsets(&counts, offsets, input, most_values))
        return (c2d_row_facts){.counts = counts};
    return read_in_order(offsets, input, most_values);
}

void c2d_describe_rows(c2d_row_facts *facts, const int64_t *offsets)
{
    c2d_hash hash = {0};
    int64_t shortest = facts->counts.longest;
    for (int64_t row = 0; row < facts->counts.rows; row++) {
        shortest = c2d_min_i64(shortest, offsets[row + 1] - offsets[row]);
        c2d_hash_row(&hash, row, offsets[row + 1] - offsets[row]);
    }
    facts->shortest = shortest;
    facts->hash = hash;
}
