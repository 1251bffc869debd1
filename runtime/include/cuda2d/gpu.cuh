// The header of every generated .cu file. place.cuh is the one to read first.
#ifndef C2D_GPU_CUH
#define C2D_GPU_CUH

#include <cuda_runtime.h>

#include "bundles.cuh"
#include "coarse.cuh"
#include "jagged.cuh"
#include "launch.cuh"
#include "patch.cuh"
#include "schedules.cuh"
#include "teams.cuh"
#include "totals.cuh"

#if defined(__CUDACC__) && C2D_CUDA_MAJOR && CUDART_VERSION / 1000 != C2D_CUDA_MAJOR
#error "cuda2dgen was built with another major version of CUDA: build it again with this one"
#endif

#endif
