/* Machines and failures that only the stand-in can play. */
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <math.h>
#include <stdlib.h>

#include "arrays.h"
#include "boxes.h"
#include "cases.h"
#include "heat_steps.h"
#include "layer_norm.h"
#include "routines.h"
#include "windows.h"

static float sum_of_ones(int64_t rows, int64_t cols, cudaStream_t stream)
{
    float *const ones = host_memory(rows * cols, sizeof *ones);
    for (int64_t k = 0; k < rows * cols; k++)
        ones[k] = 1;
    const cases_arrays m = {.f = pitched(C2D_FLOAT32, rows, cols, ones),
                            .total = pitched(C2D_FLOAT32, 1, 1, NULL)};
    C2D_CHECK(cases_sum_all(&m, stream));
    return *(float *)fetch(m.total);
}

TEST(a_gpu_without_memory_pools_reduces)
{
    standin_machine.has_pools = false;
    EXPECT_EQUAL(sum_of_ones(30, 200, NULL), 6000);
    standin_machine.has_pools = true;
}

static void normalise_long_rows(int64_t longest)
{
    for (int64_t cols = 10000; cols <= longest; cols *= 2) {
        float *const signs = host_memory(cols, sizeof *signs);
        for (int64_t j = 0; j < cols; j++)
            signs[j] = j % 2 ? -1.0f : 1.0f;
        const c2d_array row = pitched(C2D_FLOAT32, 1, cols, signs);
        const layer_norm_arrays m = {
            .x = row, .gamma = row, .beta = row, .y = pitched(C2D_FLOAT32, 1, cols, NULL)};
        C2D_CHECK(layer_norm_forward(&m, 0, NULL));
        const float *const y = fetch(m.y);
        for (int64_t j = 0; j < cols; j++)
            EXPECT_NEAR(y[j], 1 + signs[j], 1e-6);
    }
}

TEST(a_gpu_with_little_shared_memory_and_no_clusters_takes_long_rows)
{
    standin_machine.is_turing = true;
    normalise_long_rows(40000);
    standin_machine.is_turing = false;
}

TEST(a_part_of_a_gpu_that_holds_only_small_clusters_takes_long_rows)
{
    standin_machine.is_partition = true;
    normalise_long_rows(160000);
    standin_machine.is_partition = false;
}

TEST(many_multiprocessors_share_a_few_long_sums)
{
    enum { H = 60001, W = 3 };
    static float x[H][W];
    float expected[W][W] = {0};
    EACH_ELEMENT (k, j, H, W)
        x[k][j] = (float)random_below(200);
    EACH_ELEMENT (k, pair, H, W * W)
        expected[pair / W][pair % W] += fminf(x[k][pair / W], x[k][pair % W]);
    standin_machine.more_multiprocessors = 20;
    const boxes_arrays m = {.x = pitched(C2D_FLOAT32, H, W, x),
                            .z = pitched(C2D_FLOAT32, W, W, NULL)};
    C2D_CHECK(boxes_overlaps(&m, NULL));
    standin_machine.more_multiprocessors = 0;
    const float *const z = fetch(m.z);
    EACH_ELEMENT (i, j, W, W)
        EXPECT_EQUAL(z[i * W + j], expected[i][j]);
}

TEST(a_gpu_with_little_shared_memory_takes_wide_windows)
{
    standin_machine.is_turing = true;
    const windows_arrays m = {.a = pitched(C2D_UINT8, 1, 1, (uint8_t[]){2}),
                              .sums = pitched(C2D_INT32, 1, 1, NULL)};
    for (int radius = 50; radius <= 150; radius += 100) {
        C2D_CHECK(windows_box(&m, radius, radius, NULL));
        EXPECT_EQUAL(*(int32_t *)fetch(m.sums), 2 * (2 * radius + 1) * (2 * radius + 1));
    }
    standin_machine.is_turing = false;
}

TEST(a_gpu_with_little_shared_memory_takes_several_steps_in_a_pass)
{
    enum { H = 150, W = 270, STEPS = 9 };
    standin_machine.is_turing = true;
    const float *const first = random_floats(H * W);
    const routines_arrays m = {.u = pitched(C2D_FLOAT32, H, W, first)};
    C2D_CHECK(routines_diffuse(&m, STEPS, 0.25f, NULL));
    const float *const found = fetch(m.u), *const expected =
                                               after_heat_steps(first, H, W, STEPS, 0.25f);
    for (int k = 0; k < H * W; k++)
        EXPECT_EQUAL(found[k], expected[k]);
    standin_machine.is_turing = false;
}

TEST(memory_of_another_gpu_is_refused_unless_it_is_a_peer)
{
    standin_machine.gpus = 3;
    C2D_CUDA_CHECK(cudaSetDevice(2));
    const c2d_array far = pitched(C2D_UINT8, 2, 3, NULL);
    const c2d_offsets *const far_rows = rows_of((int64_t[]){1, 2}, 2);
    C2D_CUDA_CHECK(cudaSetDevice(1));
    const c2d_array x =
        c2d_wrap_jagged(pitched(C2D_FLOAT32, 1, 3, NULL).data, C2D_FLOAT32, far_rows);
    const char *const message = "'a' is on GPU 2, but this thread's current GPU is 1";
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, message, cases_bump(&(cases_arrays){.a = far}, NULL));
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, message,
                   cases_bump(&(cases_arrays){.a = window(far, 1, 1, 1, 1)}, NULL));
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "the row structure: 'x' is on GPU 2",
                   cases_locate(&(cases_arrays){.x = x, .y = x}, NULL));
    standin_machine.are_peers = true;
    C2D_CHECK(cases_bump(&(cases_arrays){.a = far}, NULL));
    EXPECT_EQUAL(*(uint8_t *)fetch(far), 1);
    standin_machine = (StandinMachine){.gpus = 1, .has_pools = true};
    C2D_CUDA_CHECK(cudaSetDevice(0));
}

TEST(only_a_missing_gpu_lets_auto_choose_the_cpu)
{
    c2d_device chosen = C2D_AUTO;
    c2d_array pinned;
    unsetenv("CUDA2D_DEVICE");
    for (long nth = 1; nth <= 2; nth++) {
        standin_fail_call(nth, cudaErrorMemoryAllocation);
        EXPECT_REFUSAL(C2D_ERROR_MEMORY, "out of memory", c2d_resolve_device(&chosen, C2D_AUTO));
        standin_fail_call(nth, cudaErrorMemoryAllocation);
        EXPECT_REFUSAL(C2D_ERROR_MEMORY, "out of memory",
                       c2d_alloc_pinned(&pinned, C2D_UINT8, 1, 1));
        standin_fail_call(nth, cudaErrorECCUncorrectable);
        EXPECT_REFUSAL(C2D_ERROR_CUDA, "ruined", c2d_resolve_device(&chosen, C2D_AUTO));
    }
    standin_fail_call(1, cudaErrorInsufficientDriver);
    C2D_CHECK(c2d_resolve_device(&chosen, C2D_AUTO));
    EXPECT(chosen == C2D_CPU);
}

TEST(each_error_that_ruins_the_context_says_so)
{
    /* Those of which CUDA 13.0's driver_types.h says that the process must be relaunched. */
    static const int lasting[] = {226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911};
    for (int k = 0; k < COUNT(lasting); k++) {
        standin_fail_call(1, (cudaError_t)lasting[k]);
        EXPECT_REFUSAL(C2D_ERROR_CUDA, "has ruined the CUDA context", c2d_sync(NULL));
    }
}

TEST(a_threaded_upload_keeps_the_callers_context)
{
    static char own;
    CUcontext context = NULL;
    cuCtxSetCurrent((CUcontext)&own);
    pitched(C2D_UINT8, 1, 8 << 20, host_memory(8, 1 << 20));
    cuCtxGetCurrent(&context);
    EXPECT(context == (CUcontext)&own);
    cuCtxSetCurrent(NULL);
}

/* The stand-in ends the program at a call that CUDA forbids during a capture. */
TEST(nothing_spoils_a_capture_on_another_stream)
{
    cudaStream_t captured = (cudaStream_t)host_memory(1, 1);
    cudaGraph_t graph = NULL;
    c2d_array pinned;
    C2D_CUDA_CHECK(cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal));
    EXPECT_EQUAL(sum_of_ones(2000, 1000, cudaStreamPerThread), 2000000);
    rows_of((int64_t[]){1, 2}, 2);
    C2D_CHECK(c2d_alloc_pinned(&pinned, C2D_UINT8, 1, 1));
    C2D_CHECK(c2d_free(&pinned));
    release_test_arrays();
    C2D_CUDA_CHECK(cudaStreamEndCapture(captured, &graph));
    C2D_CUDA_CHECK(cudaGraphDestroy(graph));
}

static cudaGraph_t capture_sums(const cases_arrays *m, int count)
{
    static char stream;
    cudaGraph_t graph = NULL;
    C2D_CUDA_CHECK(cudaStreamBeginCapture((cudaStream_t)&stream, cudaStreamCaptureModeGlobal));
    for (int k = 0; k < count; k++)
        C2D_CHECK(cases_sum_all(m, (cudaStream_t)&stream));
    C2D_CUDA_CHECK(cudaStreamEndCapture((cudaStream_t)&stream, &graph));
    return graph;
}

TEST(a_graph_keeps_one_share_of_scratch_memory_while_it_lives)
{
    const cases_arrays m = {.f = pitched(C2D_FLOAT32, 3, 5, NULL),
                            .total = pitched(C2D_FLOAT32, 1, 1, NULL)};
    const long before = standin_live_objects();
    cudaGraph_t first = capture_sums(&m, 1);
    const long share = standin_live_objects() - before;
    cudaGraph_t second = capture_sums(&m, 20);
    EXPECT(share > 0 && standin_live_objects() == before + 2 * share);
    C2D_CUDA_CHECK(cudaGraphDestroy(first));
    C2D_CUDA_CHECK(cudaGraphDestroy(capture_sums(&m, 1)));
    EXPECT_EQUAL(standin_live_objects(), before + 2 * share);
    C2D_CUDA_CHECK(cudaGraphDestroy(second));
}
