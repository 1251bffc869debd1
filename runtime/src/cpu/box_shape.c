#include "cpu/box_shape.h"

#include "base/threads.h"
#include "cpu/stages.h"

enum {
    NEAR_BYTES = 24 << 10,    /* of a box's tiles, so that they stay in the closest cache */
    WINDOW_BYTES = 256 << 10, /* where a halo makes a larger box pay */
    HELD_BYTES = 512 << 10,   /* of lines that are walked several times */
    RUN_BYTES = 256,          /* that could be copied in the time that it takes to reach a run */
    LONGEST_PIECE = 4096,
    MOST_PHASES = 27,
    FEWEST_LINES = 2, /* that are worth a task */
    /* Where the rivals are faster. */
    FEW_LINES = 16,
    MANY_LINES = 128,
    FEWEST_COLUMNS = 3,
    FEW_COLUMNS = 5,
    SHORT_ROW = 16,
    PLAIN_ROW = 40, /* of words, that is folded once */
    LONG_ROW = 80,
    LONG_COLUMN = 1 << 18,
    WIDE_PLANE = 128,
    TALL_PLANE = 256,
    BARE_PLANE = 1024,     /* elements, that are folded where they lie */
    LARGE_PLANE = 3000,    /* elements */
    WIDEST_FOR_A_ROW = 64, /* of a plane, or starting its columns' totals takes too long */
    FAR_BYTES = 4 << 20,   /* a box cannot compute while it waits for those */
};

static bool is_parallel(const c2d_box_shape *shape, int axis)
{
    const int role = shape->space.nest->roles[axis];
    return shape->space.extents[axis] > 1 &&
           (role == C2D_PARALLEL || (role == C2D_SERIAL && !shape->boxes->walks));
}

static bool may_cross_lanes(const c2d_box_shape *shape, const c2d_lane_form *form, int axis)
{
    bool may = is_parallel(shape, axis);
    for (int tile = 0; tile < shape->space.nest->tile_count; tile++)
        may &=
            !(form->common >> tile & 1 && c2d_stride_along(&shape->space.footprints[tile], axis));
    return may;
}

static int64_t most_lanes(const c2d_box_shape *shape, const c2d_lane_form *form)
{
    int64_t lanes = 1;
    for (int axis = 0; axis < shape->space.nest->axis_count; axis++)
        lanes *= may_cross_lanes(shape, form, axis) ? shape->space.extents[axis] : 1;
    return lanes;
}

static uint64_t closeness(const c2d_box_shape *shape, int axis)
{
    return (uint64_t)c2d_stride_along(shape->space.lead, axis) - 1;
}

static void order_axes(c2d_box_shape *shape)
{
    const int count = shape->space.nest->axis_count;
    for (int axis = 0; axis < count; axis++) {
        if (!may_cross_lanes(shape, shape->form, axis))
            continue;
        int at = shape->lane_axes++;
        for (; at > 0 && closeness(shape, shape->axes[at - 1]) > closeness(shape, axis); at--)
            shape->axes[at] = shape->axes[at - 1];
        shape->axes[at] = axis;
    }
    shape->axis_count = shape->lane_axes;
    for (int axis = 0; axis < count; axis++) {
        shape->extents[axis] = is_parallel(shape, axis) ? 1 : shape->space.extents[axis];
        if (is_parallel(shape, axis) && !may_cross_lanes(shape, shape->form, axis))
            shape->axes[shape->axis_count++] = axis;
    }
}

/* Finds the strides and margins. Returns false if the lanes cannot take a window. */
static bool measure_sides(c2d_box_shape *shape)
{
    for (int tile = 0; tile < shape->space.nest->tile_count; tile++) {
        const c2d_footprint *const footprint = &shape->space.footprints[tile];
        int phases = 1;
        for (const c2d_side *side = footprint->sides; side < footprint->sides + footprint->count;
             side++) {
            if (side->window < 0) {
                shape->strides[tile][side->axis] = side->is_reversed ? -side->stride : side->stride;
                continue;
            }
            phases *= c2d_phases_of(side);
            shape->margins[side->axis] =
                c2d_max_i64(shape->margins[side->axis], side->halo / side->scale);
            if (!may_cross_lanes(shape, shape->form, side->axis) || phases > MOST_PHASES)
                return false;
        }
    }
    return true;
}

int64_t c2d_layers_of(const c2d_box_shape *shape, int tile)
{
    const c2d_footprint *const footprint = &shape->space.footprints[tile];
    int64_t layers = 1;
    for (const c2d_side *side = footprint->sides; side < footprint->sides + footprint->count;
         side++)
        layers *= side->window >= 0                ? c2d_phases_of(side)
                  : is_parallel(shape, side->axis) ? 1
                                                   : shape->extents[side->axis];
    return layers;
}

/* Of all tiles, for a group of lanes. */
static double group_bytes(const c2d_box_shape *shape)
{
    double bytes = 0;
    for (int tile = 0; tile < shape->space.nest->tile_count; tile++) {
        const int own = shape->space.nest->tiles[tile].element_bytes;
        bytes += (double)c2d_layers_of(shape, tile) *
                 (c2d_is_widened(shape, tile) ? 3 * own : own) *
                 (c2d_is_common(shape, tile) ? 1 : shape->boxes->group);
    }
    return bytes;
}

static int64_t lanes_with_margins(const c2d_box_shape *shape)
{
    int64_t lanes = 1;
    for (int k = 0; k < shape->lane_axes; k++)
        lanes *= shape->extents[shape->axes[k]] + shape->margins[shape->axes[k]];
    return lanes;
}

/* Roughly, for each element: short runs, halos, and lanes that compute in vain. */
static double cost_of(const c2d_box_shape *shape)
{
    const c2d_space *const space = &shape->space;
    double in_vain = 1, cost = 0;
    for (int k = 0; k < shape->lane_axes; k++)
        in_vain *=
            1 + (double)shape->margins[shape->axes[k]] / (double)shape->extents[shape->axes[k]];
    for (int tile = 0; tile < space->nest->tile_count; tile++) {
        const c2d_footprint *const footprint = &space->footprints[tile];
        double run = footprint->tile->element_bytes;
        for (int k = 0; k < footprint->count; k++) {
            const c2d_side *const side = &footprint->sides[k];
            if ((double)side->stride > run + RUN_BYTES)
                break;
            run *= (double)(shape->extents[side->axis] * side->scale);
            if (shape->extents[side->axis] < space->extents[side->axis])
                break;
        }
        cost += c2d_bytes_in(space, footprint) * (1 + RUN_BYTES / run);
    }
    return cost * in_vain;
}

/* Doubles the box along the axis that saves most, as long as it has room. */
static void grow(c2d_box_shape *shape, int64_t room, int64_t most_lines)
{
    for (int64_t lines = 1; lines < most_lines;) {
        int best = -1;
        double least = INFINITY;
        for (int k = 0; k < shape->lane_axes; k++) {
            const int axis = shape->axes[k];
            const int64_t before = shape->extents[axis];
            shape->extents[axis] = c2d_min_i64(2 * before, shape->space.extents[axis]);
            const double cost = cost_of(shape);
            if (shape->extents[axis] > before && lanes_with_margins(shape) <= room && cost < least)
                best = axis, least = cost;
            shape->extents[axis] = before;
        }
        if (best < 0)
            break;
        lines /= shape->extents[best];
        shape->extents[best] = c2d_min_i64(2 * shape->extents[best], shape->space.extents[best]);
        lines *= shape->extents[best];
    }
}

/* Doubling may have left a part of the last group empty. */
static void fill_up(c2d_box_shape *shape)
{
    const int64_t group = shape->boxes->group, lanes = lanes_with_margins(shape);
    for (int k = 0; k < shape->lane_axes; k++) {
        const int axis = shape->axes[k];
        const int64_t others = lanes / (shape->extents[axis] + shape->margins[axis]);
        if (shape->extents[axis] == shape->space.extents[axis])
            continue;
        shape->extents[axis] =
            c2d_min_i64(c2d_ceil_div(lanes, group) * group / others - shape->margins[axis],
                        shape->space.extents[axis]);
        return;
    }
}

/* Rounding may depend on this, and so it must not ask how many threads there are. */
static bool has_better_rival(const c2d_box_shape *shape, bool is_bare)
{
    const c2d_cpu_rival rival = shape->boxes->rival;
    const c2d_footprint *const source = shape->space.source;
    const int64_t lines = most_lanes(shape, shape->form), walks = shape->boxes->walks;
    if (rival == C2D_NO_CPU_RIVAL || !source->count ||
        source->tile->strides[2] != source->tile->element_bytes)
        return false;
    const int closest = source->sides[0].axis;
    const int64_t width = shape->space.extents[closest];
    if (rival == C2D_RIVAL_PATCHES)
        return width >= WIDE_PLANE;
    const bool waits =
        source->tile->element_bytes >= 4 && c2d_bytes_in(&shape->space, source) > FAR_BYTES;
    const int64_t long_row = walks == 1 && source->tile->element_bytes >= 4 ? PLAIN_ROW
                             : waits                                        ? LONG_ROW
                                     : LONG_ROW * walks * walks;
    if (closest == shape->serial)
        return lines < FEW_LINES || rival == C2D_RIVAL_SCANS
                   ? width >= SHORT_ROW
                   : rival == C2D_RIVAL_FOLDS && width >= long_row;
    if (rival == C2D_RIVAL_SCANS) {
        const int64_t narrowest = shape->length < TALL_PLANE ? SHORT_ROW
                                  : lines < FEW_LINES        ? FEWEST_COLUMNS
                                                             : FEW_COLUMNS;
        return source->tile->element_bytes >= 4 && width >= narrowest &&
               shape->length * WIDEST_FOR_A_ROW >= width;
    }
    if (width >= WIDE_PLANE && shape->length <= 4 * TALL_PLANE)
        return false;
    if (is_bare && walks == 1 && rival == C2D_RIVAL_FOLDS)
        return shape->length >= SHORT_ROW && shape->length * width >= BARE_PLANE;
    const bool is_large = rival == C2D_RIVAL_FOLDS &&
                          shape->length * width > LARGE_PLANE * walks * walks &&
                          (source->tile->element_bytes >= 4 || lines < MANY_LINES);
    /* One thread would have to take a few long columns alone. */
    return (lines < FEW_LINES && shape->length > LONG_COLUMN) ||
           ((is_large || width >= WIDE_PLANE / 2) && shape->length > TALL_PLANE * walks * walks);
}

/* Whether the lanes can read all lines where they lie, except in a box at the array's edge. */
static bool are_lines_in_place(const c2d_box_shape *shape)
{
    const int closest = shape->axes[0];
    bool are = shape->lane_axes && shape->space.extents[closest] >= 4 * shape->boxes->group;
    for (int tile = 0; tile < shape->space.nest->tile_count; tile++)
        are &= !shape->strides[tile][shape->serial] || c2d_is_common(shape, tile) ||
               (shape->strides[tile][closest] == shape->space.nest->tiles[tile].element_bytes &&
                !c2d_is_widened(shape, tile));
    return are;
}

/* Returns how many groups of lanes a box has room for. A line that is too long for one comes in
 * pieces. */
static int64_t cut_lines(c2d_box_shape *shape)
{
    const double room = lanes_with_margins(shape) > 1 ? WINDOW_BYTES : NEAR_BYTES;
    if (shape->serial < 0 ||
        group_bytes(shape) <= (shape->is_reused || are_lines_in_place(shape) ? HELD_BYTES : room))
        return c2d_max_i64((int64_t)(room / group_bytes(shape)), 1);
    int64_t *const piece = &shape->extents[shape->serial];
    *piece = LONGEST_PIECE;
    while (*piece > 1 && (*piece > shape->length || group_bytes(shape) > NEAR_BYTES))
        *piece /= 2;
    return 1;
}

bool c2d_shape_boxes(c2d_box_shape *shape, const c2d_op *op, c2d_nest_draft *draft)
{
    const c2d_cpu_boxes *const boxes = op->cpu_boxes;
    *shape = (c2d_box_shape){boxes, boxes->forms, .draft = draft};
    draft->nest.traits = boxes->walks ? C2D_SWEEPS : 0;
    const c2d_space *const space = &shape->space;
    if (!c2d_open_space(&shape->space, &draft->nest))
        return false;
    if (boxes->forms[1].run && most_lanes(shape, &boxes->forms[1]) > most_lanes(shape, shape->form))
        shape->form = &boxes->forms[1];
    shape->serial = boxes->walks ? space->serial : -1;
    shape->length = boxes->walks ? space->extents[space->serial] : 1;
    order_axes(shape);
    if (!measure_sides(shape) || has_better_rival(shape, op->stages[0].is_bare))
        return false;

    double elements = 1;
    shape->is_reused = boxes->walks > 1 || shape->axis_count > shape->lane_axes;
    for (int axis = 0; axis < draft->nest.axis_count; axis++) {
        elements *= (double)space->extents[axis];
        shape->is_reused |= draft->nest.roles[axis] == C2D_WHOLE;
    }
    shape->tasks = c2d_tasks_for(boxes->weight, elements, c2d_thread_count());
    const int64_t room = cut_lines(shape) * boxes->group;
    if (lanes_with_margins(shape) > room || group_bytes(shape) > HELD_BYTES)
        return false;
    grow(shape, room, c2d_max_i64(most_lanes(shape, shape->form) / shape->tasks, FEWEST_LINES));
    fill_up(shape);
    return true;
}
