// Column reductions.
#ifndef C2D_SCHEDULE_COLUMNS_CUH
#define C2D_SCHEDULE_COLUMNS_CUH

#include "cuda2d/launch/partials.cuh"

enum { C2D_ROWS_PER_THREAD = 32 };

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

    c2d_columns(c2d_call *call, const c2d_shape &shape, int reductions)
        : rows(shape.rows), cols(shape.cols)
    {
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

#endif
