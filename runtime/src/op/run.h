/* Running one part, on a view for each of its operands. */
#ifndef C2D_SRC_OP_RUN_H
#define C2D_SRC_OP_RUN_H

#include "array/extent.h"
#include "call/call.h"
#include "cpu/waves.h"

/* With a wave, the part may only join that. */
c2d_status c2d_run_on_views(const c2d_op *op, const c2d_array *const *given, void *args,
                            c2d_stream stream, c2d_room room, c2d_wave *wave);

/* Runs all slices of a recurrence in one launch, if they suit that. */
c2d_status c2d_run_strands(const c2d_op *op, const c2d_array *const *given, void *args,
                           c2d_stream stream, bool *has_run);

/* Only checks the views, and finds how much scratch memory a run would take. */
c2d_status c2d_rehearse_on_views(const c2d_op *op, const c2d_array *const *given, void *args,
                                 int64_t *scratch_bytes);

/* c2d_take_param, without the op's name in its message. */
c2d_status c2d_read_param(const char *name, void *field, const void *given, size_t bytes);

static inline c2d_view c2d_view_of(const c2d_array *array, c2d_hull hull)
{
    const bool is_empty = c2d_is_empty(array);
    char *const first = c2d_first_element(array);
    return (c2d_view){.data = first,
                      .pitch = is_empty ? 0 : (int64_t)array->pitch,
                      .rows = array->rows,
                      .cols = array->cols,
                      .begin = hull.begin,
                      .end = hull.end,
                      .starts = array->structure ? array->structure->starts : NULL,
                      .step = c2d_column_step(array),
                      .origin = first,
                      .rows_on = array->rows,
                      .planes = c2d_planes_in(array),
                      .plane_pitch = is_empty ? 0 : c2d_plane_pitch(array)};
}

#endif
