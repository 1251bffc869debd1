// How a launcher describes a nest, and runs its kernel.
#ifndef C2D_LAUNCH_NEST_CUH
#define C2D_LAUNCH_NEST_CUH

#include <initializer_list>

#include "cuda2d/block/cluster.cuh"
#include "cuda2d/call/boxes.h"
#include "cuda2d/launch/launch.cuh"

// An index is written as a sum of axes and numbers.
struct c2d_sum_of_axes : c2d_nest_index {
    c2d_sum_of_axes(int64_t number = 0) : c2d_nest_index{number, {}} {}
};

static inline c2d_sum_of_axes operator+(c2d_sum_of_axes a, const c2d_sum_of_axes &b)
{
    a.first = c2d_add_i64(a.first, b.first);
    for (int axis = 0; axis < C2D_NEST_AXES; axis++)
        a.factors[axis] = c2d_add_i64(a.factors[axis], b.factors[axis]);
    return a;
}

static inline c2d_sum_of_axes operator*(c2d_sum_of_axes sum, int64_t factor)
{
    sum.first = c2d_mul_i64(sum.first, factor);
    for (int64_t &own : sum.factors)
        own = c2d_mul_i64(own, factor);
    return sum;
}

// An index, and the least and greatest offsets from it that are read, through a border.
struct c2d_reach {
    c2d_sum_of_axes index;
    int low = 1, high = 0;
    c2d_border border = C2D_BORDER_NUMBER;
};

struct c2d_nest_builder {
    c2d_nest nest;
    bool is_possible = true;

    c2d_nest_builder(int traits, int rival)
    {
        memset(&nest, 0, offsetof(c2d_nest, tiles));
        nest.traits = traits, nest.rival = rival;
    }

    // The product of numbers that the spec divides an axis by, or counts a loop's trips with.
    int64_t product(std::initializer_list<int64_t> factors)
    {
        int64_t all = 1;
        for (const int64_t factor : factors)
            is_possible &= factor > 0 && !__builtin_mul_overflow(all, factor, &all);
        return is_possible ? all : 1;
    }

    int64_t quotient(int64_t size, std::initializer_list<int64_t> divisors)
    {
        const int64_t divisor = product(divisors);
        is_possible &= size % divisor == 0;
        return size / divisor;
    }

    c2d_sum_of_axes axis(int role, int64_t extent)
    {
        c2d_sum_of_axes own;
        own.factors[nest.axis_count] = 1;
        nest.roles[nest.axis_count] = role;
        nest.extents[nest.axis_count++] = extent;
        return own;
    }

    // These two number their tiles in turn. A tile `is_walked` if a walk hands out its elements.
    template <class T, int Channels = 1>
    void reads(const c2d_view &view, bool is_walked, std::initializer_list<c2d_reach> indices)
    {
        add_tile(view, Channels * sizeof(T), false, is_walked, indices.begin());
    }

    template <class T, int Channels = 1>
    void writes(const c2d_view &view, bool is_walked, std::initializer_list<c2d_reach> indices)
    {
        add_tile(view, Channels * sizeof(T), true, is_walked, indices.begin());
    }

    // Lets the latest tile have strides below 0.
    void reverses() { nest.tiles[nest.tile_count - 1].may_be_reversed = true; }

    // For an array that is read where it lies.
    template <class T, int Channels = 1> void gathers(const c2d_view &view)
    {
        is_possible &= (view.cols == 1 || view.step == Channels * sizeof(T)) && view.rows > 0 &&
                       view.cols > 0 && view.pitch == (int32_t)view.pitch &&
                       view.plane_pitch == (int32_t)view.plane_pitch;
    }

    void counts(const c2d_sum_of_axes &number) { nest.numbers[nest.number_count++] = number; }

    void add_tile(const c2d_view &view, int bytes, bool is_target, bool is_walked,
                  const c2d_reach *indices)
    {
        for (int d = 0; d < 3; d++)
            if (indices[d].low <= indices[d].high)
                nest.windows[nest.window_count++] = {
                    nest.tile_count, d, indices[d].low, indices[d].high, indices[d].border, 0};
        nest.tiles[nest.tile_count++] = {{indices[0].index, indices[1].index, indices[2].index},
                                         {view.planes, view.rows, view.cols},
                                         {view.plane_pitch, view.pitch, view.step},
                                         bytes,
                                         (int)((uintptr_t)view.data % C2D_CHUNK_BYTES),
                                         is_target,
                                         is_walked,
                                         false};
    }
};

// NULL unless the call is to take boxes. `blocks` is then for its launch.
C2D_COMPILED_ONCE const c2d_box_plan *c2d_boxes_for(c2d_call *call, c2d_nest_builder &builder,
                                                    const void *kernel, c2d_blocks *blocks)
{
    const c2d_kernel_facts facts = c2d_facts_of(call, kernel);
    c2d_nest &nest = builder.nest;
    nest.multiprocessors = facts.multiprocessors;
    nest.most_shared_bytes = facts.most_shared_bytes;
    nest.most_cluster_blocks = facts.has_clusters ? C2D_MOST_CLUSTER_BLOCKS : 1;
    while (builder.is_possible) {
        const c2d_box_plan *const plan = c2d_plan_boxes(&nest);
        if (!plan->blocks)
            break;
        *blocks = {plan->blocks, plan->threads, plan->shared_bytes, plan->grid.parts};
        if (plan->grid.parts == 1 || c2d_cluster_fits(call, kernel, *blocks))
            return plan;
        nest.most_cluster_blocks = plan->grid.parts / 2;
    }
    return nullptr;
}

// Returns false if the op's other kernels are to run.
template <class Boxes, class Args>
static bool c2d_launch_boxes(c2d_call *call, c2d_nest_builder &nest, const Args &args,
                             c2d_kernel<Boxes, Args> kernel)
{
    nest.nest.step = Boxes::step, nest.nest.reducer_bytes = Boxes::reducer_bytes;
    c2d_blocks blocks;
    const c2d_box_plan *const plan = c2d_boxes_for(call, nest, (const void *)kernel, &blocks);
    if (plan)
        c2d_launch_blocks(call, kernel, blocks, Boxes(*plan), args);
    return plan;
}

#endif
