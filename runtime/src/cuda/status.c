/* CUDA's errors as ours, and what the runtime knows of the GPU. */
#include <stdatomic.h>
#include <stdio.h>

#include "calls.h"

static atomic_bool gpu_was_met;

static bool means_no_device(cudaError_t result)
{
    return result == cudaErrorNoDevice || result == cudaErrorInsufficientDriver ||
           result == cudaErrorStubLibrary || result == cudaErrorDevicesUnavailable ||
           result == cudaErrorSystemDriverMismatch;
}

static bool ruins_context(cudaError_t result)
{
    return result == cudaErrorIllegalAddress || result == cudaErrorLaunchFailure ||
           result == cudaErrorMisalignedAddress || result == cudaErrorIllegalInstruction ||
           result == cudaErrorInvalidAddressSpace || result == cudaErrorInvalidPc ||
           result == cudaErrorHardwareStackError || result == cudaErrorAssert ||
           result == cudaErrorLaunchTimeout || result == cudaErrorECCUncorrectable;
}

c2d_status c2d_cuda_status(cudaError_t result, const char *doing)
{
    if (result == cudaSuccess)
        return C2D_OK;
    cudaGetLastError();
    if (means_no_device(result))
        return C2D_FAIL(C2D_ERROR_NO_DEVICE, "no GPU works: %s", cudaGetErrorString(result));
    return C2D_FAIL(result == cudaErrorMemoryAllocation ? C2D_ERROR_MEMORY : C2D_ERROR_CUDA,
                    "%s failed: %s (%s)%s", doing, cudaGetErrorString(result),
                    cudaGetErrorName(result),
                    ruins_context(result) ? "; a kernel's fault has ruined the CUDA context, and "
                                            "the process must restart to use the GPU again"
                                          : "");
}

c2d_status c2d_gpu_probe(void)
{
    if (gpu_was_met)
        return C2D_OK;
    int count = 0; /* without a driver, CUDA leaves it unwritten */
    cudaError_t result = cudaGetDeviceCount(&count);
    if (result == cudaSuccess)
        result = count > 0 ? c2d_load_copy_kernel() : cudaErrorNoDevice;
    if (result != cudaSuccess) {
        cudaGetLastError();
        return C2D_FAIL(C2D_ERROR_NO_DEVICE, "no GPU works: %s", cudaGetErrorString(result));
    }
    gpu_was_met = true;
    return C2D_OK;
}

bool c2d_gpu_in_use(void) { return gpu_was_met; }

void c2d_gpu_name(char *name, size_t capacity)
{
    int ordinal = 0;
    struct cudaDeviceProp properties;
    const bool is_known = cudaGetDevice(&ordinal) == cudaSuccess &&
                          cudaGetDeviceProperties(&properties, ordinal) == cudaSuccess;
    snprintf(name, capacity, "%s", is_known ? properties.name : "GPU");
}

c2d_status c2d_gpu_sync(c2d_stream stream)
{
    return c2d_cuda_status(cudaStreamSynchronize(stream), "work on the stream");
}

c2d_status c2d_gpu_classify(const void *pointer, c2d_memory *memory)
{
    struct cudaPointerAttributes attributes;
    C2D_TRY(c2d_cuda_status(cudaPointerGetAttributes(&attributes, pointer),
                            "cudaPointerGetAttributes"));
    *memory = attributes.type == cudaMemoryTypeDevice    ? C2D_MEMORY_DEVICE
              : attributes.type == cudaMemoryTypeManaged ? C2D_MEMORY_MANAGED
              : attributes.type == cudaMemoryTypeHost    ? C2D_MEMORY_PINNED
                                                         : C2D_MEMORY_PAGEABLE;
    if (*memory != C2D_MEMORY_PAGEABLE && !gpu_was_met)
        gpu_was_met = true;
    return C2D_OK;
}

c2d_status c2d_gpu_kernel_facts(const void *kernel, c2d_kernel_facts *facts)
{
    enum { REMEMBERED = 61 };
    static _Thread_local struct {
        const void *kernel;
        int ordinal;
        c2d_kernel_facts facts;
    } answers[REMEMBERED];

    int ordinal = 0;
    C2D_TRY(c2d_cuda_status(cudaGetDevice(&ordinal), "cudaGetDevice"));
    const size_t slot = (uintptr_t)kernel % REMEMBERED;
    if (answers[slot].kernel != kernel || answers[slot].ordinal != ordinal) {
        struct cudaFuncAttributes attributes;
        C2D_TRY(c2d_cuda_status(cudaFuncGetAttributes(&attributes, kernel), "loading the kernel"));
        answers[slot].kernel = kernel;
        answers[slot].ordinal = ordinal;
        /* The GPU's generation does not settle this: it may run an older architecture's PTX. */
        answers[slot].facts.awaits = attributes.ptxVersion >= 90;
        answers[slot].facts.most_threads = attributes.maxThreadsPerBlock;
    }
    *facts = answers[slot].facts;
    return C2D_OK;
}

c2d_status c2d_gpu_launch_status(int cuda_error)
{
    return c2d_cuda_status((cudaError_t)cuda_error, "the launch");
}
