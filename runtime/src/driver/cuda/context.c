/* Which GPU and context the thread has, and whose a pointer is. */
#include <stdio.h>

#include "base/shared.h"
#include "driver/cuda/calls.h"
#include "driver/cuda/libcuda.h"

/* The driver's errors have the numbers of the CUDA runtime's. */
static c2d_status driver_status(CUresult result, const char *doing)
{
    return c2d_cuda_status((cudaError_t)result, doing);
}

/* The answer is not kept: the thread may change its GPU, and a forked process has none. */
c2d_status c2d_gpu_probe(void)
{
    int count = 0; /* without a driver, CUDA leaves it unwritten */
    cudaError_t result = cudaGetDeviceCount(&count);
    if (result == cudaSuccess)
        result = count > 0 ? c2d_load_copy_kernel() : cudaErrorNoDevice;
    if (result == cudaSuccess) {
        c2d_shared_gpu_was_met = true;
        return C2D_OK;
    }
    /* A GPU that is full or has failed is still there, and the CPU must not quietly stand in. */
    if (result == cudaErrorMemoryAllocation || result == cudaErrorInitializationError ||
        c2d_cuda_ruins_context(result) || (result == cudaErrorUnknown && c2d_gpu_was_met()))
        return c2d_cuda_status(result, "starting CUDA");
    cudaGetLastError();
    return C2D_FAIL(C2D_ERROR_NO_DEVICE, "no GPU works: %s", cudaGetErrorString(result));
}

unsigned long long c2d_gpu_context_id(void)
{
    const c2d_libcuda *const driver = c2d_loaded_libcuda();
    unsigned long long id = 0;
    return driver && driver->context_id(NULL, &id) == CUDA_SUCCESS ? id + 1 : 0;
}

/* A thread without a context is given the first GPU's primary one. */
bool c2d_gpu_is_started(void)
{
    const c2d_libcuda *const driver = c2d_loaded_libcuda();
    CUcontext context = NULL;
    unsigned flags = 0;
    int is_active = 0;
    if (!driver || driver->get_context(&context) != CUDA_SUCCESS)
        return false;
    return context ||
           (driver->primary_context_state(0, &flags, &is_active) == CUDA_SUCCESS && is_active);
}

bool c2d_gpu_was_met(void) { return c2d_shared_gpu_was_met; }

c2d_status c2d_gpu_find_limits(c2d_gpu_limits *limits)
{
    int ordinal = 0;
    cudaError_t result = cudaGetDevice(&ordinal);
    if (result == cudaSuccess)
        result = cudaDeviceGetAttribute(&limits->multiprocessors, cudaDevAttrMultiProcessorCount,
                                        ordinal);
    if (result == cudaSuccess)
        result = cudaDeviceGetAttribute(&limits->shared_bytes,
                                        cudaDevAttrMaxSharedMemoryPerBlockOptin, ordinal);
    return c2d_cuda_status(result, "cudaDeviceGetAttribute");
}

bool c2d_gpu_has_siblings(void)
{
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess)
        cudaGetLastError(); /* whatever the caller does next will fail too, and say why */
    return count > 1;
}

void c2d_gpu_name(char *name, size_t capacity)
{
    int ordinal = 0;
    struct cudaDeviceProp properties;
    const bool is_known = cudaGetDevice(&ordinal) == cudaSuccess &&
                          cudaGetDeviceProperties(&properties, ordinal) == cudaSuccess;
    snprintf(name, capacity, "%s", is_known ? properties.name : "GPU");
}

c2d_status c2d_cuda_get_context(void **context)
{
    return driver_status(c2d_loaded_libcuda()->get_context((CUcontext *)context),
                         "cuCtxGetCurrent");
}

c2d_status c2d_cuda_set_context(void *context)
{
    return driver_status(c2d_loaded_libcuda()->set_context(context), "cuCtxSetCurrent");
}

c2d_status c2d_gpu_classify(const void *pointer, c2d_memory *memory, int *ordinal)
{
    const c2d_libcuda *const driver = c2d_loaded_libcuda();
    unsigned type = 0;
    unsigned is_managed = 0;
    int owner = 0;
    CUpointer_attribute questions[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                       CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                       CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    void *answers[] = {&type, &is_managed, &owner};
    const CUresult result =
        driver ? driver->pointer_attributes(3, questions, answers, (CUdeviceptr)(uintptr_t)pointer)
               : CUDA_ERROR_NOT_INITIALIZED;
    /* A forked process gets the first of these too. */
    if (result != CUDA_ERROR_NOT_INITIALIZED && result != CUDA_ERROR_DEINITIALIZED &&
        result != CUDA_ERROR_STUB_LIBRARY)
        C2D_TRY(driver_status(result, "cuPointerGetAttributes"));
    *memory = is_managed                     ? C2D_MEMORY_MANAGED
              : type == CU_MEMORYTYPE_DEVICE ? C2D_MEMORY_DEVICE
              : type == CU_MEMORYTYPE_HOST   ? C2D_MEMORY_PINNED
                                             : C2D_MEMORY_PAGEABLE;
    if (ordinal)
        *ordinal = owner;
    if (*memory != C2D_MEMORY_PAGEABLE && !c2d_gpu_was_met())
        c2d_shared_gpu_was_met = true;
    return C2D_OK;
}

c2d_status c2d_gpu_check_reach(const void *pointer, int ordinal, const char *name)
{
    int current = 0;
    C2D_TRY(c2d_cuda_status(cudaGetDevice(&current), "cudaGetDevice"));
    if (ordinal == current)
        return C2D_OK;
    struct cudaPointerAttributes attributes;
    C2D_TRY(C2D_CUDA_CALL(cudaPointerGetAttributes, &attributes, pointer));
    if (attributes.devicePointer) /* the user has enabled peer access */
        return C2D_OK;
    return C2D_FAIL(C2D_ERROR_ARGUMENT,
                    "'%s' is on GPU %d, but this thread's current GPU is %d; call "
                    "cudaSetDevice(%d) first",
                    name, ordinal, current, ordinal);
}
