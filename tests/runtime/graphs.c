/* Ops in graphs, and beside other threads' captures. These need a real GPU. */
#include <cuda_runtime_api.h>
#include <pthread.h>

#include "arrays.h"
#include "batches.h"
#include "cases.h"
#include "stacks.h"

enum { SIDE = 300 };

/* Each call of add_up doubles f, and leaves its sum in total. */
static cases_arrays ones(void)
{
    float *const values = host_memory(SIDE * SIDE, sizeof *values);
    for (int k = 0; k < SIDE * SIDE; k++)
        values[k] = 1;
    const c2d_array f = pitched(C2D_FLOAT32, SIDE, SIDE, values);
    return (cases_arrays){.f = f, .g = f, .h = f, .total = pitched(C2D_FLOAT32, 1, 1, NULL)};
}

static void add_up(const cases_arrays *m, cudaStream_t stream)
{
    C2D_CHECK(cases_add(m, stream));
    C2D_CHECK(cases_sum_all(m, stream));
}

static cudaGraph_t capture(const cases_arrays *m)
{
    cudaGraph_t graph = NULL;
    C2D_CUDA_CHECK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    add_up(m, cudaStreamPerThread);
    C2D_CUDA_CHECK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    return graph;
}

static cudaGraphExec_t instance_of(cudaGraph_t graph)
{
    cudaGraphExec_t instance = NULL;
    C2D_CUDA_CHECK(cudaGraphInstantiate(&instance, graph, 0));
    return instance;
}

static void expect_total(cudaGraphExec_t instance, const cases_arrays *m, int value)
{
    C2D_CUDA_CHECK(cudaGraphLaunch(instance, NULL));
    EXPECT_EQUAL(*(float *)fetch(m->total), value * SIDE * SIDE);
    C2D_CUDA_CHECK(cudaGraphExecDestroy(instance));
}

TEST(a_captured_reduction_can_be_cloned_nested_and_instantiated_twice)
{
    const cases_arrays m = ones();
    cudaGraph_t graphs[3] = {capture(&m)};
    cudaGraphNode_t node = NULL;
    C2D_CUDA_CHECK(cudaGraphClone(&graphs[1], graphs[0]));
    C2D_CUDA_CHECK(cudaGraphCreate(&graphs[2], 0));
    C2D_CUDA_CHECK(cudaGraphAddChildGraphNode(&node, graphs[2], NULL, 0, graphs[0]));
    cudaGraphExec_t instances[] = {instance_of(graphs[0]), instance_of(graphs[0]),
                                   instance_of(graphs[1]), instance_of(graphs[2])};
    for (int k = 0; k < COUNT(graphs); k++)
        C2D_CUDA_CHECK(cudaGraphDestroy(graphs[k]));
    for (int k = 0; k < COUNT(instances); k++)
        expect_total(instances[k], &m, 2 << k);
}

#if CUDART_VERSION >= 13000
TEST(a_reduction_can_be_the_body_of_a_conditional_node)
{
    const cases_arrays m = ones();
    cudaGraph_t graph = NULL;
    cudaGraphNode_t node = NULL;
    struct cudaGraphNodeParams branch = {.type = cudaGraphNodeTypeConditional};
    branch.conditional.type = cudaGraphCondTypeIf;
    branch.conditional.size = 1;
    C2D_CUDA_CHECK(cudaGraphCreate(&graph, 0));
    C2D_CUDA_CHECK(cudaGraphConditionalHandleCreate(&branch.conditional.handle, graph, 1,
                                                    cudaGraphCondAssignDefault));
    C2D_CUDA_CHECK(cudaGraphAddNode(&node, graph, NULL, NULL, 0, &branch));
    C2D_CUDA_CHECK(cudaStreamBeginCaptureToGraph(cudaStreamPerThread,
                                                 branch.conditional.phGraph_out[0], NULL, NULL, 0,
                                                 cudaStreamCaptureModeGlobal));
    add_up(&m, cudaStreamPerThread);
    add_up(&m, cudaStreamPerThread);
    C2D_CUDA_CHECK(cudaStreamEndCapture(cudaStreamPerThread, NULL));
    expect_total(instance_of(graph), &m, 4);
    C2D_CUDA_CHECK(cudaGraphDestroy(graph));
}
#endif

static void *use_everything(void *unused)
{
    enum { ROWS = 2000, COLS = 1000 };
    cudaStream_t stream = NULL;
    C2D_CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    float *const values = host_memory(ROWS * COLS, sizeof *values);
    values[ROWS * COLS - 1] = 7;
    cases_arrays m;
    c2d_array pinned;
    C2D_CHECK(cases_create(&m, &(cases_dims){ROWS, COLS, 1, (int64_t[]){3}}, device));
    C2D_CHECK(c2d_alloc_pinned(&pinned, C2D_FLOAT32, 1, 1));
    C2D_CHECK(cases_upload_f(&m, values, 0, stream));
    C2D_CHECK(cases_upload_x(&m, values, stream));
    C2D_CHECK(cases_sum_all(&m, stream));
    C2D_CHECK(cases_download_total(&m, pinned.data, 0, stream));
    EXPECT_EQUAL(*(float *)pinned.data, 7);
    C2D_CHECK(c2d_sync(stream));
    C2D_CHECK(c2d_free(&pinned));
    cases_destroy(&m);
    C2D_CUDA_CHECK(cudaStreamDestroy(stream));
    return unused;
}

TEST(another_thread_works_during_a_capture)
{
    const cases_arrays m = ones();
    cudaStream_t stream = NULL;
    cudaGraph_t graph = NULL;
    pthread_t thread;
    C2D_CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    C2D_CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    add_up(&m, stream);
    EXPECT(pthread_create(&thread, NULL, use_everything, NULL) == 0);
    pthread_join(thread, NULL);
    C2D_CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
    expect_total(instance_of(graph), &m, 2);
    C2D_CUDA_CHECK(cudaGraphDestroy(graph));
    C2D_CUDA_CHECK(cudaStreamDestroy(stream));
}

TEST(a_whole_batch_is_captured_once_and_replayed_on_new_rows)
{
    enum { ROWS = 5000, ROOM = 400000, BINS = 100, CUT = 30 };
    c2d_offsets *const found = reserved_rows(ROWS, ROOM), *const kept = reserved_rows(ROWS, ROOM);
    const c2d_array offsets = pitched(C2D_INT32, 1, ROWS + 1, NULL),
                    values = pitched(C2D_INT32, 1, ROOM, NULL);
    const batches_arrays source = {.x = c2d_wrap_jagged(values.data, C2D_INT32, found),
                                   .good = jagged(C2D_INT32, kept, NULL),
                                   .from = jagged(C2D_INT32, kept, NULL)};
    const batches_arrays passed = {.x = source.good,
                                   .s = pitched(C2D_INT32, ROWS, 1, NULL),
                                   .bins = pitched(C2D_INT32, 1, BINS, NULL)};
    cudaGraph_t graph = NULL;
    C2D_CUDA_CHECK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    C2D_CHECK(c2d_offsets_set_csr(found, offsets.data, C2D_INT32, ROWS, cudaStreamPerThread));
    C2D_CHECK(batches_select(&source, CUT, cudaStreamPerThread));
    C2D_CHECK(batches_sum_rows(&passed, cudaStreamPerThread));
    C2D_CHECK(batches_count(&passed, cudaStreamPerThread));
    C2D_CUDA_CHECK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    cudaGraphExec_t instance = instance_of(graph);

    int32_t *const ends = host_memory(ROWS + 1, 4), *const x = host_memory(ROOM, 4),
                   counts[BINS] = {0};
    const int32_t first_rows[] = {3, 200000, -1, 0, 5000}; /* the third batch is bad */
    for (int batch = 0; batch < COUNT(first_rows); batch++) {
        const bool is_bad = first_rows[batch] < 0;
        for (int i = 0; i < ROWS; i++)
            ends[i + 1] = i == 0 ? first_rows[batch]
                                 : ends[i] + (int32_t)random_below(1 + 15 * (uint32_t)batch);
        for (int k = 0; k < ROOM; k++)
            x[k] = (int32_t)random_below(BINS);
        C2D_CHECK(c2d_copy(offsets, c2d_wrap(ends, C2D_INT32, 1, ROWS + 1, 0, C2D_CPU), NULL));
        C2D_CHECK(c2d_copy(values, c2d_wrap(x, C2D_INT32, 1, ROOM, 0, C2D_CPU), NULL));
        C2D_CUDA_CHECK(cudaGraphLaunch(instance, NULL));
        EXPECT_EQUAL(c2d_offsets_sync(found, NULL), is_bad ? C2D_ERROR_ARGUMENT : C2D_OK);
        const int32_t *const sums = fetch(passed.s), *const bins = fetch(passed.bins);
        for (int i = 0; i < ROWS; i++) {
            int32_t sum = 0;
            for (int32_t k = ends[i]; k < ends[i + 1] && !is_bad; k++) {
                sum += x[k] > CUT ? x[k] : 0;
                counts[x[k]] += x[k] > CUT;
            }
            EXPECT_EQUAL(sums[i], sum);
        }
        for (int bin = 0; bin < BINS; bin++)
            EXPECT_EQUAL(bins[bin], counts[bin]);
    }
    C2D_CUDA_CHECK(cudaGraphExecDestroy(instance));
    C2D_CUDA_CHECK(cudaGraphDestroy(graph));
}

TEST(a_graph_that_meets_another_number_of_rows_is_reported)
{
    c2d_offsets *const rows = reserved_rows(4, 8);
    const batches_arrays m = {.x = jagged(C2D_INT32, rows, NULL),
                              .y = jagged(C2D_INT32, rows, NULL)};
    cudaGraph_t graph = NULL;
    C2D_CHECK(c2d_offsets_set_csr(rows, (int64_t[]){0, 4, 8}, C2D_INT64, 2, NULL));
    C2D_CUDA_CHECK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    C2D_CHECK(batches_place(&m, cudaStreamPerThread));
    C2D_CUDA_CHECK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    cudaGraphExec_t instance = instance_of(graph);
    C2D_CHECK(c2d_offsets_set_csr(rows, (int64_t[]){0, 2, 4, 8}, C2D_INT64, 3, NULL));
    C2D_CUDA_CHECK(cudaGraphLaunch(instance, NULL));
    EXPECT_REFUSAL(C2D_ERROR_SHAPE, "planned for 2 rows has met 3", c2d_sync(NULL));
    C2D_CUDA_CHECK(cudaGraphExecDestroy(instance));
    C2D_CUDA_CHECK(cudaGraphDestroy(graph));
}

TEST(a_stencil_on_a_transposed_stack_is_captured_with_its_dense_copy)
{
    const c2d_array in = pitched(C2D_INT32, 1, 8, (int32_t[]){1, 2, 3, 4, 5, 6, 7, 8}),
                    out = pitched(C2D_INT32, 1, 8, NULL);
    const stacks_arrays m = {.a = c2d_wrap_strided(in.data, C2D_INT32, (int64_t[]){2, 2, 2},
                                                   (int64_t[]){16, 4, 8}, device),
                             .b = c2d_wrap_planes(out.data, C2D_INT32, 2, 2, 2, 0, 0, device)};
    cudaGraph_t graph = NULL;
    C2D_CUDA_CHECK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    C2D_CHECK(stacks_shift(&m, cudaStreamPerThread));
    C2D_CUDA_CHECK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    cudaGraphExec_t instance = instance_of(graph);
    C2D_CUDA_CHECK(cudaGraphLaunch(instance, NULL));
    const int32_t *const found = fetch(out), expected[] = {7, 0, 7, 0, 3, 0, 3, 0};
    for (int k = 0; k < COUNT(expected); k++)
        EXPECT_EQUAL(found[k], expected[k]);
    C2D_CUDA_CHECK(cudaGraphExecDestroy(instance));
    C2D_CUDA_CHECK(cudaGraphDestroy(graph));
}
