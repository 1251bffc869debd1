// Asynchronous copies. They arrive only when they are waited for, so that a missing wait shows.
#ifndef STANDIN_CUDA_PIPELINE_PRIMITIVES_H
#define STANDIN_CUDA_PIPELINE_PRIMITIVES_H

#include <stddef.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's
void __pipeline_memcpy_async(void *shared, const void *global, size_t bytes);
inline void __pipeline_commit() {}
void __pipeline_wait_prior(size_t newest_to_leave);
// NOLINTEND(bugprone-reserved-identifier)

#endif
