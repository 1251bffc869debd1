/* Work on the CPU does not start CUDA. This group needs a process of its own. */
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include "arrays.h"
#include "cases.h"

static bool cuda_has_started(void)
{
#ifdef CUDA_STANDIN
    return standin_has_started();
#else
    return dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD) != NULL;
#endif
}

TEST(no_call_on_host_arrays_starts_cuda)
{
    const c2d_offsets *const rows = rows_at((int64_t[]){0, 2, 3}, 2);
    const cases_arrays m = {.x = jagged(C2D_FLOAT32, rows, (float[]){1, 2, 4}),
                            .y = jagged(C2D_FLOAT32, rows_of((int64_t[]){2, 1}, 2), NULL),
                            .s = c2d_wrap((float[2]){0}, C2D_FLOAT32, 2, 1, 0, C2D_CPU)};
    void **table = NULL;
    C2D_CHECK(cases_sum_rows(&m, NULL));
    C2D_CHECK(c2d_copy(m.y, m.x, NULL));
    C2D_CHECK(c2d_row_pointers(&table, m.y, NULL));
    C2D_CHECK(c2d_sync(NULL));
    C2D_CHECK(c2d_sync(cudaStreamPerThread));
    EXPECT(*(float *)m.s.data == 3 && *(float *)table[1] == 4);
    C2D_CHECK(c2d_row_pointers_free(table, C2D_CPU));
    EXPECT(!cuda_has_started());

    c2d_device best = C2D_AUTO; /* to show that the test can see it start */
    C2D_CHECK(c2d_resolve_device(&best, C2D_AUTO));
    EXPECT(best == C2D_CPU || cuda_has_started());
}
