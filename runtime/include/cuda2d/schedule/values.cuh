// A jagged array's packed values, cut into packs whatever the rows, so that the work is even.
#ifndef C2D_SCHEDULE_VALUES_CUH
#define C2D_SCHEDULE_VALUES_CUH

#include "cuda2d/schedule/grid.cuh"

template <int Packs, int Width> struct c2d_values {
    static constexpr int tile_values = C2D_THREADS * Packs * Width;
    c2d_extent extent;
    c2d_lead_in lead_in;
    unsigned known_tiles; // a launch has fewer than 2^31

    explicit c2d_values(const c2d_shape &shape)
        : extent(shape.jagged->extent), lead_in(c2d_plan_lead_in(shape, Width)),
          known_tiles((unsigned)tiles())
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

// Reads a reserved structure's counts once, for all of a block's tiles.
template <class Schedule> C2D_DEVICE Schedule c2d_with_latest_rows(Schedule schedule)
{
    if (schedule.extent.latest) {
        schedule.known_tiles = (unsigned)schedule.tiles_now();
        schedule.extent.bounds = c2d_counts_of(&schedule.extent);
    }
    schedule.extent.latest = nullptr;
    return schedule;
}

// As c2d_launch, for kernels whose blocks loop over the tiles.
template <class Schedule, class... Others, class Args>
static void c2d_launch_jagged(c2d_call *call, int stage, const Args &args,
                              c2d_kernel<Schedule, Args> kernel, c2d_kernel<Others, Args>... others)
{
    const Schedule schedule(c2d_call_shape(call, stage));
    if constexpr (sizeof...(Others) > 0) {
        if (!schedule.suits())
            return c2d_launch_jagged(call, stage, args, others...);
    }
    c2d_launch_blocks(call, kernel,
                      {c2d_blocks_for(schedule.tiles(), schedule.extent,
                                      c2d_facts_of(call, (const void *)kernel))},
                      schedule, args);
}

#endif
