/* Turns a choice of boxes into the numbers that a kernel goes by. */
#include <string.h>

#include "boxes/choice.h"

typedef struct c2d_planner {
    const c2d_space *space;
    const c2d_box_choice *choice;
    c2d_box_plan *plan;
    int digit_of[C2D_NEST_AXES], slot_of[C2D_NEST_AXES]; /* in a block's number, and a line's */
    int64_t shared_bytes;
} c2d_planner;

static c2d_small_divisor small_divisor(int64_t value)
{
    return (c2d_small_divisor){(uint32_t)value, (uint32_t)c2d_ceil_div(INT64_C(1) << 31, value)};
}

/* Copies are slower where a sector of the array lands in two of shared memory. */
static int take_shared(c2d_planner *planner, int64_t bytes)
{
    enum { CACHE_LINE_BYTES = 128 };
    const int64_t start = planner->shared_bytes;
    planner->shared_bytes += (bytes + CACHE_LINE_BYTES - 1) & -CACHE_LINE_BYTES;
    return (int)start;
}

/* How many fewer the last box has along the axis. */
static int64_t shortfall(const c2d_planner *planner, int axis)
{
    const int64_t own = planner->choice->box.extents[axis];
    return (own - planner->space->extents[axis] % own) % own;
}

static c2d_box_count count_of(const c2d_planner *planner, int axis, int64_t usual, int64_t each)
{
    const int64_t fewer = shortfall(planner, axis) * each;
    return (c2d_box_count){small_divisor(usual), fewer ? 1U << planner->digit_of[axis] : 0,
                           (uint32_t)(usual - fewer)};
}

/* Adds what one step along the axis is in the array, and in the tile. */
static void add_axis(const c2d_planner *planner, c2d_box_form *form, int axis, int64_t stride,
                     int64_t step)
{
    const int64_t extent = planner->choice->box.extents[axis];
    if (extent < planner->space->extents[axis])
        form->jumps[planner->digit_of[axis]] += stride * extent;
    if (axis == planner->choice->serial)
        form->step += (int32_t)step;
    else if (extent > 1)
        form->steps[planner->slot_of[axis]] += (int32_t)step;
}

/* Blocks that run together should be neighbours in the lead array. */
static double number_blocks(c2d_planner *planner)
{
    const c2d_space *const space = planner->space;
    const c2d_box_choice *const choice = planner->choice;
    int serial_digit = 0;
    while (!(space->nest->traits & C2D_SWEEPS) && serial_digit < choice->order_count &&
           c2d_stride_along(space->lead, choice->order[serial_digit]) <
               c2d_stride_along(space->lead, choice->serial))
        serial_digit++;
    double blocks = 1;
    for (int digit = 0; digit < C2D_BOX_AXES; digit++) {
        int64_t count = 1, last = 0;
        if (digit <= choice->order_count) {
            const int axis = digit == serial_digit ? choice->serial
                                                   : choice->order[digit - (digit > serial_digit)];
            planner->digit_of[axis] = digit;
            last = (space->extents[axis] - 1) / choice->box.extents[axis];
            count = digit == 0 && space->nest->traits & C2D_SWEEPS ? choice->parts : last + 1;
        }
        if (digit == serial_digit && space->nest->traits & C2D_SCANS) {
            planner->plan->grid.scan.boxes = (uint32_t)c2d_min_i64(count, INT32_MAX);
            planner->plan->grid.scan.apart = (uint32_t)fmin(blocks, INT32_MAX);
        }
        blocks *= (double)count;
        const uint64_t boxes = (uint64_t)c2d_min_i64(count, INT32_MAX);
        const uint32_t shift = boxes == 1 ? 0 : 64 - (uint32_t)__builtin_clzll(boxes - 1);
        planner->plan->grid.digits[digit].boxes = (uint32_t)boxes;
        planner->plan->grid.digits[digit].multiplier =
            (uint32_t)((((UINT64_C(1) << shift) - boxes) << 32) / boxes + 1);
        planner->plan->grid.digits[digit].shift = shift;
        planner->plan->grid.digits[digit].last = (uint32_t)last;
    }
    return blocks;
}

static void plan_teams(c2d_planner *planner)
{
    const c2d_box_choice *const choice = planner->choice;
    c2d_box_grid *const grid = &planner->plan->grid;
    for (int slot = 0; slot < C2D_BOX_AXES - 1; slot++)
        grid->lines[slot] = (c2d_box_count){small_divisor(1), 0, 1};
    for (int slot = 0; slot < choice->order_count; slot++) {
        const int axis = choice->order[slot];
        planner->slot_of[axis] = slot;
        grid->lines[slot] = count_of(planner, axis, choice->box.extents[axis], 1);
    }
    grid->along = count_of(planner, choice->serial, choice->box.extents[choice->serial], 1);
    grid->length = planner->space->extents[choice->serial];
    grid->pieces = choice->pieces, grid->parts = choice->parts;
    grid->is_spread = choice->is_spread;
    grid->layers = (int32_t)c2d_layers_in_line(planner->space);
    grid->layer_shift = __builtin_ctz((unsigned)choice->layer_lanes);
    grid->line_count = choice->lines;
    grid->lines_at_once = choice->threads / (choice->lanes * choice->warps);
    grid->lane_shift = __builtin_ctz((unsigned)choice->lanes);
    grid->warp_shift = __builtin_ctz((unsigned)choice->warps);
    grid->is_alone = c2d_is_alone(planner->space, choice);
    /* Lanes that are an odd number of elements apart meet in no bank. */
    grid->scan.share =
        (int32_t)c2d_ceil_div(grid->along.usual.value, (int64_t)choice->lanes * choice->warps) | 1;
    grid->is_interleaved = choice->is_interleaved;
    const int64_t in_turn = 2 * (int64_t)planner->space->nest->reducer_bytes * grid->lines_at_once;
    grid->ticket =
        take_shared(planner, grid->scan.boxes > 1 || choice->is_spread ? sizeof(uint32_t) : 0);
    grid->of_warps = take_shared(planner, choice->warps > 1 ? in_turn * choice->warps : 0);
    grid->of_parts =
        take_shared(planner, choice->parts > 1 && !choice->is_spread ? in_turn * choice->parts : 0);
}

/* How far before a line its first step starts. */
static int64_t early_elements(const c2d_planner *planner)
{
    const c2d_nest *const nest = planner->space->nest;
    const int64_t length = planner->choice->box.extents[planner->choice->serial];
    return nest->traits & C2D_SHARES_READS ? c2d_max_i64(nest->step - length, 0) : 0;
}

/* Returns false if the border leads out of the tile. */
static bool plan_window(c2d_planner *planner, const c2d_footprint *footprint, const c2d_side *side,
                        int64_t count, int64_t step)
{
    const c2d_nest_window *const given = &planner->space->nest->windows[side->window];
    const int64_t first = footprint->tile->indices[given->dimension].first + given->low;
    const int64_t entries =
        side->scale * (planner->choice->box.extents[side->axis] - 1) + side->halo + 1;
    c2d_box_window *const window = &planner->plan->windows[side->window];
    const int64_t early =
        side->axis == planner->choice->serial ? side->scale * early_elements(planner) : 0;
    const int room = take_shared(planner, (early + entries) * (int64_t)sizeof(int32_t));
    *window = (c2d_box_window){.form.first = first,
                               .size = side->size,
                               .stride = side->stride,
                               .count = (int32_t)count,
                               .step = (int32_t)step,
                               .table = room + (int32_t)(early * (int64_t)sizeof(int32_t)),
                               .entries = (int32_t)entries,
                               .border = given->border,
                               .early = (int32_t)early};
    add_axis(planner, &window->form, side->axis, side->scale, side->scale);
    const int64_t last =
        first + side->scale * (planner->space->extents[side->axis] - 1) + side->halo;
    const int64_t beyond = c2d_max_i64(-first, last - (side->size - 1));
    return given->border <= C2D_BORDER_CLAMP || count == side->size ||
           beyond < (given->border == C2D_BORDER_WRAP ? 1 : count);
}

static void plan_runs(const c2d_planner *planner, c2d_box_tile *tile,
                      const c2d_footprint *footprint, const c2d_tile_shape *shape)
{
    const c2d_side *const last = shape->in_run ? &footprint->sides[shape->in_run - 1] : NULL;
    tile->run_bytes = last && last->window < 0
                          ? count_of(planner, last->axis, shape->run_bytes, last->stride)
                          : (c2d_box_count){small_divisor(shape->run_bytes), 0, 0};
    for (int k = shape->in_run; k < footprint->count; k++) {
        const c2d_side *const side = &footprint->sides[k];
        if (shape->counts[k] == 1)
            continue;
        int at = tile->axis_count++;
        if (at > 0 && shape->counts[k] > tile->axes[0].digits.value) /* the longest goes first */
            tile->axes[at] = tile->axes[0], at = 0;
        tile->axes[at].stride = side->stride;
        tile->axes[at].step = (int32_t)shape->steps[k];
        tile->axes[at].count = count_of(planner, side->axis, shape->counts[k], side->window < 0);
        tile->axes[at].digits = tile->axes[at].count.usual;
    }
}

static void share_copy(c2d_box_tile *tile, const c2d_tile_shape *shape, int threads)
{
    const int64_t slack = shape->is_aligned ? 0 : C2D_CHUNK_BYTES - 1;
    const int64_t chunks = c2d_ceil_div(shape->run_bytes + slack, C2D_CHUNK_BYTES);
    const int64_t along = tile->axis_count ? tile->axes[0].digits.value : 1;
    const int64_t across = shape->runs / along;
    if (chunks >= c2d_min_i64(WARP * along, threads / 2) || along == 1) {
        const int64_t lanes = c2d_max_i64(threads / shape->runs / WARP, 1) * WARP;
        tile->lanes = small_divisor(lanes);
        tile->shares = (int32_t)(lanes * shape->runs);
        tile->onward.stride = tile->onward.step = tile->onward.in_run =
            (int32_t)lanes * C2D_CHUNK_BYTES;
        return;
    }
    const int64_t phases = c2d_clamp_i64(threads / (chunks * across), 1, along);
    tile->lanes = small_divisor(chunks);
    tile->shares = (int32_t)(chunks * phases * across);
    tile->axes[0].digits = small_divisor(phases);
    tile->onward.stride = phases * tile->axes[0].stride;
    tile->onward.step = (int32_t)phases * tile->axes[0].step;
    tile->onward.along_axis = (int32_t)phases;
}

static int whole_axes_before(const c2d_nest *nest, int axis)
{
    int count = 0;
    while (axis-- > 0)
        count += nest->roles[axis] == C2D_WHOLE;
    return count;
}

/* Returns false if its stride is too large. */
static bool add_reversed_axis(const c2d_planner *planner, c2d_box_tile *tile, const c2d_side *side,
                              int64_t step)
{
    const int64_t reach = planner->choice->box.extents[side->axis] - 1;
    const int64_t fewer = shortfall(planner, side->axis);
    add_axis(planner, &tile->form, side->axis, -side->stride, -step);
    tile->form.first -= reach * side->stride;
    tile->first += (int32_t)(reach * step);
    tile->in_last[planner->digit_of[side->axis]].corner = (int32_t)(fewer * side->stride);
    tile->in_last[planner->digit_of[side->axis]].first = (int32_t)(-fewer * step);
    return fewer * side->stride <= INT32_MAX;
}

static bool plan_tile(c2d_planner *planner, int number)
{
    const c2d_space *const space = planner->space;
    const c2d_footprint *const footprint = &space->footprints[number];
    const c2d_tile_shape shape = c2d_shape_tile(space, footprint, &planner->choice->box);
    c2d_box_tile *const tile = &planner->plan->tiles[number];
    if (shape.run_axes > C2D_RUN_AXES || shape.bytes > space->nest->most_shared_bytes)
        return false;
    tile->form.first = footprint->first;
    tile->is_shifted = shape.is_shifted;
    tile->span = footprint->tile->element_bytes;
    tile->is_wide =
        !planner->choice->is_interleaved && c2d_is_wide(space, footprint, planner->choice);
    bool is_possible = true;
    for (int k = 0; k < footprint->count; k++) {
        const c2d_side *const side = &footprint->sides[k];
        tile->span += (shape.counts[k] - 1) * side->stride;
        if (side->window >= 0)
            is_possible &= plan_window(planner, footprint, side, shape.counts[k], shape.steps[k]);
        else if (space->nest->roles[side->axis] == C2D_WHOLE)
            tile->whole_steps[whole_axes_before(space->nest, side->axis)] = (int32_t)shape.steps[k];
        else if (side->is_reversed)
            is_possible &= add_reversed_axis(planner, tile, side, shape.steps[k]);
        else
            add_axis(planner, &tile->form, side->axis, side->stride, shape.steps[k]);
    }
    plan_runs(planner, tile, footprint, &shape);
    share_copy(tile, &shape, planner->choice->threads);
    /* Behind it comes the next piece, or else one element for the border's number. */
    const int64_t more = planner->choice->pieces > 1 && tile->form.jumps[0] ? shape.bytes
                         : footprint->has_windows ? footprint->tile->element_bytes
                                                  : 0;
    /* Early reads fall before an input's tile, or behind a reversed one. */
    const int64_t early =
        footprint->tile->is_target ? 0 : early_elements(planner) * tile->form.step;
    take_shared(planner, c2d_max_i64(early, 0));
    const int overwritten = c2d_overwritten_by(space, number);
    tile->bytes = (int32_t)shape.bytes;
    tile->start = overwritten < 0 ? take_shared(planner, shape.bytes + c2d_max_i64(more, -early))
                                  : planner->plan->tiles[overwritten].start;
    return is_possible;
}

/* Returns false if it changes too much within a box. */
static bool plan_number(const c2d_planner *planner, int number)
{
    const c2d_nest *const nest = planner->space->nest;
    c2d_box_form *const form = &planner->plan->numbers[number];
    form->first = nest->numbers[number].first;
    double reach = 0;
    for (int axis = 0; axis < nest->axis_count; axis++) {
        const int64_t factor = nest->numbers[number].factors[axis];
        if (!factor || planner->space->extents[axis] == 1)
            continue;
        const bool is_serial = axis == planner->choice->serial;
        reach += (double)factor * (double)planner->choice->box.extents[axis] *
                 (is_serial ? planner->choice->pieces : 1);
        add_axis(planner, form, axis, factor, factor);
    }
    return reach < INT32_MAX;
}

static void count_totals(c2d_box_plan *plan, const c2d_nest *nest)
{
    const c2d_box_grid *const grid = &plan->grid;
    if (grid->scan.boxes > 1) {
        plan->cleared_words = 1 + plan->blocks * grid->line_count * (nest->reducer_bytes / 4);
        plan->total_words = plan->cleared_words;
    } else if (grid->is_spread) {
        plan->cleared_words = plan->blocks / grid->parts;
        plan->total_words = plan->cleared_words + plan->blocks * grid->lines_at_once;
    }
}

/* Blocks that all run at once would all load, then all compute, and then all store. A lag between
 * them lets those overlap. Windows and pieces take long enough to drift apart by themselves. */
static void stagger(c2d_box_plan *plan, const c2d_nest *nest)
{
    enum { MOST_AT_ONCE = 8, ALL_LAGS = 1100, LONGEST_LAG = 250 };
    const int64_t at_once = c2d_ceil_div(plan->blocks, nest->multiprocessors);
    if (at_once > MOST_AT_ONCE || nest->window_count || nest->traits & (C2D_SCANS | C2D_HOISTS) ||
        plan->grid.pieces * plan->grid.parts > 1)
        return;
    plan->grid.lag = (uint32_t)c2d_min_i64(ALL_LAGS / at_once, LONGEST_LAG);
    plan->grid.rank_multiplier = UINT32_MAX / (uint32_t)nest->multiprocessors + 1;
}

static void make_plan(c2d_box_plan *plan, const c2d_nest *nest)
{
    c2d_space space;
    c2d_box_choice choice;
    memset(plan, 0, sizeof *plan);
    if (!c2d_open_space(&space, nest) || !c2d_choose_boxes(&space, &choice))
        return;
    c2d_planner planner = {&space, &choice, .plan = plan};
    const double blocks = number_blocks(&planner);
    plan_teams(&planner);
    bool is_possible = blocks <= INT32_MAX;
    for (int k = 0; is_possible && k < nest->tile_count; k++)
        is_possible = plan_tile(&planner, k);
    for (int k = 0; is_possible && k < nest->number_count; k++)
        is_possible = plan_number(&planner, k);
    if (!is_possible || planner.shared_bytes > nest->most_shared_bytes)
        return;
    plan->blocks = (int64_t)blocks;
    plan->threads = choice.threads;
    count_totals(plan, nest);
    stagger(plan, nest);
    plan->shared_bytes = (int32_t)planner.shared_bytes;
}

/* Planning takes several times as long as a launch, and programs repeat a few shapes. */
const c2d_box_plan *c2d_plan_boxes(const c2d_nest *nest)
{
    enum { REMEMBERED = 16 };
    static _Thread_local struct {
        c2d_nest nest;
        c2d_box_plan plan;
    } known[REMEMBERED];
    static _Thread_local unsigned oldest;

    const size_t bytes =
        offsetof(c2d_nest, tiles) + (size_t)nest->tile_count * sizeof nest->tiles[0];
    for (int k = 0; k < REMEMBERED; k++)
        if (memcmp(&known[k].nest, nest, bytes) == 0)
            return &known[k].plan;
    const unsigned at = oldest++ % REMEMBERED;
    memcpy(&known[at].nest, nest, bytes);
    make_plan(&known[at].plan, nest);
    if (!known[at].plan.blocks && nest->traits & C2D_MAY_REREAD) {
        c2d_nest streamed = known[at].nest;
        streamed.traits |= C2D_STREAMS;
        make_plan(&known[at].plan, &streamed);
    }
    return &known[at].plan;
}
