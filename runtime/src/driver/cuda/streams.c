/* Waiting for streams. */
#include "driver/cuda/calls.h"

c2d_status c2d_gpu_sync(c2d_stream stream)
{
    return c2d_cuda_status(C2D_BESIDE_CAPTURES(cudaStreamSynchronize(stream)),
                           "work on the stream");
}

c2d_status c2d_cuda_is_capturing(c2d_stream stream, bool *is_capturing)
{
    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    if (stream && stream != cudaStreamLegacy) /* which cannot be, and objects to the question */
        C2D_TRY(c2d_cuda_status(cudaStreamIsCapturing(stream, &capture), "cudaStreamIsCapturing"));
    *is_capturing = capture != cudaStreamCaptureStatusNone;
    return C2D_OK;
}

c2d_status c2d_cuda_describe_capture(c2d_stream stream, unsigned long long *capture,
                                     cudaGraph_t *graph)
{
    enum cudaStreamCaptureStatus state;
#if CUDART_VERSION >= 13000
    C2D_TRY(
        C2D_CUDA_CALL(cudaStreamGetCaptureInfo, stream, &state, capture, graph, NULL, NULL, NULL));
#else
    C2D_TRY(C2D_CUDA_CALL(cudaStreamGetCaptureInfo, stream, &state, capture, graph, NULL, NULL));
#endif
    return state == cudaStreamCaptureStatusActive
               ? C2D_OK
               : c2d_cuda_status(cudaErrorStreamCaptureInvalidated, "the capture");
}

c2d_status c2d_gpu_capture_of(c2d_stream stream, unsigned long long *capture)
{
    bool is_capturing = false;
    *capture = 0;
    C2D_TRY(c2d_cuda_is_capturing(stream, &is_capturing));
    if (is_capturing)
        C2D_TRY(c2d_cuda_describe_capture(stream, capture, &(cudaGraph_t){NULL}));
    *capture += is_capturing;
    return C2D_OK;
}

c2d_status c2d_gpu_open_stream(c2d_stream *stream)
{
    return C2D_CUDA_CALL(cudaStreamCreateWithFlags, stream, cudaStreamNonBlocking);
}

c2d_status c2d_gpu_close_stream(c2d_stream stream)
{
    const c2d_status waited = c2d_gpu_sync(stream);
    const c2d_status destroyed = C2D_CUDA_CALL(cudaStreamDestroy, stream);
    return waited != C2D_OK ? waited : destroyed;
}

c2d_status c2d_gpu_await(c2d_stream stream, c2d_stream other)
{
    bool captures = false;
    bool other_captures = false;
    C2D_TRY(c2d_cuda_is_capturing(stream, &captures));
    C2D_TRY(c2d_cuda_is_capturing(other, &other_captures));
    if (captures != other_captures) /* a graph runs later, and its launch is ordered by the user */
        return C2D_OK;
    cudaEvent_t event = NULL;
    C2D_TRY(C2D_CUDA_CALL(cudaEventCreateWithFlags, &event, cudaEventDisableTiming));
    c2d_status status = C2D_CUDA_CALL(cudaEventRecord, event, other);
    if (status == C2D_OK)
        status = C2D_CUDA_CALL(cudaStreamWaitEvent, stream, event, 0);
    cudaEventDestroy(event);
    return status;
}
