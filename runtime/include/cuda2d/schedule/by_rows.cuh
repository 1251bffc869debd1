// Jagged planes, where each row's work is its own. The launch has a "plane" for each row of the
// whole matrix, so that the work is even whatever the planes' lengths. A row's threads look up
// which plane it is in.
#ifndef C2D_SCHEDULE_BY_ROWS_CUH
#define C2D_SCHEDULE_BY_ROWS_CUH

#include "cuda2d/schedule/grid.cuh"

struct c2d_plane_row : c2d_plane {
    int64_t i, in_matrix;
};

template <class Schedule>
C2D_DEVICE c2d_plane_row c2d_own_row(const Schedule &schedule, const c2d_plane_set &planes)
{
    c2d_plane_row row = {c2d_own_plane(schedule, planes), 0, 0};
    c2d_await_earlier_kernels();
    if (!planes.starts)
        return row;
    const c2d_row_counts counts = c2d_counts_of(&planes.extent);
    row.exists = row.in_launch < counts.total;
    if (row.exists) {
        row.number = c2d_plane_with_row(planes, row.in_launch);
        row.in_matrix = counts.first + row.in_launch;
        row.i = row.in_matrix - planes.starts[row.number];
    }
    return row;
}

template <class Schedule> struct c2d_by_rows : Schedule {
    using Schedule::Schedule;
    static constexpr bool takes_whole_blocks = false;
    int64_t i = 0;

    C2D_DEVICE void enter(const c2d_plane_row &row)
    {
        Schedule::enter((const c2d_plane &)row);
        this->lead_in().start_at_row(row.in_matrix);
        i = row.i;
    }

    C2D_DEVICE auto place(int64_t tile) const
    {
        auto at = Schedule::place(tile);
        C2D_UNROLL
        for (c2d_pack_spot &spot : at.spots)
            spot.i += i;
        return at;
    }

    C2D_DEVICE auto team() const
    {
        auto own = Schedule::team();
        own.row += i;
        return own;
    }
};

template <class Schedule> struct c2d_shape_for<c2d_by_rows<Schedule>> : c2d_shape {
    c2d_shape_for(c2d_call *own_call, int stage) : c2d_shape(c2d_call_shape(own_call, stage))
    {
        if (!planes.starts)
            return;
        rows = usual_rows = 1;
        planes.count = planes.extent.bounds.total;
        planes.index = c2d_call_row_index(call, plane_structure);
    }
};

#endif
