// A place is what one thread works on: `Packs` packs of `Width` consecutive elements each.
// A schedule hands out places; a generated kernel loads its inputs there, calls the element
// function for e = 0 .. size - 1, and stores the results.
//
// A pack may hang over the ends of its row. Those elements are computed from whatever was read,
// which the defined arithmetic makes harmless, and are neither stored nor reduced.
//
// Loads and stores are given the kernel's `offset` function for the array. It says how many bytes
// after the view's data [i][j] is, or a jagged array's value number k.
#ifndef C2D_PLACE_CUH
#define C2D_PLACE_CUH

#include "cuda2d/thread/bytes.cuh"

template <class Offset>
C2D_DEVICE auto c2d_offset_of(const Offset &offset, int64_t i, int64_t j)
    -> decltype((int64_t)offset(i, j))
{
    return (int64_t)offset(i, j);
}

template <class Offset>
C2D_DEVICE auto c2d_offset_of(const Offset &offset, int64_t, int64_t k)
    -> decltype((int64_t)offset(k))
{
    return (int64_t)offset(k);
}

// One element with several channels, as an element function takes it.
template <class T, int Channels> struct c2d_pixel {
    T channels[Channels];
    C2D_DEVICE operator const T *() const { return channels; }
};

// An array's elements at a place.
template <class T, int Channels, int Packs, int Width> struct c2d_inputs {
    c2d_bytes<Width * Channels * sizeof(T)> packs[Packs];

    C2D_DEVICE auto operator[](int e) const
    {
        if constexpr (Channels == 1) {
            return packs[e / Width].template get<T>(e % Width);
        } else {
            c2d_pixel<T, Channels> pixel;
            C2D_UNROLL
            for (int c = 0; c < Channels; c++)
                pixel.channels[c] = packs[e / Width].template get<T>(e % Width * Channels + c);
            return pixel;
        }
    }
};

// Values that each serve `Repeat` elements of a place.
template <class T, int Channels, int Count, int Repeat> struct c2d_repeated {
    c2d_pixel<T, Channels> values[Count];

    C2D_DEVICE auto operator[](int e) const
    {
        if constexpr (Channels == 1)
            return values[e / Repeat].channels[0];
        else
            return values[e / Repeat];
    }
};

template <class T, int Channels, class Offset>
C2D_DEVICE c2d_pixel<T, Channels> c2d_first_in_row(const c2d_view &view, const Offset &offset,
                                                   int64_t row)
{
    c2d_pixel<T, Channels> pixel;
    C2D_UNROLL
    for (int c = 0; c < Channels; c++)
        pixel.channels[c] = ((const T *)(view.data + c2d_offset_of(offset, row, 0)))[c];
    return pixel;
}

// A pack in which every element is `pixel`.
template <int Width, class T, int Channels>
C2D_DEVICE auto c2d_pack_of(const c2d_pixel<T, Channels> &pixel)
{
    c2d_bytes<Width * Channels * sizeof(T)> pack;
    C2D_UNROLL
    for (int k = 0; k < Width * Channels; k++)
        pack.put(k, pixel.channels[k % Channels]);
    return pack;
}

// What an element function produces at a place.
template <class T, int Channels, int Size> struct c2d_outputs {
    T values[Size * Channels];
    C2D_DEVICE T *operator+(int e) { return values + e * Channels; }
};

struct c2d_pack_spot {
    int64_t i, j;
    int64_t position; // j, or where a jagged array's packed values have that element
    int first, last;  // the pack's elements that lie in the row
    int last_stored;  // beyond `last` where the row's padding may be written
};

// The pack at column j of a row that exists. It may start before the row, or a little after it.
template <int Width, class Index>
C2D_DEVICE c2d_pack_spot c2d_spot_at(int64_t i, Index j, Index cols, Index stored_cols)
{
    const Index left = cols - j, left_to_store = stored_cols - j;
    return {i,
            j,
            j,
            j < 0 ? -(int)j : 0,
            left < Width ? (int)left : Width,
            left_to_store < Width ? (int)left_to_store : Width};
}

template <int Packs, int Width> struct c2d_place {
    static_assert(Width <= 16 && (Width & (Width - 1)) == 0);
    static constexpr int packs = Packs, width = Width, size = Packs * Width;

    c2d_pack_spot spots[Packs]; // for a pack that the thread does not have, `last` is 0 or less

    C2D_DEVICE int64_t i(int e) const { return spots[e / Width].i; }
    C2D_DEVICE int64_t j(int e) const { return spots[e / Width].j + e % Width; }
    C2D_DEVICE bool has(int e) const
    {
        return e % Width >= spots[e / Width].first && e % Width < spots[e / Width].last;
    }
    C2D_DEVICE bool is_whole(int pack) const
    {
        return spots[pack].first == 0 && spots[pack].last == Width;
    }

    template <class Offset> C2D_DEVICE int64_t offset_of(int pack, const Offset &offset) const
    {
        return c2d_offset_of(offset, spots[pack].i, spots[pack].position);
    }

    // `IsUsual` is false where a place has a faster way, and this one need only be short.
    template <class T, int Channels, bool IsUsual = true, class Offset>
    C2D_DEVICE auto load(const c2d_view &view, const Offset &offset) const
    {
        c2d_inputs<T, Channels, Packs, Width> inputs = {};
        C2D_UNROLL
        for (int p = 0; p < Packs; p++)
            if (spots[p].last > 0)
                inputs.packs[p] = c2d_read<T, Width * Channels>(
                    view, offset_of(p, offset), Width == 1 || (IsUsual && is_whole(p)));
        return inputs;
    }

    template <class T, int Channels, class Offset>
    C2D_DEVICE auto load_per_row(const c2d_view &view, const Offset &offset) const
    {
        c2d_repeated<T, Channels, Packs, Width> inputs;
        C2D_UNROLL
        for (int p = 0; p < Packs; p++)
            inputs.values[p] = c2d_first_in_row<T, Channels>(view, offset, spots[p].i);
        return inputs;
    }

    template <class T, int Channels, class Offset>
    C2D_DEVICE void store(const c2d_view &view, const Offset &offset,
                          const c2d_outputs<T, Channels, size> &results) const
    {
        C2D_UNROLL
        for (int p = 0; p < Packs; p++)
            if (spots[p].last_stored > 0)
                c2d_write<T, Width * Channels>(
                    view, offset_of(p, offset), results.values + p * Width * Channels,
                    spots[p].first * Channels, spots[p].last_stored * Channels);
    }
};

// Packs that lie `stride` elements apart in one run of memory, so that one test of the alignment
// serves for all of them. Their loads then need no branches, and are in flight together.
template <int Packs, int Width> struct c2d_strided_place : c2d_place<Packs, Width> {
    int stride;

    // Whether the packs can be moved in aligned units, given the first one's offset.
    template <int PackBytes> static C2D_DEVICE bool is_aligned(const c2d_view &view, int64_t first)
    {
        return ((unsigned)(uintptr_t)view.data + (unsigned)first) % c2d_bytes<PackBytes>::unit == 0;
    }

    // Elements from the first pack's start to the end of the last one that the thread has.
    C2D_DEVICE int reach() const
    {
        int elements = Width;
        C2D_UNROLL
        for (int p = 1; p < Packs; p++)
            elements += this->spots[p].last > 0 ? stride : 0;
        return elements;
    }

    template <class T, int Channels, class Offset>
    C2D_DEVICE auto load(const c2d_view &view, const Offset &offset) const
    {
        constexpr int element_bytes = Channels * sizeof(T);
        if constexpr (Packs > 1 && c2d_moves_wide<T, Width * Channels>) {
            const int64_t first = this->offset_of(0, offset);
            if (is_aligned<Width * element_bytes>(view, first) &&
                c2d_holds(view, first, reach() * element_bytes)) {
                c2d_inputs<T, Channels, Packs, Width> inputs = {};
                C2D_UNROLL
                for (int p = 0; p < Packs; p++)
                    if (p == 0 || this->spots[p].last > 0)
                        inputs.packs[p] = c2d_read_aligned<Width * element_bytes>(
                            view.data + first + p * stride * element_bytes);
                return inputs;
            }
        }
        return c2d_place<Packs, Width>::template load<T, Channels, Packs == 1>(view, offset);
    }

    template <class T, int Channels, class Offset>
    C2D_DEVICE void store(const c2d_view &view, const Offset &offset,
                          const c2d_outputs<T, Channels, Packs * Width> &results) const
    {
        if constexpr (Packs > 1 && c2d_moves_wide<T, Width * Channels>) {
            const int64_t first = this->offset_of(0, offset);
            const bool may_stream = is_aligned<Width * Channels * sizeof(T)>(view, first);
            C2D_UNROLL
            for (int p = 0; p < Packs; p++) {
                const c2d_pack_spot &spot = this->spots[p];
                const int64_t at = first + p * stride * (int)(Channels * sizeof(T));
                const auto packed =
                    c2d_pack_up<T, Width * Channels>(results.values + p * Width * Channels);
                if (may_stream && this->is_whole(p))
                    c2d_write_whole</*streams=*/true>(view.data + at, packed);
                else if (spot.last > 0)
                    c2d_write_packed_part<T>(view, at, packed, spot.first * Channels,
                                             spot.last * Channels);
            }
        } else {
            c2d_place<Packs, Width>::store(view, offset, results);
        }
    }
};

// An array of the stage's own shape, at [i][j].
template <class T, int Channels = 1, class Place, class Offset>
C2D_DEVICE auto c2d_load(const Place &at, const c2d_view &view, const Offset &offset)
{
    return at.template load<T, Channels>(view, offset);
}

// A 1 x cols array, at [0][j].
template <class T, int Channels = 1, class Place, class Offset>
C2D_DEVICE auto c2d_load_per_column(const Place &at, const c2d_view &view, const Offset &offset)
{
    return at.template load<T, Channels>(view, [&](int64_t, int64_t j) { return offset(0, j); });
}

// A rows x 1 array, at [i][0].
template <class T, int Channels = 1, class Place, class Offset>
C2D_DEVICE auto c2d_load_per_row(const Place &at, const c2d_view &view, const Offset &offset)
{
    return at.template load_per_row<T, Channels>(view, offset);
}

// A 1 x 1 array, at [0][0].
template <class T, int Channels = 1, class Place, class Offset>
C2D_DEVICE auto c2d_load_single(const Place &, const c2d_view &view, const Offset &offset)
{
    return c2d_repeated<T, Channels, 1, Place::size>{
        {c2d_first_in_row<T, Channels>(view, offset, 0)}};
}

template <class T, int Channels = 1, class Place>
C2D_DEVICE c2d_outputs<T, Channels, Place::size> c2d_room_for(const Place &)
{
    return {};
}

#endif
