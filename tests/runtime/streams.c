/* Non-blocking streams and graphs, which need a real GPU. */
#include <cuda_runtime_api.h>
#include <string.h>
#include <time.h>

#include "arrays.h"
#include "cases.h"

static cudaStream_t new_stream(void)
{
    cudaStream_t stream = NULL;
    C2D_CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

/* The graph is captured before anything else has used scratch memory. */
TEST(a_graph_replays_copies_ops_and_reductions)
{
    enum { H = 5000, W = 7 };
    c2d_array in;
    c2d_array out;
    C2D_CHECK(c2d_alloc_pinned(&in, C2D_FLOAT32, H, W));
    C2D_CHECK(c2d_alloc_pinned(&out, C2D_FLOAT32, 1, 1));
    const c2d_array f = pitched(C2D_FLOAT32, H, W, NULL);
    const cases_arrays m = {.f = f, .g = f, .h = f, .total = pitched(C2D_FLOAT32, 1, 1, NULL)};
    cudaStream_t stream = new_stream();
    cudaGraph_t graph = NULL;
    cudaGraphExec_t replay = NULL;
    C2D_CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    C2D_CHECK(c2d_copy(f, in, stream));
    C2D_CHECK(cases_add(&m, stream));
    C2D_CHECK(cases_add(&m, stream));
    C2D_CHECK(cases_sum_all(&m, stream));
    C2D_CHECK(c2d_copy(out, m.total, stream));
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "cannot be captured into a graph",
                   cases_upload_f(&m, random_floats(H * W), 0, stream));
    C2D_CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
    C2D_CUDA_CHECK(cudaGraphInstantiate(&replay, graph, 0));
    for (int run = 1; run <= 3; run++) {
        EACH_ELEMENT (i, j, H, W)
            C2D_ROW(float, in, i)[j] = (float)run;
        C2D_CUDA_CHECK(cudaGraphLaunch(replay, stream));
        C2D_CHECK(c2d_sync(stream));
        EXPECT_EQUAL(*(float *)out.data, 4 * run * H * W);
    }
    C2D_CUDA_CHECK(cudaGraphExecDestroy(replay));
    C2D_CUDA_CHECK(cudaGraphDestroy(graph));
    C2D_CUDA_CHECK(cudaStreamDestroy(stream));
    C2D_CHECK(c2d_free(&in));
    C2D_CHECK(c2d_free(&out));
}

/* Zeroing and uploads could each lose a race with the op, from about 256 KiB on. */
TEST(create_and_upload_are_ordered_before_work_on_a_stream)
{
    cudaStream_t stream = new_stream();
    for (int64_t cols = 256; cols <= 16384; cols *= 4) {
        const size_t bytes = 1024 * (size_t)cols;
        uint8_t *const host = host_memory(1, bytes);
        cases_arrays m;
        C2D_CHECK(cases_create(&m, &(cases_dims){.H = 1024, .W = cols}, device));
        C2D_CHECK(cases_bump(&m, stream));
        C2D_CHECK(cases_upload_b(&m, memset(host, 3, bytes), 0, stream));
        memset(host, 0, bytes); /* the upload has said that this is safe */
        C2D_CHECK(cases_both(&m, stream));
        C2D_CHECK(cases_download_c(&m, host, 0, stream));
        for (size_t k = 0; k < bytes; k++)
            EXPECT(host[k] == 1);
        cases_destroy(&m);
    }
    C2D_CUDA_CHECK(cudaStreamDestroy(stream));
}

TEST(a_large_upload_without_a_stream_has_arrived_when_it_returns)
{
    enum { ROWS = 256, COLS = 8192 };
    cudaStream_t stream = new_stream();
    const cases_arrays m = {.a = pitched(C2D_UINT8, ROWS, COLS, NULL)};
    const cases_arrays last_row = {.a = window(m.a, ROWS - 1, 0, 1, COLS)};
    uint8_t *const host = host_memory(ROWS, COLS);
    for (int round = 1; round <= 20; round++) {
        C2D_CHECK(cases_upload_a(&m, memset(host, 2 * round, ROWS * COLS), 0, NULL));
        C2D_CHECK(cases_bump(&last_row, stream));
        C2D_CHECK(c2d_sync(stream));
        EXPECT_EQUAL(((uint8_t *)fetch(last_row.a))[COLS - 1], 2 * round + 1);
    }
    C2D_CUDA_CHECK(cudaStreamDestroy(stream));
}

static void dawdle(void *unused)
{
    (void)unused;
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
}

TEST(an_upload_behind_slow_work_has_taken_its_bytes_when_it_returns)
{
    cudaStream_t stream = new_stream();
    for (int64_t cols = 5; cols <= 81920; cols *= 4) {
        const cases_arrays m = {.a = pitched(C2D_UINT8, 100, cols, NULL)};
        const size_t bytes = 100 * (size_t)cols;
        uint8_t *const host = memset(host_memory(1, bytes), 3, bytes);
        C2D_CUDA_CHECK(cudaLaunchHostFunc(stream, dawdle, NULL));
        C2D_CHECK(cases_bump(&m, stream));
        C2D_CHECK(cases_upload_a(&m, host, 0, stream));
        memset(host, 0, bytes);
        C2D_CHECK(cases_download_a(&m, host, 0, stream));
        for (size_t k = 0; k < bytes; k++)
            EXPECT(host[k] == 3);
    }
    C2D_CUDA_CHECK(cudaStreamDestroy(stream));
}

static void bump_through_the_gpu(c2d_array pinned, const cases_arrays *m, cudaStream_t stream)
{
    C2D_CHECK(c2d_copy(m->a, pinned, stream));
    C2D_CHECK(cases_bump(m, stream));
    C2D_CHECK(c2d_copy(pinned, m->a, stream));
}

static void expect_large_pinned_copies(int64_t rows, int64_t cols)
{
    c2d_array pinned;
    cases_arrays m = {0};
    C2D_CHECK(c2d_alloc_pinned(&pinned, C2D_UINT8, rows, cols));
    C2D_CHECK(c2d_alloc(&m.a, C2D_UINT8, rows, cols, C2D_PITCHED, device));
    const uint8_t *const sent = random_bytes(rows * cols);
    memcpy(pinned.data, sent, (size_t)(rows * cols));
    cudaStream_t stream = new_stream();
    cudaGraph_t graph = NULL;
    cudaGraph_t clone = NULL;
    C2D_CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    bump_through_the_gpu(pinned, &m, stream);
    C2D_CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
    C2D_CUDA_CHECK(cudaGraphClone(&clone, graph));
    cudaGraphExec_t replay = NULL;
    C2D_CUDA_CHECK(cudaGraphInstantiate(&replay, clone, 0));

    C2D_CUDA_CHECK(cudaLaunchHostFunc(stream, dawdle, NULL));
    bump_through_the_gpu(pinned, &m, stream);
    C2D_CUDA_CHECK(cudaGraphLaunch(replay, stream));
    bump_through_the_gpu(pinned, &m, stream);
    C2D_CHECK(c2d_sync(stream));
    for (int64_t k = rows * cols - 1; k >= 0; k--) /* the last to arrive is looked at first */
        EXPECT(((uint8_t *)pinned.data)[k] == (uint8_t)(sent[k] + 3));
    C2D_CUDA_CHECK(cudaGraphExecDestroy(replay));
    C2D_CUDA_CHECK(cudaGraphDestroy(clone));
    C2D_CUDA_CHECK(cudaGraphDestroy(graph));
    C2D_CUDA_CHECK(cudaStreamDestroy(stream));
    C2D_CHECK(c2d_free(&m.a));
    C2D_CHECK(c2d_free(&pinned));
}

TEST(large_pinned_copies_keep_their_place_in_a_stream)
{
    expect_large_pinned_copies(170001, 301);
    expect_large_pinned_copies(2000, 30001);
}

static void expect_far_rows_to_cross(void)
{
    const size_t pitch = 1ULL << 31;
    c2d_array whole;
    C2D_CHECK(c2d_alloc(&whole, C2D_UINT8, 1, (int64_t)pitch + 1, C2D_DENSE, device));
    const cases_arrays m = {.a = c2d_wrap(whole.data, C2D_UINT8, 2, 1, pitch, device)};
    uint8_t found[2] = {0};
    C2D_CHECK(cases_upload_a(&m, (uint8_t[]){5, 6}, 0, NULL));
    C2D_CHECK(cases_download_a(&m, found, 0, NULL));
    EXPECT(found[0] == 5 && found[1] == 6);
    C2D_CHECK(c2d_free(&whole));
}

TEST(copies_work_after_a_device_reset)
{
    enum { ROWS = 5000, MOST_COLS = 2001 };
    const uint8_t *const sent = random_bytes(ROWS * MOST_COLS + 1);
    uint8_t *const received = host_memory(ROWS, MOST_COLS);
    for (int round = 0; round < 2; round++) {
        expect_far_rows_to_cross();
        for (int64_t cols = 21; cols <= MOST_COLS; cols += 990) {
            cases_arrays m = {0};
            C2D_CHECK(c2d_alloc(&m.a, C2D_UINT8, ROWS, cols, C2D_PITCHED, device));
            C2D_CHECK(cases_upload_a(&m, sent + round, 0, NULL));
            C2D_CHECK(cases_download_a(&m, received, 0, NULL));
            EXPECT(memcmp(received, sent + round, (size_t)(ROWS * cols)) == 0);
            C2D_CHECK(c2d_free(&m.a));
        }
        C2D_CUDA_CHECK(cudaDeviceReset());
    }
}

TEST(a_chain_of_overlapping_launches_keeps_its_order)
{
    cudaStream_t stream = new_stream();
    cases_arrays m = {.a = pitched(C2D_UINT8, 500, 3000, NULL),
                      .c = pitched(C2D_UINT8, 500, 3000, NULL)};
    for (int step = 0; step < 200; step++) {
        C2D_CHECK(cases_increment(&m, stream));
        m = (cases_arrays){.a = m.c, .c = m.a};
    }
    C2D_CHECK(c2d_sync(stream));
    const uint8_t *const found = fetch(m.a);
    for (int k = 0; k < 500 * 3000; k++)
        EXPECT(found[k] == 200);
    C2D_CUDA_CHECK(cudaStreamDestroy(stream));
}

TEST(reductions_on_several_streams_keep_their_scratch_apart)
{
    enum { STREAMS = 4, SIDE = 1024, RUNS = 20 };
    cudaStream_t streams[STREAMS];
    c2d_array inputs[STREAMS];
    const c2d_array totals = pitched(C2D_FLOAT32, RUNS, STREAMS, NULL);
    float *const values = host_memory(SIDE * SIDE, sizeof *values);
    for (int s = 0; s < STREAMS; s++) {
        for (int k = 0; k < SIDE * SIDE; k++)
            values[k] = (float)(s + 1);
        streams[s] = new_stream();
        inputs[s] = pitched(C2D_FLOAT32, SIDE, SIDE, values);
    }
    EACH_ELEMENT (run, s, RUNS, STREAMS)
        C2D_CHECK(cases_sum_all(
            &(cases_arrays){.f = inputs[s], .total = window(totals, run, s, 1, 1)}, streams[s]));
    for (int s = 0; s < STREAMS; s++) {
        C2D_CHECK(c2d_sync(streams[s]));
        C2D_CUDA_CHECK(cudaStreamDestroy(streams[s]));
    }
    const float *const found = fetch(totals);
    EACH_ELEMENT (run, s, RUNS, STREAMS)
        EXPECT_EQUAL(found[run * STREAMS + s], (s + 1) * SIDE * SIDE);
}

TEST(errors_stay_on_their_own_side)
{
    c2d_array huge;
    EXPECT(c2d_alloc(&huge, C2D_UINT8, 1, 1LL << 50, C2D_DENSE, device) == C2D_ERROR_MEMORY);
    EXPECT(cudaGetLastError() == cudaSuccess);
    const cases_arrays m = {.a = pitched(C2D_UINT8, 2, 2, NULL)};
    void *memory = NULL;
    EXPECT(cudaMalloc(&memory, 1ULL << 50) == cudaErrorMemoryAllocation);
    C2D_CHECK(cases_bump(&m, NULL));
    EXPECT(cudaGetLastError() == cudaErrorMemoryAllocation);
}
