/* A row structure's tables on a GPU. */
#ifndef C2D_SRC_ROWS_ON_GPU_H
#define C2D_SRC_ROWS_ON_GPU_H

#include "rows/structure.h"

/* Gives a reserved structure all the memory that it will ever need. */
c2d_status c2d_reserve_on_gpu(c2d_offsets *structure);
/* The number of rows that later ops are planned for. */
void c2d_note_rows_on_gpu(c2d_offsets *structure, int64_t rows);
/* Comes before work on a reserved structure. Where a graph may give it another number of rows than
 * the work is planned for, a kernel checks that, and posts a fault. */
c2d_status c2d_check_plan(c2d_offsets *structure, c2d_stream stream);

/* These take input that the GPU can reach. The first does not wait. */
c2d_status c2d_set_on_gpu(c2d_offsets *structure, const c2d_row_input *input, c2d_stream stream);
/* Makes a fixed structure, in the memory that it has already if that is enough. `likely` has the
 * total and the first offset, if the host knows them. */
c2d_status c2d_fix_on_gpu(c2d_offsets *structure, const c2d_row_input *input, c2d_row_counts likely,
                          c2d_stream stream);
/* Waits for the stream. */
c2d_status c2d_fetch_facts(const c2d_offsets *structure, c2d_row_facts *facts, c2d_stream stream);

#endif
