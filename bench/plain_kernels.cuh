// The kernels that tutorials teach, which share no code with ours. They are the baseline, and
// their results are what ours are checked against.
#ifndef BENCH_PLAIN_KERNELS_CUH
#define BENCH_PLAIN_KERNELS_CUH

#include <algorithm>

#include "harness.cuh"

template <class T> struct Pitched {
    char *data;
    size_t pitch;
    int rows, cols;

    explicit Pitched(c2d_array array)
        : data((char *)array.data), pitch(array.pitch), rows((int)array.rows), cols((int)array.cols)
    {
    }
    __device__ T &operator()(int i, int j) const { return ((T *)(data + i * pitch))[j]; }
    __device__ T clamped(int i, int j) const
    {
        return (*this)(min(max(i, 0), rows - 1), min(max(j, 0), cols - 1));
    }
};

template <class Body> __global__ void element_kernel(int rows, int cols, Body body)
{
    const int j = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = blockIdx.y * blockDim.y + threadIdx.y; i < rows && j < cols;
         i += gridDim.y * blockDim.y)
        body(i, j);
}

// A thread for each element, in blocks of 32 x 8.
template <class Body> Action each_element(c2d_array shape, Body body)
{
    const dim3 grid((unsigned)(shape.cols + 31) / 32,
                    (unsigned)std::min<int64_t>((shape.rows + 7) / 8, 65535));
    return [=] { element_kernel<<<grid, dim3(32, 8)>>>((int)shape.rows, (int)shape.cols, body); };
}

template <class Body> __global__ void row_kernel(int64_t rows, Body body)
{
    const int64_t i = ((int64_t)blockIdx.x * blockDim.x + threadIdx.x) / 32;
    if (i < rows)
        body(i, (int)threadIdx.x % 32);
}

// A warp for each row.
template <class Body> Action each_row(int64_t rows, Body body)
{
    return [=] { row_kernel<<<(unsigned)(rows + 7) / 8, 256>>>(rows, body); };
}

inline __device__ double warp_sum(double value)
{
    for (int bit = 16; bit; bit /= 2)
        value += __shfl_xor_sync(~0U, value, bit);
    return value;
}

inline Action tutorial_row_sums(c2d_array values, c2d_array sums)
{
    return each_row(values.rows, [=] __device__(int64_t i, int lane) {
        const float *const row = C2D_ROW(float, values, i);
        double sum = 0;
        for (int64_t j = lane, length = C2D_ROW_LENGTH(values, i); j < length; j += 32)
            sum += row[j];
        sum = warp_sum(sum);
        if (lane == 0)
            *C2D_ROW(float, sums, i) = (float)sum;
    });
}

// Checks `ours` against `tutorial`, and then times both.
inline void contest(const Workload &work, const Action &ours, c2d_array found,
                    const Action &tutorial, c2d_array expected, double tolerance = 0)
{
    ours();
    tutorial();
    work.check(found, expected, tolerance);
    work.time("ours", ours);
    work.time("tutorial", tutorial);
}

#define OURS(op, ...)                                                                              \
    [&] {                                                                                          \
        basic_ops_arrays m = {};                                                                   \
        __VA_ARGS__;                                                                               \
        C2D_CHECK(basic_ops_##op(&m, nullptr));                                                    \
    }

#endif
