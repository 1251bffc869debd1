/* A box starts as small as it can be, and doubles along the axis that saves most traffic until it
 * is large enough. The numbers were measured on an H100. */
#include "boxes/choice.h"

#include "boxes/rivals.h"

enum {
    WARP = 32,
    MOST_THREADS = 256,
    RUN_COST = 64,               /* in bytes, of starting a run */
    LINE_COST = 24,              /* and of starting a line */
    WANTED_RUN = 128,            /* bytes */
    BOXES_AT_ONCE = 4,           /* that each multiprocessor should have */
    FEWEST_ELEMENTS = 1024,      /* in a box, however small the nest */
    LARGEST_BOX = 72 << 10,      /* in bytes */
    LARGEST_HELD_BOX = 60 << 10, /* before several blocks share its lines, */
    USUAL_PART = 48 << 10,       /* and then of each */
    FEW_BOXES_BYTES = 40 << 10,
    MANY_ELEMENTS = 12000,
    LONGEST_SUM = 512, /* of reals in one thread */
    LONGEST_LINE = 1 << 30
};

typedef struct c2d_grower {
    const c2d_space *space;
    c2d_box_shape box;
    int64_t most_bytes, most_elements, most_lines;
    bool cuts_lines;
} c2d_grower;

typedef struct c2d_box_cost {
    double traffic; /* for each element */
    int64_t bytes;  /* of shared memory */
    int64_t shortest_run;
    bool is_possible;
} c2d_box_cost;

static int power_of_2_in(int64_t most)
{
    return most > 1 ? 1 << (63 - __builtin_clzll((uint64_t)most)) : 1;
}

static int64_t lines_in(const c2d_space *space, const int64_t *extents, int serial)
{
    int64_t lines = 1;
    for (int axis = 0; axis < space->nest->axis_count; axis++)
        lines *= axis == serial || space->nest->roles[axis] == C2D_WHOLE ? 1 : extents[axis];
    return lines;
}

static int64_t boxes_across(const c2d_space *space, const c2d_box_shape *box)
{
    int64_t boxes[C2D_NEST_AXES];
    for (int axis = 0; axis < space->nest->axis_count; axis++)
        boxes[axis] = c2d_ceil_div(space->extents[axis], box->extents[axis]);
    return lines_in(space, boxes, space->serial);
}

static c2d_box_cost cost_of(const c2d_space *space, const c2d_box_shape *box)
{
    const c2d_nest *const nest = space->nest;
    c2d_box_cost cost = {.shortest_run = INT64_MAX, .is_possible = true};
    for (int k = 0; k < nest->tile_count; k++) {
        const c2d_footprint *const footprint = &space->footprints[k];
        const c2d_tile_shape tile = c2d_shape_tile(space, footprint, box);
        const int overhead = RUN_COST * (tile.is_aligned ? 1 : nest->tiles[k].is_target ? 4 : 2);
        cost.traffic += (double)tile.runs * (double)(tile.run_bytes + overhead);
        cost.bytes += c2d_overwritten_by(space, k) < 0 ? tile.bytes : 0;
        cost.is_possible &= tile.run_axes <= C2D_RUN_AXES;
        if (footprint == space->source && tile.in_run < footprint->count)
            cost.shortest_run = tile.run_bytes;
    }
    if (space->serial >= 0 && !(nest->traits & C2D_SWEEPS))
        cost.traffic += (double)lines_in(space, box->extents, space->serial) * LINE_COST *
                        (nest->traits & C2D_HOISTS ? 4 : 1);
    cost.traffic /= (double)lines_in(space, box->extents, -1);
    return cost;
}

static bool is_allowed(const c2d_grower *grower, const c2d_box_shape *box, c2d_box_cost cost)
{
    const c2d_space *const space = grower->space;
    const bool has_pieces = space->nest->traits & C2D_STREAMS &&
                            box->extents[space->serial] < space->extents[space->serial];
    return cost.is_possible && cost.bytes << has_pieces <= grower->most_bytes &&
           lines_in(space, box->extents, -1) <= grower->most_elements &&
           (!has_pieces || lines_in(space, box->extents, space->serial) <= grower->most_lines);
}

/* A last box of a few elements would cost as much as a whole one. */
static int64_t doubled(int64_t own, int64_t all) { return 5 * own >= 2 * all ? all : 2 * own; }

static bool may_resize(const c2d_grower *grower, int axis)
{
    return grower->space->nest->roles[axis] != C2D_WHOLE &&
           (axis != grower->space->serial || grower->cuts_lines);
}

/* Returns false if no axis can grow. */
static bool grow(c2d_grower *grower)
{
    const c2d_space *const space = grower->space;
    c2d_box_shape best = grower->box;
    double least = INFINITY;
    for (int axis = 0; axis < space->nest->axis_count; axis++) {
        c2d_box_shape box = grower->box;
        if (box.extents[axis] == space->extents[axis] || !may_resize(grower, axis))
            continue;
        box.extents[axis] = doubled(box.extents[axis], space->extents[axis]);
        const c2d_box_cost cost = cost_of(space, &box);
        if (cost.traffic < least && is_allowed(grower, &box, cost))
            best = box, least = cost.traffic;
    }
    grower->box = best;
    return least < INFINITY;
}

/* Halves one axis, if growing the others then saves traffic. Runs join only once an axis is whole,
 * which one step at a time does not see. Returns whether it has. */
static bool trade(c2d_grower *grower, const c2d_box_shape *least)
{
    const c2d_space *const space = grower->space;
    const double traffic = cost_of(space, &grower->box).traffic;
    for (int shrunk = 0; shrunk < space->nest->axis_count; shrunk++) {
        for (int whole = 0; whole < space->nest->axis_count; whole++) {
            c2d_grower other = *grower;
            int64_t *const extents = other.box.extents;
            if (whole == shrunk || extents[whole] == space->extents[whole] ||
                space->extents[whole] > 8 * extents[whole] || !may_resize(grower, whole))
                continue;
            extents[whole] = space->extents[whole];
            while (!is_allowed(&other, &other.box, cost_of(space, &other.box)) &&
                   extents[shrunk] >= 2 * least->extents[shrunk])
                extents[shrunk] = power_of_2_in(extents[shrunk] - 1);
            while (is_allowed(&other, &other.box, cost_of(space, &other.box)) && grow(&other))
                continue;
            const c2d_box_cost cost = cost_of(space, &other.box);
            if (is_allowed(&other, &other.box, cost) && cost.traffic < 0.97 * traffic) {
                *grower = other;
                return true;
            }
        }
    }
    return false;
}

static void grow_fully(c2d_grower *grower)
{
    const c2d_box_shape least = grower->box;
    while (grow(grower) || trade(grower, &least))
        continue;
}

/* Makes the last box along each axis about as large as the others. */
static void even_out(const c2d_space *space, c2d_box_shape *box)
{
    for (int axis = 0; axis < space->nest->axis_count; axis++) {
        const int64_t extent = space->extents[axis], own = box->extents[axis];
        const int64_t stride = c2d_stride_along(space->lead, axis);
        const int64_t other = c2d_stride_along(space->source, axis);
        const int64_t bits = (stride ? stride & -stride : WARP) | (other ? other & -other : WARP);
        int64_t grain = c2d_max_i64(WARP / (bits & -bits), 1); /* whole sectors */
        if (axis == space->serial)
            grain = space->nest->traits & C2D_SHARES_READS ? space->nest->step
                                                           : c2d_max_i64(grain, C2D_CHUNK_BYTES);
        const int64_t even = c2d_ceil_div(extent, c2d_ceil_div(extent, own));
        box->extents[axis] = c2d_min_i64(c2d_ceil_div(even, grain) * grain, own);
    }
}

/* ---- Three ways to treat a line ---- */

static void cut_freely(c2d_grower *grower)
{
    const c2d_space *const space = grower->space;
    if (space->serial >= 0)
        grower->box.extents[space->serial] =
            c2d_min_i64(space->nest->step, space->extents[space->serial]);
    grower->cuts_lines = true;
    grow_fully(grower);
    /* Halos, and runs that end within a sector, may be worth a box of which few fit. */
    c2d_grower larger = *grower;
    larger.most_bytes = c2d_min_i64(LARGEST_BOX, space->nest->most_shared_bytes / 3);
    grow_fully(&larger);
    if (!(space->nest->traits & C2D_HOISTS) &&
        cost_of(space, &larger.box).traffic * 110 < 100 * cost_of(space, &grower->box).traffic)
        *grower = larger;
    even_out(space, &grower->box);
}

/* Grows across the lines, whatever that takes of memory. */
static void widen(c2d_grower *grower, int64_t run_bytes, int64_t lines)
{
    const c2d_space *const space = grower->space;
    c2d_grower free = {space, grower->box, INT64_MAX, INT64_MAX, INT64_MAX, false};
    while ((cost_of(space, &free.box).shortest_run < run_bytes ||
            lines_in(space, free.box.extents, space->serial) < lines) &&
           grow(&free))
        continue;
    grower->box = free.box;
}

static int64_t fewest_lines(const c2d_space *space)
{
    return space->nest->traits & (C2D_KEEPS_ORDER | C2D_ONE_LANE) ? 2 * WARP : 1;
}

static int most_parts(const c2d_nest *nest)
{
    return nest->traits & (C2D_KEEPS_ORDER | C2D_ONE_LANE) ? 1 : nest->most_cluster_blocks;
}

static void hold_lines(c2d_grower *grower, c2d_box_choice *choice)
{
    const c2d_space *const space = grower->space;
    const int64_t length = space->extents[space->serial];
    const c2d_box_shape least = grower->box;
    int64_t parts = 1;
    for (int share = 1; share <= 4; share *= 2) {
        grower->box = least;
        grower->box.extents[space->serial] = length;
        widen(grower, WANTED_RUN / share, fewest_lines(space) / share);
        const int64_t bytes = cost_of(space, &grower->box).bytes;
        parts = bytes > LARGEST_HELD_BOX ? c2d_ceil_div(bytes, USUAL_PART) : 1;
        if (bytes <= most_parts(space->nest) * LARGEST_HELD_BOX)
            break;
    }
    /* Blocks that would be too few share lines too. */
    const int64_t to_fill =
        c2d_min_i64(2 * space->nest->multiprocessors / boxes_across(space, &grower->box),
                    lines_in(space, grower->box.extents, -1) / (2 * FEWEST_ELEMENTS));
    parts = c2d_clamp_i64(c2d_max_i64(parts, to_fill), 1, most_parts(space->nest));
    const int64_t part = c2d_ceil_div(length, parts * C2D_CHUNK_BYTES) * C2D_CHUNK_BYTES;
    grower->box.extents[space->serial] = c2d_min_i64(part, length);
    choice->parts = (int)c2d_ceil_div(length, part);
    if (choice->parts == 1)
        grow_fully(grower);
}

static void stream_lines(c2d_grower *grower, c2d_box_choice *choice)
{
    const c2d_space *const space = grower->space;
    const c2d_nest *const nest = space->nest;
    const int64_t length = space->extents[space->serial];
    const int64_t wanted = (int64_t)BOXES_AT_ONCE * nest->multiprocessors;
    const bool is_long = nest->traits & C2D_ADDS_REALS && length > LONGEST_SUM;
    const int64_t all_lines = lines_in(space, space->extents, space->serial);
    grower->box.extents[space->serial] = c2d_min_i64(length, 2 * WARP);
    widen(grower, 2 * WARP, fewest_lines(space));
    grower->most_lines = c2d_max_i64(c2d_min_i64(all_lines * most_parts(nest) / wanted,
                                                 is_long ? MOST_THREADS / 4 : MOST_THREADS),
                                     lines_in(space, grower->box.extents, space->serial));
    grower->cuts_lines = true;
    grow_fully(grower);
    even_out(space, &grower->box);
    const int64_t pieces = c2d_ceil_div(length, grower->box.extents[space->serial]);
    const int64_t lanes =
        c2d_max_i64(MOST_THREADS / 2 / lines_in(space, grower->box.extents, space->serial), 1);
    const int64_t parts = c2d_max_i64(c2d_ceil_div(wanted, boxes_across(space, &grower->box)),
                                      is_long ? c2d_ceil_div(length, lanes * LONGEST_SUM) : 1);
    choice->pieces = (int)c2d_ceil_div(pieces, c2d_min_i64(parts, most_parts(nest)));
    choice->parts = (int)c2d_ceil_div(pieces, choice->pieces);
}

/* ---- Threads ---- */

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

static void choose_teams(const c2d_space *space, c2d_box_choice *choice)
{
    const c2d_nest *const nest = space->nest;
    const int64_t along = choice->box.extents[choice->serial];
    /* A thread needs many elements to pay for its start, and for each merge. But a multiprocessor
     * needs threads, and has few blocks if they are large or the nest is small. */
    const bool has_few_blocks =
        cost_of(space, &choice->box).bytes > FEW_BOXES_BYTES ||
        (c2d_stride_along(space->lead, choice->serial) != space->lead->tile->element_bytes &&
         nest->window_count &&
         lines_in(space, space->extents, -1) < along * choice->lines * 8 * nest->multiprocessors);
    const bool is_large = has_few_blocks || along * choice->lines >= MANY_ELEMENTS;
    const int spanned = choice->lines > 1 ? 2 * power_of_2_in(choice->lines - 1) : 1;
    const int most_threads = is_large || (choice->pieces > 1 && choice->lines > MOST_THREADS / 2)
                                 ? MOST_THREADS
                                 : MOST_THREADS / 2;
    const int lanes = nest->traits & C2D_ONE_LANE
                          ? 1
                          : power_of_2_in(c2d_min_i64(
                                most_threads / (choice->pieces > 1 ? spanned : choice->lines),
                                along / nest->step));
    const bool goes_along =
        c2d_stride_along(space->lead, choice->serial) == space->lead->tile->element_bytes &&
        !(nest->traits & C2D_KEEPS_ORDER);
    choice->lanes = c2d_min_i32(lanes, goes_along ? WARP : c2d_max_i32(WARP / spanned, 1));
    choice->warps = lanes / choice->lanes;
    const int groups = (int)c2d_ceil_div(choice->lines, WARP / choice->lanes);
    const int most_groups = c2d_max_i32(most_threads / WARP / choice->warps, 1);
    choice->threads =
        (int)c2d_ceil_div(groups, c2d_ceil_div(groups, most_groups)) * choice->warps * WARP;
    choice->is_interleaved = !(nest->traits & C2D_SHARES_READS) &&
                             !c2d_is_wide(space, space->source, choice) &&
                             !c2d_is_wide(space, space->lead, choice);

    int left = WARP / choice->lanes;
    choice->box.in_warp[choice->serial] =
        choice->lanes * (choice->is_interleaved || choice->lanes == 1 ? 1 : nest->step);
    for (int k = 0; k < choice->order_count; k++) {
        const int64_t extent = choice->box.extents[choice->order[k]];
        choice->box.in_warp[choice->order[k]] = (int)c2d_min_i64(extent, left);
        left = (int)c2d_ceil_div(left, extent);
    }
}

/* ---- The choice ---- */

static int64_t usual_bytes(const c2d_space *space)
{
    const c2d_nest *const nest = space->nest;
    const bool has_short_lines =
        nest->traits & C2D_SWEEPS && space->extents[space->serial] <= 2 * WARP;
    /* Gathers need room in the first cache, which is the same memory. */
    const int kilobytes = nest->traits & C2D_HOISTS    ? 20
                          : has_short_lines            ? 28
                          : nest->traits & C2D_STREAMS ? 56
                                                       : 40;
    return c2d_min_i64(kilobytes << 10, nest->most_shared_bytes / 3);
}

bool c2d_choose_boxes(const c2d_space *space, c2d_box_choice *choice)
{
    const c2d_nest *const nest = space->nest;
    const int64_t length = space->serial < 0 ? LONGEST_LINE : space->extents[space->serial];
    if (c2d_rival_is_faster(space) || (nest->traits & C2D_SWEEPS && length > LONGEST_LINE) ||
        (nest->traits & C2D_SHARES_READS && length < nest->step))
        return false;
    *choice = (c2d_box_choice){.serial = space->serial, .pieces = 1, .parts = 1};
    const int64_t share =
        lines_in(space, space->extents, -1) / (BOXES_AT_ONCE * nest->multiprocessors);
    c2d_grower grower = {space, .most_bytes = usual_bytes(space),
                         .most_elements = c2d_clamp_i64(share, FEWEST_ELEMENTS, 1 << 15)};
    for (int axis = 0; axis < nest->axis_count; axis++) {
        grower.box.extents[axis] = nest->roles[axis] == C2D_WHOLE ? space->extents[axis] : 1;
        if (grower.box.extents[axis] > nest->most_shared_bytes)
            return false;
    }
    if (nest->traits & C2D_STREAMS)
        stream_lines(&grower, choice);
    else if (nest->traits & C2D_SWEEPS)
        hold_lines(&grower, choice);
    else
        cut_freely(&grower);
    choice->box = grower.box;
    const c2d_box_cost cost = cost_of(space, &choice->box);
    if (!cost.is_possible || cost.bytes > nest->most_shared_bytes / 2)
        return false;
    if (choice->serial < 0)
        choose_serial_axis(space, choice);
    choice->lines = (int)lines_in(space, choice->box.extents, choice->serial);
    order_axes(space, choice);
    choose_teams(space, choice);
    const int64_t lanes = (int64_t)choice->lanes * choice->warps;
    const bool is_too_few =
        boxes_across(space, &choice->box) * choice->parts < nest->multiprocessors &&
        choice->pieces > 1 && nest->rival != C2D_NO_RIVAL;
    return !is_too_few &&
           !(nest->traits & C2D_ADDS_REALS && length > lanes * choice->parts * LONGEST_SUM) &&
           (choice->pieces == 1 || choice->lines * lanes <= choice->threads);
}
