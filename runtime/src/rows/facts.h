/* Rows that the host reads. */
#ifndef C2D_SRC_ROWS_FACTS_H
#define C2D_SRC_ROWS_FACTS_H

#include "driver/row_setting.h"

static inline bool c2d_same_hash(c2d_hash a, c2d_hash b)
{
    return a.low == b.low && a.high == b.high;
}

/* Fills in rows + 1 offsets, all 0 after a fault, from input in host memory. */
c2d_row_facts c2d_read_rows(int64_t *offsets, const c2d_row_input *input, int64_t most_values);
/* Only checks them. */
c2d_row_fault c2d_find_row_fault(const c2d_row_input *input, int64_t most_values);
/* Finds the two facts by which structures are compared. */
void c2d_describe_rows(c2d_row_facts *facts, const int64_t *offsets);

#endif
