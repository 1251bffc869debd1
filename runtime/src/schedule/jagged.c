/* The row index, with which cuda2d/schedule/jagged.cuh finds each value's row and column. */
#include "schedule/tables.h"

/* The tests lower this, to reach the code for longer rows with arrays that they can afford. */
#ifndef C2D_LONGEST_MARKED_ROW
#define C2D_LONGEST_MARKED_ROW (INT32_MAX - 2 * C2D_MARKS_OVERRUN)
#endif

/* The rows that are not empty, or 0 if none is. */
static int64_t count_ranked(const c2d_offsets *structure)
{
    int64_t ranked = 0;
    for (int64_t row = 0; structure->host.shortest == 0 && row < structure->rows; row++)
        ranked += structure->host.starts[row + 1] > structure->host.starts[row];
    return ranked;
}

static void fill_index(const c2d_offsets *structure, c2d_row_marks *marks, int64_t mark_count,
                       uint32_t *filled_rows, int64_t ranked)
{
    const int64_t *const starts = structure->host.starts;
    int64_t rank = 0;
    for (int64_t row = 0; row < structure->rows; row++) {
        if (starts[row + 1] == starts[row])
            continue;
        if (ranked)
            filled_rows[rank] = (uint32_t)row;
        if (rank++ > 0)
            marks[1 + starts[row] / C2D_MARKED_VALUES].starts |= UINT64_C(1)
                                                                 << starts[row] % C2D_MARKED_VALUES;
    }
    marks[0].j = -C2D_MARKED_VALUES;
    for (int64_t k = 1; k < mark_count; k++) {
        const c2d_row_marks before = marks[k - 1];
        marks[k].row = before.row + c2d_popcount(before.starts);
        marks[k].j = before.starts ? __builtin_clzll(before.starts) + 1
                                   : (int32_t)c2d_min_i64((int64_t)before.j + C2D_MARKED_VALUES,
                                                          INT32_MAX - C2D_MARKED_VALUES);
    }
    /* So far `row` is a rank. A pack can run on into the next marks, so those count too. */
    for (int64_t k = 0; ranked && k < mark_count; k++) {
        const int32_t first = marks[k].row;
        const int32_t last = marks[c2d_min_i64(k + 2, mark_count - 1)].row;
        const bool has_empty_row =
            filled_rows[last] - filled_rows[first] != (uint32_t)(last - first);
        marks[k].row = has_empty_row ? first - (int32_t)ranked : (int32_t)filled_rows[first];
    }
}

void c2d_lay_out_row_index(c2d_offsets *structure, c2d_table_block *block)
{
    const int64_t mark_count = (structure->host.total + C2D_MARKS_OVERRUN) / C2D_MARKED_VALUES + 4;
    const int64_t ranked = count_ranked(structure);
    const c2d_table marks = c2d_add_table(block, mark_count, sizeof(c2d_row_marks));
    const c2d_table filled_rows = c2d_add_table(block, ranked, sizeof(uint32_t));
    if (!block->host)
        return;
    fill_index(structure, marks.host, mark_count, filled_rows.host, ranked);
    structure->index = (c2d_row_index){
        .total = structure->host.total,
        .marks = (c2d_row_marks *)marks.device + 1,
        .filled_rows_end = (uint32_t *)filled_rows.device + ranked,
        .starts = structure->host.longest > C2D_LONGEST_MARKED_ROW ? structure->starts : NULL};
}
