// For kernels whose blocks each take several tiles of an element-wise schedule.
#ifndef C2D_SCHEDULE_TILE_LOOP_CUH
#define C2D_SCHEDULE_TILE_LOOP_CUH

#include "cuda2d/schedule/values.cuh"

template <class Schedule, class = void> constexpr bool c2d_is_jagged = false;
template <class Schedule>
constexpr bool c2d_is_jagged<Schedule, decltype((void)&Schedule::extent)> = true;

// The threads that a plane of the usual size needs.
template <class Schedule> static int64_t c2d_usual_threads(const c2d_shape &shape)
{
    return Schedule(c2d_usual_plane(shape)).threads();
}

template <class Schedule> struct c2d_tile_loop : Schedule {
    static constexpr bool takes_whole_blocks = false;
    int64_t most_tiles;

    explicit c2d_tile_loop(const c2d_shape &shape, int block_threads = C2D_THREADS)
        : Schedule(shape), most_tiles(c2d_ceil_div(this->threads(), block_threads))
    {
    }

    template <class Plane> C2D_DEVICE void enter([[maybe_unused]] const Plane &plane)
    {
        if constexpr (Plane::is_jagged) {
            Schedule::enter(plane);
            most_tiles = c2d_ceil_div(this->threads(), blockDim.x);
        }
    }

    C2D_DEVICE int64_t tile_count() const
    {
        if constexpr (c2d_is_jagged<Schedule>)
            return this->tiles_now();
        else
            return most_tiles;
    }
};

#endif
