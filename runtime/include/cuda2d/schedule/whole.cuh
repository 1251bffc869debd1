// Reductions of everything: any element-wise schedule, with a block that takes several tiles.
#ifndef C2D_SCHEDULE_WHOLE_CUH
#define C2D_SCHEDULE_WHOLE_CUH

#include "cuda2d/launch/partials.cuh"
#include "cuda2d/schedule/tile_loop.cuh"

enum { C2D_TILES_PER_BLOCK = 4 };

// An element's index is the number of those before it, which is i * cols + position - first.
template <class Reducer> struct c2d_whole_reducer {
    Reducer reducer;
    int64_t cols, first;
};

template <class Reducer, class Place, class Values>
C2D_DEVICE void c2d_accumulate(c2d_whole_reducer<Reducer> &whole, const Place &at,
                               const Values &values)
{
    c2d_place<Place::packs, Place::width> numbered = at;
    C2D_UNROLL
    for (c2d_pack_spot &spot : numbered.spots)
        spot.j = spot.i * whole.cols + spot.position - whole.first;
    c2d_accumulate(whole.reducer, numbered, values);
}

template <class Schedule> struct c2d_whole : Schedule {
    static constexpr bool takes_whole_blocks = false;
    c2d_partials partials;
    int64_t cols;
    int64_t first = 0; // as c2d_whole_reducer has it
    int64_t
        plane_elements; // that an index counts for each earlier plane, or each row of jagged ones

    c2d_whole(c2d_call *call, const c2d_shape &shape, int reductions)
        : Schedule(shape), cols(shape.cols)
    {
        constexpr int64_t most_looping_blocks = 4096;
        const int64_t tiles =
            c2d_ceil_div(c2d_usual_threads<Schedule>(shape), teams(shape).threads);
        partials = {nullptr, c2d_ceil_div(tiles, C2D_TILES_PER_BLOCK), 1,
                    shape.planes.starts ? cols : shape.elements};
        plane_elements = shape.spans_planes ? partials.values_per_result : 0;
        if (shape.jagged && shape.jagged->extent.latest) {
            partials.layers = c2d_min_i64(partials.layers, most_looping_blocks);
            partials.latest = shape.jagged->extent.latest;
            partials.values_per_result = 1;
        }
        partials.allocate(call, reductions, shape.planes.count);
    }

    // Where there are planes enough to fill a GPU, a small one takes more steps in fewer threads.
    static c2d_blocks teams(const c2d_shape &shape)
    {
        constexpr int64_t least_lanes = 4;
        const int64_t places = c2d_usual_threads<Schedule>(shape);
        if (c2d_has_fixed_tiles<Schedule> || c2d_is_lopsided(shape))
            return c2d_blocks_of_teams(shape, places);
        const int64_t to_fill = C2D_THREADS_TO_FILL_A_GPU / c2d_max_i64(shape.planes.count, 1);
        return c2d_blocks_of_teams(shape, c2d_clamp_i64(c2d_max_i64(to_fill, least_lanes),
                                                        c2d_ceil_div(places, C2D_TILES_PER_BLOCK),
                                                        places));
    }

    c2d_blocks blocks(const c2d_shape &shape) const
    {
        c2d_blocks all = teams(shape);
        all.count = partials.layers;
        return all;
    }

    template <class Plane> C2D_DEVICE void enter(const Plane &plane)
    {
        partials.enter(plane.number);
        first = -plane.number * plane_elements;
        if constexpr (Plane::is_jagged) {
            Schedule::enter(plane);
            first = -plane.rows_before * plane_elements;
        }
    }

    // Those that a block takes, where it has every gridDim.x-th group of tiles.
    static C2D_DEVICE int steps_among(int64_t tiles)
    {
        const unsigned groups = (unsigned)c2d_ceil_div(tiles, C2D_TILES_PER_BLOCK);
        return C2D_TILES_PER_BLOCK * (int)((groups + gridDim.x - 1 - blockIdx.x) / gridDim.x);
    }

    template <class Reducer> C2D_DEVICE c2d_whole_reducer<Reducer> start() const
    {
        if constexpr (c2d_is_jagged<Schedule>)
            return {Reducer::none(), 0, c2d_counts_of(&this->extent).first};
        else
            return {Reducer::none(), cols, first};
    }

    C2D_DEVICE int steps() const
    {
        if constexpr (c2d_is_jagged<Schedule>)
            return steps_among(this->tiles_now());
        else
            return C2D_TILES_PER_BLOCK;
    }

    C2D_DEVICE auto place(int step) const
    {
        const int64_t group = (int64_t)(step / C2D_TILES_PER_BLOCK) * gridDim.x + blockIdx.x;
        return Schedule::place(group * C2D_TILES_PER_BLOCK + step % C2D_TILES_PER_BLOCK);
    }

    template <class Reducer>
    C2D_DEVICE void publish(int reduction, c2d_whole_reducer<Reducer> whole) const
    {
        c2d_merge_lanes(whole.reducer, (int)blockDim.x);
        if (threadIdx.x == 0)
            partials.at<Reducer>(reduction, blockIdx.x, 0) = whole.reducer;
    }
};

template <class Schedule> struct c2d_whole_jagged_plane : c2d_whole<Schedule> {
    C2D_DEVICE int steps() const
    {
        return this->steps_among(c2d_ceil_div(this->threads(), blockDim.x));
    }
};

template <class Schedule>
C2D_DEVICE c2d_whole_jagged_plane<Schedule> c2d_in_plane(c2d_whole<Schedule> schedule,
                                                         const c2d_jagged_plane &plane)
{
    schedule.enter(plane);
    return {schedule};
}

#endif
