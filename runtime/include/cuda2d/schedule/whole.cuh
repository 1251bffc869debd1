// Reductions of everything: any element-wise schedule, with a block that takes several tiles.
#ifndef C2D_SCHEDULE_WHOLE_CUH
#define C2D_SCHEDULE_WHOLE_CUH

#include "cuda2d/launch/partials.cuh"

enum { C2D_TILES_PER_BLOCK = 4 };

template <class Schedule> struct c2d_whole : Schedule {
    c2d_partials partials;

    c2d_whole(c2d_call *call, const c2d_shape &shape, int reductions) : Schedule(shape)
    {
        partials = {nullptr, c2d_ceil_div(this->tiles(), C2D_TILES_PER_BLOCK), 1, shape.elements};
        partials.allocate(call, reductions);
    }
    int64_t blocks() const { return partials.layers; }

    template <class Reducer> static C2D_DEVICE Reducer start() { return Reducer::none(); }
    static C2D_DEVICE int steps() { return C2D_TILES_PER_BLOCK; }
    C2D_DEVICE auto place(int step) const
    {
        return Schedule::place((int64_t)blockIdx.x * C2D_TILES_PER_BLOCK + step);
    }

    template <class Reducer> C2D_DEVICE void publish(int reduction, Reducer reducer) const
    {
        c2d_merge_lanes(reducer, C2D_THREADS);
        if (threadIdx.x == 0)
            partials.at<Reducer>(reduction, blockIdx.x, 0) = reducer;
    }
};

#endif
