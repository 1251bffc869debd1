// Stream capture, as far as it restricts other calls and keeps user objects. Captured work is done
// at once, like all other.
#include <atomic>
#include <utility>
#include <vector>

#include "standin.h"

struct CUuserObject_st {
    void *argument;
    cudaHostFn_t destroy;
};

struct CUgraph_st {
    std::vector<cudaUserObject_t> objects;
};

namespace {
std::atomic<cudaStream_t> capturing_stream;
cudaGraph_t captured_graph;
unsigned long long capture_count;
thread_local cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;
} // namespace

UnsafeCall::UnsafeCall(cudaStream_t stream)
{
    if (capturing_stream && stream == capturing_stream)
        fault("a call that would wait in a capture, or put a memory node into its graph");
    if (capturing_stream && thread_mode != cudaStreamCaptureModeRelaxed)
        fault("a call that would spoil a capture");
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode)
{
    std::swap(*mode, thread_mode);
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode)
{
    captured_graph = new CUgraph_st;
    capture_count++;
    capturing_stream = stream;
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t, cudaGraph_t *graph)
{
    capturing_stream = nullptr;
    *graph = captured_graph;
    return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status)
{
    *status = stream && stream == capturing_stream ? cudaStreamCaptureStatusActive
                                                   : cudaStreamCaptureStatusNone;
    return ApiCall().result();
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph, void *, size_t *)
{
    *id = capture_count;
    *graph = captured_graph;
    return cudaStreamIsCapturing(stream, status);
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, void *argument, cudaHostFn_t destroy,
                                 unsigned, unsigned)
{
    const ApiCall call;
    if (!call.fails())
        *object = new CUuserObject_st{argument, destroy};
    return call.result();
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned)
{
    object->destroy(object->argument);
    delete object;
    return cudaSuccess;
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned,
                                      unsigned)
{
    const ApiCall call;
    if (!call.fails())
        graph->objects.push_back(object);
    return call.result();
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    for (cudaUserObject_t object : graph->objects)
        cudaUserObjectRelease(object, 1);
    delete graph;
    return cudaSuccess;
}
