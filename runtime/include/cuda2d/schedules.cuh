// The schedules for rectangles. Each is planned on the host, passed to the kernel by value, and
// there turns a tile's number into the thread's place. A tile is one place for each thread.
#ifndef C2D_SCHEDULES_CUH
#define C2D_SCHEDULES_CUH

#include "place.cuh"

C2D_DEVICE int64_t c2d_divide(int64_t dividend, const c2d_divisor &divisor)
{
    const uint64_t n = (uint64_t)dividend;
    return (int64_t)((__umul64hi(n, divisor.multiplier) + n) >> divisor.shift);
}

C2D_DEVICE int32_t c2d_divide(int32_t dividend, const c2d_divisor &divisor)
{
    const uint32_t n = (uint32_t)dividend;
    return (int32_t)((__umulhi(n, divisor.short_multiplier) + n) >> divisor.shift);
}

C2D_FUNCTION int64_t c2d_ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }

// Pack number `pack` of row `row`, if the grid has such a row.
template <int Width, class Index>
C2D_DEVICE c2d_pack_spot c2d_grid_spot(const c2d_grid &grid, Index row, Index pack, int lead_in)
{
    const bool exists = row < (Index)grid.rows;
    return c2d_spot_at<Width, Index>(exists ? row : 0, pack * Width - lead_in,
                                     exists ? (Index)grid.cols : -Width,
                                     exists ? (Index)grid.stored_cols : -Width);
}

// Neighbouring threads take neighbouring packs, row after row.
template <int Packs, int Width> struct c2d_packs {
    c2d_grid grid;

    c2d_packs(const c2d_call *call, int stage) : grid(c2d_plan_grid(call, stage, Width, 1)) {}
    int64_t tiles() const { return c2d_ceil_div(grid.packs, C2D_THREADS * Packs); }
    bool suits() const { return !grid.ragged_and_narrow; }

    template <class Index> C2D_DEVICE c2d_place<Packs, Width> place_in(Index tile) const
    {
        c2d_place<Packs, Width> at;
        C2D_UNROLL
        for (int p = 0; p < Packs; p++) {
            const Index number = (tile * Packs + p) * C2D_THREADS + (Index)threadIdx.x;
            const Index row = c2d_divide(number, grid.per_row);
            at.spots[p] = c2d_grid_spot<Width>(grid, row, number - row * (Index)grid.per_row.value,
                                               c2d_lead_in_of<Width>(grid.lead_in, row));
        }
        return at;
    }

    C2D_DEVICE auto place(int64_t tile) const
    {
        return grid.is_small ? place_in((int32_t)tile) : place_in(tile);
    }
};

// For stencils: a thread takes `Height` packs one above the other, which share their neighbours.
template <int Height, int Width> struct c2d_stacks {
    c2d_grid grid;

    c2d_stacks(const c2d_call *call, int stage) : grid(c2d_plan_grid(call, stage, Width, Height)) {}
    int64_t tiles() const { return c2d_ceil_div(grid.packs, C2D_THREADS); }
    bool suits() const { return grid.lead_in.step == 0 && grid.rows >= Height; }

    template <class Index> C2D_DEVICE c2d_place<Height, Width> place_in(Index tile) const
    {
        const Index number = tile * C2D_THREADS + (Index)threadIdx.x;
        const Index stack = c2d_divide(number, grid.per_row);
        const Index j =
            (number - stack * (Index)grid.per_row.value) * Width - (Index)grid.lead_in.first;
        const Index rows = (Index)grid.rows - stack * Height;
        const c2d_pack_spot top = c2d_spot_at<Width>(rows > 0 ? stack * Height : 0, j,
                                                     (Index)grid.cols, (Index)grid.stored_cols);
        c2d_place<Height, Width> at;
        C2D_UNROLL
        for (int p = 0; p < Height; p++)
            at.spots[p] = p < rows
                              ? c2d_pack_spot{top.i + p, j, j, top.first, top.last, top.last_stored}
                              : c2d_pack_spot{top.i, j, j, top.first, 0, 0};
        return at;
    }

    C2D_DEVICE auto place(int64_t tile) const
    {
        return grid.is_small ? place_in((int32_t)tile) : place_in(tile);
    }
};

// For reads that go down a column as j grows: a block takes a square, and a warp 4 packs in each
// of 8 rows, so that whole sectors are used in both directions.
template <int Packs, int Width> struct c2d_squares {
    static constexpr int height = 64, across = 4 * Packs;
    c2d_grid grid;
    c2d_divisor per_band;

    c2d_squares(const c2d_call *call, int stage)
        : grid(c2d_plan_grid(call, stage, Width, 1)),
          per_band(c2d_make_divisor(c2d_ceil_div(grid.per_row.value, across)))
    {
    }
    int64_t tiles() const
    {
        return grid.packs ? c2d_ceil_div(grid.rows, height) * per_band.value : 0;
    }
    bool suits() const { return grid.rows >= height / 4 && grid.per_row.value >= 4; }

    C2D_DEVICE c2d_place<Packs, Width> place(int64_t tile) const
    {
        static_assert(C2D_THREADS == 4 * height);
        const int64_t band = c2d_divide(tile, per_band);
        const int64_t row = band * height + threadIdx.x / 4;
        const int64_t first_pack = (tile - band * per_band.value) * across + threadIdx.x % 4;
        c2d_place<Packs, Width> at;
        C2D_UNROLL
        for (int p = 0; p < Packs; p++)
            at.spots[p] = c2d_grid_spot<Width>(grid, row, first_pack + 4 * p,
                                               c2d_lead_in_of<Width>(grid.lead_in, row));
        return at;
    }
};

#endif
