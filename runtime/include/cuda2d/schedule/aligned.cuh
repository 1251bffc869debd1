// A schedule's form for the usual views: not huge, and with rows that start at a pack's start. The
// compiler then knows that j is small, and what it leaves when divided by the width. So it works
// out once for a pack what the elements' indices have in common, or even before the kernel runs.

#ifndef C2D_SCHEDULE_ALIGNED_CUH
#define C2D_SCHEDULE_ALIGNED_CUH

#include "cuda2d/schedule/grid.cuh"

template <class Schedule> struct c2d_aligned : Schedule {
    using Schedule::Schedule;
    static constexpr bool takes_whole_blocks = true;

    bool suits() const
    {
        const c2d_grid &grid = this->grid;
        return Schedule::suits() && grid.is_small &&
               (grid.lead_in.first | grid.lead_in.steps()) == 0 && grid.fills_blocks;
    }

    C2D_DEVICE auto place(int64_t tile) const
    {
        Schedule known = *this;
        known.grid.lead_in = {0, 0};
        auto at = known.place_in((int32_t)tile);
        C2D_UNROLL
        for (c2d_pack_spot &spot : at.spots) {
            spot.i &= INT32_MAX;
            spot.position = spot.j &= INT32_MAX;
            spot.first = 0;
        }
        return at;
    }
};

#endif
