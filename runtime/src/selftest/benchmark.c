/* Times each op on large arrays, beside a plain copy on the same device. */
#include <stdio.h>
#include <time.h>

#include "base/error.h"
#include "selftest/fixture.h"

enum { CALLS = 10, ROUNDS = 5 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The best round's seconds for one call. */
static c2d_status time_calls(c2d_status (*call)(const void *, c2d_stream), const void *arrays,
                             double *seconds)
{
    *seconds = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = now();
        for (int k = 0; k < CALLS; k++)
            C2D_TRY(call(arrays, NULL));
        C2D_TRY(c2d_sync(NULL));
        *seconds = fmin(*seconds, (now() - start) / CALLS);
    }
    return C2D_OK;
}

static c2d_status copy_pair(const void *pair, c2d_stream stream)
{
    return c2d_copy(((const c2d_array *)pair)[0], ((const c2d_array *)pair)[1], stream);
}

static c2d_status measure_copy(c2d_device device, double bytes, double *bandwidth)
{
    c2d_array pair[2] = {0};
    c2d_status status = C2D_OK;
    for (int k = 0; k < 2 && status == C2D_OK; k++)
        status = c2d_alloc(&pair[k], C2D_UINT8, 1, (int64_t)bytes / 2, C2D_DENSE, device);
    if (status == C2D_OK && device == C2D_CPU) /* untouched pages would all be one page of zeros */
        memset(pair[1].data, 1, (size_t)pair[1].cols);
    double seconds = 1;
    if (status == C2D_OK)
        status = time_calls(copy_pair, pair, &seconds);
    *bandwidth = bytes / seconds;
    c2d_free(&pair[0]);
    c2d_free(&pair[1]);
    return status;
}

/* Grows the named sizes until the arrays are far larger than any cache. */
static c2d_trial largest_trial(const c2d_tested_op *op, double most_bytes)
{
    c2d_trial trial = {64, 63, C2D_AS_ALLOCATED, .lengths = C2D_MIXED_ROWS, .planes = 8};
    for (int step = 0, stuck = 0; stuck < 2; step++) {
        c2d_trial next = trial;
        if (step % 2)
            next.rows *= 2;
        else
            next.cols = 2 * next.cols + 1;
        const bool grows = c2d_trial_suits(op, &next, most_bytes) &&
                           c2d_trial_bytes(op, &next) > c2d_trial_bytes(op, &trial);
        trial = grows ? next : trial;
        stuck = grows ? 0 : stuck + 1;
    }
    return trial;
}

c2d_status c2d_benchmark_ops(const c2d_spec *spec, const c2d_tested_op *ops, c2d_device device)
{
    const double most_bytes = device == C2D_CUDA ? 0x1p30 : 0x1p27;
    double copy_bandwidth = 0;
    C2D_TRY(measure_copy(device, most_bytes, &copy_bandwidth));
    printf("%s: a copy moves %.1f GB/s\n%-32s %10s %10s %10s\n", c2d_device_name(device),
           copy_bandwidth / 1e9, "op", "MB", "GB/s", "of a copy");
    for (const c2d_tested_op *op = ops; op->name; op++) {
        const c2d_trial trial = largest_trial(op, most_bytes);
        c2d_fixture fixture;
        double seconds = 0;
        c2d_status status = c2d_fixture_make(&fixture, spec, op, &trial, device);
        if (status == C2D_OK)
            status = time_calls(op->call, fixture.arrays, &seconds);
        c2d_fixture_release(&fixture);
        C2D_TRY(status);
        const double bytes = c2d_trial_bytes(op, &trial);
        printf("%-32s %10.1f %10.1f %10.2f\n", op->name, bytes / 1e6, bytes / seconds / 1e9,
               bytes / seconds / copy_bandwidth);
    }
    return C2D_OK;
}
