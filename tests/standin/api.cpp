// Errors, fault injection, kernels' attributes and streams.
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <thread>

#include "standin.h"

namespace {
std::mutex api_mutex;
long calls_until_failure;
cudaError_t injected_error;
thread_local cudaError_t last_error;
std::atomic<cudaStream_t> held_stream;
std::atomic<int> waiting_threads;
std::map<const void *, int> shared_bytes_of_kernel;
} // namespace

long live_objects;

ApiCall::ApiCall() : lock(api_mutex)
{
    start_context();
    if (calls_until_failure > 0 && --calls_until_failure == 0)
        refuse(injected_error);
}

cudaError_t ApiCall::refuse(cudaError_t reason) { return last_error = error = reason; }

void fault(const char *what)
{
    fprintf(stderr, "CUDA stand-in: %s (block %u, thread %u)\n", what, blockIdx.x, threadIdx.x);
    abort();
}

void standin_fail_call(long countdown, cudaError_t error)
{
    calls_until_failure = countdown;
    injected_error = error;
}

bool standin_failure_is_pending() { return calls_until_failure > 0; }
void standin_hold_stream(cudaStream_t stream) { held_stream = stream; }
int standin_waiting_threads() { return waiting_threads; }
long standin_live_objects() { return live_objects; }

cudaError_t cudaGetLastError()
{
    const cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

const char *cudaGetErrorName(cudaError_t) { return "cudaErrorOfTheStandIn"; }
const char *cudaGetErrorString(cudaError_t error)
{
    return error == cudaErrorMemoryAllocation ? "out of memory" : "an error";
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int)
{
    snprintf(properties->name, sizeof properties->name, "the CUDA stand-in");
    return ApiCall().result();
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel)
{
    attributes->ptxVersion = 90;
    attributes->maxThreadsPerBlock = 1024;
    attributes->numRegs = (uintptr_t)kernel / 64 % 2 ? 128 : 32; // so that plans for both are tried
    attributes->sharedSizeBytes = 0;
    return ApiCall().result();
}

cudaError_t cudaFuncSetAttribute(const void *kernel, int attribute, int value)
{
    const ApiCall call;
    if (!call.fails() && attribute == cudaFuncAttributeMaxDynamicSharedMemorySize)
        shared_bytes_of_kernel[kernel] = value;
    return call.result();
}

size_t allowed_shared_bytes(const void *kernel)
{
    const auto found = shared_bytes_of_kernel.find(kernel);
    return found == shared_bytes_of_kernel.end() ? 48 << 10 : (size_t)found->second;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned)
{
    const ApiCall call;
    if (!call.fails()) {
        *stream = (cudaStream_t) new char;
        live_objects++;
    }
    return call.result();
}

// Like every release here, it takes effect even when it reports an error.
cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    const ApiCall call;
    delete (char *)stream;
    live_objects--;
    return call.result();
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    waiting_threads++;
    while (stream && stream == held_stream)
        std::this_thread::yield();
    waiting_threads--;
    return UnsafeCall(stream).result();
}

// All work is done by now, so events have nothing to order.
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *, unsigned) { return ApiCall().result(); }
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t) { return ApiCall().result(); }
cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned) { return ApiCall().result(); }
cudaError_t cudaEventDestroy(cudaEvent_t) { return ApiCall().result(); }

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, int, void *) { return ApiCall().result(); }
cudaError_t cudaMemPoolDestroy(cudaMemPool_t) { return ApiCall().result(); }

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *)
{
    static char the_pool;
    *pool = (cudaMemPool_t)&the_pool;
    return standin_machine.has_pools ? UnsafeCall().result() : cudaErrorNotSupported;
}
