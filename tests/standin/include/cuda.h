/* The stand-in for the few functions of CUDA's driver that the runtime calls. */
#ifndef STANDIN_CUDA_H
#define STANDIN_CUDA_H

#ifdef __cplusplus
extern "C" {
#endif

typedef enum CUresult {
    CUDA_SUCCESS = 0,
    CUDA_ERROR_NOT_INITIALIZED = 3,
    CUDA_ERROR_DEINITIALIZED = 4,
    CUDA_ERROR_STUB_LIBRARY = 34,
    CUDA_ERROR_INVALID_CONTEXT = 201
} CUresult;

typedef enum CUpointer_attribute {
    CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
    CU_POINTER_ATTRIBUTE_IS_MANAGED,
    CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL
} CUpointer_attribute;

enum { CU_MEMORYTYPE_HOST = 1, CU_MEMORYTYPE_DEVICE };

typedef struct CUctx_st *CUcontext;
typedef unsigned long long CUdeviceptr;

CUresult cuCtxGetCurrent(CUcontext *context);
CUresult cuCtxSetCurrent(CUcontext context);
CUresult cuCtxGetId(CUcontext context, unsigned long long *id);
CUresult cuDevicePrimaryCtxGetState(int ordinal, unsigned *flags, int *is_active);
CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *questions, void **answers,
                                CUdeviceptr pointer);

#ifdef __cplusplus
}
#endif

#endif
