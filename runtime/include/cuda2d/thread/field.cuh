// A thread's brick of one field, in registers, with a rim of the cells around it.
#ifndef C2D_THREAD_FIELD_CUH
#define C2D_THREAD_FIELD_CUH

#include <type_traits>

#include "cuda2d/thread/bytes.cuh"
#include "cuda2d/thread/constants.cuh"

// From the brick's first, by axis. All are constants once the loops are unrolled.
struct c2d_cell {
    int plane, row, col;

    C2D_DEVICE int along(int axis) const { return axis == 0 ? plane : axis == 1 ? row : col; }
};

// For `&&` and `||`, which would each be a branch in every cell.
C2D_DEVICE bool c2d_both(bool first, bool second) { return (int)first & (int)second; }
C2D_DEVICE bool c2d_either(bool first, bool second) { return (int)first | (int)second; }

// Along one axis, a field is read from `Low` cells before an element to `High` cells after it. It
// ends `Shortfall` cells before the largest field does.
template <int Low, int High, c2d_border Border = C2D_BORDER_NUMBER, int Shortfall = 0>
struct c2d_rim {
    static constexpr int low = Low, high = High, shortfall = Shortfall;
    static constexpr c2d_border border = Border;

    // How far inside an end lies the cell that stands for the one `distance` outside. Both count
    // from 0.
    static constexpr __host__ C2D_DEVICE int mirrored(int distance)
    {
        return Border == C2D_BORDER_CLAMP ? 0 : distance + (Border == C2D_BORDER_MIRROR);
    }
};

using c2d_no_rim = c2d_rim<0, 0>;

// It `HasCorners` if a read leaves the element along several axes at once.
template <class Bricks, class T, int Channels, class PlaneRim = c2d_no_rim,
          class RowRim = c2d_no_rim, class ColRim = c2d_no_rim, bool HasCorners = false>
struct c2d_field {
    using scalar = T;
    using word = std::conditional_t<(sizeof(T) < 4), int32_t, T>; // or nvcc would mask at each use
    template <int Axis>
    using rim =
        std::conditional_t<Axis == 0, PlaneRim, std::conditional_t<Axis == 1, RowRim, ColRim>>;
    template <int Axis>
    static constexpr int extent = rim<Axis>::low + Bricks::cells(Axis) + rim<Axis>::high;
    static constexpr int channels = Channels;
    static constexpr bool has_corners = HasCorners;

    word values[extent<0>][extent<1>][extent<2>][Channels] = {};

    // For stores.
    C2D_DEVICE word &operator()(c2d_cell at, int channel = 0)
    {
        return values[PlaneRim::low + at.plane][RowRim::low + at.row][ColRim::low + at.col]
                     [channel];
    }

    // u(at, 0, -1, 0) is u[plane][i - 1][j].
    C2D_DEVICE T operator()(c2d_cell at, int64_t planes, int64_t down, int64_t right,
                            int channel = 0) const
    {
        const word value = values[PlaneRim::low + at.plane + planes][RowRim::low + at.row + down]
                                 [ColRim::low + at.col + right][channel];
        if constexpr (sizeof(T) < 4)
            __builtin_assume(value == (T)value);
        return (T)value;
    }

    // A layer is the cells at one place along an axis. Rims are filled from the cols outward, so
    // corners come with the layers of the outer axes.
    template <int Axis, int Other> static constexpr bool is_wide = HasCorners &&Other > Axis;
    template <int Axis, int Other>
    static constexpr int span = Other == Axis          ? 1
                                : is_wide<Axis, Other> ? extent<Other>
                                                       : Bricks::cells(Other);
    static constexpr int scalar_bytes = sizeof(word);
    template <int Axis>
    static constexpr int layer_bytes =
        (span<Axis, 0> * span<Axis, 1> * span<Axis, 2> * Channels * scalar_bytes + 15) / 16 * 16;
    template <int Axis>
    static constexpr int rim_bytes = (rim<Axis>::low + rim<Axis>::high) * layer_bytes<Axis>;
    template <int Axis> using layer = c2d_bytes<layer_bytes<Axis>>;

    template <int Axis> C2D_DEVICE layer<Axis> layer_at(int place)
    {
        layer<Axis> all = {};
        for_layer<Axis>(place, [&](int nth, word &value) { all.put(nth, value); });
        return all;
    }

    template <int Axis> C2D_DEVICE layer<Axis> layer_of(T number)
    {
        layer<Axis> all = {};
        for_layer<Axis>(0, [&](int nth, word &) { all.put(nth, (word)number); });
        return all;
    }

    template <int Axis> C2D_DEVICE void set_layer(int place, const layer<Axis> &all)
    {
        for_layer<Axis>(place, [&](int nth, word &value) { value = all.template get<word>(nth); });
    }

private:
    template <int Axis, int Other> static C2D_DEVICE int start(int place)
    {
        return is_wide<Axis, Other> ? 0 : rim<Other>::low + (Other == Axis ? place : 0);
    }

    template <int Axis, class Visit> C2D_DEVICE void for_layer(int place, const Visit &visit)
    {
        constexpr int rows = span<Axis, 1>, cols = span<Axis, 2>;
        C2D_UNROLL
        for (int nth = 0; nth < span<Axis, 0> * rows * cols * Channels; nth++) {
            const int cell = nth / Channels;
            visit(nth, values[start<Axis, 0>(place) + cell / cols / rows]
                             [start<Axis, 1>(place) + cell / cols % rows]
                             [start<Axis, 2>(place) + cell % cols][nth % Channels]);
        }
    }
};

#endif
