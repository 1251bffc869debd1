/* Times each op on large arrays, beside a plain copy on the same device. */
#include <stdio.h>
#include <time.h>

#include "base/error.h"
#include "selftest/fixture.h"
#include "spec/sizes.h"

enum { CALLS = 10, ROUNDS = 5 };

/* An op whose work grows faster than its arrays, as a matrix product's does, stops at this. */
static const double long_call_seconds = 0.05;
static const double most_seconds = 1; /* for one op's rounds, though one call is always made */

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The best round's seconds for one call. */
static c2d_status time_calls(c2d_status (*call)(const void *, c2d_stream), const void *arrays,
                             int rounds, double *seconds)
{
    const double deadline = now() + most_seconds;
    *seconds = INFINITY;
    for (int round = 0; round < rounds && now() < deadline; round++) {
        const int calls = *seconds < long_call_seconds ? CALLS : 1;
        const double start = now();
        for (int k = 0; k < calls; k++)
            C2D_TRY(call(arrays, NULL));
        C2D_TRY(c2d_sync(NULL));
        *seconds = fmin(*seconds, (now() - start) / calls);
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
        status = time_calls(copy_pair, pair, ROUNDS, &seconds);
    *bandwidth = bytes / seconds;
    c2d_free(&pair[0]);
    c2d_free(&pair[1]);
    return status;
}

static c2d_status time_trial(const c2d_spec *spec, const c2d_tested_op *op, const c2d_trial *trial,
                             c2d_device device, int rounds, double *seconds)
{
    c2d_fixture fixture;
    c2d_status status = c2d_fixture_make(&fixture, spec, op, trial, device);
    if (status == C2D_OK)
        status = time_calls(op->call, fixture.arrays, rounds, seconds);
    c2d_fixture_release(&fixture);
    return status;
}

/* Doubles the sizes that were not given, in turns, until the arrays are far larger than any cache
 * or a call is long. */
static c2d_status grow(const c2d_spec *spec, const c2d_tested_op *op, c2d_device device,
                       double most_bytes, c2d_trial *trial)
{
    double seconds = 0;
    for (int step = 0, stuck = 0; stuck < 2 && seconds < long_call_seconds; step++) {
        c2d_trial next = *trial;
        if (step % 2)
            next.rows *= 2;
        else
            next.cols = 2 * next.cols + 1;
        const bool grows = c2d_trial_suits(op, &next, most_bytes) &&
                           c2d_trial_bytes(op, &next) > c2d_trial_bytes(op, trial);
        stuck = grows ? 0 : stuck + 1;
        if (grows) {
            *trial = next;
            C2D_TRY(time_trial(spec, op, trial, device, 2, &seconds));
        }
    }
    return C2D_OK;
}

static void print_shapes(const c2d_tested_op *op, const c2d_trial *trial)
{
    for (int index = 0; index < op->operand_count; index++) {
        const c2d_declaration *const array = op->operands[index].array;
        const c2d_size *const sizes[] = {array->planes, array->rows, array->cols};
        printf("%s %s ", index ? "," : "", array->name);
        for (int k = !array->planes; k < C2D_COUNT(sizes); k++) {
            if (c2d_is_lengths(sizes[k]))
                printf("jagged%s", k < 2 ? " x " : "");
            else
                printf("%" PRId64 "%s", c2d_size_in_trial(sizes[k], op, trial), k < 2 ? " x " : "");
        }
    }
    printf("\n");
}

c2d_status c2d_benchmark_ops(const c2d_spec *spec, const c2d_tested_op *ops, c2d_choices choices,
                             c2d_device device)
{
    const double most_bytes = device == C2D_CUDA ? 0x1p30 : 0x1p27;
    double copy_bandwidth = 0;
    C2D_TRY(measure_copy(device, most_bytes, &copy_bandwidth));
    printf("%s: a copy moves %.1f GB/s\n%-32s %10s %10s %10s\n", c2d_device_name(device),
           copy_bandwidth / 1e9, "op", "MB", "GB/s", "of a copy");
    for (const c2d_tested_op *op = ops; op->name; op++) {
        c2d_trial trial = {
            64, 63, C2D_AS_ALLOCATED, .lengths = C2D_MIXED_ROWS, .planes = 8, .choices = choices};
        double seconds = 0;
        C2D_TRY(grow(spec, op, device, most_bytes, &trial));
        C2D_TRY(c2d_blame(time_trial(spec, op, &trial, device, ROUNDS, &seconds), "%s", op->name));
        const double bytes = c2d_trial_bytes(op, &trial);
        printf("%-32s %10.1f %10.1f %10.2f   %.3g ms on", op->name, bytes / 1e6,
               bytes / seconds / 1e9, bytes / seconds / copy_bandwidth, 1e3 * seconds);
        print_shapes(op, &trial);
    }
    return C2D_OK;
}
