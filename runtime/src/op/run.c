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

/* A dense array that has yet to be given its data. */
static c2d_view view_for(c2d_call *call, c2d_type type, c2d_domain domain)
{
    const int64_t most = C2D_LARGEST_SIZE / 8 / C2D_MAX_REDUCTIONS;
    if (!domain.structure && (!c2d_product_fits(domain.rows, domain.cols) ||
                              c2d_max_i64(domain.rows * domain.cols, domain.cols) > most)) {
        call->status = C2D_FAIL(C2D_ERROR_MEMORY, "a reduction has too many results to hold");
        return (c2d_view){0};
    }
    const c2d_array array = c2d_wrap(NULL, type, domain.rows, domain.cols, 0, C2D_CPU);
    if (!domain.structure)
        return view_of(&array);
    return (c2d_view){.rows = domain.rows,
                      .cols = domain.cols,
                      .starts = domain.structure->starts,
                      .span = c2d_min_i64(c2d_values_covered(domain.structure), most) *
                              (int64_t)c2d_type_size(type)};
}

/* Gives each reduction an array for its results, and each temporary one, in one piece of scratch
 * memory. */
static void place_results(c2d_call *call, c2d_view *results)
{
    const c2d_binding *const binding = &call->binding;
    const c2d_op *const op = binding->op;
    for (const c2d_stage *stage = op->stages; stage < op->stages + op->stage_count; stage++) {
        const c2d_domain domain = c2d_domain_of(binding, stage->rows, stage->cols);
        const c2d_domain each = {.rows = stage->axis == C2D_EACH_ROW ? domain.rows : 1,
                                 .cols = stage->axis == C2D_EACH_COLUMN ? domain.cols : 1};
        for (int k = stage->first_reduction; k < stage->first_reduction + stage->reduction_count;
             k++) {
            const c2d_view view = view_for(call, op->reductions[k].result, each);
            results[k] =
                binding->device == C2D_CPU || !op->reductions[k].on_chip ? view : (c2d_view){0};
        }
    }
    for (int k = 0; k < op->temporary_count; k++) {
        const c2d_temporary *const temporary = &op->temporaries[k];
        results[op->reduction_count + k] = view_for(
            call, temporary->type, c2d_domain_of(binding, temporary->rows, temporary->cols));
    }
    const int count = op->reduction_count + op->temporary_count;
    int64_t bytes = 0;
    for (int k = 0; k < count; k++)
        bytes += aligned_span(&results[k]);
    char *memory = c2d_call_scratch(call, bytes);
    for (int k = 0; memory && k < count; k++) {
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
    call.indexed = NULL;

    c2d_view *const views = args;
    for (int index = 0; index < op->operand_count; index++)
        views[index] = view_of(&call.binding.arrays[index]);
    if (op->reduction_count || op->temporary_count)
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
