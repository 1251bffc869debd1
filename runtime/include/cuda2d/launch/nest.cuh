// How a launcher runs a nest's kernel.
#ifndef C2D_LAUNCH_NEST_CUH
#define C2D_LAUNCH_NEST_CUH

#include "cuda2d/block/cluster.cuh"
#include "cuda2d/call/boxes.h"
#include "cuda2d/launch/launch.cuh"

// NULL unless the call is to take boxes. `blocks` is then for its launch.
C2D_COMPILED_ONCE const c2d_box_plan *c2d_boxes_for(c2d_call *call, c2d_nest &nest,
                                                    const void *kernel, c2d_blocks *blocks)
{
    const c2d_kernel_facts facts = c2d_facts_of(call, kernel);
    nest.multiprocessors = facts.multiprocessors;
    nest.most_shared_bytes = facts.most_shared_bytes;
    nest.most_cluster_blocks = facts.has_clusters ? C2D_MOST_CLUSTER_BLOCKS : 1;
    for (;;) {
        const c2d_box_plan *const plan = c2d_plan_boxes(&nest);
        if (!plan->blocks)
            return nullptr;
        *blocks = {plan->blocks, plan->threads, plan->shared_bytes,
                   plan->grid.is_spread ? 1 : plan->grid.parts};
        if (blocks->per_cluster == 1 || c2d_cluster_fits(call, kernel, *blocks))
            return plan;
        nest.most_cluster_blocks = plan->grid.parts / 2;
    }
}

// Returns false if the op's other kernels are to run.
template <class Boxes, class Args>
static bool c2d_launch_boxes(c2d_call *call, c2d_nest &nest, const Args &args,
                             c2d_kernel<Boxes, Args> kernel)
{
    nest.step = Boxes::step, nest.reducer_bytes = Boxes::reducer_bytes;
    c2d_blocks blocks;
    const c2d_box_plan *const plan = c2d_boxes_for(call, nest, (const void *)kernel, &blocks);
    if (!plan)
        return false;
    Boxes boxes(*plan);
    if (plan->total_words) {
        constexpr int64_t word = sizeof *boxes.grid.totals;
        boxes.grid.totals = (uint64_t *)c2d_call_scratch(call, plan->total_words * word);
        c2d_call_clear(call, boxes.grid.totals, plan->cleared_words * word);
    }
    c2d_launch_blocks(call, kernel, blocks, boxes, args);
    return true;
}

#endif
