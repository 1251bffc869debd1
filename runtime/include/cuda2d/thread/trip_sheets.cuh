// The loads of a loop that walks across planes, or picks rows.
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
    using Inputs = decltype(c2d_load<T, Channels>(at, sheet, offset));
    return sheet.rows ? c2d_load<T, Channels>(at, sheet, offset) : Inputs{};
}

template <class Inputs, int Trips> struct c2d_sheets {
    Inputs trips[Trips];
    C2D_DEVICE const Inputs &operator[](int trip) const { return trips[trip]; }
};

// The same for several trips. Small planes have too few threads to hide the time that memory or a
// branch takes, so the usual loads share one test, and the planes that follow are prefetched.
template <int Trips, class T, int Channels = 1, class Place, class Offset, class PlaneOf>
C2D_DEVICE auto c2d_load_sheets(const Place &at, const c2d_view &view, const Offset &offset,
                                const PlaneOf &plane_of, c2d_border border)
{
    c2d_sheets<decltype(c2d_load<T, Channels>(at, view, offset)), Trips> sheets;
    if constexpr (Place::packs == 1 && Place::width > 1 &&
                  c2d_moves_wide<T, Place::width * Channels>) {
        constexpr int element_bytes = Channels * sizeof(T), bytes = Place::width * element_bytes;
        constexpr int64_t planes_ahead = 32, largest_small_plane = 256 << 10;
        const char *const first = view.origin + at.offset_of(0, offset);
        bool is_usual =
            at.is_whole(0) &&
            ((uintptr_t)first | (uintptr_t)view.plane_pitch) % c2d_bytes<bytes>::unit == 0;
        C2D_UNROLL
        for (int trip = 0; trip < Trips; trip++)
            is_usual &= (uint64_t)plane_of(trip) < (uint64_t)view.planes;
        if (is_usual) {
            C2D_UNROLL
            for (int trip = 0; trip < Trips; trip++)
                sheets.trips[trip].packs[0] =
                    c2d_read_aligned<bytes>(first + plane_of(trip) * view.plane_pitch);
            if (view.rows * view.cols * element_bytes <= largest_small_plane &&
                plane_of(0) + Trips - 1 == plane_of(Trips - 1) &&
                plane_of(Trips - 1) < view.planes - planes_ahead) {
                C2D_UNROLL
                for (int trip = 0; trip < Trips; trip++)
                    c2d_prefetch(first + (plane_of(0) + trip + planes_ahead) * view.plane_pitch);
            }
            return sheets;
        }
    }
    C2D_UNROLL
    for (int trip = 0; trip < Trips; trip++)
        sheets.trips[trip] = c2d_load_sheet<T, Channels>(at, view, offset, plane_of(trip), border);
    return sheets;
}

// The place's columns of row_of(trip, nth), which is the same for a pack's elements. All the rows
// are found first, since they may come from memory too.
template <int Trips, class T, int Channels = 1, class Place, class Offset, class RowOf>
C2D_DEVICE auto c2d_load_rows(const Place &at, const c2d_view &view, const Offset &offset,
                              const RowOf &row_of, c2d_border border, T outside)
{
    constexpr int packs = Place::packs, scalars = Place::width * Channels;
    c2d_sheets<c2d_inputs<T, Channels, packs, Place::width>, Trips> picked = {};
    int64_t rows[Trips][packs];
    C2D_UNROLL
    for (int k = 0; k < Trips * packs; k++)
        rows[k / packs][k % packs] =
            at.spots[k % packs].last > 0 ? (int64_t)row_of(k / packs, k % packs * Place::width) : 0;
    C2D_UNROLL
    for (int k = 0; k < Trips * packs; k++) {
        const int trip = k / packs, p = k % packs;
        const int64_t row = c2d_border_index(rows[trip][p], view.rows, c2d_row_border(border));
        if (row < 0)
            picked.trips[trip].packs[p] = c2d_pack_of<scalars>(c2d_pixel<T, 1>{{outside}});
        else if (at.spots[p].last > 0)
            picked.trips[trip].packs[p] = c2d_read<T, scalars>(
                view, (int64_t)offset(row, at.spots[p].j), Place::width == 1 || at.is_whole(p));
    }
    return picked;
}

#endif
