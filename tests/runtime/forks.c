/* A forked process can go on working on the CPU, whatever its parent has done. */
#include <sys/wait.h>
#include <unistd.h>

#include "arrays.h"
#include "cases.h"

enum { SIDE = 1000, SECONDS_UNTIL_STUCK = 30 };

static void work_on_the_cpu(void)
{
    uint8_t *const bytes = host_memory(SIDE, SIDE);
    C2D_CHECK(
        cases_bump(&(cases_arrays){.a = c2d_wrap(bytes, C2D_UINT8, SIDE, SIDE, 0, C2D_CPU)}, NULL));
    for (int k = 0; k < SIDE * SIDE; k++)
        EXPECT(bytes[k] == 1);
    c2d_offsets *rows = NULL;
    C2D_CHECK(c2d_offsets_from_lengths(&rows, (int32_t[]){1, 2}, C2D_INT32, 2, C2D_CPU, NULL));
    C2D_CHECK(c2d_offsets_free(rows));
    C2D_CHECK(c2d_sync(NULL));
}

static void expect_no_gpu(void)
{
    c2d_device chosen = C2D_AUTO;
    EXPECT_REFUSAL(C2D_ERROR_NO_DEVICE, "forked", c2d_resolve_device(&chosen, C2D_CUDA));
    C2D_CHECK(c2d_resolve_device(&chosen, C2D_AUTO));
    EXPECT(chosen == C2D_CPU);
}

static void expect_descendants_to_work(int generations)
{
    const pid_t child = fork();
    if (child == 0) {
        alarm(SECONDS_UNTIL_STUCK);
        work_on_the_cpu();
        if (device == C2D_CUDA)
            expect_no_gpu();
        if (generations > 1)
            expect_descendants_to_work(generations - 1);
        _exit(0);
    }
    int status = -1;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

TEST(children_and_grandchildren_run_cpu_ops)
{
    const cases_arrays m = {.a = pitched(C2D_UINT8, SIDE, SIDE, NULL)};
    C2D_CHECK(cases_bump(&m, NULL));
    work_on_the_cpu();
    expect_descendants_to_work(2);
    C2D_CHECK(cases_bump(&m, NULL));
    EXPECT_EQUAL(*(uint8_t *)fetch(m.a), 2);
}
