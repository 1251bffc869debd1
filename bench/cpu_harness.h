/* The CPU back end beside plain loops, at -O3 with the same threads. */
#ifndef BENCH_CPU_HARNESS_H
#define BENCH_CPU_HARNESS_H

#include "cuda2d.h"

/* Of random bytes, int32 below 2^20, or float32 that are small integers, so that sums are exact. */
c2d_array random_array(c2d_type type, int64_t rows, int64_t cols);

typedef void contender(const void *inputs, c2d_array result);

/* Checks that both give the same result, which has the shape of `like`. Then it prints lines like
 * the GPU benchmark's, where a score is the plain loop's time divided by the contender's. */
void race(const char *name, contender *ours, contender *plain, const void *inputs, c2d_array like);

void race_adds(void);
void race_scans_and_filters(void);

#endif
