/* Views of memory that someone else holds. */
#include "rows/structure.h"

c2d_array c2d_wrap(const void *data, c2d_type type, int64_t rows, int64_t cols, size_t pitch,
                   c2d_device device)
{
    return (c2d_array){.data = (void *)data,
                       .rows = rows,
                       .cols = cols,
                       .pitch = pitch ? pitch : (size_t)cols * c2d_type_size(type),
                       .type = type,
                       .device = device};
}

c2d_array c2d_wrap_jagged(const void *values, c2d_type type, const c2d_offsets *structure)
{
    if (!structure)
        return (c2d_array){0};
    return (c2d_array){.data = (void *)values,
                       .rows = structure->most_rows,
                       .cols = c2d_longest_possible(structure),
                       .type = type,
                       .device = structure->device,
                       .offsets = structure->offsets,
                       .structure = (c2d_offsets *)structure};
}

c2d_array c2d_offsets_view(const c2d_offsets *structure)
{
    return structure ? c2d_wrap(structure->offsets, C2D_INT64, 1, structure->rows + 1, 0,
                                structure->device)
                     : (c2d_array){0};
}
