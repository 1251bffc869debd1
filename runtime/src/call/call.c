
#include <stdlib.h>

#include "base/error.h"
#include "call/call.h"

c2d_status c2d_call_status(const c2d_call *call) { return call->status; }

c2d_stream c2d_call_stream(const c2d_call *call) { return call->stream; }

void *c2d_call_scratch(c2d_call *call, int64_t bytes)
{
    c2d_scratch scratch = {0};
    if (call->status != C2D_OK || bytes == 0)
        return NULL;
    call->status = call->binding.device == C2D_CUDA
                       ? c2d_gpu_take_scratch(&scratch, (size_t)bytes, call->stream)
                       : c2d_host_alloc(&scratch.memory, bytes, 1);
    if (call->status != C2D_OK)
        return NULL;
    call->scratch[call->scratch_count++] = scratch;
    return scratch.memory;
}

void c2d_release_scratch(c2d_call *call)
{
    for (int k = 0; k < call->scratch_count; k++) {
        if (call->binding.device == C2D_CPU) {
            free(call->scratch[k].memory);
            continue;
        }
        const c2d_status status = c2d_gpu_return_scratch(call->scratch[k], call->stream);
        if (status != C2D_OK)
            call->status = status;
    }
}

bool c2d_call_may_launch(c2d_call *call, int64_t blocks)
{
    if (call->status == C2D_OK && blocks > INT32_MAX)
        call->status =
            C2D_FAIL(C2D_ERROR_ARGUMENT,
                     "the arrays need %" PRId64 " blocks, more than one launch can have", blocks);
    return call->status == C2D_OK && blocks > 0;
}

void c2d_call_failed(c2d_call *call, int cuda_error)
{
    if (call->status == C2D_OK)
        call->status = c2d_gpu_launch_status(cuda_error);
}
