#include "cpu/box_tiles.h"

#include "cpu/box_windows.h"
#include "cuda2d/cpu/loops.h"

enum { ALIGNMENT = 64, MOST_BYTES_AHEAD = 32 << 10, CACHED_BYTES = 16 << 20 };

static int64_t in_whole(int64_t count, int64_t grain) { return c2d_ceil_div(count, grain) * grain; }

/* ---- Room ---- */

static bool has_margins(const c2d_box_shape *shape)
{
    bool has = false;
    for (int k = 0; k < shape->lane_axes; k++)
        has |= shape->margins[shape->axes[k]] > 0;
    return has;
}

/* Numbers the lanes of a box with so many steps along each axis. Returns those of a layer. */
static int64_t number_lanes(const c2d_box_shape *shape, const int64_t *counts, int64_t *steps)
{
    int64_t lanes = 1;
    for (int k = 0; k < shape->lane_axes; k++) {
        const int axis = shape->axes[k];
        steps[axis] = lanes;
        lanes *= counts[axis] + shape->margins[axis];
    }
    return in_whole(lanes, shape->boxes->group) + has_margins(shape) * shape->boxes->group;
}

static int64_t bytes_of_room(const c2d_box_shape *shape, int tile)
{
    int64_t steps[C2D_NEST_AXES];
    const int64_t layer =
        c2d_is_common(shape, tile) ? 1 : number_lanes(shape, shape->extents, steps);
    return in_whole(layer * c2d_layers_of(shape, tile) *
                        shape->space.nest->tiles[tile].element_bytes,
                    ALIGNMENT);
}

int64_t c2d_bytes_of_rooms(const c2d_box_shape *shape)
{
    int64_t bytes = ALIGNMENT;
    for (int tile = 0; shape->form->run && tile < shape->space.nest->tile_count; tile++)
        bytes += bytes_of_room(shape, tile) * (c2d_is_widened(shape, tile) ? 3 : 1);
    return bytes;
}

void c2d_share_out_rooms(c2d_box_at_hand *own, char *memory)
{
    const c2d_box_shape *const shape = own->shape;
    memory += -(uintptr_t)memory % ALIGNMENT;
    for (int tile = 0; shape->form->run && tile < shape->space.nest->tile_count; tile++) {
        c2d_tile_room *const room = &own->rooms[tile];
        const int64_t bytes = bytes_of_room(shape, tile);
        for (int d = 0; d < C2D_COUNT(room->offsets); d++)
            own->box.tiles[tile].windows[d] = room->offsets[d];
        room->values = memory;
        room->narrow = memory + (c2d_is_widened(shape, tile) ? 2 * bytes : 0);
        memory = room->narrow + bytes;
    }
}

/* ---- Its way, for boxes of some counts ---- */

static bool is_target(const c2d_box_at_hand *own, int tile)
{
    return c2d_footprint_of(own, tile)->tile->is_target;
}

static bool is_in_pieces(const c2d_box_at_hand *own, int tile)
{
    return own->box.piece_length < own->box.length && own->shape->strides[tile][own->shape->serial];
}

/* A target that is also an input must not change before the box has been read. */
static bool is_read_too(const c2d_nest_draft *draft, int tile)
{
    bool is = false;
    for (int other = 0; draft->nest.tiles[tile].is_target && other < draft->nest.tile_count;
         other++)
        is |= other != tile && draft->data[other] == draft->data[tile];
    return is;
}

/* Returns whether the lanes lie side by side in the array too. */
static bool add_lane_walks(const c2d_box_at_hand *own, int tile, c2d_walks *walks)
{
    const c2d_box_shape *const shape = own->shape;
    const c2d_footprint *const footprint = c2d_footprint_of(own, tile);
    bool do_lie = true;
    int64_t lanes = 1;
    for (int k = 0; k < shape->lane_axes; k++) {
        const int axis = shape->axes[k];
        const c2d_walk walk = {own->counts[axis],
                               own->lane_steps[axis] * footprint->tile->element_bytes,
                               shape->strides[tile][axis]};
        if (!c2d_has_window_along(footprint, axis))
            c2d_add_walk(walks, walk);
        do_lie &= walk.count == 1 || walk.src_stride == walk.dst_stride;
        lanes *= walk.count;
    }
    return do_lie && lanes == own->layer;
}

static void plan_move(c2d_box_at_hand *own, int tile)
{
    c2d_tile_room *const room = &own->rooms[tile];
    const int64_t bytes = c2d_footprint_of(own, tile)->tile->element_bytes;
    intptr_t end = own->shape->draft->ends[tile];
    if (is_target(own, tile)) {
        for (c2d_walk *walk = room->walks.each; walk < room->walks.each + room->walks.count; walk++)
            *walk = (c2d_walk){walk->count, walk->src_stride, walk->dst_stride};
        end = (intptr_t)room->narrow + room->scalars * bytes;
    }
    c2d_plan_move(&room->move, &room->walks, bytes, end);
}

/* Those of a tile that is in one piece, and does not come from a cache. Or else 0. */
static int64_t bytes_worth_fetching(const c2d_box_at_hand *own, int tile)
{
    const c2d_box_shape *const shape = own->shape;
    const c2d_footprint *const footprint = c2d_footprint_of(own, tile);
    int64_t span = footprint->tile->element_bytes, bytes = span;
    for (int axis = 0; axis < shape->space.nest->axis_count; axis++) {
        span += (own->counts[axis] - 1) * shape->strides[tile][axis];
        bytes *= shape->strides[tile][axis] ? own->counts[axis] : 1;
    }
    return shape->is_reused && span == bytes && bytes <= MOST_BYTES_AHEAD &&
                   c2d_bytes_in(&shape->space, footprint) > CACHED_BYTES
               ? bytes
               : 0;
}

static void find_way(c2d_box_at_hand *own, int tile)
{
    const c2d_box_shape *const shape = own->shape;
    const c2d_nest *const nest = shape->space.nest;
    const int64_t bytes = nest->tiles[tile].element_bytes;
    c2d_tile_room *const room = &own->rooms[tile];
    c2d_lane_tile *const layout = &own->box.tiles[tile];
    room->walks.count = 0;
    room->scalars = c2d_is_common(shape, tile) ? 1 : own->layer;
    const bool has_windows = c2d_footprint_of(own, tile)->has_windows;
    bool is_as_in_room = (c2d_is_common(shape, tile) || add_lane_walks(own, tile, &room->walks)) &&
                         !has_windows && !is_in_pieces(own, tile);
    const bool stays =
        is_as_in_room && !c2d_is_widened(shape, tile) && !is_read_too(shape->draft, tile);
    for (int axis = 0, wholes = 0; axis < nest->axis_count; axis++) {
        const bool is_whole = nest->roles[axis] == C2D_WHOLE;
        const c2d_walk walk = {own->counts[axis], room->scalars * bytes,
                               shape->strides[tile][axis]};
        if (axis != shape->serial && !is_whole)
            continue;
        *(is_whole ? &layout->whole_steps[wholes++] : &layout->step) =
            stays || !walk.src_stride ? walk.src_stride / bytes : room->scalars;
        if (!walk.src_stride)
            continue;
        c2d_add_walk(&room->walks, walk);
        is_as_in_room &= walk.src_stride == walk.dst_stride;
        room->scalars *= shape->extents[axis];
    }
    layout->values = room->values;
    room->bytes_ahead = bytes_worth_fetching(own, tile);
    room->way = stays                                          ? C2D_IN_PLACE
                : has_windows                                  ? C2D_THROUGH_WINDOWS
                : is_as_in_room && c2d_is_widened(shape, tile) ? C2D_ONLY_CONVERTED
                                                               : C2D_MOVED;
    if (room->way == C2D_MOVED)
        plan_move(own, tile);
}

/* ---- In and out ---- */

/* Apart from its windows. */
static char *corner_of(const c2d_box_at_hand *own, int tile)
{
    int64_t offset = c2d_footprint_of(own, tile)->first;
    for (int axis = 0; axis < own->shape->space.nest->axis_count; axis++)
        offset += own->starts[axis] * own->shape->strides[tile][axis];
    return own->shape->draft->data[tile] + offset;
}

static void copy_in(c2d_box_at_hand *own, int tile)
{
    c2d_tile_room *const room = &own->rooms[tile];
    const char *const corner = corner_of(own, tile);
    int64_t scalars = room->scalars;
    if (room->way == C2D_THROUGH_WINDOWS)
        scalars = c2d_copy_in_through_windows(own, tile, corner);
    else if (room->way == C2D_MOVED)
        c2d_make_move(&room->move, room->narrow, corner);
    if (c2d_is_widened(own->shape, tile))
        c2d_widen_halves((const void *)(room->way == C2D_ONLY_CONVERTED ? corner : room->narrow),
                         scalars, (void *)room->values);
}

static void copy_out(c2d_box_at_hand *own, int tile)
{
    c2d_tile_room *const room = &own->rooms[tile];
    char *const corner = corner_of(own, tile);
    if (c2d_is_widened(own->shape, tile))
        c2d_narrow_to_halves((const void *)room->values, room->scalars,
                             (void *)(room->way == C2D_ONLY_CONVERTED ? corner : room->narrow));
    if (room->way == C2D_MOVED)
        c2d_make_move(&room->move, corner, room->narrow);
}

static void take_new_counts(c2d_box_at_hand *own)
{
    const c2d_box_shape *const shape = own->shape;
    own->layer = number_lanes(shape, own->counts, own->lane_steps);
    int64_t last = 0;
    for (int k = 0; k < shape->lane_axes; k++)
        last += (own->counts[shape->axes[k]] - 1) * own->lane_steps[shape->axes[k]];
    own->box.lanes = in_whole(last + 1, shape->boxes->group);
    for (int tile = 0; tile < shape->space.nest->tile_count; tile++)
        find_way(own, tile);
}

/* The next box's tile then arrives while this one is computed. */
static void fetch_ahead(const c2d_box_at_hand *own, int tile)
{
    const int64_t bytes = own->rooms[tile].bytes_ahead;
    const uintptr_t next = bytes ? (uintptr_t)corner_of(own, tile) + (uintptr_t)bytes : 0;
    for (int64_t at = 0; at < bytes; at += ALIGNMENT)
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie beyond the array
        __builtin_prefetch((const void *)(next + (uintptr_t)at), 0, /*locality=*/2);
}

void c2d_open_box(c2d_box_at_hand *own)
{
    if (own->has_new_counts)
        take_new_counts(own);
    for (int tile = 0; tile < own->shape->space.nest->tile_count; tile++) {
        if (own->rooms[tile].way == C2D_IN_PLACE)
            own->box.tiles[tile].values = corner_of(own, tile);
        else if (!is_target(own, tile) && !is_in_pieces(own, tile) && !(own->keeps >> tile & 1))
            copy_in(own, tile);
        if (!(own->keeps >> tile & 1))
            fetch_ahead(own, tile);
    }
}

void c2d_close_box(c2d_box_at_hand *own)
{
    for (int tile = 0; tile < own->shape->space.nest->tile_count; tile++)
        if (is_target(own, tile) && !is_in_pieces(own, tile) &&
            own->rooms[tile].way != C2D_IN_PLACE)
            copy_out(own, tile);
}

void c2d_swap_pieces(c2d_cpu_box *box, unsigned tiles, c2d_line_piece done, c2d_line_piece next)
{
    c2d_box_at_hand *const own = (c2d_box_at_hand *)box;
    const int serial = own->shape->serial, count = own->shape->space.nest->tile_count;
    for (int tile = 0; done.count && tile < count; tile++)
        if (tiles >> tile & 1 && is_target(own, tile) && is_in_pieces(own, tile))
            copy_out(own, tile);
    if (!next.count)
        return;
    const bool is_of_other_length = own->counts[serial] != next.count;
    own->starts[serial] = next.first;
    own->counts[serial] = next.count;
    for (int tile = 0; tile < count; tile++) {
        if (is_of_other_length && is_in_pieces(own, tile))
            find_way(own, tile);
        if (tiles >> tile & 1 && !is_target(own, tile) && is_in_pieces(own, tile))
            copy_in(own, tile);
    }
}

void c2d_copy_box(c2d_box_at_hand *own)
{
    const c2d_box_shape *const shape = own->shape;
    c2d_tile_room *const room = &own->rooms[0];
    if (own->has_new_counts) {
        room->walks.count = 0;
        for (const int *axis = shape->axes; axis < shape->axes + shape->lane_axes; axis++)
            c2d_add_walk(&room->walks, (c2d_walk){own->counts[*axis], shape->strides[1][*axis],
                                                  shape->strides[0][*axis]});
        c2d_plan_move(&room->move, &room->walks, shape->space.nest->tiles[0].element_bytes,
                      shape->draft->ends[0]);
    }
    c2d_make_move(&room->move, corner_of(own, 1), corner_of(own, 0));
}
