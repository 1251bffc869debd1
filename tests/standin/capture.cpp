// Stream capture, as far as it restricts other calls and keeps user objects. Captured work is done
// at once, like all other, unless it is in a conditional node whose condition is false.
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
unsigned long long capture_count, outer_capture;
std::atomic<cudaStream_t> branch_stream;
unsigned latest_condition;
thread_local cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;

bool is_capturing(cudaStream_t stream)
{
    return stream && (stream == capturing_stream || stream == branch_stream);
}
} // namespace

bool is_skipped(cudaStream_t stream)
{
    if (branch_stream && stream == capturing_stream)
        fault("work beside an open branch, which would not wait for it");
    return stream && stream == branch_stream && !latest_condition;
}

UnsafeCall::UnsafeCall(cudaStream_t stream)
{
    if (is_capturing(stream))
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
    outer_capture = ++capture_count;
    capturing_stream = stream;
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    if (branch_stream && stream != branch_stream)
        fault("a capture that ends before its branch");
    (stream == branch_stream ? branch_stream : capturing_stream) = nullptr;
    *graph = captured_graph;
    return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status)
{
    *status = is_capturing(stream) ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
    return ApiCall().result();
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph, void *, size_t *)
{
    if (id)
        *id = stream == branch_stream ? capture_count : outer_capture;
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

// ---- Conditional nodes, one at a time ----

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t,
                                             unsigned, unsigned)
{
    *handle = 1;
    return ApiCall().result();
}

void cudaGraphSetConditional(cudaGraphConditionalHandle, unsigned value)
{
    latest_condition = value;
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t *, cudaGraph_t, const cudaGraphNode_t *, size_t,
                             cudaGraphNodeParams *params)
{
    params->conditional.phGraph_out = &captured_graph;
    return ApiCall().result();
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t, cudaGraphNode_t *, size_t, unsigned)
{
    return ApiCall().result();
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t, const void *,
                                          const void *, size_t, cudaStreamCaptureMode)
{
    const ApiCall call;
    if (call.fails())
        return call.result();
    capture_count++;
    branch_stream = stream;
    return cudaSuccess;
}
