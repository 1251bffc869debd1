// A thread takes `Height` packs one above the other, which share their neighbours and columns.
#ifndef C2D_SCHEDULE_STACKS_CUH
#define C2D_SCHEDULE_STACKS_CUH

#include "cuda2d/schedule/grid.cuh"
#include "cuda2d/thread/stack.cuh"

template <int Height, int Width> struct c2d_stacks {
    c2d_grid grid;

    // A warp takes longer if it meets an edge. Where rows fill whole warps, their threads begin at
    // this pack and wrap around, so that one warp has both edges.
    int first_pack;

    explicit c2d_stacks(const c2d_shape &shape)
        : grid(c2d_plan_grid(shape, Width, Height)),
          first_pack(grid.per_row.value % C2D_WARP ? 0 : C2D_WARP / 2)
    {
    }
    int64_t threads() const { return grid.packs; }
    bool suits() const
    {
        return grid.lead_in.step == 0 && grid.rows >= Height && grid.fills_blocks;
    }

    static constexpr bool takes_whole_blocks = Height > 1;
    C2D_DEVICE void enter(const c2d_plane &plane)
    {
        grid.lead_in.start_at_plane(plane.number);
        grid.lead_in.first %= Width;
    }

    template <class Index> C2D_DEVICE c2d_stack<Height, Width> place_in(Index tile) const
    {
        const Index number = tile * (Index)blockDim.x + (Index)threadIdx.x;
        const Index stack = c2d_divide(number, grid.per_row);
        const Index pack = number - stack * (Index)grid.per_row.value + first_pack;
        const Index j =
            (pack < (Index)grid.per_row.value ? pack : pack - (Index)grid.per_row.value) * Width -
            (Index)grid.lead_in.first;
        const Index rows = (Index)grid.rows - stack * Height;
        const c2d_pack_spot top = c2d_spot_at<Width>(rows > 0 ? stack * Height : 0, j,
                                                     (Index)grid.cols, (Index)grid.stored_cols);
        c2d_stack<Height, Width> at;
        at.stack_up(top, rows);
        return at;
    }

    C2D_DEVICE auto place(int64_t tile) const
    {
        return grid.is_small ? place_in((int32_t)tile) : place_in(tile);
    }
};

#endif
