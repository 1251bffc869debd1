#include "rows/facts.h"

#include "base/error.h"
#include "base/types.h"

/* Compiled once for each of the usual types. */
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
        offsets[row] = start;
        longest = c2d_max_i64(longest, end - start);
    }
    offsets[rows] = end;
    if (c2d_is_sound_row(start, end, most_values))
        return (c2d_row_facts){.counts = {rows, first, end - first, .longest = longest}};
    memset(offsets, 0, (size_t)(rows + 1) * sizeof *offsets);
    return (c2d_row_facts){.counts.rows = rows, .fault = {true, input->source, row, start, end}};
}

c2d_row_facts c2d_read_rows(int64_t *offsets, const c2d_row_input *input, int64_t most_values)
{
    return input->type == C2D_INT64   ? read_as(C2D_INT64, offsets, input, most_values)
           : input->type == C2D_INT32 ? read_as(C2D_INT32, offsets, input, most_values)
                                      : read_as(input->type, offsets, input, most_values);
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

c2d_status c2d_report_rows(const c2d_row_fault *fault, int64_t most_values)
{
    if (!fault->exists)
        return C2D_OK;
    const int64_t row = fault->row;
    if (fault->start < 0 || fault->start > C2D_LARGEST_SIZE)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "row %" PRId64 " starts at %" PRId64 ", which is negative or too large",
                        row, fault->start);
    if (fault->end < fault->start && fault->source == C2D_FROM_LENGTHS)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "row %" PRId64 " has the negative length %" PRId64, row,
                        fault->end - fault->start);
    if (fault->end < fault->start)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "row %" PRId64 " starts at %" PRId64 " but ends at %" PRId64
                        "; offsets must not decrease",
                        row, fault->start, fault->end);
    if (fault->end > C2D_LARGEST_SIZE)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "the number of values overflows at row %" PRId64, row);
    return C2D_FAIL(C2D_ERROR_ARGUMENT,
                    "%srow %" PRId64 " ends at %" PRId64 ", but there is room for only %" PRId64
                    " values",
                    fault->source == C2D_FROM_FILTER ? "a filter has kept too much: " : "", row,
                    fault->end, most_values);
}
