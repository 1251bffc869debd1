#include "harness.cuh"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>

static std::vector<std::string> filters;
static double copy_bytes_per_millisecond;

static __global__ void fill_kernel(uint32_t *words, size_t count, uint32_t seed, uint32_t keep,
                                   uint32_t set)
{
    const size_t k = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    uint32_t bits = ((uint32_t)k + seed) * 0x9e3779b1;
    bits = (bits ^ bits >> 16) * 0x85ebca6b;
    if (k < count)
        words[k] = ((bits ^ bits >> 13) & keep) | set;
}

static void fill(c2d_array array, size_t bytes)
{
    static uint32_t seed;
    const c2d_type type = c2d_scalar_type(array.type);
    const uint32_t keep = type == C2D_FLOAT16   ? 0x03ff03ff
                          : type == C2D_FLOAT32 ? 0x007fffff
                          : type == C2D_FLOAT64 ? 0x000fffff
                                                : ~0U;
    const uint32_t set = type == C2D_FLOAT16   ? 0x38003800
                         : type == C2D_FLOAT32 ? 0x3f000000
                         : type == C2D_FLOAT64 ? 0x3fe00000
                                               : 0;
    fill_kernel<<<(unsigned)(bytes / 1024 + 1), 256>>>((uint32_t *)array.data, bytes / 4,
                                                       seed += 0x3243f6a9, keep, set);
}

Array::Array(c2d_type type, int64_t rows, int64_t cols, c2d_layout layout)
{
    C2D_CHECK(c2d_alloc(this, type, rows, cols, layout, C2D_CUDA));
    fill(*this, pitch * (size_t)rows);
}

Array::Array(c2d_type type, const c2d_offsets *structure)
{
    C2D_CHECK(c2d_alloc_jagged(this, type, structure));
    fill(*this, (size_t)c2d_offsets_total(structure) * c2d_type_size(type));
}

Array::~Array() { C2D_CHECK(c2d_free(this)); }

c2d_array Array::window(int64_t col, int64_t width) const
{
    c2d_array view;
    C2D_CHECK(c2d_window(&view, *this, 0, col, rows, width));
    return view;
}

c2d_array Array::bottom_up() const
{
    const int64_t sizes[] = {1, rows, cols};
    const int64_t strides[] = {0, -(int64_t)pitch, (int64_t)c2d_type_size(type)};
    return c2d_wrap_strided(C2D_ROW(char, *this, rows - 1), type, sizes, strides, device);
}

Rows::Rows(Lengths lengths, int64_t values, int64_t first)
{
    std::mt19937_64 random(1);
    std::vector<int64_t> offsets = {first};
    while (offsets.back() - first < values) {
        const uint64_t bits = random();
        const double uniform = (double)((bits >> 11) + 1) * 0x1p-53;
        const int64_t length =
            lengths == Lengths::to_8     ? (int64_t)(bits % 9)
            : lengths == Lengths::to_10  ? (int64_t)(bits % 11)
            : lengths == Lengths::to_500 ? (int64_t)(bits % 501)
            : lengths == Lengths::pareto ? (int64_t)std::min(4e6, 4 * std::pow(uniform, -1 / 1.1))
            : lengths == Lengths::to_200 || uniform < 0.01 ? (int64_t)(bits % 201)
                                                           : 0;
        offsets.push_back(offsets.back() + length);
    }
    count = (int64_t)offsets.size() - 1;
    total = offsets.back() - first;
    C2D_CHECK(
        c2d_offsets_from_csr(&structure, offsets.data(), C2D_INT64, count, C2D_CUDA, nullptr));
}

Rows::~Rows() { C2D_CHECK(c2d_offsets_free(structure)); }

double median_of(std::vector<double> values)
{
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

double gpu_milliseconds(const Action &action)
{
    cudaEvent_t start, stop;
    C2D_CUDA_CHECK(cudaEventCreate(&start));
    C2D_CUDA_CHECK(cudaEventCreate(&stop));
    std::vector<double> times;
    // Slow contenders get fewer samples.
    for (double spent = 0; times.size() < 15 && spent < 6; spent += times.back()) {
        action(); // keeps the GPU busy while the timed calls are queued
        C2D_CUDA_CHECK(cudaEventRecord(start));
        action();
        action();
        C2D_CUDA_CHECK(cudaEventRecord(stop));
        C2D_CUDA_CHECK(cudaEventSynchronize(stop));
        float milliseconds = 0;
        C2D_CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
        times.push_back(milliseconds / 2.0);
    }
    C2D_CUDA_CHECK(cudaGetLastError());
    C2D_CUDA_CHECK(cudaEventDestroy(start));
    C2D_CUDA_CHECK(cudaEventDestroy(stop));
    return median_of(times);
}

void print_result(const std::string &group, const std::string &name, const std::string &contender,
                  double milliseconds, double score)
{
    printf("%s\t%s\t%s\t%.6f\t%.3f\n", group.c_str(), name.c_str(), contender.c_str(), milliseconds,
           score);
    fflush(stdout);
}

bool Workload::is_wanted() const
{
    const std::string title = group + " " + name;
    return filters.empty() ||
           std::any_of(filters.begin(), filters.end(), [&](const std::string &filter) {
               return title.find(filter) != std::string::npos;
           });
}

void Workload::time(const std::string &contender, const Action &action) const
{
    const double milliseconds = gpu_milliseconds(action);
    print_result(group, name, contender, milliseconds,
                 bytes / milliseconds / copy_bytes_per_millisecond);
}

static __device__ double scalar_at(const char *row, int64_t k, c2d_type type)
{
    return type == C2D_UINT8     ? ((const uint8_t *)row)[k]
           : type == C2D_FLOAT16 ? __half2float(((const __half *)row)[k])
           : type == C2D_INT32   ? (double)((const int32_t *)row)[k]
           : type == C2D_INT64   ? (double)((const int64_t *)row)[k]
           : type == C2D_FLOAT32 ? ((const float *)row)[k]
                                 : ((const double *)row)[k];
}

static __device__ unsigned long long mismatches;

// `width` scalars in each row. A jagged array is taken as one row.
static __global__ void compare_kernel(c2d_array found, c2d_array expected, int64_t width,
                                      int64_t count, double tolerance, double margin)
{
    const int64_t k = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (k >= count)
        return;
    const double a =
        scalar_at(C2D_ROW(char, found, k / width), k % width, c2d_scalar_type(found.type));
    const double b =
        scalar_at(C2D_ROW(char, expected, k / width), k % width, c2d_scalar_type(found.type));
    if (!(fabs(a - b) <= tolerance * fabs(b) + margin))
        atomicAdd(&mismatches, 1);
}

static unsigned long long count_wrong(c2d_array found, c2d_array expected, double tolerance,
                                      double margin)
{
    const int64_t width = found.structure ? c2d_offsets_total(found.structure)
                                          : found.cols * c2d_channel_count(found.type);
    const int64_t count = found.structure ? width : found.rows * width;
    unsigned long long wrong = 0;
    C2D_CUDA_CHECK(cudaMemcpyToSymbol(mismatches, &wrong, sizeof wrong));
    compare_kernel<<<(unsigned)(count / 256 + 1), 256>>>(found, expected, width, count, tolerance,
                                                         margin);
    C2D_CUDA_CHECK(cudaMemcpyFromSymbol(&wrong, mismatches, sizeof wrong));
    return wrong;
}

void Workload::check(c2d_array found, c2d_array expected, double tolerance) const
{
    if (const unsigned long long wrong = count_wrong(found, expected, tolerance, 0)) {
        fprintf(stderr, "%s: %llu values are wrong\n", name.c_str(), wrong);
        exit(EXIT_FAILURE);
    }
}

void Workload::time_peer(const std::string &peer, const Action &action, c2d_array found,
                         c2d_array expected) const
{
    if (!action)
        return;
    const int64_t last_row = found.structure ? c2d_offsets_total(found.structure) : found.cols;
    const size_t before_it = found.structure ? 0 : (size_t)(found.rows - 1) * found.pitch;
    C2D_CUDA_CHECK(
        cudaMemsetAsync(found.data, 0, before_it + (size_t)last_row * c2d_type_size(found.type)));
    action();
    const double margin = found.type == C2D_UINT8 ? 1 : 0; // it may round differently
    if (const unsigned long long wrong = count_wrong(found, expected, 1e-5, margin))
        fprintf(stderr, "left out %s on '%s': %llu values are wrong\n", peer.c_str(), name.c_str(),
                wrong);
    else
        time(peer, action);
}

static void measure_copy()
{
    const size_t bytes = 1 << 30;
    const Array from(C2D_UINT8, 1, bytes), to(C2D_UINT8, 1, bytes);
    const Action copy = [&] {
        C2D_CUDA_CHECK(cudaMemcpyAsync(to.data, from.data, bytes, cudaMemcpyDeviceToDevice));
    };
    gpu_milliseconds(copy); // while the clocks rise
    const double milliseconds = gpu_milliseconds(copy);
    copy_bytes_per_millisecond = 2.0 * bytes / milliseconds;
    print_result("device", c2d_device_name(C2D_CUDA), "copy GB/s", milliseconds,
                 copy_bytes_per_millisecond / 1e6);
}

// Each argument is text to look for in a workload's group and name. With none, all are run.
int main(int argc, char **argv)
{
    c2d_device device = C2D_CUDA;
    if (c2d_resolve_device(&device, device) != C2D_OK)
        return 0; // with no results, which run.py reports
    filters.assign(argv + 1, argv + argc);
    measure_copy();
    bench_elementwise();
    bench_jagged();
    bench_images();
    bench_reductions();
    bench_scans_and_filters();
    bench_transfers();
    bench_sweep();
    return 0;
}
