// Reads of an array of lower resolution, as in chroma[i / 2][j / 2]. A pack's share of it comes in
// one wide load, and each element is then repeated.
#ifndef C2D_COARSE_CUH
#define C2D_COARSE_CUH

#include "place.cuh"

// The element for [i][j] is view[i >> RowShift][j >> ColShift], with its border.
template <class T, int Channels, int RowShift, int ColShift, class Place>
C2D_DEVICE auto c2d_load_coarse(const Place &at, const c2d_view &view, c2d_border border, T number)
{
    constexpr int width = Place::width, count = (width + (1 << ColShift) - 1) >> ColShift;
    constexpr int64_t element_bytes = Channels * sizeof(T);
    c2d_inputs<T, Channels, Place::packs, width> inputs = {};
    C2D_UNROLL
    for (int p = 0; p < Place::packs; p++) {
        const int64_t row = at.spots[p].i >> RowShift, j = at.spots[p].j;
        // The first elements are read singly: those before a wide load can begin, or else all.
        int singles = width;
        if (row < view.rows && (j + at.spots[p].last - 1) >> ColShift < view.cols) {
            singles = j < 0 ? -(int)j : (int)(-j & (c2d_min_i32(1 << ColShift, width) - 1));
            const auto coarse = c2d_read<T, count * Channels>(
                view, row * view.pitch + ((j + singles) >> ColShift) * element_bytes);
            C2D_UNROLL
            for (int k = 0; k < width * Channels; k++)
                inputs.packs[p].put(k, coarse.template get<T>(
                                           (k / Channels >> ColShift) * Channels + k % Channels));
        }
        C2D_DO_NOT_UNROLL
        for (int e = singles - 1; e >= 0; e--) {
            const int64_t offset = c2d_find(view, row, (j + e) >> ColShift, element_bytes, border);
            C2D_UNROLL
            for (int c = Channels - 1; c >= 0; c--)
                inputs.packs[p].push(offset < 0 ? number : ((const T *)(view.data + offset))[c]);
        }
    }
    return inputs;
}

#endif
