/* One plane of an array, as a 2D view. */
#ifndef C2D_ELEMENT_PLANES_H
#define C2D_ELEMENT_PLANES_H

#include "cuda2d/element/element.h"

/* An empty view may have no data, and C forbids moving a null pointer. A GPU is spared the test.
 * Its compiler must not see how the address came about, or it works that out again for each access.
 */
C2D_FUNCTION char *c2d_moved_origin(c2d_view view, int64_t bytes)
{
#ifdef __CUDA_ARCH__
    char *moved = view.origin + bytes;
    asm("" : "+l"(moved));
    __builtin_assume(__isGlobal(moved));
    return moved;
#else
    return view.origin ? view.origin + bytes : NULL;
#endif
}

/* These two are for a plane that is known to exist. */
C2D_FUNCTION c2d_view c2d_plane_of(c2d_view view, int64_t plane)
{
    view.data = c2d_moved_origin(view, plane * view.plane_pitch);
    if (view.plane_pitch == view.rows * view.pitch)
        view.rows_on = (view.planes - plane) * view.rows;
    return view;
}

/* Without `starts`, the runtime has joined all planes into one. */
C2D_FUNCTION c2d_view c2d_jagged_plane_of(c2d_view view, int64_t plane)
{
    if (view.starts) {
        view.data = c2d_moved_origin(view, view.starts[plane] * view.pitch);
        view.rows = c2d_length(view, plane);
    }
    return view;
}

/* These two go through a border. A plane that is outside all the same has no rows. */
C2D_FUNCTION c2d_view c2d_plane_at(c2d_view view, int64_t plane, c2d_border border)
{
    plane = c2d_border_index(plane, view.planes, border);
    view = c2d_plane_of(view, c2d_max_i64(plane, 0));
    if (plane < 0)
        view.rows = view.rows_on = 0;
    return view;
}

C2D_FUNCTION c2d_view c2d_jagged_plane_at(c2d_view view, int64_t plane, c2d_border border)
{
    plane = c2d_border_index(plane, view.planes, border);
    if (plane < 0)
        view.rows = 0;
    else
        view = c2d_jagged_plane_of(view, plane);
    return view;
}

#endif
