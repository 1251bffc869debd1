/* The diffusion of routines.yaml, in plain C. */
#ifndef HEAT_STEPS_H
#define HEAT_STEPS_H

#include <math.h>

#include "arrays.h"

static inline const float *after_heat_steps(const float *u, int64_t rows, int64_t cols, int steps,
                                            float rate)
{
    for (; steps > 0; steps--) {
        float *const next = host_memory(rows * cols, sizeof *next);
        EACH_ELEMENT (i, j, rows, cols) {
            const float *const own = &u[i * cols + j];
            const float around = own[i > 0 ? -cols : 0] + own[i + 1 < rows ? cols : 0] +
                                 own[j > 0 ? -1 : 0] + own[j + 1 < cols ? 1 : 0];
            next[i * cols + j] = *own + rate * (around - 4 * *own);
        }
        u = next;
    }
    return u;
}

/* Each has three steps. */
static inline int rounds_until_settled(const float *u, int64_t rows, int64_t cols, float tolerance)
{
    for (int rounds = 1;; rounds++) {
        const float *const old = after_heat_steps(u, rows, cols, 2, 0.25f);
        u = after_heat_steps(old, rows, cols, 1, 0.25f);
        float change = 0;
        for (int64_t k = 0; k < rows * cols; k++)
            change = fmaxf(change, fabsf(u[k] - old[k]));
        if (change < tolerance)
            return rounds;
    }
}

#endif
