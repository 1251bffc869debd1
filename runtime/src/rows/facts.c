#include "rows/facts.h"

#include "base/error.h"
#include "base/types.h"
#include "cuda2d/element/arithmetic.h"

static int64_t entry(const c2d_row_input *input, int64_t k)
{
    if (!input->entries)
        return input->uniform;
    return input->type == C2D_INT32 ? ((const int32_t *)input->entries)[k]
                                    : ((const int64_t *)input->entries)[k];
}

static c2d_status read_length(const c2d_row_input *input, int64_t row, int64_t *length)
{
    const int64_t here = entry(input, row);
    if (!input->is_csr) {
        *length = here;
        if (here < 0)
            return C2D_FAIL(C2D_ERROR_ARGUMENT, "row %" PRId64 " has the negative length %" PRId64,
                            row, here);
        return C2D_OK;
    }
    const int64_t next = entry(input, row + 1);
    if (next < here)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "row %" PRId64 " starts at %" PRId64 " but ends at %" PRId64
                        "; offsets must not decrease",
                        row, here, next);
    *length = next - here;
    return C2D_OK;
}

c2d_status c2d_read_rows(c2d_row_facts *facts, const c2d_row_input *input, int64_t rows)
{
    facts->first = input->is_csr ? entry(input, 0) : 0;
    if (facts->first < 0 || facts->first > C2D_LARGEST_SIZE)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "row 0 starts at %" PRId64 ", which is negative or too large",
                        facts->first);
    C2D_TRY(c2d_host_alloc(&facts->starts, rows + 1, sizeof(int64_t)));
    for (int64_t row = 0; row < rows; row++) {
        int64_t length = 0;
        C2D_TRY(read_length(input, row, &length));
        if (length > C2D_LARGEST_SIZE - facts->first - facts->total)
            return C2D_FAIL(C2D_ERROR_ARGUMENT, "the number of values overflows at row %" PRId64,
                            row);
        facts->total += length;
        facts->starts[row + 1] = facts->total;
        facts->shortest = row == 0 ? length : c2d_min_i64(facts->shortest, length);
        facts->longest = c2d_max_i64(facts->longest, length);
        c2d_hash_length(&facts->hash, length);
    }
    return C2D_OK;
}
