// Transposed reads, as in a[j][i]: the row is the same all down a column of the place, and the
// column moves by `Scale` from one i to the next.
#ifndef C2D_THREAD_TURNED_CUH
#define C2D_THREAD_TURNED_CUH

#include "cuda2d/thread/slice.cuh"
#include "cuda2d/thread/stack.cuh"

template <class Slices, int Height, int Width> struct c2d_turned {
    Slices columns;
    C2D_DEVICE auto operator[](int e) const { return columns[e % Width * Height + e / Width]; }
};

// Each column of a stack is a slice.
template <class T, int Channels, int Scale, int Height, int Width, class Offset, class Source>
C2D_DEVICE auto c2d_load_turned(const c2d_stack<Height, Width> &at, const c2d_view &view,
                                const Offset &offset, const Source &source, c2d_border border,
                                T outside)
{
    int height = 0;
    C2D_UNROLL
    for (const c2d_pack_spot &spot : at.spots)
        height += spot.last > 0;
    c2d_place<Width, Height> turned;
    C2D_UNROLL
    for (int e = 0; e < Width; e++)
        turned.spots[e] = {at.j(e), at.i(0), at.i(0), 0, at.has(e) ? height : 0, 0};
    const auto turned_source = [&](int, int64_t j, int64_t i) { return source(0, i, j); };
    const auto columns =
        c2d_load_slice<T, Channels, Scale>(turned, view, offset, turned_source, border, outside)
            .finish();
    return c2d_turned<decltype(columns), Height, Width>{columns};
}

// Any other place reads singly.
template <class T, int Channels, int Scale, int Packs, int Width, class Offset, class Source>
C2D_DEVICE auto c2d_load_turned(const c2d_place<Packs, Width> &at, const c2d_view &view,
                                const Offset &offset, const Source &source, c2d_border border,
                                T outside)
{
    c2d_repeated<T, Channels, Packs * Width, 1> inputs;
    C2D_UNROLL
    for (int e = 0; e < at.size; e++) {
        const c2d_source from = source(e, at.i(e), at.j(e));
        const int64_t row = c2d_border_index(from.row, view.rows, c2d_row_border(border));
        C2D_UNROLL
        for (int c = 0; c < Channels; c++)
            inputs.values[e].channels[c] =
                c2d_read_bordered(view, offset, row, from.col, c, border, outside);
    }
    return inputs;
}

#endif
