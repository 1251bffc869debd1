/* The few functions that are taken straight from CUDA's driver. Unlike their twins in CUDA's
 * runtime they never start CUDA or make a context, and they know contexts as well as devices. */
#ifndef C2D_SRC_CUDA_LIBCUDA_H
#define C2D_SRC_CUDA_LIBCUDA_H

#include <cuda.h>

typedef struct c2d_libcuda {
    __typeof__(cuCtxGetCurrent) *get_context;
    __typeof__(cuCtxSetCurrent) *set_context;
    __typeof__(cuCtxGetId) *context_id;
    __typeof__(cuDevicePrimaryCtxGetState) *primary_context_state;
    __typeof__(cuPointerGetAttributes) *pointer_attributes;
} c2d_libcuda;

/* NULL until something in the process has loaded the driver. */
const c2d_libcuda *c2d_loaded_libcuda(void);

#endif
