// For transposed reads of narrow types. A thread takes `Height` packs one above the other, so that
// each of its columns is a run of the source's row, and turns that square in its registers. A warp
// is 4 threads wide and 8 high, so that whole sectors are used in both directions.
#ifndef C2D_SCHEDULE_TURNS_CUH
#define C2D_SCHEDULE_TURNS_CUH

#include "cuda2d/schedule/grid.cuh"
#include "cuda2d/thread/stack.cuh"

template <int Height, int Width> struct c2d_turns {
    static constexpr int side = 16; // of a block, in threads
    int64_t rows, cols, stored_cols;
    c2d_lead_in lead_in;
    c2d_divisor per_band;
    bool fills_blocks; // with each plane

    explicit c2d_turns(const c2d_shape &shape)
        : rows(shape.rows), cols(shape.cols), stored_cols(c2d_stored_columns(shape, Width)),
          lead_in(c2d_plan_lead_in(shape, Width)),
          per_band(c2d_make_divisor(c2d_ceil_div(stored_cols + lead_in.first, side * Width))),
          fills_blocks(c2d_fills_blocks(shape, shape.elements / (Height * Width)))
    {
    }
    int64_t threads() const
    {
        return cols ? c2d_ceil_div(rows, side * Height) * per_band.value * C2D_THREADS : 0;
    }
    bool suits() const
    {
        return lead_in.step == 0 && rows >= 2 * Height && cols >= 2 * Width && fills_blocks;
    }

    C2D_DEVICE c2d_stack<Height, Width> place(int32_t tile) const
    {
        static_assert(C2D_THREADS == side * side);
        const int32_t band = c2d_divide(tile, per_band);
        const int thread = (int)threadIdx.x;
        const int64_t i = ((int64_t)band * side + thread / 4 % side) * Height;
        const int64_t pack =
            (tile - band * per_band.value) * side + thread / (4 * side) * 4 + thread % 4;
        c2d_stack<Height, Width> at;
        at.stack_up(
            c2d_spot_at<Width>(i < rows ? i : 0, pack * Width - lead_in.first, cols, stored_cols),
            (int)c2d_min_i64(rows - i, Height));
        return at;
    }
};

#endif
