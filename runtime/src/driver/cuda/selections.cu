// Selections whose keys lie in memory.
#include "cuda2d/schedule/selection.cuh"
#include "driver/cuda/own_launch.cuh"

namespace {

template <class T>
__global__ void __launch_bounds__(C2D_MOST_SELECTING_THREADS / (sizeof(T) == 8 ? 2 : 1))
    c2d_select_stored(const c2d_selection schedule)
{
    c2d_select(schedule, [&](int64_t index, c2d_order_piece piece, const c2d_line &line) {
        const int64_t step = schedule.merges ? sizeof(T) : schedule.job.arrays[C2D_ORDER_KEYS].step;
        return c2d_stored_keys<T>{
            schedule.merges ? schedule.plan.runs[0] + index * schedule.job.wanted * step
                            : line.arrays[C2D_ORDER_KEYS] + piece.number * schedule.plan.span * step,
            step};
    });
}

} // namespace

c2d_status c2d_gpu_select(const c2d_order_job *job, const c2d_order_plan *plan, bool merges,
                          c2d_stream stream)
{
    return c2d_for_bytes(job->keys.bytes, [&](auto bits) {
        const c2d_selection schedule = {*job, *plan, merges};
        return c2d_launch_own(c2d_select_stored<decltype(bits)>,
                              c2d_blocks_to_select<decltype(bits)>(schedule), nullptr, stream, schedule);
    });
}
