// Copies between host and GPU, and the cost of a call. Here a score is the usual way's time
// divided by ours.
#include <chrono>
#include <cstring>
#include <numeric>

#include "jagged_rows.h"
#include "plain_kernels.cuh"

// Of one of `calls` calls, with its share of the wait for the last.
static double wall_milliseconds(const Action &action, int calls)
{
    const auto start = std::chrono::steady_clock::now();
    for (int k = 0; k < calls; k++)
        action();
    C2D_CUDA_CHECK(cudaDeviceSynchronize());
    const auto end = std::chrono::steady_clock::now();
    return std::chrono::duration<double, std::milli>(end - start).count() / calls;
}

// The two take turns, since the link's speed drifts by a twentieth within a second.
static void race(const Workload &work, const Action &ours, const std::string &usual_name,
                 const Action &usual, int calls = 1)
{
    const Action *const contenders[] = {&ours, &usual};
    std::vector<double> times[2];
    for (const Action *contender : contenders)
        wall_milliseconds(*contender, calls);
    for (double spent = 0; times[0].size() < 5 || (times[0].size() < 61 && spent < 1000);) {
        for (const size_t k : {times[0].size() % 2, 1 - times[0].size() % 2}) {
            times[k].push_back(wall_milliseconds(*contenders[k], calls));
            spent += times[k].back() * calls;
        }
    }
    const double mine = median_of(times[0]), theirs = median_of(times[1]);
    print_result(work.group, work.name, "ours", mine, theirs / mine);
    print_result(work.group, work.name, usual_name, theirs, 1);
}

static void expect_same(const Workload &work, const void *a, const void *b, size_t bytes)
{
    if (memcmp(a, b, bytes) != 0)
        c2d_exit_with(__FILE__, __LINE__, (work.name + ": the data did not survive").c_str());
}

static void both_ways(const std::string &what, int64_t rows, int64_t cols, bool is_pinned,
                      int calls = 1)
{
    const Workload up = {"transfers", what + ", up"}, down = {"transfers", what + ", down"};
    if (!up.is_wanted() && !down.is_wanted())
        return;
    c2d_array host[2];
    for (c2d_array &array : host)
        C2D_CHECK(is_pinned ? c2d_alloc_pinned(&array, C2D_FLOAT32, rows, cols)
                            : c2d_alloc(&array, C2D_FLOAT32, rows, cols, C2D_DENSE, C2D_CPU));
    float *const source = (float *)host[0].data, *const result = (float *)host[1].data;
    std::iota((uint32_t *)source, (uint32_t *)source + rows * cols, 1);
    const size_t width = host[0].pitch, height = (size_t)rows;
    const Array a(C2D_FLOAT32, rows, cols);
    void *const usual = a.data;
    const size_t pitch = a.pitch;

    basic_ops_arrays m = {};
    m.a = a;
    const Action upload = [&] { C2D_CHECK(basic_ops_upload_a(&m, source, 0, nullptr)); };
    const Action download = [&] { C2D_CHECK(basic_ops_download_a(&m, result, 0, nullptr)); };
    upload();
    download();
    expect_same(up, source, result, width * height);
    if (is_pinned) {
        race(up, upload, "cudaMemcpy, flat", [&] {
            C2D_CUDA_CHECK(cudaMemcpy(usual, source, width * height, cudaMemcpyHostToDevice));
        });
        race(down, download, "cudaMemcpy, flat", [&] {
            C2D_CUDA_CHECK(cudaMemcpy(result, usual, width * height, cudaMemcpyDeviceToHost));
        });
    } else {
        race(
            up, upload, "cudaMemcpy2D",
            [&] {
                C2D_CUDA_CHECK(cudaMemcpy2D(usual, pitch, source, width, width, height,
                                            cudaMemcpyHostToDevice));
            },
            calls);
        race(
            down, download, "cudaMemcpy2D",
            [&] {
                C2D_CUDA_CHECK(cudaMemcpy2D(result, width, usual, pitch, width, height,
                                            cudaMemcpyDeviceToHost));
            },
            calls);
    }
    for (c2d_array &array : host)
        C2D_CHECK(c2d_free(&array));
}

static void within_the_gpu(const std::string &what, c2d_type type, int64_t rows, int64_t cols)
{
    const Workload work = {"transfers", what + ", dense to pitched on the GPU"};
    if (!work.is_wanted())
        return;
    const Array from(type, rows, cols, C2D_DENSE), to(type, rows, cols);
    const Action ours = [&] { C2D_CHECK(c2d_copy(to, from, nullptr)); };
    ours();
    work.check(to, from);
    race(
        work, ours, "cudaMemcpy2D",
        [&] {
            C2D_CUDA_CHECK(cudaMemcpy2D(to.data, to.pitch, from.data, from.pitch, from.pitch,
                                        (size_t)rows, cudaMemcpyDeviceToDevice));
        },
        4);
}

static void separate_rows()
{
    const Workload work = {"transfers",
                           "20,000 separate rows of 400 bytes: create, upload, destroy"};
    if (!work.is_wanted())
        return;
    const size_t count = 20000, length = 100;
    std::vector<std::vector<float>> rows(count, std::vector<float>(length));
    std::vector<float *> table, on_gpu(count);
    for (std::vector<float> &row : rows) {
        std::iota(row.begin(), row.end(), (float)table.size());
        table.push_back(row.data());
    }
    const std::vector<int64_t> lengths(count, length);
    const jagged_rows_dims dims = {count, lengths.data()};
    const auto ours = [&](float *result) {
        jagged_rows_arrays m;
        C2D_CHECK(jagged_rows_create(&m, &dims, C2D_CUDA));
        C2D_CHECK(jagged_rows_upload_rows_data(&m, table.data(), nullptr));
        if (result)
            C2D_CHECK(jagged_rows_download_data(&m, result, nullptr));
        jagged_rows_destroy(&m);
    };
    std::vector<float> result(count * length);
    ours(result.data());
    for (size_t i = 0; i < count; i++)
        expect_same(work, table[i], &result[i * length], length * sizeof(float));
    race(
        work, [&] { ours(nullptr); }, "cudaMalloc and cudaMemcpy a row",
        [&] {
            for (size_t i = 0; i < count; i++) {
                C2D_CUDA_CHECK(cudaMalloc(&on_gpu[i], length * sizeof(float)));
                C2D_CUDA_CHECK(cudaMemcpy(on_gpu[i], table[i], length * sizeof(float),
                                          cudaMemcpyHostToDevice));
            }
            for (float *row : on_gpu)
                C2D_CUDA_CHECK(cudaFree(row));
        });
}

static __global__ void bare_add(const float4 *a, const float4 *b, float4 *c)
{
    const unsigned k = blockIdx.x * blockDim.x + threadIdx.x;
    c[k] = {a[k].x + b[k].x, a[k].y + b[k].y, a[k].z + b[k].z, a[k].w + b[k].w};
}

// With many windows, no call has the views of a recent one, so each is checked in full.
static void small_ops(const std::string &what, int windows)
{
    const Workload work = {"transfers", "each of a chain of 256 x 256 adds, " + what};
    if (!work.is_wanted())
        return;
    const int64_t rows = 256 + windows - 1;
    const Array a(C2D_FLOAT32, rows, 256), b(C2D_FLOAT32, rows, 256), c(C2D_FLOAT32, rows, 256);
    cudaStream_t stream;
    C2D_CUDA_CHECK(cudaStreamCreate(&stream));
    basic_ops_arrays m = {};
    m.a = a, m.b = b, m.c = c;
    int64_t step = 0;
    const auto move_on = [&] {
        std::swap(m.a, m.c);
        if (windows > 1)
            m.b = c2d_wrap(C2D_ROW(float, b, step++ % windows), C2D_FLOAT32, 256, 256, 0, C2D_CUDA);
    };
    m.a.rows = m.b.rows = m.c.rows = 256;
    race(
        work,
        [&] {
            C2D_CHECK(basic_ops_add_f32(&m, stream));
            move_on();
        },
        "a bare launch",
        [&] {
            bare_add<<<64, 256, 0, stream>>>((float4 *)m.a.data, (float4 *)m.b.data,
                                             (float4 *)m.c.data);
            move_on();
        },
        2000);
    C2D_CUDA_CHECK(cudaStreamDestroy(stream));
}

void bench_transfers()
{
    both_ways("512 MiB, pageable", 16384, 8191, false);
    both_ways("512 MiB, pinned", 16384, 8191, true);
    both_ways("1,048,576 rows of 260 bytes, pinned", 1 << 20, 65, true);
    both_ways("2,097,152 rows of 12 bytes", 1 << 21, 3, false);
    both_ways("1080 x 1919 floats, pageable", 1080, 1919, false, 3);
    both_ways("512 x 1000 floats, pageable", 512, 1000, false, 10);
    both_ways("256 x 256 floats, pageable", 256, 256, false, 50);
    both_ways("64 x 63 floats, pageable", 64, 63, false, 100);
    both_ways("1 x 16 floats, pageable", 1, 16, false, 200);
    within_the_gpu("16384 x 8191 floats", C2D_FLOAT32, 16384, 8191);
    within_the_gpu("1,048,576 x 301 bytes", C2D_UINT8, 1 << 20, 301);
    separate_rows();
    small_ops("the same arrays", 1);
    small_ops("a new window each time", 2000);
}
