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
