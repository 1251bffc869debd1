// As values.cuh, for stages that ask where a value is. One load from the structure's index tells a
// thread the row and column of each of a pack's elements.
#ifndef C2D_JAGGED_CUH
#define C2D_JAGGED_CUH

#include "cuda2d/schedule/values.cuh"

template <int Packs, int Width, class Column>
struct c2d_jagged_place : c2d_strided_place<Packs, Width> {
    c2d_row_index index;
    const c2d_row_marks *marks; // of the first pack
    int slot;                   // of each pack's first element in its marks

    struct {
        int32_t row;     // of the first element, as c2d_row_marks has it
        unsigned starts; // a bit for each of the other elements that starts a row
    } found[Packs];
    Column columns[Packs * Width];

    // A step of its own, so that the values' loads need not wait for it.
    C2D_DEVICE void find_rows()
    {
        C2D_UNROLL
        for (int p = 0; p < Packs; p++) {
            const c2d_row_marks *const own = marks + p * (C2D_THREADS * Width / C2D_MARKED_VALUES);
            const auto words = c2d_read_aligned<sizeof *own>((const char *)own);
            c2d_row_marks here;
            memcpy(&here, &words, sizeof here);
            const uint32_t low = (uint32_t)here.starts, high = (uint32_t)(here.starts >> 32);
            const uint32_t following = (uint32_t)own[1].starts;
            const uint64_t earlier = c2d_starts_up_to(here, slot);
            const uint32_t later =
                __funnelshift_r(slot < 32 ? low : high, slot < 32 ? high : following, slot);
            found[p].row = here.row + __popcll(earlier);
            Column j = earlier ? __clzll((long long)earlier) : here.j + slot;
            found[p].starts = later & ((1U << Width) - 2);
            if (sizeof(Column) > sizeof here.j && index.starts)
                j = (Column)(this->spots[p].position - index.starts[i(p * Width)]);
            C2D_UNROLL
            for (int k = 0; k < Width; k++) {
                j = found[p].starts >> k & 1 ? 0 : j + (k > 0);
                columns[p * Width + k] = j;
            }
        }
    }

    C2D_DEVICE int64_t i(int e) const
    {
        const int p = e / Width;
        return c2d_true_row(index,
                            found[p].row + __popc(found[p].starts & ((2U << e % Width) - 1)));
    }

    C2D_DEVICE int64_t j(int e) const { return columns[e]; }

    template <class T, int Channels, class Offset>
    C2D_DEVICE auto load_per_row(const c2d_view &view, const Offset &offset) const
    {
        if constexpr (Width <= 4)
            return load_for_each<T, Channels>(view, offset);
        else
            return load_and_spread<T, Channels>(view, offset);
    }

    template <class T, int Channels, class Offset>
    C2D_DEVICE auto load_for_each(const c2d_view &view, const Offset &offset) const
    {
        int32_t rows[Packs * Width], signs = 0;
        C2D_UNROLL
        for (int e = 0; e < Packs * Width; e++) {
            const auto pack = found[e / Width];
            rows[e] = e % Width ? rows[e - 1] + (int)(pack.starts >> e % Width & 1) : pack.row;
            signs |= pack.row;
        }
        if (signs < 0) {
            C2D_UNROLL
            for (int32_t &row : rows)
                row = (int32_t)c2d_true_row(index, row);
        }
        c2d_repeated<T, Channels, Packs * Width, 1> inputs;
        C2D_UNROLL
        for (int e = 0; e < Packs * Width; e++)
            inputs.values[e] = c2d_first_in_row<T, Channels>(view, offset, (uint32_t)rows[e]);
        return inputs;
    }

    template <class T, int Channels, class Offset>
    C2D_DEVICE auto pack_of(const c2d_view &view, const Offset &offset, int32_t row) const
    {
        return c2d_pack_of<Width>(
            c2d_first_in_row<T, Channels>(view, offset, c2d_true_row(index, row)));
    }

    // A wide pack meets few rows, so each is loaded once. The first two are loaded together.
    template <class T, int Channels, class Offset>
    C2D_DEVICE auto load_and_spread(const c2d_view &view, const Offset &offset) const
    {
        constexpr int element_bytes = Channels * sizeof(T);
        c2d_inputs<T, Channels, Packs, Width> inputs;
        C2D_UNROLL
        for (int p = 0; p < Packs; p++) {
            const unsigned starts = found[p].starts;
            inputs.packs[p] = pack_of<T, Channels>(view, offset, found[p].row);
            inputs.packs[p].take_from(
                (__ffs((int)starts) - 1) * element_bytes,
                pack_of<T, Channels>(view, offset, found[p].row + (starts != 0)));
        }
        C2D_UNROLL
        for (int p = 0; p < Packs; p++) {
            unsigned starts = found[p].starts;
            for (int32_t row = found[p].row + 2; (starts &= starts - 1) != 0; row++)
                inputs.packs[p].take_from((__ffs((int)starts) - 1) * element_bytes,
                                          pack_of<T, Channels>(view, offset, row));
        }
        return inputs;
    }
};

template <int Packs, int Width, class Column = int32_t>
struct c2d_jagged : c2d_values<Packs, Width> {
    using c2d_values<Packs, Width>::tile_values;
    static constexpr int tile_marks = tile_values / C2D_MARKED_VALUES;
    static_assert(4 * tile_values <= C2D_MARKS_OVERRUN, "c2d_whole runs three tiles too far");
    // A thread needs its marks before it can load a row's value. They are therefore fetched into
    // the cache this many tiles ahead, which is more than all resident blocks cover.
    static constexpr int lookahead = 2048;

    c2d_row_index index;

    explicit c2d_jagged(const c2d_shape &shape)
        : c2d_values<Packs, Width>(shape), index(c2d_call_row_index(shape.call, shape.structure))
    {
    }

    bool suits() const { return !index.starts; }

    C2D_DEVICE c2d_jagged_place<Packs, Width, Column> place(int64_t tile) const
    {
        c2d_jagged_place<Packs, Width, Column> at;
        const int first = this->fill(at, tile);
        at.index = index;
        at.marks = index.marks + tile * tile_marks + (first >> 6);
        at.slot = first & 63;
        static_assert(C2D_MARKED_VALUES == 1 << 6);
        C2D_UNROLL
        for (int p = 0; p < Packs; p++)
            if ((tile + lookahead + 1) * tile_values <= this->extent.bounds.total)
                c2d_prefetch(at.marks + (lookahead * tile_marks + p * (tile_marks / Packs)));
        return at;
    }
};

// For a row so long that its j needs 64 bits, which cost registers.
template <int Packs, int Width> using c2d_long_jagged = c2d_jagged<Packs, Width, int64_t>;

#endif
