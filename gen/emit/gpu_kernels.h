/* Template data for an op's kernels. */
#ifndef EMIT_GPU_KERNELS_H
#define EMIT_GPU_KERNELS_H

#include "emit/elements.h"

void add_gpu_kernels(OpBuilder *builder, Data *op);

#endif
