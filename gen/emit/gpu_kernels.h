/* Template data for an op's kernels. */
#ifndef EMIT_GPU_KERNELS_H
#define EMIT_GPU_KERNELS_H

#include "emit/elements.h"

/* The schedules and device headers that a file's kernels use. */
typedef struct GpuParts {
    Data *headers, *descriptions;
    Map listed;
} GpuParts;

void add_gpu_kernels(OpBuilder *builder, Data *op, GpuParts *parts);

#endif
