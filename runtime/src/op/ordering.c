/* From an ordering's views to its lines. */
#include "base/error.h"
#include "call/call.h"
#include "cpu/sorting.h"
#include "op/order_on_gpu.h"

static c2d_key_form key_form_of(c2d_type type, bool is_reversed)
{
    static const uint64_t limits[][2] = {[C2D_FLOAT16] = {0x7c00, 0x7e00},
                                         [C2D_BFLOAT16] = {0x7f80, 0x7fc0},
                                         [C2D_FLOAT32] = {0x7f800000, 0x7fc00000},
                                         [C2D_FLOAT64] = {0x7ff0000000000000, 0x7ff8000000000000},
                                         [C2D_FLOAT8_E4M3] = {0x7e, 0x7f},
                                         [C2D_FLOAT8_E5M2] = {0x7c, 0x7e}};
    const int bytes = (int)c2d_type_size(type);
    const bool is_real = limits[type][0] != 0;
    return (c2d_key_form){
        type,
        bytes,
        .largest = is_real ? (int64_t)(limits[type][0] << (64 - 8 * bytes)) : INT64_MAX,
        .nan = (int64_t)(limits[type][1] << (64 - 8 * bytes)),
        .flips = is_real ? INT64_MAX : 0,
        .bias = is_real || (type >= C2D_INT8 && type <= C2D_INT64) ? 0 : INT64_MIN,
        .reversal = is_reversed ? -1 : 0};
}

/* With C2D_EACH_PLANE and C2D_ALL, the keys are dense. */
static c2d_line_layout layout_of(const c2d_array *array, const c2d_view *view, c2d_axis axis,
                                 bool are_rows_groups)
{
    const int bytes = (int)c2d_type_size(array->type);
    const bool has_jagged_rows = array->structure && !c2d_has_jagged_planes(array);
    return (c2d_line_layout){view->data,
                             bytes,
                             .group_step = has_jagged_rows ? bytes
                                           : array->structure || are_rows_groups
                                               ? view->pitch
                                               : view->plane_pitch,
                             .line_step = axis == C2D_EACH_ROW ? view->pitch : bytes,
                             .step = axis == C2D_EACH_COLUMN ? view->pitch : bytes,
                             .starts = view->starts};
}

static void count_lines(c2d_order_job *job, const c2d_array *keys, c2d_axis axis)
{
    const c2d_offsets *const structure = keys->structure;
    const bool has_jagged_rows = structure && !c2d_has_jagged_planes(keys);
    const bool takes_all = axis == C2D_ALL || (has_jagged_rows && axis == C2D_EACH_PLANE);
    const int64_t cols = has_jagged_rows ? 1 : keys->cols;
    const int64_t groups = structure ? structure->rows : c2d_planes_in(keys);
    /* A reserved structure covers all its room, though with no rows it holds nothing. */
    const int64_t rows = structure && groups ? c2d_values_covered(structure) : groups * keys->rows;
    job->total = rows * cols;
    if (axis == C2D_EACH_ROW && !has_jagged_rows) {
        job->packed_planes = structure ? groups : 0;
        job->lines = rows;
        job->lines_in_group = structure ? rows : keys->rows;
        job->longest = job->length = cols;
        return;
    }
    job->lines_in_group = axis == C2D_EACH_COLUMN ? cols : 1;
    job->lines = takes_all ? 1 : groups * job->lines_in_group;
    const int64_t across = axis == C2D_EACH_COLUMN ? 1 : cols;
    job->longest = across * (takes_all   ? rows
                             : structure ? c2d_longest_possible(structure)
                                         : keys->rows);
    job->span = !structure ? 0 : takes_all ? groups : 1;
    job->length = job->span ? across : job->longest;
}

static c2d_order_job job_for(const c2d_binding *binding, const c2d_order_args *args)
{
    const c2d_ordering *const ordering = &args->ordering;
    const c2d_array *const keys = &binding->arrays[0];
    c2d_order_job job = {ordering->form, key_form_of(keys->type, ordering->form == C2D_TOP),
                         .wanted = INT64_MAX};
    count_lines(&job, keys, ordering->axis);
    if (keys->structure)
        job.extent = keys->structure->for_kernels.extent;
    const bool are_rows_groups = keys->structure && !c2d_has_jagged_planes(keys);
    for (int index = 0; index < binding->op->operand_count; index++) {
        const c2d_array *const array = &binding->arrays[index];
        job.arrays[ordering->roles[index]] =
            layout_of(array, &args->views[index], ordering->axis, are_rows_groups);
        if (ordering->form == C2D_TOP && index > 0)
            job.wanted = ordering->axis == C2D_EACH_COLUMN ? array->rows : array->cols;
    }
    return job;
}

void c2d_run_ordering(c2d_call *call, const void *arguments)
{
    const c2d_order_args *const args = arguments;
    const c2d_order_job job = job_for(&call->binding, args);
    if (job.lines == 0 || job.wanted == 0)
        return;
    if (call->binding.device == C2D_CPU)
        c2d_order_on_cpu(call, &job);
    else
        c2d_order_on_gpu(call, &job, args->keys.part ? &args->keys : NULL);
}
