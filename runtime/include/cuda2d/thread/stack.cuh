// A place whose packs lie one above the other.
#ifndef C2D_THREAD_STACK_CUH
#define C2D_THREAD_STACK_CUH

#include "cuda2d/thread/place.cuh"

template <int Height, int Width> struct c2d_stack : c2d_place<Height, Width> {
    bool is_full; // every element may be stored

    // Only the first `rows` of the packs exist.
    template <class Index> C2D_DEVICE void stack_up(const c2d_pack_spot &top, Index rows)
    {
        is_full = rows >= Height && top.first == 0 && top.last_stored == Width;
        C2D_UNROLL
        for (int p = 0; p < Height; p++)
            this->spots[p] = p < rows ? c2d_pack_spot{top.i + p, top.j,    top.j,
                                                      top.first, top.last, top.last_stored}
                                      : c2d_pack_spot{top.i, top.j, top.j, top.first, 0, 0};
    }

    // In these, one test serves for all packs.
    template <class T, int Channels, class Offset>
    C2D_DEVICE auto load(const c2d_view &view, const Offset &offset) const
    {
        constexpr int bytes = Width * Channels * sizeof(T);
        if constexpr (Height > 1 && Width == 1) {
            if (this->is_whole(Height - 1)) {
                c2d_inputs<T, Channels, Height, Width> inputs;
                C2D_UNROLL
                for (int p = 0; p < Height; p++)
                    inputs.packs[p] = c2d_read<T, Channels>(
                        view, offset(this->i(0) + p, this->j(0)), /*is_inside=*/true);
                return inputs;
            }
        } else if constexpr (Height > 1 && c2d_moves_wide<T, Width * Channels>) {
            const int64_t top = this->offset_of(0, offset), step = this->offset_of(1, offset) - top;
            if (this->is_whole(Height - 1) &&
                (((uintptr_t)view.data + top) | step) % c2d_bytes<bytes>::unit == 0) {
                c2d_inputs<T, Channels, Height, Width> inputs;
                C2D_UNROLL
                for (int p = 0; p < Height; p++)
                    inputs.packs[p] = c2d_read_aligned<bytes>(view.data + top + p * step);
                return inputs;
            }
        }
        return c2d_place<Height, Width>::template load<T, Channels, Height == 1>(view, offset);
    }

    template <class T, int Channels, class Offset>
    C2D_DEVICE auto load_per_row(const c2d_view &view, const Offset &offset) const
    {
        if (Width > 1 || !this->is_whole(Height - 1))
            return c2d_place<Height, Width>::template load_per_row<T, Channels>(view, offset);
        c2d_repeated<T, Channels, Height, Width> inputs;
        C2D_UNROLL
        for (int p = 0; p < Height; p++)
            inputs.values[p] = c2d_first_in_row<T, Channels>(view, offset, this->i(0) + p);
        return inputs;
    }

    template <class T, int Channels, class Offset>
    C2D_DEVICE void store(const c2d_view &view, const Offset &offset,
                          const c2d_outputs<T, Channels, Height * Width> &results) const
    {
        constexpr int scalars = Width * Channels;
        if constexpr (Height > 1 && c2d_moves_wide<T, scalars>) {
            c2d_bytes<scalars * sizeof(T)> packs[Height];
            C2D_UNROLL
            for (int p = 0; p < Height; p++)
                packs[p] = c2d_pack_up<T, scalars>(results.values + p * scalars);
            const int64_t top = this->offset_of(0, offset);
            if (is_full && (((uintptr_t)view.data + top) | view.pitch) % packs[0].unit == 0) {
                C2D_UNROLL
                for (int p = 0; p < Height; p++)
                    c2d_write_aligned(view.data + top + p * view.pitch, packs[p]);
                return;
            }
            C2D_UNROLL
            for (int p = 0; p < Height; p++)
                if (const c2d_pack_spot &spot = this->spots[p]; spot.last_stored > 0)
                    c2d_write_packed<T>(view, top + p * view.pitch, packs[p], spot.first * Channels,
                                        spot.last_stored * Channels);
        } else {
            c2d_place<Height, Width>::store(view, offset, results);
        }
    }
};

// One pack of a 1 x cols array, for all of a stack's. So they share what follows from it too.
template <class Inputs, int Width> struct c2d_of_columns {
    Inputs top;
    C2D_DEVICE auto operator[](int e) const { return top[e % Width]; }
};

template <class T, int Channels = 1, int Height, int Width, class Offset>
C2D_DEVICE auto c2d_load_per_column(const c2d_stack<Height, Width> &at, const c2d_view &view,
                                    const Offset &offset)
{
    const auto top =
        c2d_load_per_column<T, Channels>(c2d_place<1, Width>{{at.spots[0]}}, view, offset);
    return c2d_of_columns<decltype(top), Width>{top};
}

#endif
