/* Row structures for the runtime's own arrays. */
#ifndef C2D_SRC_ARRAY_OFFSETS_H
#define C2D_SRC_ARRAY_OFFSETS_H

#include "rows/structure.h"

/* From host lengths, for a settled device. With `lengths` null, every row has `uniform` values. */
c2d_status c2d_offsets_make(c2d_offsets **structure, const int64_t *lengths, int64_t uniform,
                            int64_t rows, c2d_device device);
c2d_status c2d_offsets_release(c2d_offsets *structure);

#endif
