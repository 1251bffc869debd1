// Copies rows that are too narrow or too misaligned for the copy engines.
//
// The bytes pass through shared memory a tile at a time, so each side moves them in the widest
// units that it allows. Packed host rows thus cross the link in whole lines, whatever their width.
#include "cuda2d/thread/bytes.cuh"
#include "driver/cuda/calls.h"

namespace {

constexpr int units_at_once = 4;
constexpr int tile_bytes = C2D_THREADS * units_at_once * (int)sizeof(uint4);
constexpr int line_bytes = 128;
// These fill the link, and leave the rest of the GPU to other streams.
constexpr int blocks_for_link = 64;

// Byte n of the copy is at data + n + n / row_bytes * gap.
struct copy_side {
    char *data;
    int64_t gap;
    int unit_bytes;
};

struct copy_plan {
    copy_side dst, src;
    c2d_divisor row_bytes;
    int64_t bytes, tiles;
    int lead_in; // the first tile starts this far before the first byte
};

template <class Unit>
C2D_DEVICE Unit *unit_at(const copy_plan &plan, const copy_side &side, int64_t byte)
{
    char *const address = side.data + byte + c2d_divide(byte, plan.row_bytes) * side.gap;
    C2D_CHECK_ACCESS(address, sizeof(Unit));
    return (Unit *)address;
}

// Moves bytes [begin, end) of a tile whose byte 0 is byte `origin` of the copy.
template <bool Fills, class Unit>
C2D_DEVICE void move_units(const copy_plan &plan, char *tile, int64_t origin, int begin, int end)
{
    constexpr int step = C2D_THREADS * (int)sizeof(Unit);
    for (int first = begin + (int)(threadIdx.x * sizeof(Unit)); first < end;
         first += units_at_once * step) {
        Unit units[units_at_once] = {};
        C2D_UNROLL
        for (int k = 0, at = first; k < units_at_once; k++, at += step)
            if (at < end)
                units[k] = Fills ? *unit_at<Unit>(plan, plan.src, origin + at) : *(Unit *)&tile[at];
        C2D_UNROLL
        for (int k = 0, at = first; k < units_at_once; k++, at += step)
            if (at < end)
                *(Fills ? (Unit *)&tile[at] : unit_at<Unit>(plan, plan.dst, origin + at)) =
                    units[k];
    }
}

// Fills a tile from the source, or drains it into the destination.
template <bool Fills> C2D_DEVICE void move_tile(const copy_plan &plan, char *tile, int64_t origin)
{
    const int unit_bytes = Fills ? plan.src.unit_bytes : plan.dst.unit_bytes;
    const int begin = (int)c2d_max_i64(-origin, 0);
    const int end = (int)c2d_min_i64(plan.bytes - origin, tile_bytes);
    const int whole_begin = c2d_min_i32((begin + unit_bytes - 1) & -unit_bytes, end);
    const int whole_end = c2d_max_i32(end & -unit_bytes, whole_begin);
    if (unit_bytes == 16)
        move_units<Fills, uint4>(plan, tile, origin, whole_begin, whole_end);
    else if (unit_bytes == 4)
        move_units<Fills, uint32_t>(plan, tile, origin, whole_begin, whole_end);
    move_units<Fills, uint8_t>(plan, tile, origin, begin, unit_bytes == 1 ? end : whole_begin);
    move_units<Fills, uint8_t>(plan, tile, origin, whole_end, end);
    __syncthreads();
}

__global__ void __launch_bounds__(C2D_THREADS) c2d_copy_tiles(const copy_plan plan)
{
    __shared__ uint4 tile[tile_bytes / sizeof(uint4)];
    for (int64_t number = blockIdx.x; number < plan.tiles; number += gridDim.x) {
        move_tile<true>(plan, (char *)tile, number * tile_bytes - plan.lead_in);
        move_tile<false>(plan, (char *)tile, number * tile_bytes - plan.lead_in);
    }
}

copy_side side_of(const char *data, int64_t pitch, int64_t row_bytes, int lead_in)
{
    const uint64_t breaks = pitch == row_bytes ? 0 : (uint64_t)(pitch | row_bytes | lead_in);
    const uint64_t alignment = ((uintptr_t)data - (uintptr_t)lead_in) | breaks;
    return {(char *)data, pitch - row_bytes, alignment % 16 == 0 ? 16 : alignment % 4 == 0 ? 4 : 1};
}

} // namespace

cudaError_t c2d_launch_copy_tiles(c2d_block_copy block, bool crosses_link, c2d_stream stream)
{
    const char *const packed = block.dst_pitch == block.row_bytes   ? block.dst
                               : block.src_pitch == block.row_bytes ? block.src
                                                                    : nullptr;
    copy_plan plan = {};
    plan.lead_in = (int)((uintptr_t)packed % line_bytes);
    plan.dst = side_of(block.dst, block.dst_pitch, block.row_bytes, plan.lead_in);
    plan.src = side_of(block.src, block.src_pitch, block.row_bytes, plan.lead_in);
    plan.row_bytes = c2d_make_divisor(block.row_bytes);
    plan.bytes = block.rows * block.row_bytes;
    plan.tiles = c2d_ceil_div(plan.lead_in + plan.bytes, tile_bytes);

    cudaLaunchConfig_t config = {};
    config.gridDim =
        dim3((unsigned)c2d_min_i64(plan.tiles, crosses_link ? blocks_for_link : INT32_MAX));
    config.blockDim = dim3(C2D_THREADS);
    config.stream = c2d_cuda_stream(stream);
    return cudaLaunchKernelEx(&config, c2d_copy_tiles, plan);
}

cudaError_t c2d_load_copy_kernel(void)
{
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, (const void *)c2d_copy_tiles);
}
