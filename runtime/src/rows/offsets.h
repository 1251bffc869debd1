/* Making, setting and freeing row structures, for the rest of the runtime. */
#ifndef C2D_SRC_ROWS_OFFSETS_H
#define C2D_SRC_ROWS_OFFSETS_H

#include "rows/structure.h"

/* These two take a settled device. With `lengths` null, every row has `uniform` values. */
c2d_status c2d_offsets_make(c2d_offsets **structure, const int64_t *lengths, int64_t uniform,
                            int64_t rows, c2d_device device);
c2d_status c2d_offsets_make_reserved(c2d_offsets **structure, int64_t most_rows,
                                     int64_t most_values, c2d_device device);
c2d_status c2d_offsets_release(c2d_offsets *structure);

/* Of a reserved structure, from input that its device can read. */
c2d_status c2d_offsets_set(c2d_offsets *structure, const c2d_row_input *input, c2d_stream stream);

/* The facts, once the stream has got this far. It fails if the last setting was bad, or an
 * earlier one that nothing has reported yet. */
c2d_status c2d_await_rows(c2d_offsets *structure, c2d_row_facts *facts, c2d_stream stream);
/* The same, with offsets that begin at 0, in host memory that the caller frees. */
c2d_status c2d_fetch_rows(c2d_offsets *structure, c2d_row_facts *facts, int64_t **starts,
                          c2d_stream stream);

#endif
