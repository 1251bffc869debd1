// A tile that is not copied from an array, but holds a function's results.
#ifndef C2D_BLOCK_COMPUTED_CUH
#define C2D_BLOCK_COMPUTED_CUH

#include "cuda2d/block/halo.cuh"
#include "cuda2d/thread/gather.cuh"

// The neighbours of an element that may lie anywhere in a tile, and so are read singly.
template <class T, int Channels = 1> struct c2d_around_point : c2d_around_in_tile<T, Channels> {
    C2D_DEVICE T operator()(int64_t down, int64_t right, int channel = 0) const
    {
        return c2d_gathered(c2d_around_in_tile<T, Channels>::operator()(down, right, channel));
    }
};

// An element of a tile or of its halo. A thread takes a strip of them, one above the other, so that
// the compiler sees which reads they share.
struct c2d_tile_point {
    int64_t i, j;
    int top, right; // of the strip, from the tile's first element
    int in_strip;

    template <class T, int Channels = 1> C2D_DEVICE auto around(const c2d_tile_layout &layout) const
    {
        const int step = (int)layout.units_in_row.value * (16 / (int)sizeof(T));
        const T *const tile =
            (const T *)((const uint4 *)C2D_LAUNCHED_SHARED_MEMORY + layout.tile_unit);
        return c2d_around_point<T, Channels>{
            {tile + (top * step + right * Channels), in_strip, 0, step}};
    }
};

// The whole block calls this, after c2d_await_tiles. `compute(point, result)` gives one element.
template <class Around, int Height, int Width, class Compute>
C2D_DEVICE auto c2d_compute_tile(const c2d_tile_place<Height, Width> &at,
                                 const c2d_tile_layout &layout, const Compute &compute)
{
    using T = typename Around::scalar;
    constexpr int channels = Around::channels, strip = 4;
    const int rows = (int)c2d_min_i64(layout.rows, layout.last_row + 1 - at.tile_i - layout.top);
    const int cols = (int)layout.cols.value;
    C2D_DO_NOT_UNROLL
    for (int k = (int)threadIdx.x; k < (rows + strip - 1) / strip * cols; k += (int)blockDim.x) {
        const int band = c2d_divide(k, layout.cols), height = rows - band * strip;
        const int top = layout.top + band * strip, right = (int)layout.first_col + k - band * cols;
        const auto point = [&](int n) {
            return c2d_tile_point{at.tile_i + top + n, at.tile_j + right, top, right, n};
        };
        T results[strip][channels] = {};
        C2D_UNROLL
        for (int n = 0; n < strip; n++)
            if (n == 0 || n < height)
                compute(point(n), results[n]);
        const auto own = point(0).template around<T, channels>(layout);
        C2D_UNROLL
        for (int n = 0; n < strip * channels; n++)
            if (n < channels || n / channels < height)
                ((T *)own.row_at(n / channels))[n % channels] = results[n / channels][n % channels];
    }
    // Only the overhang reads the other rows, but its sums too must not overflow.
    C2D_DO_NOT_UNROLL
    for (int k = c2d_max_i32(rows, 0) * cols + (int)threadIdx.x; k < layout.rows * cols;
         k += (int)blockDim.x) {
        const int row = c2d_divide(k, layout.cols);
        const c2d_tile_point point = {0, 0, layout.top + row,
                                      (int)layout.first_col + k - row * cols, 0};
        C2D_UNROLL
        for (int channel = 0; channel < channels; channel++)
            ((T *)point.around<T, channels>(layout).row_at(0))[channel] = T{};
    }
    __syncthreads();
    return c2d_tile_at<Around>(at, layout);
}

#endif
