#include "cpu/box_windows.h"

typedef struct window {
    const c2d_side *side;
    c2d_border border;
    int64_t first, count; /* the index of the first lane at the least offset, and the lanes */
    int64_t lane_step, phase_step; /* in bytes */
} window;

/* From that lane on, those whose indices go evenly through the border. `source` is the first. */
static c2d_walk stretch_from(const window *own, int64_t first, int64_t lane, int64_t *source)
{
    const int64_t scale = own->side->scale, size = own->side->size, index = first + lane * scale;
    const int64_t left = own->count - lane;
    *source = c2d_border_index(index, size, own->border);
    if (c2d_is_inside(index, size) || *source < 0) {
        const int64_t count = index < 0      ? c2d_ceil_div(-index, scale)
                              : index < size ? c2d_ceil_div(size - index, scale)
                                             : left;
        return (c2d_walk){c2d_min_i64(count, left), own->lane_step, scale * own->side->stride};
    }
    const int64_t step = c2d_border_index(index + scale, size, own->border) - *source;
    int64_t count = 1;
    while (count < left && !c2d_is_inside(index + count * scale, size) &&
           c2d_border_index(index + count * scale, size, own->border) == *source + count * step)
        count++;
    return (c2d_walk){count, own->lane_step, step * own->side->stride};
}

typedef struct tile_copy {
    c2d_tile_room *room;
    int64_t bytes;
    intptr_t end;
    const window *end_of_windows;
} tile_copy;

/* The room has the walks of the windows before that one. */
static void move_through(const tile_copy *copy, const window *own, char *dst, const char *src)
{
    c2d_tile_room *const room = copy->room;
    if (own == copy->end_of_windows) {
        c2d_walks walks = room->walks;
        c2d_plan_move(&room->move, &walks, copy->bytes, copy->end);
        c2d_make_move(&room->move, dst, src);
        return;
    }
    const int before = room->walks.count;
    for (int phase = 0; phase < c2d_phases_of(own->side); phase++) {
        for (int64_t lane = 0, source = 0; lane < own->count; room->walks.count = before) {
            const c2d_walk walk = stretch_from(own, own->first + phase, lane, &source);
            c2d_add_walk(&room->walks, walk);
            if (source >= 0)
                move_through(copy, own + 1, dst + phase * own->phase_step + lane * own->lane_step,
                             src + source * own->side->stride);
            lane += walk.count;
        }
    }
}

int64_t c2d_copy_in_through_windows(c2d_box_at_hand *own, int tile, const char *corner)
{
    const c2d_nest_draft *const draft = own->shape->draft;
    const c2d_footprint *const footprint = c2d_footprint_of(own, tile);
    c2d_tile_room *const room = &own->rooms[tile];
    const int64_t bytes = footprint->tile->element_bytes;
    window windows[3] = {0};
    int count = 0;
    int64_t scalars = room->scalars;
    bool needs_number = false;
    for (const c2d_side *side = footprint->sides; side < footprint->sides + footprint->count;
         side++) {
        if (side->window < 0)
            continue;
        const c2d_nest_window *const given = &draft->nest.windows[side->window];
        const int64_t lane_step = own->lane_steps[side->axis];
        const window next = windows[count++] =
            (window){side,
                     (c2d_border)given->border,
                     footprint->tile->indices[given->dimension].first + given->low +
                         own->starts[side->axis] * side->scale,
                     own->counts[side->axis] + side->halo / side->scale,
                     lane_step * bytes,
                     scalars * bytes};
        needs_number |= next.border == C2D_BORDER_NUMBER &&
                        (next.first < 0 || next.first + next.count * side->scale > side->size);
        int64_t *const offsets = room->offsets[given->dimension];
        for (int offset = 0; offset <= side->halo; offset++)
            offsets[offset] = offset % side->scale * scalars + offset / side->scale * lane_step;
        scalars *= c2d_phases_of(side);
    }
    if (needs_number)
        c2d_gather(&(c2d_gathering){room->narrow, .src = (const char *)&draft->outside[tile],
                                    .rows.count = 1, .items.count = scalars, .bytes = bytes});
    move_through(&(tile_copy){room, bytes, draft->ends[tile], windows + count}, windows,
                 room->narrow, corner);
    return scalars;
}
