#include "call.h"

#include <stdlib.h>

#include "alloc.h"
#include "cuda2d/geometry.h"
#include "error.h"
#include "fold.h"
#include "gpu.h"
#include "offsets.h"
#include "view.h"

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

static void release_scratch(c2d_call *call)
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

void c2d_call_launched(c2d_call *call, int cuda_error)
{
    if (call->status == C2D_OK)
        call->status = c2d_gpu_launch_status(cuda_error);
}

static inline c2d_view view_of(const c2d_array *array)
{
    const bool is_empty = c2d_is_empty(array);
    return (c2d_view){.data = c2d_first_element(array),
                      .pitch = array->structure || is_empty ? 0 : (int64_t)array->pitch,
                      .rows = array->rows,
                      .cols = array->cols,
                      .span = c2d_span(array),
                      .starts = array->structure ? array->structure->starts : NULL};
}

static int64_t aligned_span(const c2d_view *view) { return (view->span + 15) / 16 * 16; }

/* Gives each reduction a dense array for its results, all in one piece of scratch memory. */
static void place_results(c2d_call *call, c2d_view *results)
{
    const c2d_op *const op = call->binding.op;
    int64_t bytes = 0;
    for (const c2d_stage *stage = op->stages; stage < op->stages + op->stage_count; stage++) {
        const c2d_domain domain = c2d_stage_domain(&call->binding, stage);
        for (int k = stage->first_reduction; k < stage->first_reduction + stage->reduction_count;
             k++) {
            const c2d_array array =
                c2d_wrap(NULL, c2d_result_type(&op->reductions[k]),
                         stage->axis == C2D_EACH_ROW ? domain.rows : 1,
                         stage->axis == C2D_EACH_COLUMN ? domain.cols : 1, 0, C2D_CPU);
            if (c2d_max_i64(array.rows, array.cols) > C2D_LARGEST_SIZE / 8 / C2D_MAX_REDUCTIONS) {
                call->status =
                    C2D_FAIL(C2D_ERROR_MEMORY, "a reduction has too many results to hold");
                return;
            }
            const bool is_kept = call->binding.device == C2D_CPU || !op->reductions[k].on_chip;
            results[k] = is_kept ? view_of(&array) : (c2d_view){0};
            bytes += aligned_span(&results[k]);
        }
    }
    char *memory = c2d_call_scratch(call, bytes);
    for (int k = 0; memory && k < op->reduction_count; k++) {
        results[k].data = memory;
        memory += aligned_span(&results[k]);
    }
}

static c2d_status run_op(const c2d_op *op, const void *arrays, void *args, c2d_stream stream)
{
    c2d_call call; /* not zeroed: it is large, and ops are called in tight loops */
    C2D_TRY(c2d_bind(&call.binding, op, arrays));
    if (call.binding.device == C2D_CUDA && !op->launch)
        return C2D_FAIL(C2D_ERROR_NO_DEVICE,
                        "the arrays are on the GPU, but this op was compiled without CUDA");
    call.stream = stream;
    call.status = C2D_OK;
    call.scratch_count = 0;

    c2d_view *const views = args;
    for (int index = 0; index < op->operand_count; index++)
        views[index] = view_of(&call.binding.arrays[index]);
    if (op->reduction_count)
        place_results(&call, views + op->operand_count);
    if (call.status == C2D_OK && call.binding.device == C2D_CUDA)
        op->launch(&call, args);
    else if (call.status == C2D_OK)
        c2d_run_on_cpu(&call, args, views + op->operand_count);
    release_scratch(&call);
    return call.status;
}

c2d_status c2d_run_op(const c2d_op *op, const void *arrays, void *args, c2d_stream stream)
{
    return c2d_blame(run_op(op, arrays, args, stream), "%s", op->name);
}
