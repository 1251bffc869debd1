// Reductions of everything, whose terms read wide windows.
#ifndef C2D_SCHEDULE_WHOLE_TILES_CUH
#define C2D_SCHEDULE_WHOLE_TILES_CUH

#include "cuda2d/schedule/tiles.cuh"
#include "cuda2d/schedule/whole.cuh"

template <class Tiles> struct c2d_whole_tiles : Tiles {
    c2d_partials partials;
    int64_t plane_elements, first; // as c2d_whole has them

    template <class Plane> C2D_DEVICE void enter(const Plane &plane)
    {
        partials.enter(plane.number);
        first = -plane.number * plane_elements;
    }

    template <class Reducer> C2D_DEVICE c2d_whole_reducer<Reducer> start() const
    {
        return {Reducer::none(), this->cols, first};
    }

    static C2D_DEVICE int steps() { return 1; }
    C2D_DEVICE auto place(int) const { return Tiles::place((int32_t)blockIdx.x); }

    // A block's warps need not be a power of two.
    template <class Reducer>
    C2D_DEVICE void publish(int reduction, c2d_whole_reducer<Reducer> whole) const
    {
        c2d_merge_strided(whole.reducer, 1);
        if (threadIdx.x == 0)
            partials.at<Reducer>(reduction, blockIdx.x, 0) = whole.reducer;
    }
};

// Sets `to_finish`, unless it returns false.
template <class Tiles, class Args, int Arrays>
static bool c2d_launch_tiles(c2d_call *call, int stage, int reductions, c2d_partials *to_finish,
                             const Args &args, c2d_kernel<c2d_whole_tiles<Tiles>, Args> kernel,
                             const c2d_halo (&halos)[Arrays])
{
    const c2d_shape shape = c2d_call_shape(call, stage);
    const auto launch = [&](const Tiles &tiles, const c2d_blocks &blocks) {
        c2d_partials partials = {nullptr, tiles.tiles(), 1, shape.elements};
        partials.allocate(call, reductions, shape.planes.count);
        const c2d_whole_tiles<Tiles> schedule = {tiles, partials,
                                                 shape.spans_planes ? shape.elements : 0, 0};
        c2d_launch_blocks(call, kernel, blocks, schedule, args);
        *to_finish = partials.to_finish(shape, stage);
    };
    return c2d_plan_tiles<Tiles>(shape, (const void *)kernel, halos, launch);
}

#endif
