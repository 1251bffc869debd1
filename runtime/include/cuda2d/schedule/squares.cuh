// For reads that go down a column as j grows: a block takes a square, and a warp 4 packs in each
// of 8 rows, so that whole sectors are used in both directions.
#ifndef C2D_SCHEDULE_SQUARES_CUH
#define C2D_SCHEDULE_SQUARES_CUH

#include "cuda2d/schedule/grid.cuh"

template <int Packs, int Width> struct c2d_squares {
    c2d_grid grid;
    int lanes; // threads side by side: a power of two
    c2d_divisor per_band;

    explicit c2d_squares(const c2d_shape &shape, int preferred_lanes = 4)
        : grid(c2d_plan_grid(shape, Width, 1)),
          lanes(c2d_lanes_across(c2d_ceil_div(grid.per_row.value, Packs), grid.rows,
                                 preferred_lanes)),
          per_band(c2d_make_divisor(c2d_ceil_div(grid.per_row.value, (int64_t)lanes * Packs)))
    {
    }
    int64_t threads() const
    {
        const int64_t tiles =
            grid.packs ? c2d_ceil_div(grid.rows, C2D_THREADS / lanes) * per_band.value : 0;
        return tiles == 1 ? grid.rows * lanes : tiles * C2D_THREADS;
    }
    bool suits() const { return true; }

    C2D_DEVICE c2d_place<Packs, Width> place(int64_t tile) const
    {
        const int shift = 31 - __clz(lanes);
        const int64_t band = c2d_divide(tile, per_band);
        const int64_t row = band * (C2D_THREADS >> shift) + (threadIdx.x >> shift);
        const int64_t first_pack =
            (tile - band * per_band.value) * lanes * Packs + ((int)threadIdx.x & (lanes - 1));
        c2d_place<Packs, Width> at;
        C2D_UNROLL
        for (int p = 0; p < Packs; p++)
            at.spots[p] = c2d_grid_spot<Width>(grid, row, first_pack + (int64_t)lanes * p,
                                               c2d_lead_in_of<Width>(grid.lead_in, row));
        return at;
    }
};

template <int Packs, int Width>
constexpr bool c2d_has_fixed_tiles<c2d_squares<Packs, Width>> = true;

#endif
