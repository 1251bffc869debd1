/* From an ordering's views to its lines, and to their pieces on a GPU. */
#include "base/error.h"
#include "call/call.h"
#include "cpu/sorting.h"

enum { WARP = 32, BLOCK = 256 };

#ifndef C2D_PIECES_TO_FILL_A_GPU /* the tests' stand-in has a small one */
#define C2D_PIECES_TO_FILL_A_GPU 512
#endif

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
    return (c2d_key_form){type,
                          bytes,
                          is_real,
                          .sign =
                              is_real || (type >= C2D_INT8 && type <= C2D_INT64) ? C2D_TOP_BIT : 0,
                          .largest = limits[type][0] << (64 - 8 * bytes),
                          .nan = limits[type][1] << (64 - 8 * bytes),
                          .reversal = is_reversed ? UINT64_MAX : 0};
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
    const int64_t rows = structure ? c2d_values_covered(structure) : groups * keys->rows;
    job->total = rows * cols;
    if (axis == C2D_EACH_ROW && !has_jagged_rows) {
        job->packed_planes = structure ? groups : 0;
        job->lines = groups ? rows : 0;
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
    job->length = job->span ? across : structure ? 0 : job->longest;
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

static c2d_order_pieces plan_pieces(c2d_call *call, const c2d_order_job *job)
{
    c2d_order_pieces pieces = {.item_bytes =
                                   job->keys.bytes == 8 || job->longest >= INT32_MAX ? 16 : 8};
    const int64_t of_warp = WARP * C2D_ITEM_BYTES_OF_THREAD / pieces.item_bytes;
    const int64_t tile = of_warp * (BLOCK / WARP);
    if (job->longest <= of_warp)
        return pieces;
    /* A block that keeps only a few items can go on through any number of elements. */
    const bool selects = job->wanted <= tile / 2;
    pieces.kept = selects ? job->wanted : tile;
    pieces.span = tile;
    while (selects && pieces.span < job->longest &&
           job->total / pieces.span >= 2 * C2D_PIECES_TO_FILL_A_GPU)
        pieces.span *= 2;
    pieces.in_line = c2d_ceil_div(job->longest, pieces.span);
    pieces.count = job->span ? job->total / of_warp : job->lines * pieces.in_line;
    if (pieces.in_line > 1)
        pieces.split_count = job->span ? 2 * job->total / pieces.span : pieces.count;

    const int64_t run_bytes = pieces.split_count * pieces.kept * pieces.item_bytes;
    pieces.runs[0] = c2d_call_scratch(call, run_bytes);
    pieces.runs[1] = c2d_call_scratch(call, pieces.in_line > 2 ? run_bytes : 0);
    if (job->span) {
        pieces.list = c2d_call_scratch(call, pieces.count * (int64_t)sizeof *pieces.list);
        pieces.listed = c2d_call_scratch(call, 2 * sizeof *pieces.listed);
        c2d_call_clear(call, pieces.listed, 2 * sizeof *pieces.listed);
    }
    return pieces;
}

void c2d_run_ordering(c2d_call *call, const void *args)
{
    const c2d_order_job job = job_for(&call->binding, args);
    if (job.lines == 0 || job.wanted == 0)
        return;
    if (call->binding.device == C2D_CPU) {
        c2d_order_on_cpu(call, &job);
        return;
    }
    const c2d_order_pieces pieces = plan_pieces(call, &job);
    if (call->status == C2D_OK)
        call->status = c2d_gpu_order(&job, &pieces, call->stream);
}
