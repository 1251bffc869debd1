// A jagged array's packed values, cut into packs whatever the rows, so that the work is even.
#ifndef C2D_SCHEDULE_VALUES_CUH
#define C2D_SCHEDULE_VALUES_CUH

#include "cuda2d/schedule/grid.cuh"

template <int Packs, int Width> struct c2d_values {
    static constexpr int tile_values = C2D_THREADS * Packs * Width;
    c2d_extent extent;
    c2d_lead_in lead_in;

    explicit c2d_values(const c2d_shape &shape)
        : extent(shape.jagged->extent), lead_in(c2d_plan_lead_in(shape, Width))
    {
    }

    // At most.
    int64_t tiles() const
    {
        const int64_t total = extent.bounds.total;
        return total
                   ? c2d_ceil_div(total + (extent.latest ? Width - 1 : lead_in.first), tile_values)
                   : 0;
    }
    int64_t threads() const { return tiles() * C2D_THREADS; }
    bool suits() const { return true; }

    // The first pack starts this many values before the first row does.
    C2D_DEVICE int early(const c2d_row_counts &counts) const
    {
        return c2d_lead_in_of<Width>(lead_in, counts.first);
    }

    C2D_DEVICE int64_t tiles_now() const
    {
        const c2d_row_counts counts = c2d_counts_of(&extent);
        return counts.total ? (int64_t)((uint64_t)(counts.total + early(counts) + tile_values - 1) /
                                        tile_values)
                            : 0;
    }

    // Returns how many values after the tile's own first one the thread's first pack starts.
    C2D_DEVICE int fill(c2d_strided_place<Packs, Width> &at, int64_t tile) const
    {
        const c2d_row_counts counts = c2d_counts_of(&extent);
        const int64_t origin = tile * tile_values;
        const int first = (int)threadIdx.x * Width - early(counts);
        const int left = (int)c2d_min_i64(counts.total - origin, tile_values);
        at.stride = C2D_THREADS * Width;
        C2D_UNROLL
        for (int p = 0; p < Packs; p++) {
            const int offset = first + p * at.stride;
            const int last = c2d_min_i32(left - offset, Width);
            const int before = p == 0 && tile == 0 ? c2d_max_i32(-offset, 0) : 0;
            at.spots[p] = {0, 0, counts.first + origin + offset, before, last, last};
        }
        return first;
    }

    C2D_DEVICE c2d_strided_place<Packs, Width> place(int64_t tile) const
    {
        c2d_strided_place<Packs, Width> at;
        fill(at, tile);
        return at;
    }
};

// Reads a reserved structure's counts, which an earlier kernel may have set. The launch has a block
// for each tile that there is room for, and the spare ones leave at once.
template <class Schedule> C2D_DEVICE bool c2d_take_latest_rows(Schedule &schedule)
{
    if (!schedule.extent.latest)
        return true;
    schedule.extent.bounds = c2d_counts_of(&schedule.extent);
    schedule.extent.latest = nullptr;
    return blockIdx.x < schedule.tiles_now();
}

#endif
