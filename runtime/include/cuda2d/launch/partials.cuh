// Reductions that take several blocks. Each block leaves a partial result in scratch memory, and a
// second, small kernel merges the partial results in order.
#ifndef C2D_LAUNCH_PARTIALS_CUH
#define C2D_LAUNCH_PARTIALS_CUH

#include "cuda2d/block/merge.cuh"
#include "cuda2d/launch/launch.cuh"
#include "cuda2d/launch/pieces.cuh"
#include "cuda2d/thread/place.cuh"

// For each reduction, `layers` x `width` partial results.
struct c2d_partials {
    static constexpr int64_t slot_bytes = 16; // the largest reducer
    char *data;
    int64_t layers, width;
    int64_t values_per_result;
    // If only the GPU knows a total, it multiplies that number. So do a jagged plane's rows.
    const c2d_row_counts *latest = nullptr;
    int64_t all_layers = 0, first_layer = 0; // of all planes, and of the one at hand
    int planar_stage = -1;                   // if the results are for each plane
    bool is_finished_at_once = false;        // by the first kernel
    int piece_shift = 0;                     // as c2d_plane_set has it

    void allocate(c2d_call *call, int reductions, int64_t planes)
    {
        all_layers = planes * layers;
        data = (char *)c2d_call_scratch(call, reductions * all_layers * width * slot_bytes);
    }

    C2D_DEVICE void enter(int64_t plane) { first_layer = plane * layers; }

    template <class Reducer> C2D_DEVICE Reducer &at(int reduction, int64_t layer, int64_t col) const
    {
        static_assert(sizeof(Reducer) <= slot_bytes);
        Reducer *const own = (Reducer *)(data + reduction * all_layers * width * slot_bytes);
        return own[(first_layer + layer) * width + col];
    }

    // As the second kernel takes them.
    c2d_partials to_finish(const c2d_shape &shape, int stage) const
    {
        c2d_partials whole = *this;
        if (shape.spans_planes) {
            whole.layers = all_layers;
            if (shape.planes.starts)
                whole.latest = shape.planes.extent.latest;
            if (!whole.latest)
                whole.values_per_result *=
                    shape.planes.starts ? shape.planes.extent.bounds.total : shape.planes.count;
        } else if (c2d_is_planar(shape)) {
            whole.planar_stage = stage;
        }
        return whole;
    }
};

// The second kernel's schedule. A block has `lanes` columns, and its threads share their layers.
struct c2d_finish {
    c2d_partials partials;
    int lanes;         // a power of two
    int64_t shift = 0; // of the block's first column
    static constexpr bool merges_pieces = true;

    template <class Plane> C2D_DEVICE void enter(const Plane &plane)
    {
        partials.enter(plane.number);
        if constexpr (Plane::is_jagged)
            partials.values_per_result *= plane.rows;
    }

    C2D_DEVICE void enter(const c2d_piece &piece)
    {
        partials.first_layer = piece.first_layer, partials.layers = piece.layers;
        partials.values_per_result = piece.rows;
    }

    C2D_DEVICE int64_t column() const
    {
        return (int64_t)blockIdx.x * lanes + shift + ((int)threadIdx.x & (lanes - 1));
    }
    // Exactly one thread for each column.
    C2D_DEVICE bool leads() const { return (int)threadIdx.x < lanes && column() < partials.width; }
    C2D_DEVICE c2d_place<1, 1> place() const
    {
        return {{c2d_spot_at<1>(0, column(), partials.width, partials.width)}};
    }

    // This thread's share of its column's partial results. Planes have many columns and few layers,
    // and so need many threads in flight more than many loads in each.
    template <class Reducer, bool InPlanes = false> C2D_DEVICE Reducer gather(int reduction) const
    {
        constexpr int batch = InPlanes ? 4 : 16; // loads in flight, and one more level in the tree
        const int bits = 31 - __clz(lanes), depth = (int)blockDim.x >> bits;
        Reducer total = Reducer::none();
        for (int64_t layer = (int)threadIdx.x >> bits;
             layer < partials.layers && column() < partials.width; layer += batch * depth) {
            Reducer some = Reducer::none();
            C2D_UNROLL
            for (int b = 0; b < batch; b++)
                some.merge(layer + b * depth < partials.layers
                               ? partials.at<Reducer>(reduction, layer + b * depth, column())
                               : Reducer::none());
            total.merge(some);
        }
        return total;
    }

    // The whole block calls this, and the leaders get their columns' results.
    template <class Reducer> C2D_DEVICE auto result(Reducer share) const
    {
        c2d_merge_strided(share, lanes);
        return share.result(partials.values_per_result *
                            (partials.latest ? partials.latest->total : 1));
    }

    template <class T> C2D_DEVICE void keep(const c2d_view &results, T value) const
    {
        if (leads())
            ((T *)results.data)[column()] = value;
    }
};

// Launches a stage that reduces with c2d_whole or c2d_columns.
template <class Schedule, class Args>
static c2d_partials c2d_launch_reduction(c2d_call *call, int stage, int reductions,
                                         const Args &args, c2d_kernel<Schedule, Args> kernel)
{
    const c2d_shape shape = c2d_call_shape(call, stage);
    const Schedule schedule(call, shape, reductions);
    c2d_launch_blocks(call, kernel, schedule.blocks(shape), schedule, args);
    return schedule.partials.to_finish(shape, stage);
}

// The same with a second kernel, for the views that the first one's schedule does not suit.
template <class Schedule, class Other, class Args>
static c2d_partials c2d_launch_reduction(c2d_call *call, int stage, int reductions,
                                         const Args &args, c2d_kernel<Schedule, Args> kernel,
                                         c2d_kernel<Other, Args> other)
{
    return Schedule::suits(c2d_call_shape(call, stage))
               ? c2d_launch_reduction(call, stage, reductions, args, kernel)
               : c2d_launch_reduction(call, stage, reductions, args, other);
}

template <class Args>
static void c2d_launch_finish(c2d_call *call, const c2d_partials &partials, const Args &args,
                              c2d_kernel<c2d_finish, Args> kernel)
{
    if (partials.is_finished_at_once)
        return;
    c2d_shape shape = {};
    shape.planes.count = 1;
    if (partials.planar_stage >= 0)
        shape = c2d_call_shape(call, partials.planar_stage);
    int64_t layers = partials.layers;
    if (partials.piece_shift) {
        const int64_t planes = shape.planes.count;
        c2d_cut_into_pieces(shape, partials.piece_shift);
        shape.planes.count = c2d_min_i64(planes, c2d_further_pieces(shape.planes));
        // Only the long planes' blocks find work, so blocks are small unless they are few.
        const int64_t to_fill = 4 * C2D_THREADS_TO_FILL_A_GPU / c2d_max_i64(shape.planes.count, 1) /
                                c2d_max_i64(partials.width, 1);
        layers = c2d_max_i64(c2d_min_i64(to_fill, shape.rows >> partials.piece_shift), 8);
    }
    const int preferred = c2d_lanes_for(partials.width / 128, 8); // few columns need more blocks
    const int lanes = c2d_lanes_across(partials.width, c2d_ceil_div(layers, 4), preferred);
    c2d_blocks blocks = c2d_blocks_of_teams(
        shape, lanes * c2d_lanes_for(c2d_ceil_div(layers, 4), C2D_THREADS / lanes));
    blocks.count = c2d_ceil_div(partials.width, lanes);
    c2d_launch_blocks(call, kernel, blocks, c2d_finish{partials, lanes}, args);
}

#endif
