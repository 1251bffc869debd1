// Reductions that take several blocks. Each block leaves a partial result in scratch memory, and a
// second, small kernel merges the partial results in order.
#ifndef C2D_LAUNCH_PARTIALS_CUH
#define C2D_LAUNCH_PARTIALS_CUH

#include "cuda2d/block/merge.cuh"
#include "cuda2d/launch/launch.cuh"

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

struct c2d_finish {
    c2d_partials partials;
    int lanes;
};

template <int Reductions> struct c2d_results {
    void *of_reduction[Reductions];
};

// Merges the partial results of `lanes` columns, from `first_col` on.
template <class Reducer>
C2D_DEVICE void c2d_finish_columns(const c2d_finish &finish, int reduction, int64_t first_col,
                                   void *results)
{
    const c2d_partials &partials = finish.partials;
    const int64_t col = first_col + (int)threadIdx.x % finish.lanes;
    const int depth = C2D_THREADS / finish.lanes;
    constexpr int batch = 16; // loads in flight, and one more level in the tree
    Reducer total = Reducer::none();
    for (int64_t layer = (int)threadIdx.x / finish.lanes;
         layer < partials.layers && col < partials.width; layer += batch * depth) {
        Reducer some = Reducer::none();
        C2D_UNROLL
        for (int b = 0; b < batch; b++)
            some.merge(layer + b * depth < partials.layers
                           ? partials.at<Reducer>(reduction, layer + b * depth, col)
                           : Reducer::none());
        total.merge(some);
    }
    c2d_merge_strided(total, finish.lanes);
    const auto result = total.result(partials.values_per_result);
    if ((int)threadIdx.x < finish.lanes && col < partials.width)
        ((decltype(total.result(0)) *)results)[col] = result;
}

// The reductions take turns among the blocks.
template <class... Reducers>
static __global__ void __launch_bounds__(C2D_THREADS)
    c2d_finish_kernel(c2d_finish finish, c2d_results<sizeof...(Reducers)> results)
{
    c2d_await_earlier_kernels();
    const int own = (int)(blockIdx.x % sizeof...(Reducers));
    const int64_t first_col = (int64_t)(blockIdx.x / sizeof...(Reducers)) * finish.lanes;
    int k = 0;
    ((k == own ? c2d_finish_columns<Reducers>(finish, k, first_col, results.of_reduction[k])
               : void(),
      k++),
     ...);
}

// Launches a stage that reduces with c2d_whole or c2d_columns.
template <class Schedule, class Args>
static c2d_partials c2d_launch_reduction(c2d_call *call, int stage, int reductions,
                                         const Args &args, c2d_kernel<Schedule, Args> kernel)
{
    const Schedule schedule(call, c2d_call_shape(call, stage), reductions);
    c2d_launch_blocks(call, kernel, {schedule.blocks()}, schedule, args);
    return schedule.partials;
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

// Takes a view for each reduction's results.
template <class... Reducers, class... Views>
static void c2d_launch_finish(c2d_call *call, const c2d_partials &partials, const Views &...results)
{
    const int preferred = c2d_lanes_for(partials.width / 128, 8); // few columns need more blocks
    const int lanes =
        c2d_lanes_across(partials.width, c2d_ceil_div(partials.layers, 16), preferred);
    c2d_launch_blocks(call, c2d_finish_kernel<Reducers...>,
                      {c2d_ceil_div(partials.width, lanes) * (int)sizeof...(Reducers)},
                      c2d_finish{partials, lanes},
                      c2d_results<sizeof...(Reducers)>{{results.data...}});
}

#endif
