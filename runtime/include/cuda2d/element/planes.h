/* One plane of an array, as a 2D view. */
#ifndef C2D_ELEMENT_PLANES_H
#define C2D_ELEMENT_PLANES_H

#include "cuda2d/element/element.h"

/* These two are for a plane that is known to exist. An empty view may have no data to move. */
C2D_FUNCTION c2d_view c2d_plane_of(c2d_view view, int64_t plane)
{
    view.data = (char *)((uintptr_t)view.origin + (uintptr_t)(plane * view.plane_pitch));
    return view;
}

/* Without `starts`, the runtime has joined all planes into one. */
C2D_FUNCTION c2d_view c2d_jagged_plane_of(c2d_view view, int64_t plane)
{
    if (!view.starts)
        return view;
    char *const data =
        (char *)((uintptr_t)view.origin + (uintptr_t)(view.starts[plane] * view.pitch));
    const int64_t moved = (int64_t)((uintptr_t)data - (uintptr_t)view.data);
    view.span -= moved, view.behind += moved;
    view.data = data;
    view.rows = c2d_length(view, plane);
    return view;
}

C2D_FUNCTION c2d_view c2d_no_plane(c2d_view view)
{
    view.rows = view.span = view.behind = 0;
    return view;
}

/* These two go through a border. A plane that is outside all the same has no rows. */
C2D_FUNCTION c2d_view c2d_plane_at(c2d_view view, int64_t plane, c2d_border border)
{
    plane = c2d_border_index(plane, view.planes, border);
    return plane < 0 ? c2d_no_plane(view) : c2d_plane_of(view, plane);
}

C2D_FUNCTION c2d_view c2d_jagged_plane_at(c2d_view view, int64_t plane, c2d_border border)
{
    plane = c2d_border_index(plane, view.planes, border);
    return plane < 0 ? c2d_no_plane(view) : c2d_jagged_plane_of(view, plane);
}

#endif
