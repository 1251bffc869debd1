/* Shares a box out among a block's threads. The numbers were measured on an H100. */
#include "boxes/teams.h"

enum { FEW_BOXES_BYTES = 40 << 10, SLOW_BOX_BYTES = 8 << 10, MANY_ELEMENTS = 12000 };

bool c2d_is_wide(const c2d_space *space, const c2d_footprint *footprint,
                 const c2d_box_choice *choice)
{
    const int bytes = footprint->tile->element_bytes, step = space->nest->step;
    int64_t bits = footprint->tile->skew + footprint->first;
    for (int k = 0; k < footprint->count; k++) {
        const c2d_side *const side = &footprint->sides[k];
        const int64_t extent = choice->box.extents[side->axis];
        if (side->is_reversed && side->axis == choice->serial)
            return false;
        bits |= side->axis != choice->serial          ? side->stride
                : extent < space->extents[side->axis] ? extent * bytes
                                                      : 0;
    }
    if (choice->box.shifts && c2d_may_shift(space, footprint))
        bits = 0;
    const int64_t vector = bytes * step;
    return !footprint->has_windows && !(space->nest->traits & C2D_SHARES_READS) &&
           c2d_stride_along(footprint, choice->serial) == bytes &&
           bits % c2d_min_i64(vector & -vector, C2D_CHUNK_BYTES) == 0;
}

/* The longest, since a line costs something to start. Wide accesses are worth shorter ones. */
static void choose_serial_axis(const c2d_space *space, c2d_box_choice *choice)
{
    int64_t best = 0;
    c2d_box_choice trial = *choice;
    for (trial.serial = 0; trial.serial < space->nest->axis_count; trial.serial++) {
        const int64_t extent = choice->box.extents[trial.serial];
        int64_t worth =
            4 * c2d_min_i64(extent, 2 * WARP) +
            (c2d_stride_along(space->lead, trial.serial) > space->lead->tile->element_bytes);
        for (int k = 0; k < space->nest->tile_count && extent >= space->nest->step; k++)
            worth *= c2d_is_wide(space, &space->footprints[k], &trial) ? 4 : 1;
        if (space->nest->roles[trial.serial] != C2D_WHOLE && worth > best)
            best = worth, choice->serial = trial.serial;
    }
}

static int64_t place_of(const c2d_space *space, int axis)
{
    const int64_t stride = c2d_stride_along(space->lead, axis);
    return space->extents[axis] == 1 ? INT64_MAX : stride; /* lines that share theirs come first */
}

static void order_axes(const c2d_space *space, c2d_box_choice *choice)
{
    for (int axis = 0; axis < space->nest->axis_count; axis++) {
        if (axis == choice->serial || space->nest->roles[axis] != C2D_PARALLEL)
            continue;
        int at = choice->order_count++;
        for (; at > 0 && place_of(space, choice->order[at - 1]) > place_of(space, axis); at--)
            choice->order[at] = choice->order[at - 1];
        choice->order[at] = axis;
    }
}

/* A thread needs many elements to pay for its start, and for each merge. But a multiprocessor needs
 * threads, and has few blocks if they are large or the nest is small. */
static bool needs_many_threads(const c2d_space *space, const c2d_box_choice *choice, int64_t bytes)
{
    const c2d_nest *const nest = space->nest;
    const int64_t elements = c2d_lines_in_box(space, choice->box.extents, -1);
    /* Pieces need a thread for each line, and others to copy for a few lone lanes. */
    if (choice->pieces > 1 && (choice->lines > MOST_THREADS / 2 ||
                               (nest->traits & C2D_KEEPS_ORDER && choice->lines < WARP / 2)))
        return true;
    /* Lines that share their source are bound by instructions, to which each thread adds. */
    if (nest->traits & C2D_STREAMS && c2d_shares_source(space) && choice->lines >= 2 * WARP)
        return false;
    const bool is_one_wave =
        c2d_lines_in_box(space, space->extents, -1) < elements * 8 * nest->multiprocessors;
    /* Gathers wait for memory in each turn, so a last one should not be half empty. */
    if (nest->traits & C2D_HOISTS && !is_one_wave && choice->lines > MOST_THREADS / 2 &&
        choice->lines % (MOST_THREADS / 2))
        return true;
    const bool stores_lines =
        nest->tiles[nest->tile_count - 1].is_walked && !(nest->traits & (C2D_SCANS | C2D_HOISTS));
    const bool goes_across =
        c2d_stride_along(space->lead, choice->serial) != space->lead->tile->element_bytes;
    const bool is_slow =
        nest->window_count
            ? goes_across
            : stores_lines && elements * space->source->tile->element_bytes >= SLOW_BOX_BYTES;
    return bytes >= FEW_BOXES_BYTES || (is_slow && is_one_wave) ||
           elements >= (nest->traits & C2D_SCANS ? MANY_ELEMENTS / 2 : MANY_ELEMENTS);
}

/* As many as leave few of them idle in their last turn. */
static int lanes_for_layers(int64_t layers, int most)
{
    int lanes = most;
    while (lanes > 1 && 4 * layers < 3 * lanes * c2d_ceil_div(layers, lanes))
        lanes /= 2;
    return lanes;
}

static void count_threads(const c2d_space *space, c2d_box_choice *choice, int most_threads)
{
    const c2d_nest *const nest = space->nest;
    const int spanned = choice->lines > 1 ? 2 * c2d_power_of_2_in(choice->lines - 1) : 1;
    const int lanes = nest->traits & C2D_ONE_LANE
                          ? 1
                          : c2d_power_of_2_in(c2d_min_i64(
                                most_threads / (choice->pieces > 1 ? spanned : choice->lines),
                                c2d_max_i64(choice->box.extents[choice->serial] / nest->step, 1) *
                                    c2d_layers_in_line(space)));
    choice->layer_lanes = lanes_for_layers(c2d_layers_in_line(space), lanes);
    const bool goes_along =
        c2d_stride_along(space->lead, choice->serial) == space->lead->tile->element_bytes &&
        !(nest->traits & C2D_KEEPS_ORDER);
    choice->lanes = c2d_min_i32(lanes, goes_along ? WARP : c2d_max_i32(WARP / spanned, 1));
    choice->warps = lanes / choice->lanes;
    const int groups = (int)c2d_ceil_div(choice->lines, WARP / choice->lanes);
    const int most_groups = c2d_max_i32(most_threads / WARP / choice->warps, 1);
    choice->threads =
        (int)c2d_ceil_div(groups, c2d_ceil_div(groups, most_groups)) * choice->warps * WARP;
}

/* Lanes that lie a whole step apart meet in the banks of any tile that they cannot take in vectors.
 * A scan's lanes lie an odd number apart, and so count as interleaved too. */
static bool goes_singly(const c2d_space *space, const c2d_box_choice *choice)
{
    const int traits = space->nest->traits;
    if (traits & C2D_GOES_BACKWARD || (traits & C2D_SCANS && !c2d_is_alone(space, choice)))
        return true;
    const int wide_tiles =
        c2d_is_wide(space, space->source, choice) + c2d_is_wide(space, space->lead, choice);
    return !(traits & C2D_SHARES_READS) && wide_tiles < (choice->lanes > 1 ? 2 : 1);
}

static void span_warp(const c2d_space *space, c2d_box_choice *choice)
{
    int left = WARP / choice->lanes;
    const int along = c2d_max_i32(choice->lanes / choice->layer_lanes, 1);
    if (space->layers >= 0)
        choice->box.in_warp[space->layers] = choice->lanes / along;
    choice->box.in_warp[choice->serial] =
        along * (choice->is_interleaved || along == 1 ? 1 : space->nest->step);
    for (int k = 0; k < choice->order_count; k++) {
        const int64_t extent = choice->box.extents[choice->order[k]];
        choice->box.in_warp[choice->order[k]] = (int)c2d_min_i64(extent, left);
        left = (int)c2d_ceil_div(left, extent);
    }
}

void c2d_choose_teams(const c2d_space *space, c2d_box_choice *choice, int64_t box_bytes)
{
    if (choice->serial < 0)
        choose_serial_axis(space, choice);
    choice->lines = (int)c2d_lines_in_box(space, choice->box.extents, choice->serial);
    order_axes(space, choice);
    count_threads(space, choice,
                  needs_many_threads(space, choice, box_bytes) ? MOST_THREADS : MOST_THREADS / 2);
    choice->is_interleaved = goes_singly(space, choice);
    span_warp(space, choice);
}
