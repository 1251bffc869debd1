/* Files from cuda2dgen 0.1 include the headers in this folder, which give them what they use in
 * today's terms. Nothing else may include these. This one has what all three kinds of file need. */
#ifndef C2D_COMPAT_VERSION_1_H
#define C2D_COMPAT_VERSION_1_H

#include "cuda2d/call/tables.h"
#include "cuda2d/element/generated.h"

/* Their declarations end before the planes. */
#ifndef __cplusplus
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif

#define C2D_WRITES_COLUMN C2D_SCATTERS

/* For a read at any index: the element's offset from view.data in bytes, or -1 for the number. */
C2D_FUNCTION int64_t c2d_find(c2d_view view, int64_t row, int64_t col, int64_t element_bytes,
                              c2d_border border)
{
    row = c2d_border_index(row, view.rows, border);
    col = c2d_border_index(col, view.cols, border);
    return (row | col) < 0 ? -1 : row * view.pitch + col * element_bytes;
}

C2D_FUNCTION int64_t c2d_find_jagged(c2d_view view, int64_t row, int64_t col, int64_t element_bytes,
                                     c2d_border border)
{
    row = c2d_border_index(row, view.rows, border);
    if (row < 0)
        return -1;
    col = c2d_border_index(col, c2d_length(view, row), border);
    return col < 0 ? -1 : (view.starts[row] + col) * element_bytes;
}

/* For `a[i][col] = ...`: the element's address, or NULL in a row that is too short. */
C2D_FUNCTION char *c2d_column_element(c2d_view view, int64_t row, int64_t col,
                                      int64_t element_bytes)
{
    const int64_t offset = view.starts
                               ? c2d_find_jagged(view, row, col, element_bytes, C2D_BORDER_NUMBER)
                               : c2d_find(view, row, col, element_bytes, C2D_BORDER_NUMBER);
    return offset < 0 ? NULL : view.data + offset;
}

/* A read of a rectangle that is known to be inside. `col` counts scalars. */
#define C2D_AT(T, view, row, col) (((const T *)((view).data + (row) * (view).pitch))[col])

#endif
