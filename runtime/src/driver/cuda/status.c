/* The terms on which CUDA is called: its errors as ours, and calls beside other threads' captures.
 */
#include "driver/cuda/calls.h"

static bool means_no_device(cudaError_t result)
{
    return result == cudaErrorNoDevice || result == cudaErrorInsufficientDriver ||
           result == cudaErrorStubLibrary || result == cudaErrorDevicesUnavailable ||
           result == cudaErrorSystemDriverMismatch;
}

bool c2d_cuda_ruins_context(cudaError_t result)
{
    /* By number, since a driver may be newer than the toolkit that this is compiled with. */
    enum { CONTAINED = 226, TENSOR_MEMORY_LEAK = 721 };
    return result == cudaErrorIllegalAddress || result == cudaErrorLaunchFailure ||
           result == cudaErrorMisalignedAddress || result == cudaErrorIllegalInstruction ||
           result == cudaErrorInvalidAddressSpace || result == cudaErrorInvalidPc ||
           result == cudaErrorHardwareStackError || result == cudaErrorAssert ||
           result == cudaErrorLaunchTimeout || result == cudaErrorECCUncorrectable ||
           result == cudaErrorNvlinkUncorrectable || result == cudaErrorMpsClientTerminated ||
           result == cudaErrorExternalDevice || (int)result == CONTAINED ||
           (int)result == TENSOR_MEMORY_LEAK;
}

c2d_status c2d_cuda_status(cudaError_t result, const char *doing)
{
    if (result == cudaSuccess)
        return C2D_OK;
    cudaGetLastError();
    if (result == cudaErrorInitializationError)
        return C2D_FAIL(C2D_ERROR_NO_DEVICE,
                        "no GPU works: %s; a process that was forked after CUDA had started cannot "
                        "use it",
                        cudaGetErrorString(result));
    if (means_no_device(result))
        return C2D_FAIL(C2D_ERROR_NO_DEVICE, "no GPU works: %s", cudaGetErrorString(result));
    return C2D_FAIL(result == cudaErrorMemoryAllocation ? C2D_ERROR_MEMORY : C2D_ERROR_CUDA,
                    "%s failed: %s (%s)%s", doing, cudaGetErrorString(result),
                    cudaGetErrorName(result),
                    c2d_cuda_ruins_context(result)
                        ? "; a fault has ruined the CUDA context, and the process must restart to "
                          "use the GPU again"
                        : "");
}

c2d_status c2d_gpu_launch_status(int cuda_error)
{
    return c2d_cuda_status((cudaError_t)cuda_error, "the launch");
}

static _Thread_local enum cudaStreamCaptureMode callers_mode;

void c2d_cuda_relax(void)
{
    callers_mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&callers_mode);
}

cudaError_t c2d_cuda_unrelax(cudaError_t result)
{
    cudaThreadExchangeStreamCaptureMode(&callers_mode);
    return result;
}
