/* The device headers that a file's kernels use, and what its opening comment must explain. */
#ifndef EMIT_GPU_PREAMBLE_H
#define EMIT_GPU_PREAMBLE_H

#include "schedule/plan.h"
#include "support/data.h"

/* Sets `gpu_headers`, `gpu_descriptions` and `has`. */
void add_gpu_preamble(Data *root, const Plans *plans);

#endif
