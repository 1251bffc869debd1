// For views with column strides. A thread takes single elements. Where a view is transposed, a
// block takes a square, so that whole cache lines are used in both directions.
#ifndef C2D_SCHEDULE_STRIDES_CUH
#define C2D_SCHEDULE_STRIDES_CUH

#include "cuda2d/schedule/squares.cuh"

template <int Packs> struct c2d_stepping_place : c2d_place<Packs, 1> {
    template <class T, class Offset>
    C2D_DEVICE T *element(int p, const c2d_view &view, const Offset &offset) const
    {
        return (T *)(view.data + (offset(this->spots[p].i, 0) + this->spots[p].j * view.step));
    }

    template <class T, int Channels, class Offset>
    C2D_DEVICE auto load(const c2d_view &view, const Offset &offset) const
    {
        c2d_repeated<T, Channels, Packs, 1> inputs = {};
        C2D_UNROLL
        for (int k = 0; k < Packs * Channels; k++)
            if (this->has(k / Channels))
                inputs.values[k / Channels].channels[k % Channels] =
                    element<T>(k / Channels, view, offset)[k % Channels];
        return inputs;
    }

    template <class T, int Channels, class Offset>
    C2D_DEVICE void store(const c2d_view &view, const Offset &offset,
                          const c2d_outputs<T, Channels, Packs> &results) const
    {
        C2D_UNROLL
        for (int k = 0; k < Packs * Channels; k++)
            if (this->has(k / Channels))
                element<T>(k / Channels, view, offset)[k % Channels] = results.values[k];
    }
};

template <int Packs, int Width> struct c2d_strides : c2d_squares<Packs, Width> {
    static_assert(Width == 1);

    explicit c2d_strides(const c2d_shape &shape)
        : c2d_squares<Packs, Width>(shape, shape.is_turned ? 8 : 2 * C2D_WARP)
    {
    }

    C2D_DEVICE c2d_stepping_place<Packs> place(int64_t tile) const
    {
        return {c2d_squares<Packs, Width>::place(tile)};
    }
};

template <int Packs, int Width> constexpr bool c2d_is_for_strides<c2d_strides<Packs, Width>> = true;

#endif
