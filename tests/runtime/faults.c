/* Fails the Nth CUDA call, and the Nth host allocation, for every N. This runs on the stand-in,
 * whose sanitizer finds leaks of host memory. */
#include <cuda_runtime_api.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "arrays.h"
#include "batches.h"
#include "cases.h"
#include "routines.h"
#include "stacks.h"

static atomic_long allocations_until_failure;

static bool allocation_fails(void)
{
    return allocations_until_failure > 0 && atomic_fetch_sub(&allocations_until_failure, 1) == 1;
}

/* The linker's --wrap gives these their names. */
// NOLINTBEGIN(bugprone-reserved-identifier)
void *__real_calloc(size_t count, size_t bytes);
void *__real_aligned_alloc(size_t alignment, size_t bytes);

void *__wrap_calloc(size_t count, size_t bytes)
{
    return allocation_fails() ? NULL : __real_calloc(count, bytes);
}

void *__wrap_aligned_alloc(size_t alignment, size_t bytes)
{
    return allocation_fails() ? NULL : __real_aligned_alloc(alignment, bytes);
}
// NOLINTEND(bugprone-reserved-identifier)

enum { H = 4100, W = 3, LONG_ROW = 20000 };

typedef struct scenario {
    cases_arrays m;
    c2d_array pinned;
    batches_arrays batch;
    stacks_arrays stacks;
    routines_arrays routines;
    c2d_offsets *structure, *changing;
    void **table;
    float sums[2], total;
} scenario;

#define TRY(...)                                                                                   \
    do {                                                                                           \
        const c2d_status status = (__VA_ARGS__);                                                   \
        if (status != C2D_OK)                                                                      \
            return status;                                                                         \
    } while (0)

static c2d_status play(scenario *s)
{
    static float ones[H * W + LONG_ROW];
    for (int k = 0; k < COUNT(ones); k++)
        ones[k] = 1;
    TRY(cases_create(&s->m, &(cases_dims){.H = H, .W = W, .N = 2, .len = (int64_t[]){3, LONG_ROW}},
                     device));
    TRY(cases_upload_f(&s->m, ones, 0, NULL));
    TRY(cases_upload_rows_x(&s->m, (float *[]){ones, ones}, NULL));
    TRY(c2d_copy(s->m.g, s->m.f, NULL));
    TRY(cases_sum_rows(&s->m, NULL));
    TRY(cases_sum_all(&s->m, NULL));
    TRY(cases_add(&s->m, NULL));
    TRY(c2d_alloc_pinned(&s->pinned, C2D_FLOAT32, H, W));
    TRY(c2d_copy(s->pinned, s->m.h, NULL));
    TRY(c2d_sync(NULL));
    TRY(c2d_offsets_from_csr(&s->structure, s->m.x.offsets, C2D_INT64, 2, device, NULL));
    TRY(c2d_row_pointers(&s->table, s->m.x, NULL));
    TRY(cases_download_s(&s->m, s->sums, 0, NULL));
    TRY(cases_download_total(&s->m, &s->total, 0, NULL));
    EXPECT(s->sums[0] == 3 && s->sums[1] == LONG_ROW && s->total == H * W);
    EXPECT(C2D_ROW(float, s->pinned, H - 1)[W - 1] == 2);
    return C2D_OK;
}

static c2d_status play_a_batch(scenario *s)
{
    static int32_t x[3 + LONG_ROW] = {1, 0, 2, 3}, found[3 + LONG_ROW];
    const int64_t lengths[] = {3, LONG_ROW};
    TRY(batches_create(&s->batch,
                       &(batches_dims){.N = 2, .len = lengths, .H = H, .W = W, .R = 1, .C = 4},
                       device));
    TRY(batches_upload_x(&s->batch, x, NULL));
    TRY(c2d_offsets_reserve(&s->changing, 2, COUNT(x), device));
    TRY(c2d_offsets_set_lengths(s->changing, lengths, C2D_INT64, 2, NULL));
    batches_arrays m = s->batch;
    m.x = c2d_wrap_jagged(m.x.data, C2D_INT32, s->changing);
    m.y = c2d_wrap_jagged(m.y.data, C2D_INT32, s->changing);
    TRY(batches_scan(&m, NULL));
    TRY(batches_scan_both_ways(&m, NULL));
    TRY(batches_count(&m, NULL));
    TRY(batches_select(&m, 0, NULL));
    TRY(c2d_offsets_sync(m.good.structure, NULL));
    TRY(batches_download_y(&m, found, NULL));
    EXPECT(c2d_offsets_total(m.good.structure) == 3 && found[2] == 3 && found[2 + LONG_ROW] == 3);
    TRY(batches_download_bins(&m, found, 0, NULL));
    EXPECT(found[0] == LONG_ROW && found[3] == 1);
    return C2D_OK;
}

static c2d_status play_with_planes(scenario *s)
{
    enum { PLANES = 2, SIDE = 40 };
    static int32_t a[PLANES][SIDE][SIDE] = {{{0, 1}}, {{0, 2}}}, found[PLANES][SIDE][SIDE];
    const int64_t lengths[] = {1, SIDE};
    TRY(stacks_create(
        &s->stacks,
        &(stacks_dims){.P = PLANES, .H = SIDE, .W = SIDE, .B = 2, .len = lengths, .E = SIDE},
        device));
    stacks_arrays m = s->stacks;
    const int64_t pitch = (int64_t)m.a.pitch;
    m.a = c2d_wrap_strided(m.a.data, C2D_INT32, (int64_t[]){PLANES, SIDE, SIDE},
                           (int64_t[]){SIDE * pitch, sizeof(int32_t), pitch}, device);
    TRY(stacks_upload_a(&m, &a[0][0][0], 0, NULL));
    TRY(stacks_upload_items(&m, &a[0][0][0], 0, NULL));
    TRY(stacks_shift(&m, NULL));
    TRY(stacks_sum_planes(&m, NULL));
    TRY(stacks_place(&m, NULL));
    TRY(stacks_pool(&m, NULL));
    TRY(stacks_download_b(&m, &found[0][0][0], 0, NULL));
    EXPECT(found[0][1][0] == 2 && found[1][1][0] == 1);
    TRY(stacks_download_pooled(&m, &found[0][0][0], 0, NULL));
    EXPECT(found[0][0][1] == 1 && found[0][1][1] == 2);
    return C2D_OK;
}

static c2d_status play_a_routine(scenario *s)
{
    const routines_arrays *const m = &s->routines;
    float found[4];
    TRY(routines_create(&s->routines,
                        &(routines_dims){.H = 1, .W = 4, .N = 1, .M = 1, .len = (int64_t[]){4}},
                        device));
    TRY(routines_upload_u(m, (float[]){1, 2, 3, 4}, 0, NULL));
    TRY(routines_upload_pt(m, (float[]){1, 2, 3, 4}, NULL));
    TRY(routines_nested(m, 150, NULL));
    TRY(routines_sum_half(m, NULL));
    TRY(routines_sum_picked(m, NULL));
    TRY(routines_download_u(m, found, 0, NULL));
    EXPECT(found[0] == 3 && found[1] == 4);
    TRY(routines_download_sums(m, found, 0, NULL));
    EXPECT(found[0] == 7);
    TRY(routines_diffuse(m, 3, 0.25f, NULL));
    return C2D_OK;
}

static c2d_status (*const plays[])(scenario *) = {play, play_a_batch, play_with_planes,
                                                  play_a_routine};

static c2d_status play_and_clean_up(int which)
{
    scenario s = {0};
    const c2d_status status = plays[which](&s);
    if (status != C2D_OK)
        EXPECT(strncmp(c2d_last_error(), "cases_", 6) == 0 ||
               strncmp(c2d_last_error(), "batches_", 8) == 0 ||
               strncmp(c2d_last_error(), "stacks_", 7) == 0 ||
               strncmp(c2d_last_error(), "routines_", 9) == 0 ||
               strncmp(c2d_last_error(), "c2d_", 4) == 0);
    c2d_row_pointers_free(s.table, device);
    c2d_offsets_free(s.structure);
    c2d_free(&s.pinned);
    c2d_offsets_free(s.changing);
    batches_destroy(&s.batch);
    stacks_destroy(&s.stacks);
    routines_destroy(&s.routines);
    cases_destroy(&s.m);
    EXPECT_EQUAL(standin_live_objects(), 0);
    EXPECT(cudaGetLastError() == cudaSuccess);
    return status;
}

static void fail_each_allocation(int which)
{
    long nth = 1;
    for (;; nth++) {
        allocations_until_failure = nth;
        const c2d_status status = play_and_clean_up(which);
        if (allocations_until_failure > 0)
            break;
        EXPECT_REFUSAL(C2D_ERROR_MEMORY, "out of host memory", status);
    }
    allocations_until_failure = 0;
    EXPECT(nth > 2);
    C2D_CHECK(play_and_clean_up(which));
}

static void fail_each_cuda_call(int which)
{
    long refusals = 0;
    for (long nth = 1;; nth++) {
        standin_fail_call(nth, cudaErrorUnknown);
        const c2d_status status = play_and_clean_up(which);
        if (standin_failure_is_pending())
            break;
        /* A failure while releasing comes after the results, which play() has checked. */
        EXPECT(status == C2D_OK || status == C2D_ERROR_CUDA);
        refusals += status != C2D_OK;
    }
    standin_fail_call(0, cudaSuccess);
    EXPECT(device == C2D_CPU || refusals > 100);
    C2D_CHECK(play_and_clean_up(which));
}

TEST(each_allocation_and_each_cuda_call_fails_in_turn)
{
    for (int which = 0; which < COUNT(plays); which++) {
        fail_each_allocation(which);
        fail_each_cuda_call(which);
    }
}

TEST(empty_arrays_launch_nothing)
{
    const long before = standin_launch_count();
    C2D_CHECK(cases_bump(&(cases_arrays){.a = pitched(C2D_UINT8, 0, 5, NULL)}, NULL));
    C2D_CHECK(cases_bump(&(cases_arrays){.a = pitched(C2D_UINT8, 5, 0, NULL)}, NULL));
    EXPECT_EQUAL(standin_launch_count(), before);
}

TEST(staging_is_bounded)
{
    C2D_CHECK(c2d_set_copy_threads(16));
    pitched(C2D_UINT8, 1, 100 << 20, host_memory(100, 1 << 20));
    C2D_CHECK(c2d_set_copy_threads(0));
    EXPECT_EQUAL(standin_registered_bytes(), device == C2D_CUDA ? 64 << 20 : 0);
}

static cudaStream_t busy_stream;

static void *download_behind_busy_stream(void *arrays)
{
    uint8_t found = 0;
    C2D_CHECK(cases_download_a(arrays, &found, 0, busy_stream));
    EXPECT_EQUAL(found, 42);
    return NULL;
}

TEST(copies_that_wait_for_a_busy_stream_hold_up_no_others)
{
    enum { THREADS = 20, SECONDS_UNTIL_STUCK = 60 };
    cases_arrays m = {.a = pitched(C2D_UINT8, 1, 1, (uint8_t[]){42})};
    C2D_CUDA_CHECK(cudaStreamCreateWithFlags(&busy_stream, cudaStreamNonBlocking));
    standin_hold_stream(busy_stream);
    alarm(SECONDS_UNTIL_STUCK);
    pthread_t threads[THREADS];
    for (int k = 0; k < THREADS; k++)
        EXPECT(pthread_create(&threads[k], NULL, download_behind_busy_stream, &m) == 0);
    while (device == C2D_CUDA && standin_waiting_threads() < THREADS)
        usleep(1000);
    EXPECT_EQUAL(*(uint8_t *)fetch(m.a), 42);
    pitched(C2D_UINT8, 1, 8 << 20, host_memory(8, 1 << 20));
    standin_hold_stream(NULL);
    for (int k = 0; k < THREADS; k++)
        pthread_join(threads[k], NULL);
    alarm(0);
    C2D_CUDA_CHECK(cudaStreamDestroy(busy_stream));
}
