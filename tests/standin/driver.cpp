// Devices and contexts. A context is nothing but an address here.
#include <atomic>

#include "cuda.h"
#include "standin.h"

extern "C" {
#include "driver/cuda/libcuda.h"
}

StandinMachine standin_machine = {1, 0, true, false, false, false};

namespace {
char primary_context;
std::atomic<bool> has_started;
thread_local CUcontext current_context;
thread_local int current_gpu;
} // namespace

void start_context()
{
    has_started = true;
    if (!current_context)
        current_context = (CUcontext)&primary_context;
}

int gpu_of_thread() { return current_gpu; }
bool standin_has_started() { return has_started; }

const c2d_libcuda *c2d_loaded_libcuda()
{
    static const c2d_libcuda functions = {cuCtxGetCurrent, cuCtxSetCurrent, cuCtxGetId,
                                          cuDevicePrimaryCtxGetState, cuPointerGetAttributes};
    return has_started ? &functions : nullptr;
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
    *context = current_context;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context)
{
    current_context = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetId(CUcontext, unsigned long long *id)
{
    *id = (uintptr_t)current_context;
    return current_context ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuDevicePrimaryCtxGetState(int, unsigned *, int *is_active)
{
    *is_active = has_started;
    return CUDA_SUCCESS;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    const ApiCall call;
    if (!call.fails())
        *count = standin_machine.gpus;
    return call.result();
}

cudaError_t cudaGetDevice(int *ordinal)
{
    *ordinal = current_gpu;
    return ApiCall().result();
}

cudaError_t cudaSetDevice(int ordinal)
{
    current_gpu = ordinal;
    current_context = nullptr;
    return ApiCall().result();
}

cudaError_t cudaDeviceGetAttribute(int *value, int attribute, int)
{
    *value = attribute == cudaDevAttrMemoryPoolsSupported && standin_machine.has_pools;
    if (attribute == cudaDevAttrMaxSharedMemoryPerBlockOptin)
        *value = standin_machine.is_turing ? 64 << 10 : most_shared_bytes;
    if (attribute == cudaDevAttrMultiProcessorCount)
        *value = 1 + standin_machine.more_multiprocessors;
    if (attribute == cudaDevAttrL2CacheSize)
        *value = 32 << 10; // so that small arrays outgrow it
    if (attribute == cudaDevAttrClusterLaunch)
        *value = !standin_machine.is_turing;
    return ApiCall().result();
}
