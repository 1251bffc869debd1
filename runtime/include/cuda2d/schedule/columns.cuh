// Column reductions.
#ifndef C2D_SCHEDULE_COLUMNS_CUH
#define C2D_SCHEDULE_COLUMNS_CUH

#include "cuda2d/launch/partials.cuh"
#include "cuda2d/schedule/grid.cuh"

template <class Reducer, int Width> struct c2d_column_reducers {
    Reducer columns[Width];
};

template <class Reducer, int Width, class Place, class Values>
C2D_DEVICE void c2d_accumulate(c2d_column_reducers<Reducer, Width> &reducers, const Place &at,
                               const Values &values)
{
    C2D_UNROLL
    for (int col = 0; col < Width; col++) { // those past the edge are dropped when published
        Reducer some = Reducer::of(values.values[col], at.i(col));
        C2D_UNROLL
        for (int e = col + Width; e < Place::size; e += Width)
            if (at.spots[e / Width].last > 0)
                some.merge(Reducer::of(values.values[e], at.i(e)));
        if (at.spots[0].last > 0)
            reducers.columns[col].merge(some);
    }
}

// Packs that lie `depth` rows apart, and so equally far apart in any array.
template <int Packs, int Width> struct c2d_column_place : c2d_place<Packs, Width> {
    int depth;

    template <class T, int Channels, class Offset>
    C2D_DEVICE auto load(const c2d_view &view, const Offset &offset) const
    {
        const int64_t step = offset(depth, 0) - offset(0, 0);
        int64_t next = this->offset_of(0, offset);
        c2d_inputs<T, Channels, Packs, Width> inputs = {};
        C2D_UNROLL
        for (int p = 0; p < Packs; p++, next = c2d_hidden(next + step))
            if (this->spots[p].last > 0)
                inputs.packs[p] =
                    c2d_read<T, Width * Channels>(view, next, Width == 1 || this->is_whole(p));
        return inputs;
    }
};

// As c2d_finish, in a block that has had all of its columns' rows, and so has nothing to merge.
struct c2d_own_finish : c2d_finish {
    template <class Reducer, bool> C2D_DEVICE Reducer gather(int reduction) const
    {
        return leads() ? partials.at<Reducer>(reduction, 0, column()) : Reducer::none();
    }

    template <class Reducer> C2D_DEVICE auto result(Reducer whole) const
    {
        return whole.result(partials.values_per_result);
    }
};

// A thread keeps a reducer for each column of one pack, and walks down some rows.
template <int Packs, int Width> struct c2d_columns {
    int64_t rows, cols;
    int64_t top = 0; // the first row of a piece
    int lanes;       // threads side by side
    int threads = C2D_THREADS;
    int rows_per_thread = 32;
    c2d_divisor per_layer;
    c2d_partials partials;

    c2d_columns(c2d_call *call, const c2d_shape &shape, int reductions)
        : rows(shape.usual_rows), cols(shape.cols)
    {
        const int64_t across = c2d_ceil_div(cols, Width);
        lanes = c2d_lanes_across(across, c2d_ceil_div(rows, rows_per_thread), C2D_WARP);
        per_layer = c2d_make_divisor(c2d_ceil_div(across, lanes));
        // Enough threads to fill a GPU, and few layers to merge.
        // A sum's error grows with the steps.
        const int64_t bands = c2d_min_i64(per_layer.value, INT32_MAX) * shape.planes.count;
        for (;; rows_per_thread /= 2) {
            if (c2d_is_planar(shape))
                threads =
                    lanes * c2d_lanes_for(c2d_ceil_div(rows, rows_per_thread), C2D_THREADS / lanes);
            if (rows_per_thread <= Packs ||
                (double)layers() * (double)bands * threads >= 256 * C2D_THREADS)
                break;
        }
        while (rows_per_thread < 64 * Packs &&
               layers() > c2d_max_i64(8192 / c2d_max_i64(shape.planes.count, 1), 1))
            rows_per_thread *= 2;
        partials = {nullptr, layers(), cols, rows};
        partials.is_finished_at_once = c2d_is_planar(shape) && partials.layers == 1;
        if (shape.planes.starts)
            plan_pieces(shape);
        c2d_shape in_pieces = shape;
        c2d_cut_into_pieces(in_pieces, partials.piece_shift);
        partials.allocate(call, reductions, in_pieces.planes.count);
    }

    // Jagged planes have pieces in place of layers. Where the usual plane is one layer, a piece
    // takes about a quarter of the whole kernel's time, so that the last ones hardly delay its end.
    // No plane is cut unless the longest has more than two pieces.
    void plan_pieces(const c2d_shape &shape)
    {
        constexpr int64_t most_rows = 1 << 10;
        const int64_t in_all = shape.planes.extent.bounds.total / C2D_THREADS_TO_FILL_A_GPU *
                               c2d_min_i64(c2d_ceil_div(cols, Width), most_rows);
        const int own_rows =
            partials.layers > 1
                ? c2d_max_i32(rows_per_thread, 2)
                : c2d_lanes_for(c2d_max_i64(in_all / 4, 2 * rows_per_thread), most_rows);
        const int piece_rows = own_rows * (threads / lanes);
        partials.is_finished_at_once = partials.layers <= 1 && shape.rows <= 2 * piece_rows;
        partials.piece_shift =
            partials.is_finished_at_once ? 0 : __builtin_ctz((unsigned)piece_rows);
        partials.layers = 1;
    }

    C2D_DEVICE void enter(const c2d_plane &plane) { partials.enter(plane.number); }

    C2D_DEVICE void enter(const c2d_piece &piece)
    {
        top = piece.first_row, rows = piece.end_row;
        rows_per_thread = (int)(rows - top); // which is more than enough
        partials.first_layer = piece.first_layer + piece.own_layer;
        partials.values_per_result = piece.rows;
        partials.is_finished_at_once = piece.layers == 1;
    }

    // Packs that are not aligned are loaded one after the other, so single elements do better,
    // unless those are much smaller.
    static bool suits(const c2d_shape &shape)
    {
        const c2d_lead_in lead_in = c2d_plan_lead_in(shape, Width);
        return (lead_in.first | lead_in.steps()) == 0 || (Width > 4 && shape.cols >= 2 * Width);
    }

    int64_t layers() const { return c2d_ceil_div(rows, threads / lanes * rows_per_thread); }

    c2d_blocks blocks(c2d_shape shape) const
    {
        c2d_cut_into_pieces(shape, partials.piece_shift);
        c2d_blocks all = c2d_blocks_of_teams(shape, threads);
        all.count = cols ? partials.layers * per_layer.value : 0;
        return all;
    }

    template <class Reducer> static C2D_DEVICE c2d_column_reducers<Reducer, Width> start()
    {
        c2d_column_reducers<Reducer, Width> reducers;
        C2D_UNROLL
        for (Reducer &reducer : reducers.columns)
            reducer = Reducer::none();
        return reducers;
    }

    C2D_DEVICE int depth() const { return (int)blockDim.x >> (31 - __clz(lanes)); }
    C2D_DEVICE int64_t layer() const { return c2d_divide((int32_t)blockIdx.x, per_layer); }
    C2D_DEVICE int64_t first_row() const { return top + layer() * depth() * rows_per_thread; }
    C2D_DEVICE int64_t first_column() const
    {
        const int lane = (int)threadIdx.x & (lanes - 1);
        return ((blockIdx.x - layer() * per_layer.value) * lanes + lane) * Width;
    }
    C2D_DEVICE int own_rows() const
    {
        return (int)c2d_clamp_i64(rows - first_row(), 0, depth() * rows_per_thread);
    }
    C2D_DEVICE int steps() const { return (own_rows() + depth() * Packs - 1) / (depth() * Packs); }

    C2D_DEVICE c2d_column_place<Packs, Width> place(int step) const
    {
        const int level = (int)threadIdx.x >> (31 - __clz(lanes));
        const c2d_pack_spot across = c2d_spot_at<Width>(0, first_column(), cols, cols);
        c2d_column_place<Packs, Width> at;
        at.depth = depth();
        C2D_UNROLL
        for (int p = 0; p < Packs; p++) {
            const int down = (step * Packs + p) * depth() + level;
            at.spots[p] = across;
            at.spots[p].i = first_row() + (unsigned)c2d_min_i32(down, own_rows() - 1);
            if (down >= own_rows())
                at.spots[p].last = at.spots[p].last_stored = 0;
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

    template <class Finish> C2D_DEVICE void finish_own_columns(const Finish &finish) const
    {
        if (!partials.is_finished_at_once)
            return;
        if (blockDim.x > C2D_WARP)
            __syncthreads();
        else
            __syncwarp();
        const int band = lanes * Width, at_once = c2d_min_i32(band, (int)blockDim.x);
        C2D_DO_NOT_UNROLL
        for (int done = 0; done < band; done += at_once)
            finish(
                c2d_own_finish{{partials, at_once, (int64_t)blockIdx.x * (band - at_once) + done}});
    }
};

#endif
