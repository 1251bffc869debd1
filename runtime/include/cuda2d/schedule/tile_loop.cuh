// For kernels whose blocks each take several tiles of an element-wise schedule.
#ifndef C2D_SCHEDULE_TILE_LOOP_CUH
#define C2D_SCHEDULE_TILE_LOOP_CUH

#include "cuda2d/schedule/values.cuh"

template <class Schedule, class = void> constexpr bool c2d_is_jagged = false;
template <class Schedule>
constexpr bool c2d_is_jagged<Schedule, decltype((void)&Schedule::extent)> = true;

template <class Schedule> struct c2d_tile_loop : Schedule {
    int64_t most_tiles;

    explicit c2d_tile_loop(const c2d_shape &shape) : Schedule(shape), most_tiles(this->tiles()) {}

    C2D_DEVICE int64_t tile_count() const
    {
        if constexpr (c2d_is_jagged<Schedule>)
            return this->tiles_now();
        else
            return most_tiles;
    }
};

#endif
