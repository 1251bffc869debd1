// Column reductions and reductions of everything. Each block leaves a partial result in scratch
// memory, and a second, small kernel merges the partial results in order.
#ifndef C2D_TOTALS_CUH
#define C2D_TOTALS_CUH

#include "launch.cuh"
#include "reducers.cuh"

// For each reduction, `layers` x `width` partial results.
struct c2d_partials {
    static constexpr int64_t slot_bytes = 16; // the largest reducer
    char *data;
    int64_t layers, width;
    int64_t values_per_result;

    void allocate(c2d_call *call, int reductions)
    {
        data = (char *)c2d_call_scratch(call, reductions * layers * width * slot_bytes);
    }

    template <class Reducer> C2D_DEVICE Reducer &at(int reduction, int64_t layer, int64_t col) const
    {
        static_assert(sizeof(Reducer) <= slot_bytes);
        return ((Reducer *)(data + reduction * layers * width * slot_bytes))[layer * width + col];
    }
};

// How many of a block's threads lie side by side, when the others lie below them.
inline int c2d_lanes_across(int64_t across, int64_t down, int preferred)
{
    const int spare = C2D_THREADS / c2d_lanes_for(down, C2D_THREADS);
    return c2d_lanes_for(across, spare > preferred ? spare : preferred);
}

// Any element-wise schedule, with a block that takes several tiles and reduces them.
template <class Schedule> struct c2d_whole : Schedule {
    c2d_partials partials;

    c2d_whole(c2d_call *call, int stage, int reductions) : Schedule(call, stage)
    {
        partials = {nullptr, c2d_ceil_div(this->tiles(), C2D_TILES_PER_BLOCK), 1,
                    c2d_stage_elements(call, stage)};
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

template <class Reducer, int Width> struct c2d_column_reducers {
    Reducer columns[Width];
};

template <class Reducer, int Width, class Place, class Values>
C2D_DEVICE void c2d_accumulate(c2d_column_reducers<Reducer, Width> &reducers, const Place &at,
                               const Values &values)
{
    C2D_UNROLL
    for (int e = 0; e < Place::size; e++)
        if (at.spots[e / Width].last > 0) // columns past the edge are dropped when published
            reducers.columns[e % Width].merge(Reducer::of(values.values[e], at.i(e)));
}

// A thread keeps a reducer for each column of one pack, and walks down C2D_ROWS_PER_THREAD rows.
template <int Packs, int Width> struct c2d_columns {
    int64_t rows, cols;
    int lanes; // threads side by side
    c2d_divisor per_layer;
    c2d_partials partials;

    c2d_columns(c2d_call *call, int stage, int reductions)
    {
        const c2d_grid grid = c2d_plan_grid(call, stage, Width, 1);
        rows = grid.rows, cols = grid.cols;
        const int64_t across = c2d_ceil_div(cols, Width);
        const int64_t down = c2d_ceil_div(rows, C2D_ROWS_PER_THREAD);
        lanes = c2d_lanes_across(across, down, C2D_WARP);
        per_layer = c2d_make_divisor(c2d_ceil_div(across, lanes));
        partials = {nullptr, c2d_ceil_div(down, C2D_THREADS / lanes), cols, rows};
        partials.allocate(call, reductions);
    }
    int64_t blocks() const { return cols ? partials.layers * per_layer.value : 0; }

    template <class Reducer> static C2D_DEVICE c2d_column_reducers<Reducer, Width> start()
    {
        c2d_column_reducers<Reducer, Width> reducers;
        C2D_UNROLL
        for (Reducer &reducer : reducers.columns)
            reducer = Reducer::none();
        return reducers;
    }

    C2D_DEVICE int depth() const { return C2D_THREADS >> (31 - __clz(lanes)); }
    C2D_DEVICE int64_t layer() const { return c2d_divide((int32_t)blockIdx.x, per_layer); }
    C2D_DEVICE int64_t first_row() const { return layer() * depth() * C2D_ROWS_PER_THREAD; }
    C2D_DEVICE int64_t first_column() const
    {
        const int lane = (int)threadIdx.x & (lanes - 1);
        return ((blockIdx.x - layer() * per_layer.value) * lanes + lane) * Width;
    }
    C2D_DEVICE int steps() const
    {
        const int left = (int)c2d_min_i64(rows - first_row(), depth() * C2D_ROWS_PER_THREAD);
        return (left + depth() * Packs - 1) / (depth() * Packs);
    }

    C2D_DEVICE c2d_place<Packs, Width> place(int step) const
    {
        const int level = (int)threadIdx.x >> (31 - __clz(lanes));
        c2d_place<Packs, Width> at = {};
        C2D_UNROLL
        for (int p = 0; p < Packs; p++) {
            const int64_t row = first_row() + (step * Packs + p) * depth() + level;
            if (row < rows)
                at.spots[p] = c2d_spot_at<Width>(row, first_column(), cols, cols);
        }
        return at;
    }

    template <class Reducer>
    C2D_DEVICE void publish(int reduction, c2d_column_reducers<Reducer, Width> reducers) const
    {
        C2D_UNROLL
        for (int e = 0; e < Width; e++) {
            c2d_merge_strided(reducers.columns[e], lanes);
            if ((int)threadIdx.x < lanes && first_column() + e < cols)
                partials.at<Reducer>(reduction, layer(), first_column() + e) = reducers.columns[e];
        }
    }
};

struct c2d_finish {
    c2d_partials partials;
    int reduction, lanes;
};

template <class Reducer>
static __global__ void __launch_bounds__(C2D_THREADS)
    c2d_finish_kernel(c2d_finish finish, c2d_view results)
{
    c2d_await_earlier_kernels();
    const c2d_partials &partials = finish.partials;
    const int64_t col = (int64_t)blockIdx.x * finish.lanes + (int)threadIdx.x % finish.lanes;
    const int depth = C2D_THREADS / finish.lanes;
    constexpr int batch = 16; // loads in flight, and one more level in the tree
    Reducer total = Reducer::none();
    for (int64_t layer = (int)threadIdx.x / finish.lanes;
         layer < partials.layers && col < partials.width; layer += batch * depth) {
        Reducer some = Reducer::none();
        C2D_UNROLL
        for (int b = 0; b < batch; b++)
            some.merge(layer + b * depth < partials.layers
                           ? partials.at<Reducer>(finish.reduction, layer + b * depth, col)
                           : Reducer::none());
        total.merge(some);
    }
    c2d_merge_strided(total, finish.lanes);
    const auto result = total.result(partials.values_per_result);
    if ((int)threadIdx.x < finish.lanes && col < partials.width)
        ((decltype(total.result(0)) *)results.data)[col] = result;
}

// Launches a stage that reduces with c2d_whole or c2d_columns.
template <class Schedule, class Args>
static c2d_partials c2d_launch_reduction(c2d_call *call, int stage, int reductions,
                                         const Args &args, c2d_kernel<Schedule, Args> kernel)
{
    const Schedule schedule(call, stage, reductions);
    c2d_launch_blocks(call, kernel, schedule.blocks(), C2D_THREADS, schedule, args);
    return schedule.partials;
}

template <class Reducer>
static void c2d_launch_finish(c2d_call *call, const c2d_partials &partials, int reduction,
                              const c2d_view &results)
{
    const int lanes = c2d_lanes_across(partials.width, c2d_ceil_div(partials.layers, 16), 8);
    c2d_launch_blocks(call, c2d_finish_kernel<Reducer>, c2d_ceil_div(partials.width, lanes),
                      C2D_THREADS, c2d_finish{partials, reduction, lanes}, results);
}

#endif
