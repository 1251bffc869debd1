// The schedule for jagged arrays. The packed values, not the rows, are cut into packs, so the work
// is even whatever the row lengths. One load from the structure's index then tells a thread the
// row and column of each of its elements.
#ifndef C2D_JAGGED_CUH
#define C2D_JAGGED_CUH

#include "schedules.cuh"

template <int Packs, int Width> struct c2d_jagged_place : c2d_strided_place<Packs, Width> {
    c2d_row_index index;
    c2d_row_marks marks[Packs];  // left as loaded until used, so that the values' loads go first
    uint32_t next_starts[Packs]; // of the following marks, for a pack that runs on into them
    int64_t uncounted[Packs];    // what marks[p].j lacks, in a row too long for it

    C2D_DEVICE int slot(int p) const
    {
        return (int)this->spots[p].position & (C2D_MARKED_VALUES - 1);
    }

    // The starts up to and including the pack's first element, with that element's bit on top.
    C2D_DEVICE uint64_t earlier_starts(int p) const { return marks[p].starts << (63 - slot(p)); }

    // A bit for each of the pack's other elements that starts a row.
    C2D_DEVICE unsigned own_starts(int p) const
    {
        const uint64_t bits = marks[p].starts >> slot(p) | (uint64_t)next_starts[p]
                                                               << 1 << (63 - slot(p));
        return (unsigned)bits & ((1U << Width) - 2);
    }

    // The row or, with the C2D_RANKED bit, its rank.
    C2D_DEVICE uint32_t rank(int e) const
    {
        const int p = e / Width;
        return marks[p].row + __popcll(earlier_starts(p)) +
               __popc(own_starts(p) & ((2U << e % Width) - 1));
    }

    C2D_DEVICE uint32_t row_of(uint32_t rank) const
    {
        return rank & C2D_RANKED ? index.rows[rank & ~C2D_RANKED] : rank;
    }

    C2D_DEVICE int64_t i(int e) const { return row_of(rank(e)); }

    C2D_DEVICE int64_t j(int e) const
    {
        const int p = e / Width;
        int64_t pack_j = earlier_starts(p) ? __clzll((long long)earlier_starts(p))
                                           : marks[p].j + slot(p) + uncounted[p];
        C2D_UNROLL
        for (int k = 1; k < Width; k++)
            if (k <= e % Width && own_starts(p) >> k & 1)
                pack_j = -k;
        return pack_j + e % Width;
    }

    template <class T, int Channels = 1> C2D_DEVICE auto load_per_row(const c2d_view &view) const
    {
        c2d_repeated<T, Channels, Packs * Width, 1> inputs;
        if constexpr (Width <= 4) {
            C2D_UNROLL
            for (int e = 0; e < Packs * Width; e++)
                inputs.values[e] = c2d_first_in_row<T, Channels>(view, i(e));
        } else {
            C2D_UNROLL
            for (int p = 0; p < Packs; p++)
                spread<T, Channels>(inputs.values + p * Width, p, view);
        }
        return inputs;
    }

    // A wide pack meets few rows, so each is loaded once. The first two are loaded together.
    template <class T, int Channels>
    C2D_DEVICE void spread(c2d_pixel<T, Channels> *values, int p, const c2d_view &view) const
    {
        unsigned starts = own_starts(p);
        uint32_t current = rank(p * Width);
        const auto first = c2d_first_in_row<T, Channels>(view, row_of(current));
        C2D_UNROLL
        for (int k = 0; k < Width; k++)
            values[k] = first;
        do {
            current += starts != 0;
            const auto next = c2d_first_in_row<T, Channels>(view, row_of(current));
            const unsigned from_start = starts | -starts;
            C2D_UNROLL
            for (int k = 1; k < Width; k++)
                if (from_start >> k & 1)
                    values[k] = next;
            starts &= starts - 1;
        } while (starts);
    }
};

template <int Packs, int Width> struct c2d_jagged {
    static_assert(C2D_TILES_PER_BLOCK * C2D_THREADS * Packs * Width <= C2D_MARKS_OVERRUN);
    // A thread needs its marks before it can load a row's value. They are therefore fetched into
    // the cache this many values ahead, which is more than all resident blocks cover.
    static constexpr int lookahead = 2048 * C2D_THREADS * Packs * Width;
    c2d_row_index index;

    c2d_jagged(const c2d_call *call, int stage) : index(c2d_plan_row_index(call, stage, Width)) {}
    int64_t tiles() const
    {
        return index.total
                   ? c2d_ceil_div(index.total + index.lead_in.first, C2D_THREADS * Packs * Width)
                   : 0;
    }

    C2D_DEVICE c2d_jagged_place<Packs, Width> place(int64_t tile) const
    {
        constexpr int tile_values = C2D_THREADS * Packs * Width;
        const int64_t origin = tile * tile_values;
        const c2d_row_marks *const tile_marks =
            index.marks + tile * (tile_values / C2D_MARKED_VALUES);
        const int left = (int)c2d_min_i64(index.total - origin, tile_values);
        c2d_jagged_place<Packs, Width> at;
        at.index = index;
        at.stride = C2D_THREADS * Width;
        if (threadIdx.x < tile_values / C2D_MARKED_VALUES && origin + lookahead < index.total)
            c2d_prefetch(tile_marks + lookahead / C2D_MARKED_VALUES + threadIdx.x);
        C2D_UNROLL
        for (int p = 0; p < Packs; p++) {
            const int offset =
                (p * C2D_THREADS + (int)threadIdx.x) * Width - (int)index.lead_in.first;
            const int last = c2d_min_i32(left - offset, Width);
            at.spots[p] = {
                0,    0,   origin + offset, p == 0 && tile == 0 ? c2d_max_i32(-offset, 0) : 0,
                last, last};
            const c2d_row_marks *const marks = tile_marks + (offset >> 6);
            static_assert(C2D_MARKED_VALUES == 1 << 6);
            at.marks[p] = *marks;
            at.next_starts[p] = index.lead_in.first ? (uint32_t)marks[1].starts : 0;
            at.uncounted[p] = 0;
            if (index.starts)
                at.uncounted[p] =
                    origin + offset - at.slot(p) - index.starts[at.row_of(marks->row)] - marks->j;
        }
        return at;
    }
};

#endif
