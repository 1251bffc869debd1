// Selections whose keys lie in memory.
#include "cuda2d/schedule/selection.cuh"
#include "driver/cuda/own_launch.cuh"

namespace {

template <class T>
constexpr int most_threads = C2D_MOST_SELECTING_THREADS / (sizeof(T) == 8 ? 2 : 1);

template <class T>
__global__ void __launch_bounds__(most_threads<T>) c2d_select_stored(const c2d_selection schedule)
{
    const c2d_order_job &job = schedule.job;
    c2d_select</*Merges=*/false>(
        schedule, [&](int64_t, c2d_order_piece piece, const c2d_line &line) {
            return c2d_stored_keys<T>{
                c2d_in_line(&job, &line, C2D_ORDER_KEYS, piece.number * schedule.plan.span),
                job.arrays[C2D_ORDER_KEYS].step};
        });
}

template <class T>
__global__ void __launch_bounds__(most_threads<T>)
    c2d_select_from_pieces(const c2d_selection schedule)
{
    c2d_select</*Merges=*/true>(schedule, [&](int64_t index, c2d_order_piece, const c2d_line &) {
        return c2d_stored_keys<T, /*Width=*/1>{
            schedule.plan.runs[0] + index * schedule.job.wanted * (int)sizeof(T), sizeof(T)};
    });
}

} // namespace

c2d_status c2d_gpu_select(const c2d_order_job *job, const c2d_order_plan *plan, bool merges,
                          c2d_stream stream)
{
    return c2d_for_bytes(job->keys.bytes, [&](auto bits) {
        using T = decltype(bits);
        const c2d_selection schedule = {*job, *plan};
        return c2d_launch_own(
            merges ? c2d_select_from_pieces<T> : c2d_select_stored<T>,
            (merges ? c2d_blocks_to_select<T, true> : c2d_blocks_to_select<T, false>)(schedule),
            nullptr, stream, schedule);
    });
}
