/* Makes a nest from an op's description of it. */
#include "boxes/draft.h"

#include <stddef.h>

#include "base/types.h"

bool c2d_describe_nest(c2d_nest_draft *draft, const c2d_op *op, const void *args)
{
    memset(&draft->nest, 0, offsetof(c2d_nest, tiles));
    draft->is_possible = true;
    op->describe_nest(draft, args);
    return draft->is_possible;
}

void c2d_add_axis(c2d_nest_draft *draft, int role, int64_t extent)
{
    c2d_nest *const nest = &draft->nest;
    nest->roles[nest->axis_count] = role;
    nest->extents[nest->axis_count++] = extent;
}

void c2d_add_tile(c2d_nest_draft *draft, const c2d_view *view, const c2d_tile_use *use)
{
    c2d_nest *const nest = &draft->nest;
    const int number = nest->tile_count++;
    c2d_nest_tile *const tile = &nest->tiles[number];
    *tile = (c2d_nest_tile){.sizes = {view->planes, view->rows, view->cols},
                            .strides = {view->plane_pitch, view->pitch, view->step},
                            .element_bytes = (int32_t)c2d_type_size(use->type),
                            .skew = (int32_t)((uintptr_t)view->data % C2D_CHUNK_BYTES),
                            .is_target = use->is_target,
                            .is_walked = use->is_walked,
                            .may_be_reversed = use->is_reversed};
    const c2d_tile_index *const indices[] = {&use->plane, &use->row, &use->col};
    for (int d = 0; d < C2D_COUNT(indices); d++) {
        const c2d_tile_index *const index = indices[d];
        tile->indices[d].first = index->first;
        memcpy(tile->indices[d].factors, index->by, sizeof index->by);
        if (index->is_window)
            nest->windows[nest->window_count++] =
                (c2d_nest_window){number, d, index->low, index->high, (int32_t)index->border, 0};
    }
    draft->data[number] = view->data;
    draft->ends[number] = view->end;
    if (use->outside)
        memcpy(&draft->outside[number], use->outside, c2d_type_size(c2d_scalar_type(use->type)));
}

void c2d_add_number(c2d_nest_draft *draft, const c2d_nest_index *number)
{
    draft->nest.numbers[draft->nest.number_count++] = *number;
}

void c2d_add_gather(c2d_nest_draft *draft, const c2d_view *view, c2d_type type)
{
    draft->is_possible &= (view->cols == 1 || view->step == (int64_t)c2d_type_size(type)) &&
                          view->rows > 0 && view->cols > 0 && view->pitch == (int32_t)view->pitch &&
                          view->plane_pitch == (int32_t)view->plane_pitch;
}
