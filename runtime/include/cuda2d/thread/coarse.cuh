// Reads of an array of lower resolution, as in chroma[i / 2][j / 2]. A pack's share of it comes in
// one wide load, and each element is then repeated.
#ifndef C2D_COARSE_CUH
#define C2D_COARSE_CUH

#include "cuda2d/thread/place.cuh"

// Where [i][j] reads: in row `row`, at column `fine_col` before that is divided.
struct c2d_coarse_spot {
    int64_t row, fine_col;
};

// `source(i, j)` gives that spot, and its column is then divided by 2^Shift. Reads outside the view
// follow the border.
template <class T, int Channels, int Shift, class Place, class Offset, class Source>
C2D_DEVICE auto c2d_load_coarse(const Place &at, const c2d_view &view, const Offset &offset,
                                const Source &source, c2d_border border, T number)
{
    constexpr int width = Place::width, count = (width + (1 << Shift) - 1) >> Shift;
    c2d_inputs<T, Channels, Place::packs, width> inputs = {};
    C2D_UNROLL
    for (int p = 0; p < Place::packs; p++) {
        const auto [row, j] = source(at.spots[p].i, at.spots[p].j);
        // The first elements are read singly: those before a wide load can begin, or else all.
        int singles = width;
        if ((uint64_t)row < (uint64_t)view.rows && j > -width &&
            (j + at.spots[p].last - 1) >> Shift < view.cols) {
            singles = j < 0 ? -(int)j : (int)(-j & (c2d_min_i32(1 << Shift, width) - 1));
            const auto coarse =
                c2d_read<T, count * Channels>(view, offset(row, (j + singles) >> Shift));
            C2D_UNROLL
            for (int k = 0; k < width * Channels; k++)
                inputs.packs[p].put(
                    k, coarse.template get<T>((k / Channels >> Shift) * Channels + k % Channels));
        }
        C2D_DO_NOT_UNROLL
        for (int e = singles - 1; e >= 0; e--) {
            const int64_t r = c2d_border_index(row, view.rows, border);
            const int64_t col = c2d_border_index((j + e) >> Shift, view.cols, border);
            C2D_UNROLL
            for (int c = Channels - 1; c >= 0; c--)
                inputs.packs[p].push(
                    (r | col) < 0 ? number : ((const T *)(view.data + (int64_t)offset(r, col)))[c]);
        }
    }
    return inputs;
}

#endif
