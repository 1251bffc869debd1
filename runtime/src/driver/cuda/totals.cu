// The two ends of the totals that cuda2d/element/totals.h describes.
#include "cuda2d/element/unroll.h"
#include "driver/cuda/own_launch.cuh"

namespace {

constexpr int slots_in_block = 4 * C2D_THREADS;

template <bool Settles>
__global__ void __launch_bounds__(C2D_THREADS) c2d_visit_totals(const c2d_totals totals)
{
    c2d_await_earlier_kernels();
    C2D_UNROLL
    for (int first = 0; first < slots_in_block; first += C2D_THREADS) {
        const int64_t slot = (int64_t)blockIdx.x * slots_in_block + first + threadIdx.x;
        if (slot < totals.count)
            Settles ? c2d_settle_total(&totals, slot) : c2d_clear_total(&totals, slot);
    }
}

template <bool Settles> c2d_status visit(const c2d_totals &totals, c2d_stream stream)
{
    return c2d_launch_own(c2d_visit_totals<Settles>, {c2d_ceil_div(totals.count, slots_in_block)},
                          nullptr, stream, totals);
}

} // namespace

c2d_status c2d_gpu_clear_totals(const c2d_totals *totals, c2d_stream stream)
{
    return visit<false>(*totals, stream);
}

c2d_status c2d_gpu_settle_totals(const c2d_totals *totals, c2d_stream stream)
{
    return visit<true>(*totals, stream);
}
