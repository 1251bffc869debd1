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

c2d_array c2d_wrap_planes(const void *data, c2d_type type, int64_t planes, int64_t rows,
                          int64_t cols, size_t plane_pitch, size_t pitch, c2d_device device)
{
    c2d_array view = c2d_wrap(data, type, rows, cols, pitch, device);
    view.reserved[C2D_FORM_WORD] = C2D_STACKED;
    view.reserved[C2D_PLANES_WORD] = planes;
    view.reserved[C2D_PLANE_PITCH_WORD] =
        (int64_t)(plane_pitch ? plane_pitch : (size_t)rows * view.pitch);
    return view;
}

c2d_array c2d_wrap_jagged_planes(const void *values, c2d_type type, const c2d_offsets *structure,
                                 int64_t cols, size_t pitch)
{
    if (!structure)
        return (c2d_array){0};
    c2d_array view =
        c2d_wrap(values, type, c2d_longest_possible(structure), cols, pitch, structure->device);
    view.offsets = structure->offsets;
    view.structure = (c2d_offsets *)structure;
    view.reserved[C2D_FORM_WORD] = C2D_JAGGED_PLANES;
    view.reserved[C2D_PLANES_WORD] = structure->most_rows;
    return view;
}

/* A stride that is never taken may be anything, and so gets the value that needs no special care.
 */
c2d_array c2d_wrap_strided(const void *data, c2d_type type, const int64_t sizes[3],
                           const int64_t strides[3], c2d_device device)
{
    if (!sizes || !strides)
        return (c2d_array){0};
    c2d_array view = c2d_wrap(data, type, sizes[1], sizes[2], 0, device);
    view.pitch = sizes[1] > 1 ? (size_t)strides[1] : view.pitch;
    view.reserved[C2D_FORM_WORD] = C2D_STRIDED;
    view.reserved[C2D_PLANES_WORD] = sizes[0];
    view.reserved[C2D_PLANE_PITCH_WORD] = sizes[0] > 1 ? strides[0] : 0;
    view.reserved[C2D_STEP_WORD] = sizes[2] > 1 ? strides[2] : (int64_t)c2d_type_size(type);
    return view;
}

c2d_array c2d_offsets_view(const c2d_offsets *structure)
{
    return structure ? c2d_wrap(structure->offsets, C2D_INT64, 1, structure->rows + 1, 0,
                                structure->device)
                     : (c2d_array){0};
}
