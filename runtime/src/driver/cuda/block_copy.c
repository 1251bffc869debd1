/* Chooses between the copy engines and a kernel, for memory that the GPU can reach. The engines
 * are preferred across the link, since they run beside other streams' kernels. */
#include "driver/cuda/calls.h"

enum {
    MANY_ROWS = 4096,     /* from here on, the engines' time for each row outweighs a launch */
    MANY_BYTES = 1 << 20, /* and from here on, their lower speed within the GPU */
    NARROW_ON_GPU = 256   /* shorter rows have too many partial packs */
};

c2d_status c2d_cuda_copy_by_engine(c2d_block_copy block, c2d_stream stream)
{
    const cudaError_t result = C2D_BESIDE_CAPTURES(
        block.rows == 1 ? cudaMemcpyAsync(block.dst, block.src, (size_t)block.row_bytes,
                                          cudaMemcpyDefault, stream)
                        : cudaMemcpy2DAsync(block.dst, (size_t)block.dst_pitch, block.src,
                                            (size_t)block.src_pitch, (size_t)block.row_bytes,
                                            (size_t)block.rows, cudaMemcpyDefault, stream));
    return c2d_cuda_status(result, "the copy");
}

typedef struct reach {
    char *address; /* for a kernel on the current GPU, or null */
    bool is_host;
} reach;

/* Registered host memory may have another address on the GPU. */
static c2d_status find_reach(const char *pointer, reach *found)
{
    int ordinal = 0;
    struct cudaPointerAttributes attributes;
    C2D_TRY(c2d_cuda_status(cudaGetDevice(&ordinal), "cudaGetDevice"));
    C2D_TRY(c2d_cuda_status(cudaPointerGetAttributes(&attributes, pointer),
                            "cudaPointerGetAttributes"));
    const bool is_elsewhere =
        attributes.type == cudaMemoryTypeUnregistered ||
        (attributes.type == cudaMemoryTypeDevice && attributes.device != ordinal);
    *found = (reach){is_elsewhere ? NULL : attributes.devicePointer,
                     attributes.type == cudaMemoryTypeHost};
    return C2D_OK;
}

/* A kernel nearly fills the link on any packed rows. The engines do better, unless rows are short
 * or end within the host's cache lines, each of which must then be read to be written. */
static bool kernel_crosses_faster(const c2d_block_copy *block, bool is_download)
{
    enum { LINE_BYTES = 64, CACHED_BYTES = 16 << 20 };
    const char *const host = is_download ? block->dst : block->src;
    const bool is_packed = (is_download ? block->dst_pitch : block->src_pitch) == block->row_bytes;
    const bool splits_lines = ((uintptr_t)host | (uint64_t)block->row_bytes) % LINE_BYTES != 0;
    const int64_t short_row = !is_packed ? 64 : splits_lines ? 4096 : 1024;
    return (block->rows >= MANY_ROWS && block->row_bytes < short_row) ||
           (is_download && is_packed && splits_lines &&
            block->rows * block->row_bytes >= CACHED_BYTES);
}

c2d_status c2d_cuda_copy_block(c2d_block_copy block, c2d_stream stream)
{
    const bool is_small = block.rows < MANY_ROWS && block.rows * block.row_bytes < MANY_BYTES;
    if (block.rows == 1 || (is_small && !c2d_is_too_far_apart(&block)))
        return c2d_cuda_copy_by_engine(block, stream);
    reach dst;
    reach src;
    C2D_TRY(find_reach(block.dst, &dst));
    C2D_TRY(find_reach(block.src, &src));
    const bool crosses_link = dst.is_host || src.is_host;
    const bool wants_kernel =
        !crosses_link || c2d_is_too_far_apart(&block) || kernel_crosses_faster(&block, dst.is_host);
    if (!wants_kernel || !dst.address || !src.address)
        return c2d_cuda_copy_by_engine(block, stream);
    block.dst = dst.address;
    block.src = src.address;
    return c2d_cuda_status(crosses_link || block.row_bytes < NARROW_ON_GPU
                               ? c2d_launch_copy_tiles(block, crosses_link, stream)
                               : c2d_launch_copy_rows(block, stream),
                           "the copy");
}

c2d_status c2d_gpu_copy_box(const c2d_box_copy *copy, c2d_stream stream)
{
    reach dst;
    reach src;
    C2D_TRY(find_reach(copy->dst, &dst));
    C2D_TRY(find_reach(copy->src, &src));
    c2d_box_copy mapped = *copy;
    mapped.dst = dst.address ? dst.address : copy->dst; /* or else it is a peer's */
    mapped.src = src.address ? src.address : copy->src;
    return c2d_launch_copy_box(&mapped, stream);
}
