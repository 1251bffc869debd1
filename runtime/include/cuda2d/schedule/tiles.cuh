// For wide windows: a block takes a rectangle, and a thread `Height` packs one above the other.
#ifndef C2D_SCHEDULE_TILES_CUH
#define C2D_SCHEDULE_TILES_CUH

#include "cuda2d/block/halo.cuh"
#include "cuda2d/schedule/grid.cuh"

template <int Height, int Width, int Arrays> struct c2d_tiles {
    static constexpr int place_size = Height * Width;
    static constexpr bool takes_whole_blocks = true;

    int64_t rows, cols, stored_cols;
    int lead_in;
    int threads;
    int shift; // 1 << shift threads lie side by side
    c2d_divisor per_band;
    c2d_tile_layout layouts[Arrays];
    int64_t shared_bytes = 0;

    c2d_tiles(const c2d_shape &shape, const c2d_halo (&halos)[Arrays], int block_threads,
              int lanes_shift)
        : rows(shape.rows), cols(shape.cols), stored_cols(c2d_stored_columns(shape, Width)),
          threads(block_threads), shift(lanes_shift)
    {
        // The last row of tiles should be as full as the others.
        const int64_t stacks = c2d_ceil_div(c2d_max_i64(rows, 1), Height);
        const int64_t down = c2d_ceil_div(stacks, c2d_ceil_div(stacks, threads >> shift));
        threads = (int)c2d_ceil_div(down << shift, C2D_WARP) * C2D_WARP;
        const c2d_lead_in rows_lead_in = c2d_plan_lead_in(shape, Width);
        lead_in = rows_lead_in.step ? 0 : (int)rows_lead_in.first;
        per_band = c2d_make_divisor(c2d_ceil_div(stored_cols + lead_in, Width << shift));
        for (int k = 0; k < Arrays; k++) {
            layouts[k] = c2d_lay_out_tile(halos[k], tile_rows(), Width << shift, rows, cols,
                                          (int)(shared_bytes / 16));
            shared_bytes += 16 * (int64_t)layouts[k].units();
        }
    }

    __host__ C2D_DEVICE int tile_rows() const { return (threads >> shift) * Height; }
    int64_t tiles() const { return cols ? c2d_ceil_div(rows, tile_rows()) * per_band.value : 0; }

    // Roughly, in bytes. Each element costs some work, and a tile at an edge an eighth more. Each
    // row of a copy costs a few sectors, which count the less, the more work there is for each
    // byte.
    double cost(const c2d_halo (&halos)[Arrays]) const
    {
        int64_t bytes = shared_bytes + 4 * threads * Height * Width;
        for (int k = 0; k < Arrays; k++)
            bytes += (int64_t)c2d_min_i32(halos[k].element_bytes, 3) * C2D_SECTOR_BYTES *
                     layouts[k].rows;
        const int64_t inner = c2d_max_i64(c2d_ceil_div(rows, tile_rows()) - 2, 0) *
                              c2d_max_i64(per_band.value - 2, 0);
        return ((double)tiles() + (double)(tiles() - inner) / 8) * (double)bytes;
    }

    C2D_DEVICE c2d_tile_place<Height, Width> place(int32_t tile) const
    {
        const int32_t band = c2d_divide(tile, per_band);
        c2d_tile_place<Height, Width> at;
        at.tile_i = (int64_t)band * tile_rows();
        at.tile_j = (int64_t)(tile - band * (int32_t)per_band.value) * (Width << shift) - lead_in;
        at.down = ((int)threadIdx.x >> shift) * Height;
        at.lane = (int)threadIdx.x & ((1 << shift) - 1);
        const int rows_left = (int)c2d_min_i64(rows - at.tile_i - at.down, Height);
        at.stack_up(c2d_spot_at<Width>(rows_left > 0 ? at.tile_i + at.down : 0,
                                       at.tile_j + at.lane * Width, cols, stored_cols),
                    rows_left);
        return at;
    }
};

// Calls `launch` with the tiles of the cheapest shape, and their blocks. Returns false if the halos
// are too large for any.
template <class Schedule, int Arrays, class Launch>
static bool c2d_plan_tiles(const c2d_shape &shape, const void *kernel,
                           const c2d_halo (&halos)[Arrays], Launch launch)
{
    constexpr int most_halo_rows = 1024, many_registers = 96;
    for (const c2d_halo &halo : halos)
        if (!c2d_is_near(halo.down) || !c2d_is_near(halo.right) ||
            halo.down.high - halo.down.low > most_halo_rows)
            return false;
    const c2d_kernel_facts facts = c2d_facts_of(shape.call, kernel);
    const int most_bytes = facts.most_shared_bytes;
    // Some blocks should compute while others copy, so blocks are smaller where a thread has much
    // to do or few threads fit. With small places, the halo would be too much of such a tile.
    const bool is_heavy = Schedule::place_size >= (facts.registers > many_registers ? 16 : 32);
    int threads = is_heavy ? C2D_THREADS / 2 : C2D_THREADS;
    while (c2d_is_planar(shape) && threads > C2D_WARP &&
           threads / 2 * Schedule::place_size >= shape.elements)
        threads /= 2;
    const int widest_shift = __builtin_ctz((unsigned)threads);
    Schedule best(shape, halos, threads, widest_shift);
    for (int shift = widest_shift - 1; shift >= 0; shift--) {
        const Schedule other(shape, halos, threads, shift);
        if (best.shared_bytes > most_bytes ||
            (other.shared_bytes <= most_bytes && other.cost(halos) < best.cost(halos)))
            best = other;
    }
    if (best.shared_bytes > most_bytes)
        return false;
    launch(best, c2d_in_each_plane(shape, {best.tiles(), best.threads, (int)best.shared_bytes}));
    return true;
}

template <class Schedule, class Args, int Arrays>
static bool c2d_launch_tiles(c2d_call *call, int stage, const Args &args,
                             c2d_kernel<Schedule, Args> kernel, const c2d_halo (&halos)[Arrays])
{
    return c2d_plan_tiles<Schedule>(c2d_call_shape(call, stage), (const void *)kernel, halos,
                                    [&](const Schedule &tiles, const c2d_blocks &blocks) {
                                        c2d_launch_blocks(call, kernel, blocks, tiles, args);
                                    });
}

#endif
