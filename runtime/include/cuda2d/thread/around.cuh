// The elements around an origin, as patches and slices hand them to an element function.
#ifndef C2D_THREAD_AROUND_CUH
#define C2D_THREAD_AROUND_CUH

#include "cuda2d/thread/device.cuh"

// The least and greatest offsets that are read.
template <int Low, int High> struct c2d_down {
    static constexpr int low = Low, count = High - Low + 1;
};
template <int Low, int High> using c2d_right = c2d_down<Low, High>;

template <class Down, class Right> struct c2d_within {
    static constexpr int top = Down::low, left = Right::low;
    static constexpr int rows = Down::count, cols = Right::count;
};

// One element's neighbours, as an element function takes them: u(-1, 0) is u[i - 1][j].
template <class T, int Channels = 1> struct c2d_around : c2d_near {

    C2D_DEVICE T operator()(int64_t down, int64_t right, int channel = 0) const
    {
        return C2D_NEAR_CHANNEL(T, Channels, *this, down, right, channel);
    }
};

// Keeps the compiler from regrouping a sum with what it is added to. It then sees when neighbouring
// elements need the same one, and computes that once.
C2D_DEVICE int32_t c2d_kept_whole(int32_t sum) { return (int32_t)c2d_in_a_register((uint32_t)sum); }

template <class T, int Channels, class Reach> struct c2d_neighbours {
    static constexpr int step = Reach::cols * Channels;
    T values[Reach::rows * step];

    template <class Near> C2D_DEVICE operator Near() const
    {
        const int64_t centre = -Reach::top * (int64_t)step - Reach::left * (int64_t)Channels;
        return Near{c2d_near{values, centre, step}};
    }

    // For jammed loops, which have no element function to convert it.
    C2D_DEVICE T operator()(int64_t down, int64_t right, int channel = 0) const
    {
        return values[(down - Reach::top) * step + (right - Reach::left) * Channels + channel];
    }
};

// Channel c of [row][col]. The row has been through the border already.
template <class T, class Offset>
C2D_DEVICE T c2d_read_bordered(const c2d_view &view, const Offset &offset, int64_t row, int64_t col,
                               int c, c2d_border border, T outside)
{
    col = c2d_border_index(col, view.cols, c2d_col_border(border));
    return (row | col) < 0 ? outside : ((const T *)(view.data + (int64_t)offset(row, col)))[c];
}

#endif
