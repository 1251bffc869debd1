/* Several threads use the runtime at once, each with arrays of its own. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cases.h"
#include "check.h"

enum { THREADS = 4, H = 800, W = 2000 }; /* enough bytes to be staged by several threads */

static void *work(void *argument)
{
    const int number = *(const int *)argument;
    float *const host = malloc(H * W * sizeof *host);
    EXPECT(host);
    for (int k = 0; k < H * W; k++)
        host[k] = (float)(k % 1000 + number);
    cases_arrays m;
    C2D_CHECK(
        cases_create(&m, &(cases_dims){.H = H, .W = W, .N = 1, .len = (int64_t[]){9}}, device));
    C2D_CHECK(cases_upload_f(&m, host, 0, NULL));
    m.g = m.f;
    C2D_CHECK(cases_add(&m, NULL));
    C2D_CHECK(cases_locate(&m, NULL));

    char message[32];
    snprintf(message, sizeof message, "'b' is %d x 1", number);
    C2D_CHECK(c2d_window(&m.b, m.b, 0, 0, number, 1));
    const c2d_status refusal = cases_both(&m, NULL);
    C2D_CHECK(cases_download_h(&m, host, 0, NULL));
    EXPECT_REFUSAL(C2D_ERROR_SHAPE, message, refusal); /* still this thread's own */
    for (int k = 0; k < H * W; k++)
        EXPECT(host[k] == (float)(2 * (k % 1000 + number)));
    cases_destroy(&m);
    free(host);
    return NULL;
}

TEST(threads_do_not_disturb_each_other)
{
    pthread_t threads[THREADS];
    int numbers[THREADS];
    for (int k = 0; k < THREADS; k++) {
        numbers[k] = k + 1;
        EXPECT(pthread_create(&threads[k], NULL, work, &numbers[k]) == 0);
    }
    for (int k = 0; k < THREADS; k++)
        pthread_join(threads[k], NULL);
}
