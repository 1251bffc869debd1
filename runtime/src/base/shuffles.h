/* The gatherings that shuffle whole vectors. Their items have 1, 2, 4 or 8 bytes. */
#ifndef C2D_SRC_BASE_SHUFFLES_H
#define C2D_SRC_BASE_SHUFFLES_H

#include "base/gather.h"

enum { VECTOR_BYTES = 16 };

#define VECTOR_OF(T) T __attribute__((vector_size(VECTOR_BYTES)))
typedef VECTOR_OF(uint8_t) vector;

C2D_FUNCTION char *row_of(const c2d_gathering *job, int64_t row)
{
    return job->dst + (job->dst_rows ? job->dst_rows[row] : row * job->pitch);
}

/* For some rows that adjoin in the source, and have at least a vector's worth of items. */
void c2d_transpose_rows(const c2d_gathering *job, int64_t first, int64_t rows);

/* For rows that are shorter than a vector and adjoin in the source and in the destination, if
 * there is more than a vector's worth of them. Returns how many it has done, which is all but the
 * last. It may spill into that one, so the caller must write it afterwards. */
int64_t c2d_weave_rows(const c2d_gathering *job);

/* For more than a vector's worth of items. It reads nothing beyond the last. */
void c2d_take_every_second(const c2d_gathering *job);

#endif
