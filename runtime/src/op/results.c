#include "op/results.h"

#include "base/error.h"
#include "base/types.h"
#include "call/domain.h"
#include "rows/offsets.h"

static int64_t aligned_span(const c2d_view *view)
{
    return (view->end - view->begin + 15) / 16 * 16;
}

/* A dense array that has yet to be given its data, and so begins at 0. */
static c2d_view view_for(c2d_call *call, c2d_type type, c2d_domain domain)
{
    const int64_t most = C2D_LARGEST_SIZE / 8 / C2D_MAX_REDUCTIONS;
    const c2d_offsets *const structure =
        domain.structure ? domain.structure : domain.plane_structure;
    const int64_t outer = structure ? c2d_values_covered(structure) : domain.planes;
    const int64_t rows = structure ? 1 : domain.rows;
    const int64_t cols = domain.structure ? 1 : domain.cols;
    if ((double)c2d_max_i64(outer, 1) * (double)c2d_max_i64(rows, 1) * (double)cols >
        (double)most) {
        call->status = C2D_FAIL(C2D_ERROR_MEMORY, "a reduction has too many results to hold");
        return (c2d_view){0};
    }
    c2d_view view = {.rows = domain.rows,
                     .cols = domain.cols,
                     .planes = domain.planes,
                     .rows_on = structure ? 0 : domain.rows};
    const int64_t pitch = cols * (int64_t)c2d_type_size(type);
    view.end = outer * rows * pitch;
    view.pitch = domain.structure || !view.end ? 0 : pitch;
    view.plane_pitch = structure || !view.end ? 0 : rows * pitch;
    view.starts = structure ? structure->starts : NULL;
    return view;
}

void c2d_place_results(c2d_call *call, c2d_view *results)
{
    const c2d_binding *const binding = &call->binding;
    const c2d_op *const op = binding->op;
    for (const c2d_stage *stage = op->stages; stage < op->stages + op->stage_count; stage++) {
        const c2d_domain domain = c2d_domain_of(binding, stage->planes, stage->rows, stage->cols);
        const c2d_domain each = {.rows = stage->axis == C2D_EACH_ROW ? domain.rows : 1,
                                 .cols = stage->axis == C2D_EACH_COLUMN ? domain.cols : 1,
                                 .planes = stage->axis == C2D_ALL ? 1 : domain.planes,
                                 .plane_structure =
                                     stage->axis == C2D_EACH_ROW ? domain.plane_structure : NULL};
        for (int k = stage->first_reduction; k < stage->first_reduction + stage->reduction_count;
             k++) {
            const c2d_view view = view_for(call, op->reductions[k].result, each);
            results[k] =
                binding->device == C2D_CPU || !op->reductions[k].on_chip ? view : (c2d_view){0};
        }
    }
    for (int k = 0; k < op->temporary_count; k++) {
        const c2d_temporary *const temporary = &op->temporaries[k];
        results[op->reduction_count + k] =
            binding->device == C2D_CUDA && temporary->on_chip
                ? (c2d_view){0}
                : view_for(
                      call, temporary->type,
                      c2d_domain_of(binding, temporary->planes, temporary->rows, temporary->cols));
    }
    const int count = op->reduction_count + op->temporary_count;
    int64_t bytes = 0;
    for (int k = 0; k < count; k++)
        bytes += aligned_span(&results[k]);
    char *memory = c2d_call_scratch(call, bytes);
    for (int k = 0; memory && k < count; k++) {
        results[k].data = results[k].origin = memory;
        results[k].begin = (intptr_t)memory;
        results[k].end += (intptr_t)memory;
        memory += aligned_span(&results[k]);
    }
}
