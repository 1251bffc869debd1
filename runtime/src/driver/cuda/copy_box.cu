// Copies between any strides. A block takes a tile of the two inner walks, which is square where
// the source is transposed.
#include "cuda2d/thread/bytes.cuh"
#include "driver/cuda/own_launch.cuh"

namespace {

constexpr int items_at_once = 4;

struct box_plan {
    c2d_box_copy copy;
    int shift; // 1 << shift threads lie along the innermost walk
    c2d_divisor tiles_across, tiles_down;
    int64_t tiles;
};

template <class Unit>
__global__ void __launch_bounds__(C2D_THREADS) c2d_copy_box(const box_plan plan)
{
    c2d_await_earlier_kernels();
    const c2d_walk *const walks = plan.copy.walks;
    for (int64_t tile = blockIdx.x; tile < plan.tiles; tile += gridDim.x) {
        const int64_t band = c2d_divide(tile, plan.tiles_across);
        const int64_t outer = c2d_divide(band, plan.tiles_down);
        const int64_t line = (band - outer * plan.tiles_down.value) * (C2D_THREADS >> plan.shift) +
                             (threadIdx.x >> plan.shift);
        const int64_t first =
            ((tile - band * plan.tiles_across.value) * items_at_once << plan.shift) +
            (threadIdx.x & ((1U << plan.shift) - 1));
        if (line >= walks[1].count)
            continue;
        const char *const src =
            plan.copy.src + (outer * walks[0].src_stride + line * walks[1].src_stride);
        char *const dst =
            plan.copy.dst + (outer * walks[0].dst_stride + line * walks[1].dst_stride);
        for (int byte = 0; byte < plan.copy.item_bytes; byte += (int)sizeof(Unit)) {
            Unit units[items_at_once] = {};
            C2D_UNROLL
            for (int k = 0; k < items_at_once; k++)
                if (const int64_t item = first + (k << plan.shift); item < walks[2].count)
                    units[k] = *(const Unit *)(src + (item * walks[2].src_stride + byte));
            C2D_UNROLL
            for (int k = 0; k < items_at_once; k++)
                if (const int64_t item = first + (k << plan.shift); item < walks[2].count)
                    *(Unit *)(dst + (item * walks[2].dst_stride + byte)) = units[k];
        }
    }
}

// Cuts runs of bytes into the widest items that their alignment allows, and returns the widest
// unit.
int widen(c2d_box_copy &copy)
{
    const bool has_runs = c2d_has_runs(&copy);
    const int64_t bytes = copy.item_bytes * (has_runs ? copy.walks[2].count : 1);
    uint64_t alignment =
        sizeof(uint4) | (uintptr_t)copy.dst | (uintptr_t)copy.src | (uint64_t)bytes;
    for (int k = 0; k < (has_runs ? 2 : 3); k++)
        if (copy.walks[k].count > 1)
            alignment |= (uint64_t)(copy.walks[k].dst_stride | copy.walks[k].src_stride);
    const int lowest_bit = (int)(alignment & -alignment), unit = lowest_bit == 8 ? 4 : lowest_bit;
    if (has_runs) {
        copy.walks[2] = {bytes / unit, unit, unit};
        copy.item_bytes = unit;
    }
    return unit;
}

} // namespace

c2d_status c2d_launch_copy_box(const c2d_box_copy *copy, c2d_stream stream)
{
    box_plan plan = {};
    plan.copy = *copy;
    const int unit = widen(plan.copy);
    const c2d_walk *const walks = plan.copy.walks;
    const int64_t across = c2d_ceil_div(walks[2].count, items_at_once);
    const int lanes =
        c2d_lanes_across(across, walks[1].count, c2d_is_turned(copy) ? 8 : 2 * C2D_WARP);
    plan.shift = __builtin_ctz((unsigned)lanes);
    plan.tiles_across = c2d_make_divisor(c2d_ceil_div(across, lanes));
    plan.tiles_down = c2d_make_divisor(c2d_ceil_div(walks[1].count, C2D_THREADS / lanes));
    plan.tiles = plan.tiles_across.value * plan.tiles_down.value * walks[0].count;
    const auto kernel = unit == 16  ? c2d_copy_box<uint4>
                        : unit == 4 ? c2d_copy_box<uint32_t>
                        : unit == 2 ? c2d_copy_box<uint16_t>
                                    : c2d_copy_box<uint8_t>;
    return c2d_launch_own(kernel, {c2d_min_i64(plan.tiles, INT32_MAX)}, nullptr, stream, plan);
}
