// Stores for a warp whose threads each have a run of their own row. They swap the runs' parts
// through shared memory, so that neighbouring threads store neighbouring bytes.
#ifndef C2D_BLOCK_SWAP_CUH
#define C2D_BLOCK_SWAP_CUH

#include "cuda2d/thread/bytes.cuh"

template <int Units> struct c2d_swap_buffer {
    uint4 units[C2D_WARP][Units | 1]; // an odd stride keeps the threads in different banks
    char *runs[C2D_WARP];
};

// All arrays with runs of this length share it.
template <int Units, int Threads> C2D_DEVICE c2d_swap_buffer<Units> &c2d_swap_buffer_of_warp()
{
    __shared__ c2d_swap_buffer<Units> buffers[Threads / C2D_WARP];
    return buffers[threadIdx.x / C2D_WARP];
}

// The whole warp calls this, in a block of `Threads`. Each `run` is aligned to 16 bytes.
template <int Threads, int Bytes>
C2D_DEVICE void c2d_write_together(char *run, const c2d_bytes<Bytes> &packed)
{
    constexpr unsigned units = Bytes / 16;
    c2d_swap_buffer<units> &buffer = c2d_swap_buffer_of_warp<units, Threads>();
    const unsigned lane = threadIdx.x % C2D_WARP;
    buffer.runs[lane] = run;
    c2d_write_aligned((char *)buffer.units[lane], packed);
    __syncwarp();
    C2D_UNROLL
    for (unsigned k = 0; k < units; k++) {
        const unsigned owner = (k * C2D_WARP + lane) / units, unit = (k * C2D_WARP + lane) % units;
        c2d_write_aligned(buffer.runs[owner] + 16 * unit,
                          c2d_read_aligned<16>((const char *)&buffer.units[owner][unit]));
    }
    __syncwarp();
}

#endif
