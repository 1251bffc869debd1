// Beside the user's own CUDA code: contexts, programmatic launches and per-thread default streams.
// These need a real GPU.
#include <cuda.h>
#include <dlfcn.h>

#include <thread>

extern "C" {
#include "arrays.h"
}
#include "cases.h"
#include "dawdle.h" // its kernels are compiled with --default-stream per-thread

#define DRIVER(function) ((decltype(function) *)driver_function(VERSIONED_NAME(function)))
#define VERSIONED_NAME(function) #function

static void *driver_function(const char *name)
{
    return dlsym(dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD), name);
}

TEST(a_context_of_the_users_stays_current_and_is_used)
{
    constexpr int rows = 4096, cols = 2048;
    CUcontext own = nullptr, current = nullptr;
    const auto create =
        (CUresult(*)(CUcontext *, unsigned, CUdevice))driver_function("cuCtxCreate_v2");
    EXPECT(create(&own, 0, 0) == CUDA_SUCCESS);
    const uint8_t *const sent = random_bytes(rows * cols);
    cases_arrays m = {};
    m.a = pitched(C2D_UINT8, rows, cols, sent);
    C2D_CHECK(cases_bump(&m, nullptr));
    const uint8_t *const found = (uint8_t *)fetch(m.a);
    for (int k = 0; k < rows * cols; k++)
        EXPECT(found[k] == (uint8_t)(sent[k] + 1));
    EXPECT(DRIVER(cuCtxGetCurrent)(&current) == CUDA_SUCCESS && current == own);
    release_test_arrays();
    EXPECT(DRIVER(cuCtxDestroy)(own) == CUDA_SUCCESS);
}

static dawdle_arrays zeros()
{
    dawdle_arrays m = {};
    m.count = pitched(C2D_FLOAT32, 1, 1, nullptr);
    C2D_CHECK(dawdle_slowly_add(&m, 0, nullptr)); // loading a kernel would wait for the others
    C2D_CHECK(dawdle_twice(&m, nullptr));
    C2D_CUDA_CHECK(cudaDeviceSynchronize());
    return m;
}

constexpr int slow = 50000;

static __global__ void read_before_waiting(const volatile float *count, float *seen)
{
    *seen = *count;
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
}

TEST(a_programmatic_launch_overlaps_only_the_last_op)
{
    const dawdle_arrays first = zeros(), second = zeros(), seen = zeros();
    cudaLaunchAttribute overlap = {};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config = {dim3(1), dim3(1), 0, cudaStreamPerThread, &overlap, 1};
    for (int round = 1; round <= 4; round++) {
        C2D_CHECK(dawdle_slowly_add(&first, slow, config.stream));
        C2D_CHECK(dawdle_twice(&second, config.stream));
        C2D_CUDA_CHECK(cudaLaunchKernelEx(&config, read_before_waiting,
                                          (const volatile float *)first.count.data,
                                          (float *)seen.count.data));
        EXPECT_EQUAL(*(float *)fetch(seen.count), round * slow);
    }
}

TEST(null_is_the_legacy_stream_whatever_nvcc_was_told)
{
    const dawdle_arrays m = zeros();
    C2D_CHECK(dawdle_slowly_add(&m, slow, nullptr));
    std::thread([&] { C2D_CHECK(dawdle_twice(&m, nullptr)); }).join();
    EXPECT_EQUAL(*(float *)fetch(m.count), 2 * slow);
}

TEST(a_stream_awaits_another)
{
    const dawdle_arrays m = zeros();
    cudaStream_t streams[2];
    for (cudaStream_t &stream : streams)
        C2D_CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    C2D_CHECK(dawdle_slowly_add(&m, slow, streams[0]));
    C2D_CHECK(c2d_await(streams[1], streams[0]));
    C2D_CHECK(dawdle_twice(&m, streams[1]));
    C2D_CUDA_CHECK(cudaDeviceSynchronize());
    EXPECT_EQUAL(*(float *)fetch(m.count), 2 * slow);
    for (cudaStream_t stream : streams)
        C2D_CUDA_CHECK(cudaStreamDestroy(stream));
}
