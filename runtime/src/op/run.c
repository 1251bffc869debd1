/* One call of an op: its checks, room for its reductions' results, and then the CPU or the GPU. */
#include "array/extent.h"
#include "base/error.h"
#include "base/types.h"
#include "call/domain.h"
#include "cpu/stages.h"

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
            const c2d_array array = c2d_wrap(
                NULL, op->reductions[k].result, stage->axis == C2D_EACH_ROW ? domain.rows : 1,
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
    c2d_release_scratch(&call);
    return call.status;
}

c2d_status c2d_run_op(const c2d_op *op, const void *arrays, void *args, c2d_stream stream)
{
    return c2d_blame(run_op(op, arrays, args, stream), "%s", op->name);
}

c2d_status c2d_take_param(const c2d_op *op, const char *name, void *field, const void *given,
                          size_t bytes)
{
    if (!given)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "%s: the param '%s' is NULL", op->name, name);
    memcpy(field, given, bytes);
    return C2D_OK;
}
