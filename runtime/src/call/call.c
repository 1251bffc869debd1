
#include <stdlib.h>

#include "base/error.h"
#include "base/types.h"
#include "call/call.h"
#include "rows/index.h"
#include "rows/offsets.h"

c2d_status c2d_call_status(const c2d_call *call) { return call->status; }

c2d_stream c2d_call_stream(const c2d_call *call) { return call->stream; }

c2d_status c2d_take_scratch(c2d_scratch *scratch, int64_t bytes, c2d_device device,
                            c2d_stream stream)
{
    *scratch = (c2d_scratch){0};
    return device == C2D_CUDA ? c2d_gpu_take_scratch(scratch, (size_t)bytes, stream)
                              : c2d_host_alloc(&scratch->memory, bytes, 1);
}

c2d_status c2d_return_scratch(c2d_scratch scratch, c2d_device device, c2d_stream stream)
{
    if (device == C2D_CUDA)
        return c2d_gpu_return_scratch(scratch, stream);
    free(scratch.memory);
    return C2D_OK;
}

void *c2d_call_scratch(c2d_call *call, int64_t bytes)
{
    enum { ALIGNMENT = 256 };
    const int64_t start = call->asked_bytes;
    call->asked_bytes = c2d_min_i64(
        start + c2d_ceil_div(c2d_min_i64(bytes, C2D_LARGEST_SIZE), ALIGNMENT) * ALIGNMENT,
        C2D_LARGEST_SIZE);
    if (call->status != C2D_OK || bytes == 0)
        return NULL;
    if (call->asked_bytes <= call->room.bytes)
        return call->room.memory + start;
    c2d_scratch *const scratch = &call->scratch[call->scratch_count];
    call->status = c2d_take_scratch(scratch, bytes, call->binding.device, call->stream);
    call->scratch_count += call->status == C2D_OK;
    return call->status == C2D_OK ? scratch->memory : NULL;
}

void c2d_release_scratch(c2d_call *call)
{
    for (int k = 0; k < call->scratch_count; k++) {
        const c2d_status status =
            c2d_return_scratch(call->scratch[k], call->binding.device, call->stream);
        if (status != C2D_OK)
            call->status = status;
    }
}

void c2d_call_clear(c2d_call *call, void *memory, int64_t bytes)
{
    if (call->status == C2D_OK && bytes > 0)
        call->status = c2d_gpu_clear(memory, (size_t)bytes, call->stream);
}

c2d_row_index c2d_call_row_index(c2d_call *call, c2d_offsets *structure)
{
    if (call->indexed != structure) {
        call->indexed = structure;
        call->index = (c2d_row_index){0};
        if (call->status == C2D_OK && c2d_values_covered(structure) > 0)
            call->status = c2d_need_index(structure, &call->index, call->stream);
    }
    return call->index;
}

void c2d_call_set_kept_rows(c2d_call *call, const c2d_kept_slots *kept)
{
    const c2d_array *const target = call->binding.collector;
    c2d_row_input input = {C2D_FROM_FILTER, target->rows, .kept = *kept};
    input.kept.together = target->rows == 1 ? kept->together : 1;
    input.kept.most = call->binding.most_kept;
    if (call->status == C2D_OK)
        call->status = c2d_offsets_set(target->structure, &input, call->stream);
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
