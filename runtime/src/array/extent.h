/* Which bytes a checked view covers. These are inline, since each op's call asks many times. */
#ifndef C2D_SRC_EXTENT_H
#define C2D_SRC_EXTENT_H

#include "rows/structure.h"

/* Never 0. */
static inline uint64_t c2d_seal_of(const c2d_array *array)
{
    return 1 | c2d_mix(c2d_mix((uintptr_t)array->data, (uint64_t)array->cols),
                       c2d_mix(array->pitch, (uint64_t)array->type << 8 | array->device));
}

/* Marks an array as the runtime's own, until its data, cols or pitch change. */
static inline void c2d_seal(c2d_array *array) { array->seal = c2d_seal_of(array); }

static inline bool c2d_is_sealed(const c2d_array *array)
{
    return array->seal == c2d_seal_of(array);
}

static inline bool c2d_owns_padding(const c2d_array *array)
{
    return (array->flags & C2D_OWNS_PADDING) && c2d_is_sealed(array);
}

static inline bool c2d_is_empty(const c2d_array *view)
{
    return view->structure ? c2d_values_covered(view->structure) == 0
                           : view->rows == 0 || view->cols == 0;
}

static inline int64_t c2d_row_bytes(const c2d_array *view)
{
    return view->cols * (int64_t)c2d_type_size(view->type);
}

/* A row's bytes, with the padding that the array owns. */
static inline int64_t c2d_row_extent(const c2d_array *view)
{
    return c2d_owns_padding(view) ? (int64_t)view->pitch : c2d_row_bytes(view);
}

static inline char *c2d_first_element(const c2d_array *view)
{
    if (!view->structure || c2d_is_empty(view))
        return view->data;
    return (char *)view->data +
           c2d_values_skipped(view->structure) * (int64_t)c2d_type_size(view->type);
}

/* Bytes from the first element to the end of the last, or of the padding that the array owns. */
static inline int64_t c2d_span(const c2d_array *view)
{
    if (c2d_is_empty(view))
        return 0;
    if (view->structure)
        return c2d_values_covered(view->structure) * (int64_t)c2d_type_size(view->type);
    return (view->rows - 1) * (int64_t)view->pitch + c2d_row_extent(view);
}

#endif
