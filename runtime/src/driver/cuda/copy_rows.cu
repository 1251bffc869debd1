// Copies wide rows within the GPU as a generated kernel would, in packs that are aligned to the
// destination. The copy engines reach about half of the memory's speed on them.
#include "cuda2d/thread/place.cuh"
#include "driver/cuda/own_launch.cuh"

namespace {

__host__ C2D_DEVICE c2d_view view_of_bytes(char *data, int64_t bytes)
{
    c2d_view view = {};
    view.data = data;
    view.begin = (intptr_t)data, view.end = view.begin + bytes;
    return view;
}

constexpr int packs = 2, pack_bytes = 16;

C2D_DEVICE void copy_packs(const c2d_view &dst, const c2d_view &src,
                           const c2d_place<packs, pack_bytes> &at)
{
    const auto bytes =
        c2d_load<uint8_t>(at, src, [&](int64_t i, int64_t j) { return i * src.pitch + j; });
    auto copies = c2d_room_for<uint8_t>(at);
    C2D_UNROLL
    for (int nth = 0; nth < at.size; nth++)
        copies.values[nth] = bytes[nth];
    at.store(
        dst, [&](int64_t i, int64_t j) { return i * dst.pitch + j; }, copies);
}

__global__ void __launch_bounds__(C2D_THREADS)
    c2d_copy_rows(const c2d_view dst, const c2d_view src, const c2d_divisor per_row)
{
    c2d_place<packs, pack_bytes> at = {};
    C2D_UNROLL
    for (int p = 0; p < packs; p++) {
        const int64_t number = ((int64_t)blockIdx.x * packs + p) * C2D_THREADS + threadIdx.x;
        const int64_t row = c2d_divide(number, per_row);
        const int64_t lead_in =
            (int64_t)(((uintptr_t)dst.data + (uint64_t)(row * dst.pitch)) % pack_bytes);
        if (row < dst.rows)
            at.spots[p] = c2d_spot_at<pack_bytes>(
                row, (number - row * per_row.value) * pack_bytes - lead_in, dst.cols, dst.cols);
    }
    copy_packs(dst, src, at);
}

constexpr int tile_bytes = packs * C2D_THREADS * pack_bytes;

// A reserved structure's values, as one row of bytes.
__global__ void __launch_bounds__(C2D_THREADS)
    c2d_copy_values(char *dst, const char *src, int64_t element_bytes, const c2d_row_counts *latest)
{
    c2d_await_earlier_kernels();
    const int64_t skipped = latest->first * element_bytes, bytes = latest->total * element_bytes;
    const c2d_view to = view_of_bytes(dst + skipped, bytes);
    const c2d_view from = view_of_bytes((char *)src + skipped, bytes);
    const int64_t lead_in = (int64_t)((uintptr_t)to.data % pack_bytes);
    for (int64_t start = (int64_t)blockIdx.x * tile_bytes - lead_in; start < bytes;
         start += (int64_t)gridDim.x * tile_bytes) {
        c2d_place<packs, pack_bytes> at;
        C2D_UNROLL
        for (int p = 0; p < packs; p++)
            at.spots[p] = c2d_spot_at<pack_bytes>(
                0, start + (p * C2D_THREADS + (int)threadIdx.x) * pack_bytes, bytes, bytes);
        copy_packs(to, from, at);
    }
}

c2d_view view_of(const char *data, int64_t pitch, const c2d_block_copy &block)
{
    c2d_view view = view_of_bytes((char *)data, (block.rows - 1) * pitch + block.row_bytes);
    view.pitch = pitch;
    view.rows = block.rows;
    view.cols = block.row_bytes;
    return view;
}

} // namespace

cudaError_t c2d_launch_copy_rows(c2d_block_copy block, c2d_stream stream)
{
    const bool is_aligned = ((uintptr_t)block.dst | (uint64_t)block.dst_pitch) % pack_bytes == 0;
    const int64_t per_row = c2d_ceil_div(block.row_bytes, pack_bytes) + (is_aligned ? 0 : 1);
    cudaLaunchConfig_t config = {};
    config.gridDim = dim3((unsigned)c2d_ceil_div(block.rows * per_row, packs * C2D_THREADS));
    config.blockDim = dim3(C2D_THREADS);
    config.stream = c2d_cuda_stream(stream);
    return cudaLaunchKernelEx(&config, c2d_copy_rows, view_of(block.dst, block.dst_pitch, block),
                              view_of(block.src, block.src_pitch, block),
                              c2d_make_divisor(per_row));
}

c2d_status c2d_gpu_copy_values(char *dst, const char *src, int64_t element_bytes,
                               const c2d_extent *extent, c2d_stream stream)
{
    return c2d_launch_own(c2d_copy_values, {extent->bounds.total * element_bytes / tile_bytes + 1},
                          extent, stream, dst, src, element_bytes, extent->latest);
}
