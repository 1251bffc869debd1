// The loads of a loop that walks across planes.
#ifndef C2D_THREAD_TRIP_SHEETS_CUH
#define C2D_THREAD_TRIP_SHEETS_CUH

#include "cuda2d/element/planes.h"
#include "cuda2d/thread/place.cuh"

// As c2d_load, from one plane. A plane that is outside even after its border gives zeros.
template <class T, int Channels = 1, class Place, class Offset>
C2D_DEVICE auto c2d_load_sheet(const Place &at, const c2d_view &view, const Offset &offset,
                               int64_t plane, c2d_border border)
{
    const c2d_view sheet = c2d_plane_at(view, plane, border);
    if (sheet.rows == 0)
        return decltype(c2d_load<T, Channels>(at, sheet, offset)){};
    // Small planes have too few threads to hide the time that memory takes.
    constexpr int64_t planes_ahead = 16, largest_small_plane = 512 << 10;
    if (view.rows * view.cols * (int64_t)(Channels * sizeof(T)) <= largest_small_plane &&
        plane >= 0 && plane < view.planes - planes_ahead && at.is_whole(0))
        c2d_prefetch(sheet.data + planes_ahead * view.plane_pitch + at.offset_of(0, offset));
    return c2d_load<T, Channels>(at, sheet, offset);
}

#endif
