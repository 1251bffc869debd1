// Neighbouring threads take neighbouring packs, row after row.
#ifndef C2D_SCHEDULE_PACKS_CUH
#define C2D_SCHEDULE_PACKS_CUH

#include "cuda2d/schedule/grid.cuh"

template <int Packs, int Width> struct c2d_packs {
    static constexpr bool takes_whole_blocks = Packs * Width == 1; // as ops of many arrays have
    c2d_grid grid;

    explicit c2d_packs(const c2d_shape &shape) : grid(c2d_plan_grid(shape, Width, 1)) {}
    __host__ C2D_DEVICE int64_t threads() const { return c2d_ceil_div(grid.packs, Packs); }
    bool suits() const { return !grid.wants_elements; }

    C2D_DEVICE c2d_lead_in &lead_in() { return grid.lead_in; }

    template <class Plane> C2D_DEVICE void enter(const Plane &plane)
    {
        grid.lead_in.start_at_plane(plane.number);
        if constexpr (Plane::is_jagged) {
            if (!plane.has_own_rows)
                return;
            grid.rows = plane.rows;
            grid.packs = grid.cols ? plane.rows * grid.per_row.value : 0;
            grid.lead_in.start_at_row(plane.start);
        }
    }

    template <class Index> C2D_DEVICE c2d_place<Packs, Width> place_in(Index tile) const
    {
        c2d_place<Packs, Width> at;
        C2D_UNROLL
        for (int p = 0; p < Packs; p++) {
            const Index number = (tile * Packs + p) * (Index)blockDim.x + (Index)threadIdx.x;
            const Index row = c2d_divide(number, grid.per_row);
            at.spots[p] = c2d_grid_spot<Width>(grid, row, number - row * (Index)grid.per_row.value,
                                               c2d_lead_in_of<Width>(grid.lead_in, row));
        }
        return at;
    }

    C2D_DEVICE c2d_place<Packs, Width> place(int64_t tile) const
    {
        return grid.is_small ? place_in((int32_t)tile) : place_in(tile);
    }
};

#endif
