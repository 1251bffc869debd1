// For reads that go down a column as j grows: a block takes a square, and a warp 4 packs in each
// of 8 rows, so that whole sectors are used in both directions.
#ifndef C2D_SCHEDULE_SQUARES_CUH
#define C2D_SCHEDULE_SQUARES_CUH

#include "cuda2d/schedule/grid.cuh"

template <int Packs, int Width> struct c2d_squares {
    static constexpr int height = 64, across = 4 * Packs;
    c2d_grid grid;
    c2d_divisor per_band;

    explicit c2d_squares(const c2d_shape &shape)
        : grid(c2d_plan_grid(shape, Width, 1)),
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
