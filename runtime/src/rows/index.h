/* The row index of a structure on a GPU. Only ops that ask each value for its row need it, so it is
 * derived for the first of those after each setting. */
#ifndef C2D_SRC_ROWS_INDEX_H
#define C2D_SRC_ROWS_INDEX_H

#include "rows/structure.h"

c2d_status c2d_make_room_for_index(c2d_offsets *structure, int64_t rows, int64_t values);
/* For the work that is put on the stream next. */
c2d_status c2d_need_index(c2d_offsets *structure, c2d_row_index *index, c2d_stream stream);

#endif
