/* One call of an op: its checks, its views, and then the CPU or the GPU. */
#include "op/run.h"

#include "array/extent.h"
#include "base/error.h"
#include "base/types.h"
#include "boxes/draft.h"
#include "call/domain.h"
#include "cpu/boxes.h"
#include "cpu/planes.h"
#include "op/dense_copies.h"
#include "op/results.h"
#include "op/totals.h"
#include "rows/on_gpu.h"
#include "spec/fields.h"

/* The rows of all of the array's planes, if they are known and equally far apart. Or else 0. */
static int64_t rows_in_sequence(const c2d_array *array)
{
    const c2d_offsets *const structure = array->structure;
    if (c2d_is_empty(array))
        return 0;
    if (structure)
        return structure->is_reserved ? 0 : structure->facts.counts.total;
    return c2d_plane_pitch(array) == array->rows * (int64_t)array->pitch
               ? c2d_planes_in(array) * array->rows
               : 0;
}

static bool is_joined(const c2d_binding *binding, int index)
{
    const c2d_array *const array = &binding->arrays[index];
    return binding->op->operands[index].array->planes &&
           (c2d_planes_in(array) != 1 || array->structure);
}

static void join_planes(c2d_binding *binding, c2d_view *views)
{
    int64_t rows = 0;
    for (int index = 0; index < binding->op->operand_count; index++) {
        if (is_joined(binding, index) && !(rows = rows_in_sequence(&binding->arrays[index])))
            return;
    }
    binding->joined_rows = rows;
    for (int index = 0; index < binding->op->operand_count; index++) {
        if (!is_joined(binding, index))
            continue;
        c2d_view *const view = &views[index];
        view->rows = view->rows_on = rows;
        view->planes = 1, view->plane_pitch = 0, view->starts = NULL;
    }
}

/* What has no room in a target's view is dropped. */
static void limit_kept(c2d_binding *binding, c2d_view *views, double most)
{
    binding->most_kept = (int64_t)fmin(fmax(most, 0), (double)C2D_LARGEST_SIZE);
    for (int index = 0; index < binding->op->operand_count; index++)
        if (binding->op->operands[index].use & C2D_COLLECTS)
            views[index].cols = c2d_min_i64(views[index].cols, binding->most_kept);
}

static c2d_status check_plans(const c2d_binding *binding, c2d_stream stream)
{
    const c2d_offsets *checked = NULL;
    for (int index = 0; index < binding->op->operand_count; index++) {
        c2d_offsets *const structure = binding->arrays[index].structure;
        if (!structure || !structure->watch || structure == checked ||
            binding->op->operands[index].use & C2D_COLLECTS)
            continue;
        C2D_TRY(c2d_check_plan(structure, stream));
        checked = structure;
    }
    return C2D_OK;
}

static inline c2d_status start_call(c2d_call *call, const c2d_op *op, const c2d_array *const *given,
                                    c2d_stream stream, c2d_room room)
{
    C2D_TRY(c2d_bind(&call->binding, op, given));
    if (call->binding.device == C2D_CUDA && !op->launch && !op->run)
        return C2D_FAIL(C2D_ERROR_NO_DEVICE,
                        "the arrays are on the GPU, but this op was compiled without CUDA");
    call->stream = stream;
    call->status = C2D_OK;
    call->room = room;
    call->asked_bytes = call->scratch_count = 0;
    call->indexed = NULL;
    return C2D_OK;
}

static c2d_view *fill_views(const c2d_binding *binding, void *args)
{
    c2d_view *const views = args;
    for (int index = 0; index < binding->op->operand_count; index++)
        views[index] = c2d_view_of(&binding->arrays[index], binding->hulls[index]);
    return views;
}

static bool runs_in_boxes(c2d_call *call, void *args)
{
    const c2d_op *const op = call->binding.op;
    const bool is_on_gpu = call->binding.device == C2D_CUDA;
    c2d_nest_draft draft;
    if (is_on_gpu ? !op->launch_boxes : !op->cpu_boxes)
        return false;
    return c2d_describe_nest(&draft, op, fill_views(&call->binding, args)) &&
           (is_on_gpu ? op->launch_boxes(call, &draft.nest, args)
                      : c2d_run_boxes_on_cpu(op, &draft, args));
}

static void make_call(c2d_call *call, const c2d_array *const *given, void *args)
{
    const c2d_op *const op = call->binding.op;
    const c2d_status at_start = call->status;
    /* A rehearsal asks for enough memory for the other kernels too, since a later call may need
     * those. */
    if ((at_start == C2D_OK || call->binding.device == C2D_CUDA) && runs_in_boxes(call, args) &&
        at_start == C2D_OK) {
        c2d_release_scratch(call);
        return;
    }
    const int64_t for_boxes = call->asked_bytes;
    call->asked_bytes = 0;
    const uint64_t replaced = call->binding.is_plain ? 0 : c2d_make_dense_copies(call);
    c2d_view *const views = fill_views(&call->binding, args);
    if (op->most_kept)
        limit_kept(&call->binding, views, op->most_kept(args));
    if (op->prepare)
        op->prepare(args, call->binding.group_sizes);
    if (op->joins_planes)
        join_planes(&call->binding, views);
    if (op->reduction_count || op->temporary_count)
        c2d_place_results(call, views + op->operand_count);
    c2d_totals totals[C2D_MAX_OPERANDS];
    c2d_open_totals(call, views, totals);
    if (call->status == at_start && op->run)
        op->run(call, args);
    else if (call->status == at_start && call->binding.device == C2D_CUDA)
        op->launch(call, args);
    else if (call->status == C2D_OK)
        call->status = c2d_run_on_cpu(&call->binding, args);
    c2d_settle_totals(call, totals);
    c2d_return_dense_copies(call, replaced, given);
    call->asked_bytes = c2d_max_i64(call->asked_bytes, for_boxes);
    c2d_release_scratch(call);
}

c2d_status c2d_run_on_views(const c2d_op *op, const c2d_array *const *given, void *args,
                            c2d_stream stream, c2d_room room, c2d_wave *wave)
{
    c2d_call call; /* not zeroed: it is large, and ops are called in tight loops */
    C2D_TRY(start_call(&call, op, given, stream, room));
    C2D_TRY(check_plans(&call.binding, stream));
    if (wave && c2d_suits_waves(&call.binding)) {
        fill_views(&call.binding, args);
        if (op->prepare)
            op->prepare(args, call.binding.group_sizes);
        c2d_join_wave(wave, &call.binding, args);
        return C2D_OK;
    }
    c2d_finish_wave(wave);
    make_call(&call, given, args);
    return call.status;
}

c2d_status c2d_run_strands(const c2d_op *op, const c2d_array *const *given, void *args,
                           c2d_stream stream, bool *has_run)
{
    for (int index = 0; index < op->operand_count; index++)
        if (c2d_has_column_stride(given[index]))
            return C2D_OK;
    c2d_call call;
    C2D_TRY(start_call(&call, op, given, stream, (c2d_room){0}));
    *has_run = op->launch_strands(&call, fill_views(&call.binding, args));
    return call.status;
}

c2d_status c2d_rehearse_on_views(const c2d_op *op, const c2d_array *const *given, void *args,
                                 int64_t *scratch_bytes)
{
    c2d_call call;
    C2D_TRY(start_call(&call, op, given, NULL, (c2d_room){0}));
    call.status = C2D_REHEARSING;
    make_call(&call, given, args);
    *scratch_bytes = call.asked_bytes;
    return call.status == C2D_REHEARSING ? C2D_OK : call.status;
}

static c2d_status run_op(const c2d_op *op, const void *arrays, void *args, c2d_stream stream)
{
    const c2d_array *given[C2D_MAX_OPERANDS];
    C2D_TRY(c2d_check_struct(arrays));
    for (int index = 0; index < op->operand_count; index++)
        given[index] = c2d_field_of(op->operands[index].array, arrays);
    return c2d_run_on_views(op, given, args, stream, (c2d_room){0}, NULL);
}

c2d_status c2d_run_op(const c2d_op *op, const void *arrays, void *args, c2d_stream stream)
{
    return c2d_blame(run_op(op, arrays, args, stream), "%s", op->name);
}

c2d_status c2d_read_param(const char *name, void *field, const void *given, size_t bytes)
{
    if (!given)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "the param '%s' is NULL", name);
    memcpy(field, given, bytes);
    return C2D_OK;
}

c2d_status c2d_take_param(const c2d_op *op, const char *name, void *field, const void *given,
                          size_t bytes)
{
    return c2d_blame(c2d_read_param(name, field, given, bytes), "%s", op->name);
}
