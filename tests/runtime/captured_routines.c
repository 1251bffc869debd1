/* Ops with repeats and branches, in graphs. The stand-in does the work while it is captured. */
#include <cuda_runtime_api.h>

#include "heat_steps.h"
#include "routines.h"

static cudaStream_t stream;

static void begin_capture(void)
{
    C2D_CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    C2D_CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
}

/* A GPU runs the graph twice, the first time on what it then puts back. */
static void end_capture_and_launch(c2d_array u, const float *first)
{
    cudaGraph_t graph = NULL;
    C2D_CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
#ifdef STANDIN_ASAN
    (void)u, (void)first;
#else
    cudaGraphExec_t instance = NULL;
    C2D_CUDA_CHECK(cudaGraphInstantiate(&instance, graph, 0));
    for (int launch = 0; launch < 2; launch++) {
        C2D_CHECK(c2d_copy(u, c2d_wrap(first, u.type, u.rows, u.cols, 0, C2D_CPU), stream));
        C2D_CUDA_CHECK(cudaGraphLaunch(instance, stream));
    }
    C2D_CHECK(c2d_sync(stream));
    C2D_CUDA_CHECK(cudaGraphExecDestroy(instance));
#endif
    C2D_CUDA_CHECK(cudaGraphDestroy(graph));
    C2D_CUDA_CHECK(cudaStreamDestroy(stream));
}

static void settle(int rows, int cols, float tolerance)
{
    const float *const first = random_floats((int64_t)rows * cols);
    const routines_arrays m = {.u = pitched(C2D_FLOAT32, rows, cols, first),
                               .rounds = pitched(C2D_INT32, 1, 1, NULL)};
    const int rounds = rounds_until_settled(first, rows, cols, tolerance);
    begin_capture();
    C2D_CHECK(routines_settle(&m, rounds + 7, tolerance, stream));
    end_capture_and_launch(m.u, first);
    EXPECT_EQUAL(*(int32_t *)fetch(m.rounds), rounds);
    const float *const found = fetch(m.u);
    const float *const expected = after_heat_steps(first, rows, cols, 3 * rounds, 0.25f);
    for (int k = 0; k < rows * cols; k++)
        EXPECT_EQUAL(found[k], expected[k]);
}

TEST(a_captured_repeat_ends_when_its_data_say_so)
{
    settle(9, 11, 0.004f);
    settle(150, 270, 0.5f); /* in several tiles */
}

TEST(captured_branches_and_breaks_nest)
{
    const float first[] = {1, 2, 3, 4};
    const routines_arrays m = {.u = pitched(C2D_FLOAT32, 1, 4, first),
                               .rounds = pitched(C2D_INT32, 1, 1, NULL)};
    begin_capture();
    C2D_CHECK(routines_nested(&m, 150, stream));
    end_capture_and_launch(m.u, first);
    EXPECT_EQUAL(*(int32_t *)fetch(m.rounds), 1203);
    EXPECT_EQUAL(*(float *)fetch(m.u), 3);
}

TEST(what_cannot_be_captured_is_refused_and_spoils_nothing)
{
    const float first[] = {1, 2, 3, 4};
    const routines_arrays m = {.u = pitched(C2D_FLOAT32, 1, 4, first),
                               .v = pitched(C2D_FLOAT32, 1, 4, first)};
    begin_capture();
    EXPECT_REFUSAL(C2D_ERROR_ARGUMENT, "cannot be captured", routines_rate_from_data(&m, stream));
    C2D_CHECK(routines_accumulate_twice(&m, stream));
    end_capture_and_launch(m.u, first);
    EXPECT_EQUAL(((float *)fetch(m.u))[3], 8);
}
