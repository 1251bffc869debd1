// Reads whose row is the same for a whole pack, and whose column moves evenly with j, as in
// x[i][j + D], a[2 * i][2 * j + 1] or chroma[i / 2][j / 2]. A pack's share of the array comes in
// wide loads, unless it meets an edge or its column jumps, as a remainder does.
//
// `source(nth, i, j)` says where the place's element `nth`, which is [i][j], reads.
#ifndef C2D_THREAD_SLICE_CUH
#define C2D_THREAD_SLICE_CUH

#include "cuda2d/thread/around.cuh"
#include "cuda2d/thread/place.cuh"

struct c2d_source {
    int64_t row, col;
    int64_t dividend = 0; // of the column, for c2d_load_coarse
};

template <class T, int Channels, int Scale, class Reach, int Packs, int Width> struct c2d_slices {
    static constexpr int stride = Scale < 0 ? -Scale : Scale;
    static constexpr int run = Width * stride; // elements that are loaded together
    static constexpr int extras = Reach::cols > stride ? Reach::cols - stride : 0;

    struct line {
        c2d_bytes<run * Channels * sizeof(T)> wide;
        T beyond[extras * Channels + 1];
    } lines[Packs][Reach::rows];

    // An element's turn in the order of memory, and the other way round.
    static C2D_DEVICE int turn_of(int e) { return Scale > 0 ? e : Width - 1 - e; }

    C2D_DEVICE T get(int e, int row, int col, int c) const
    {
        const line &own = lines[e / Width][row];
        const int at = turn_of(e % Width) * stride + col;
        return at < run ? own.wide.template get<T>(at * Channels + c)
                        : own.beyond[(at - run) * Channels + c];
    }

    C2D_DEVICE auto operator[](int e) const
    {
        if constexpr (Reach::rows * Reach::cols > 1) {
            c2d_neighbours<T, Channels, Reach> near;
            C2D_UNROLL
            for (int k = 0; k < Reach::rows * near.step; k++)
                near.values[k] = get(e, k / near.step, k % near.step / Channels, k % Channels);
            return near;
        } else if constexpr (Channels > 1) {
            c2d_pixel<T, Channels> pixel;
            C2D_UNROLL
            for (int c = 0; c < Channels; c++)
                pixel.channels[c] = get(e, 0, 0, c);
            return pixel;
        } else {
            return get(e, 0, 0, 0);
        }
    }

    // `column(e)` is the origin's for the pack's element e.
    template <class Offset, class Column>
    static C2D_DEVICE void load(line &line, const c2d_view &view, const Offset &offset,
                                const c2d_pack_spot &spot, int64_t row, const Column &column,
                                c2d_border border, T outside)
    {
        const int64_t start = c2d_add_i64(column(turn_of(0)), Reach::left);
        const int64_t end = c2d_add_i64(column(turn_of(Width - 1)), Reach::left);
        // Only the elements that the row has need lie inside.
        const int idle_before = Scale > 0 ? spot.first : Width - spot.last;
        const int idle_after = Scale > 0 ? Width - spot.last : spot.first;
        const uint64_t lowest = (uint64_t)start + (unsigned)(idle_before * stride);
        const uint64_t highest = (uint64_t)end + (uint64_t)(Reach::cols - 1 - idle_after * stride);
        row = c2d_border_index(row, view.rows, border);
        if (row >= 0 && c2d_sub_i64(end, start) == run - stride && lowest < (uint64_t)view.cols &&
            highest < (uint64_t)view.cols) {
            const int64_t first = (int64_t)offset(row, start);
            line.wide = c2d_read<T, run * Channels>(view, first);
            C2D_UNROLL
            for (int k = 0; k < extras * Channels; k++)
                line.beyond[k] =
                    (T)c2d_read_scalar<T>(view, first + (run * Channels + k) * (int)sizeof(T));
            return;
        }
        C2D_DO_NOT_UNROLL
        for (int k = run - 1; k >= 0; k--) {
            const int64_t col = c2d_add_i64(column(turn_of(k / stride)), Reach::left + k % stride);
            C2D_UNROLL
            for (int c = Channels - 1; c >= 0; c--)
                line.wide.push(c2d_read_bordered(view, offset, row, col, c, border, outside));
        }
        C2D_UNROLL
        for (int k = 0; k < extras * Channels; k++)
            line.beyond[k] =
                c2d_read_bordered(view, offset, row, c2d_add_i64(end, stride + k / Channels),
                                  k % Channels, border, outside);
    }
};

// The column moves by `Scale` from one j to the next.
template <class T, int Channels, int Scale,
          class Reach = c2d_within<c2d_down<0, 0>, c2d_right<0, 0>>, class Place, class Offset,
          class Source>
C2D_DEVICE auto c2d_load_slice(const Place &at, const c2d_view &view, const Offset &offset,
                               const Source &source, c2d_border border, T outside)
{
    c2d_slices<T, Channels, Scale, Reach, Place::packs, Place::width> slices = {};
    C2D_UNROLL
    for (int p = 0; p < Place::packs; p++) {
        const c2d_pack_spot &spot = at.spots[p];
        const auto origin = [&](int e) { return source(p * Place::width, spot.i, spot.j + e); };
        C2D_UNROLL
        for (int r = 0; r < Reach::rows; r++)
            if (spot.last > spot.first)
                slices.load(
                    slices.lines[p][r], view, offset, spot,
                    c2d_add_i64(origin(0).row, Reach::top + r),
                    [&](int e) { return origin(e).col; }, border, outside);
    }
    return slices;
}

// The column moves by one whenever its dividend, which follows j, reaches a multiple of `Divisor`.
template <class T, int Channels, int Divisor, class Place, class Offset, class Source>
C2D_DEVICE auto c2d_load_coarse(const Place &at, const c2d_view &view, const Offset &offset,
                                const Source &source, c2d_border border, T outside)
{
    static_assert((Divisor & (Divisor - 1)) == 0);
    constexpr int width = Place::width, count = (width + Divisor - 1) / Divisor;
    c2d_inputs<T, Channels, Place::packs, width> inputs = {};
    C2D_UNROLL
    for (int p = 0; p < Place::packs; p++) {
        const c2d_pack_spot &spot = at.spots[p];
        const auto origin = [&](int e) { return source(p * width, spot.i, spot.j + e); };
        const int64_t row = c2d_border_index(origin(0).row, view.rows, border);
        const int64_t dividend = origin(0).dividend;
        // The first elements are read singly: those before a wide load can begin, or else all.
        int singles = dividend < 0 ? (int)-c2d_max_i64(dividend, -width)
                                   : (int)(-dividend & (c2d_min_i32(Divisor, width) - 1));
        const int64_t start = origin(singles).col, end = origin(c2d_max_i32(spot.last - 1, 0)).col;
        if (row >= 0 && singles < spot.last && start >= 0 && end < view.cols &&
            c2d_sub_i64(end, start) == (unsigned)(spot.last - 1 - singles) / Divisor) {
            const auto coarse = c2d_read<T, count * Channels>(view, (int64_t)offset(row, start));
            C2D_UNROLL
            for (int k = 0; k < width * Channels; k++)
                inputs.packs[p].put(
                    k, coarse.template get<T>(k / Channels / Divisor * Channels + k % Channels));
        } else {
            singles = spot.last;
        }
        C2D_DO_NOT_UNROLL
        for (int e = singles - 1; e >= 0; e--) {
            C2D_UNROLL
            for (int c = Channels - 1; c >= 0; c--)
                inputs.packs[p].push(
                    c2d_read_bordered(view, offset, row, origin(e).col, c, border, outside));
        }
    }
    return inputs;
}

#endif
