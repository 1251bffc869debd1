// Branches of a captured graph, as CUDA's conditional nodes.
#include "driver/cuda/own_launch.cuh"

namespace {

C2D_DEVICE bool all_hold(const c2d_guards &guards)
{
    bool do_hold = true;
    for (int k = 0; k < guards.count && do_hold; k++)
        do_hold = *guards.flags[k] == guards.wanted[k];
    return do_hold;
}

__global__ void __launch_bounds__(C2D_THREADS) c2d_raise_flag(bool *flag, const c2d_guards guards)
{
    c2d_await_earlier_kernels();
    if (threadIdx.x == 0 && all_hold(guards))
        *flag = true;
}

} // namespace

c2d_status c2d_gpu_raise_flag(bool *flag, const c2d_guards *guards, c2d_stream stream)
{
    return c2d_launch_own(c2d_raise_flag, {1}, nullptr, stream, flag, *guards);
}

c2d_status c2d_gpu_end_branch(c2d_stream branch)
{
    cudaGraph_t body = nullptr; // which its node owns
    return C2D_CUDA_CALL(cudaStreamEndCapture, branch, &body);
}

#if CUDART_VERSION >= 12040

namespace {

__global__ void __launch_bounds__(C2D_THREADS)
    c2d_decide_branch(const cudaGraphConditionalHandle branch, const c2d_guards guards)
{
    c2d_await_earlier_kernels();
    if (threadIdx.x == 0)
        cudaGraphSetConditional(branch, all_hold(guards));
}

// After all that the stream has captured so far, and before all that it will.
c2d_status add_node(cudaGraphNodeParams *params, c2d_stream stream)
{
    cudaStreamCaptureStatus state;
    cudaGraph_t graph = nullptr;
    const cudaGraphNode_t *earlier = nullptr;
    size_t count = 0;
    cudaGraphNode_t node = nullptr;
#if CUDART_VERSION >= 13000
    const cudaGraphEdgeData *edges = nullptr;
    C2D_TRY(C2D_CUDA_CALL(cudaStreamGetCaptureInfo, stream, &state, nullptr, &graph, &earlier,
                          &edges, &count));
    C2D_TRY(C2D_CUDA_CALL(cudaGraphAddNode, &node, graph, earlier, nullptr, count, params));
    return C2D_CUDA_CALL(cudaStreamUpdateCaptureDependencies, stream, &node, nullptr, 1,
                         cudaStreamSetCaptureDependencies);
#else
    C2D_TRY(
        C2D_CUDA_CALL(cudaStreamGetCaptureInfo, stream, &state, nullptr, &graph, &earlier, &count));
    C2D_TRY(C2D_CUDA_CALL(cudaGraphAddNode, &node, graph, earlier, count, params));
    return C2D_CUDA_CALL(cudaStreamUpdateCaptureDependencies, stream, &node, 1,
                         cudaStreamSetCaptureDependencies);
#endif
}

} // namespace

c2d_status c2d_gpu_begin_branch(c2d_stream branch, c2d_stream stream, const c2d_guards *guards)
{
    unsigned long long capture = 0;
    cudaGraph_t graph = nullptr;
    C2D_TRY(c2d_cuda_describe_capture(stream, &capture, &graph));
    cudaGraphNodeParams params = {};
    params.type = cudaGraphNodeTypeConditional;
    params.conditional.type = cudaGraphCondTypeIf;
    params.conditional.size = 1;
    C2D_TRY(
        C2D_CUDA_CALL(cudaGraphConditionalHandleCreate, &params.conditional.handle, graph, 0, 0));
    C2D_TRY(c2d_launch_own(c2d_decide_branch, {1}, nullptr, stream, params.conditional.handle,
                           *guards));
    C2D_TRY(add_node(&params, stream));
    return C2D_CUDA_CALL(cudaStreamBeginCaptureToGraph, branch, params.conditional.phGraph_out[0],
                         nullptr, nullptr, 0, cudaStreamCaptureModeRelaxed);
}

#else

c2d_status c2d_gpu_begin_branch(c2d_stream, c2d_stream, const c2d_guards *)
{
    return C2D_FAIL(C2D_ERROR_CUDA, "to capture a branch or a 'break' takes CUDA 12.4 or later");
}

#endif
