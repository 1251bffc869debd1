/* Which bytes a checked view covers. These are inline, since each op's call asks many times. */
#ifndef C2D_SRC_EXTENT_H
#define C2D_SRC_EXTENT_H

#include "rows/structure.h"

static inline int64_t c2d_form_of(const c2d_array *view) { return view->reserved[C2D_FORM_WORD]; }
static inline bool c2d_has_jagged_planes(const c2d_array *view)
{
    return c2d_form_of(view) == C2D_JAGGED_PLANES;
}
static inline int64_t c2d_planes_in(const c2d_array *view) { return c2d_plane_count(*view); }
static inline int64_t c2d_plane_pitch(const c2d_array *view)
{
    return view->reserved[C2D_PLANE_PITCH_WORD];
}

static inline int64_t c2d_column_step(const c2d_array *view)
{
    return c2d_form_of(view) == C2D_STRIDED ? view->reserved[C2D_STEP_WORD]
                                            : (int64_t)c2d_type_size(view->type);
}

static inline bool c2d_has_column_stride(const c2d_array *view)
{
    return c2d_form_of(view) == C2D_STRIDED &&
           c2d_column_step(view) != (int64_t)c2d_type_size(view->type);
}

/* A rectangular view's planes, rows and cols. */
typedef struct c2d_box {
    int64_t sizes[3], strides[3];
} c2d_box;

static inline c2d_box c2d_box_of(const c2d_array *view)
{
    return (c2d_box){{c2d_planes_in(view), view->rows, view->cols},
                     {c2d_plane_pitch(view), (int64_t)view->pitch, c2d_column_step(view)}};
}

/* Never 0. */
static inline uint64_t c2d_seal_of(const c2d_array *array)
{
    return 1 | c2d_mix(c2d_mix((uintptr_t)array->data, (uint64_t)array->cols),
                       c2d_mix(array->pitch + 3 * (uint64_t)c2d_plane_pitch(array),
                               (uint64_t)array->type << 8 | array->device));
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
    return view->structure ? c2d_values_covered(view->structure) == 0 ||
                                 (c2d_has_jagged_planes(view) && view->cols == 0)
                           : view->rows == 0 || view->cols == 0 || c2d_planes_in(view) == 0;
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

/* From one of the things that a jagged view's offsets count to the next: a value, or a row. */
static inline int64_t c2d_item_pitch(const c2d_array *view)
{
    return (int64_t)(c2d_has_jagged_planes(view) ? view->pitch : c2d_type_size(view->type));
}

static inline char *c2d_first_element(const c2d_array *view)
{
    if (!view->structure || c2d_is_empty(view))
        return view->data;
    return (char *)view->data + c2d_values_skipped(view->structure) * c2d_item_pitch(view);
}

/* The bytes before the first element, and those from it on, up to the farthest element or the
 * padding that the array owns. */
typedef struct c2d_bytes_reached {
    int64_t behind, ahead;
} c2d_bytes_reached;

static inline void c2d_reach_along(c2d_bytes_reached *reach, int64_t count, int64_t stride)
{
    if (stride < 0)
        reach->behind -= (count - 1) * stride;
    else
        reach->ahead += (count - 1) * stride;
}

/* Of a rectangle's first plane, or of all of a jagged view. */
static inline c2d_bytes_reached c2d_reach_in_plane(const c2d_array *view)
{
    c2d_bytes_reached reach = {0, 0};
    if (c2d_is_empty(view))
        return reach;
    if (view->structure) {
        reach.ahead = c2d_has_jagged_planes(view) ? c2d_row_bytes(view) : c2d_item_pitch(view);
        c2d_reach_along(&reach, c2d_values_covered(view->structure), c2d_item_pitch(view));
        return reach;
    }
    const bool has_stride = c2d_has_column_stride(view);
    reach.ahead = has_stride ? (int64_t)c2d_type_size(view->type) : c2d_row_extent(view);
    if (has_stride)
        c2d_reach_along(&reach, view->cols, c2d_column_step(view));
    c2d_reach_along(&reach, view->rows, (int64_t)view->pitch);
    return reach;
}

static inline c2d_bytes_reached c2d_reach_of(const c2d_array *view)
{
    c2d_bytes_reached reach = c2d_reach_in_plane(view);
    if (reach.ahead)
        c2d_reach_along(&reach, c2d_planes_in(view), c2d_plane_pitch(view));
    return reach;
}

/* The addresses of those bytes. */
typedef struct c2d_hull {
    intptr_t begin, end;
} c2d_hull;

static inline c2d_hull c2d_hull_of(const c2d_array *view)
{
    const c2d_bytes_reached reach = c2d_reach_of(view);
    const uintptr_t first = (uintptr_t)c2d_first_element(view);
    return (c2d_hull){(intptr_t)(first - (uintptr_t)reach.behind),
                      (intptr_t)(first + (uintptr_t)reach.ahead)};
}

static inline bool c2d_are_apart(c2d_hull a, c2d_hull b)
{
    return a.end <= b.begin || b.end <= a.begin;
}

static inline int64_t c2d_span(const c2d_array *view) { return c2d_reach_of(view).ahead; }

#endif
