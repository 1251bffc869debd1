/* A box starts as small as it can be, and doubles along the axis that saves most traffic until it
 * is large enough. The numbers were measured on an H100. */
#include "boxes/choice.h"

#include "boxes/rivals.h"

enum {
    SECTOR_BYTES = 32,
    RUN_COST = 64,               /* in bytes, of starting a run */
    LINE_COST = 24,              /* and of starting a line */
    WANTED_RUN = 128,            /* bytes */
    BOXES_AT_ONCE = 4,           /* that each multiprocessor should have */
    FEWEST_ELEMENTS = 1024,      /* in a box, however small the nest */
    MOST_ELEMENTS = 1 << 15,     /* and however large */
    LARGEST_BOX = 72 << 10,      /* in bytes */
    LARGEST_HELD_BOX = 60 << 10, /* before several blocks share its lines, */
    USUAL_PART = 48 << 10,       /* and then of each */
    LONGEST_SUM = 512,           /* of reals in one thread */
    SHORTEST_SPREAD_LINE = 1 << 14,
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

static int64_t boxes_across(const c2d_space *space, const c2d_box_shape *box)
{
    int64_t boxes[C2D_NEST_AXES];
    for (int axis = 0; axis < space->nest->axis_count; axis++)
        boxes[axis] = c2d_ceil_div(space->extents[axis], box->extents[axis]);
    return c2d_lines_in_box(space, boxes, space->serial);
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
        cost.traffic += (double)c2d_lines_in_box(space, box->extents, space->serial) * LINE_COST;
    cost.traffic /= (double)c2d_lines_in_box(space, box->extents, -1);
    return cost;
}

static bool is_allowed(const c2d_grower *grower, const c2d_box_shape *box, c2d_box_cost cost)
{
    const c2d_space *const space = grower->space;
    const bool has_pieces = space->nest->traits & C2D_STREAMS &&
                            box->extents[space->serial] < space->extents[space->serial];
    return cost.is_possible && cost.bytes << has_pieces <= grower->most_bytes &&
           c2d_lines_in_box(space, box->extents, -1) <= grower->most_elements &&
           (!has_pieces ||
            c2d_lines_in_box(space, box->extents, space->serial) <= grower->most_lines);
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
                extents[shrunk] = c2d_power_of_2_in(extents[shrunk] - 1);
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

/* ---- Four ways to treat a line ---- */

static void cut_freely(c2d_grower *grower)
{
    const c2d_space *const space = grower->space;
    if (space->serial >= 0)
        grower->box.extents[space->serial] =
            c2d_min_i64(space->nest->step, space->extents[space->serial]);
    grower->cuts_lines = true;
    grow_fully(grower);
    /* Halos, and runs that end within a sector, may be worth a box of which few fit, or in a small
     * nest fewer boxes. */
    c2d_grower larger[] = {*grower, *grower};
    larger[0].most_bytes = c2d_min_i64(LARGEST_BOX, space->nest->most_shared_bytes / 3);
    larger[1].most_bytes = 7 * grower->most_bytes / 8;
    larger[1].most_elements = c2d_min_i64(5 * grower->most_elements / 2, MOST_ELEMENTS);
    for (int k = 0; k < C2D_COUNT(larger) && !(space->nest->traits & C2D_HOISTS); k++) {
        grow_fully(&larger[k]);
        if (cost_of(space, &larger[k].box).traffic * 1.1 < cost_of(space, &grower->box).traffic)
            grower->box = larger[k].box;
    }
    even_out(space, &grower->box);
}

/* Grows across the lines, whatever that takes of memory. */
static void widen(c2d_grower *grower, int64_t run_bytes, int64_t lines)
{
    const c2d_space *const space = grower->space;
    c2d_grower free = {space, grower->box, INT64_MAX, INT64_MAX, INT64_MAX, false};
    while ((cost_of(space, &free.box).shortest_run < run_bytes ||
            c2d_lines_in_box(space, free.box.extents, space->serial) < lines) &&
           grow(&free))
        continue;
    grower->box = free.box;
}

/* That a GPU should have. Teams that only reduce spend much of their time on starting and merging.
 */
static int64_t wanted_boxes(const c2d_space *space)
{
    const c2d_nest *const nest = space->nest;
    bool has_teams = nest->traits & C2D_SWEEPS && space->extents[space->serial] > WARP;
    for (int k = 0; k < nest->tile_count; k++)
        has_teams &= !(nest->tiles[k].is_target && nest->tiles[k].is_walked);
    return (int64_t)(has_teams ? BOXES_AT_ONCE / 2 : BOXES_AT_ONCE) * nest->multiprocessors;
}

static int64_t fewest_lines(const c2d_space *space)
{
    if (!(space->nest->traits & (C2D_KEEPS_ORDER | C2D_ONE_LANE)))
        return 1;
    /* Idle lanes cost less than idle multiprocessors. */
    const int64_t share = c2d_lines_in_box(space, space->extents, space->serial) /
                          ((int64_t)BOXES_AT_ONCE * space->nest->multiprocessors);
    return c2d_clamp_i64(share, 1, 2 * WARP);
}

static int most_parts(const c2d_nest *nest)
{
    return nest->traits & (C2D_KEEPS_ORDER | C2D_ONE_LANE) ? 1 : nest->most_cluster_blocks;
}

/* Takes more lines for as long as that spares many copies of an operand that they share. */
static void share_operands(c2d_grower *grower)
{
    const c2d_space *const space = grower->space;
    c2d_grower wider = {space,     grower->box, most_parts(space->nest) * (int64_t)USUAL_PART,
                        INT64_MAX, INT64_MAX,   false};
    while (grow(&wider) && boxes_across(space, &wider.box) >= 2 * space->nest->multiprocessors &&
           cost_of(space, &wider.box).traffic < 0.8 * cost_of(space, &grower->box).traffic)
        grower->box = wider.box;
}

static void hold_lines(c2d_grower *grower, c2d_box_choice *choice)
{
    const c2d_space *const space = grower->space;
    const int64_t length = space->extents[space->serial];
    const c2d_box_shape least = grower->box;
    const int64_t largest = most_parts(space->nest) > 1 ? LARGEST_HELD_BOX : LARGEST_BOX;
    for (int share = 1; share <= 4; share *= 2) {
        grower->box = least;
        grower->box.extents[space->serial] = length;
        widen(grower, WANTED_RUN / share, fewest_lines(space) / share);
        if (cost_of(space, &grower->box).bytes <= most_parts(space->nest) * largest)
            break;
    }
    if (space->nest->tile_count > 2 &&
        c2d_stride_along(space->source, space->serial) == space->source->tile->element_bytes)
        share_operands(grower);
    const int64_t bytes = cost_of(space, &grower->box).bytes;
    int64_t parts = bytes > LARGEST_HELD_BOX ? c2d_ceil_div(bytes, USUAL_PART) : 1;
    /* Blocks that would be too few share lines too. */
    const int64_t to_fill =
        c2d_min_i64(2 * space->nest->multiprocessors / boxes_across(space, &grower->box),
                    c2d_lines_in_box(space, grower->box.extents, -1) / (2 * FEWEST_ELEMENTS));
    parts = c2d_clamp_i64(c2d_max_i64(parts, to_fill), 1, most_parts(space->nest));
    const int64_t part = c2d_ceil_div(length, parts * C2D_CHUNK_BYTES) * C2D_CHUNK_BYTES;
    grower->box.extents[space->serial] = c2d_min_i64(part, length);
    choice->parts = (int)c2d_ceil_div(length, part);
    if (choice->parts == 1)
        grow_fully(grower);
}

/* A box's elements. Shorter pieces would make no more blocks, and lines that share their source
 * take no more room. */
static int64_t most_streamed(const c2d_space *space)
{
    const int64_t lines =
        c2d_lines_in_box(space, space->extents, space->serial) / wanted_boxes(space);
    const double sharing = (double)c2d_lines_in_box(space, space->extents, -1) *
                           space->source->tile->element_bytes / c2d_bytes_in(space, space->source);
    return c2d_min_i64(c2d_max_i64(lines, fewest_lines(space)) * space->extents[space->serial] *
                           c2d_layers_in_line(space),
                       (int64_t)(fmin(sharing, MOST_THREADS) * MOST_ELEMENTS));
}

/* Whether lines are so few and long that all multiprocessors should share each. */
static bool is_to_spread(const c2d_space *space)
{
    const c2d_nest *const nest = space->nest;
    const int64_t lines = c2d_lines_in_box(space, space->extents, space->serial);
    const int64_t boxes = c2d_ceil_div(lines, c2d_shares_source(space) ? 2 * WARP : 1);
    return nest->traits & C2D_MERGES_ONCE && boxes * most_parts(nest) < nest->multiprocessors &&
           space->extents[space->serial] * c2d_layers_in_line(space) >= SHORTEST_SPREAD_LINE;
}

static void stream_lines(c2d_grower *grower, c2d_box_choice *choice)
{
    const c2d_space *const space = grower->space;
    const c2d_nest *const nest = space->nest;
    const int64_t length = space->extents[space->serial];
    const int64_t wanted = wanted_boxes(space);
    const bool is_long = nest->traits & C2D_ADDS_REALS && length > LONGEST_SUM;
    const int64_t all_lines = c2d_lines_in_box(space, space->extents, space->serial);
    grower->box.extents[space->serial] = c2d_min_i64(length, 2 * WARP);
    widen(grower, 2 * WARP, fewest_lines(space));
    const bool spreads = is_to_spread(space);
    const int64_t most = spreads ? wanted : most_parts(nest);
    grower->most_lines =
        c2d_max_i64(c2d_min_i64(all_lines * most / wanted,
                                is_long || spreads ? MOST_THREADS / 4 : MOST_THREADS),
                    c2d_lines_in_box(space, grower->box.extents, space->serial));
    grower->most_elements = c2d_max_i64(grower->most_elements, most_streamed(space));
    grower->cuts_lines = true;
    grow_fully(grower);
    const bool may_shift = c2d_may_shift(space, space->source) && length >= 4 * WARP;
    if (may_shift && grower->box.extents[space->serial] == length)
        grower->box.extents[space->serial] = c2d_power_of_2_in(length - 1);
    even_out(space, &grower->box);
    const int64_t pieces = c2d_ceil_div(length, grower->box.extents[space->serial]);
    const int64_t lanes = c2d_max_i64(
        MOST_THREADS / 2 / c2d_lines_in_box(space, grower->box.extents, space->serial), 1);
    const int64_t parts = c2d_max_i64(c2d_ceil_div(wanted, boxes_across(space, &grower->box)),
                                      is_long ? c2d_ceil_div(length, lanes * LONGEST_SUM) : 1);
    choice->pieces = (int)c2d_ceil_div(pieces, c2d_min_i64(parts, most));
    choice->parts = (int)c2d_ceil_div(pieces, choice->pieces);
    choice->is_spread = choice->parts > most_parts(nest);
    grower->box.shifts = may_shift && choice->pieces > 1;
}

/* A line that is cut must wait for the boxes before it, so those are as long as they can be. */
static void scan_lines(c2d_grower *grower)
{
    const c2d_space *const space = grower->space;
    const int64_t length = space->extents[space->serial];
    int64_t *const along = &grower->box.extents[space->serial];
    const c2d_box_shape least = grower->box;
    /* A sector that two boxes write parts of must be read first. */
    bool has_whole_sectors = true;
    for (int k = 1; k < space->lead->count; k++)
        has_whole_sectors &= space->lead->sides[k].stride % SECTOR_BYTES == 0;
    const int64_t wanted = has_whole_sectors ? WANTED_RUN : 2 * WANTED_RUN;
    for (int64_t run = wanted; run >= (has_whole_sectors ? wanted / 2 : wanted); run /= 2) {
        grower->box = least;
        *along = length;
        widen(grower, run, 1);
        if (cost_of(space, &grower->box).bytes <= LARGEST_HELD_BOX &&
            c2d_lines_in_box(space, grower->box.extents, -1) <= 4 * grower->most_elements) {
            grow_fully(grower);
            return;
        }
    }
    grower->box = least;
    *along = c2d_min_i64(length, wanted);
    widen(grower, wanted, 1);
    const int64_t by_bytes = *along * grower->most_bytes / cost_of(space, &grower->box).bytes;
    const int64_t by_elements =
        grower->most_elements / c2d_lines_in_box(space, grower->box.extents, space->serial);
    *along = c2d_min_i64(c2d_max_i64(c2d_min_i64(by_bytes, by_elements) & -WARP, WARP), length);
    even_out(space, &grower->box);
}

/* ---- The choice ---- */

static int64_t usual_bytes(const c2d_space *space)
{
    const c2d_nest *const nest = space->nest;
    const bool has_short_lines =
        nest->traits & C2D_SWEEPS && space->extents[space->serial] <= 2 * WARP;
    /* Gathers need room in the first cache, which is the same memory. */
    const int kilobytes = nest->traits & C2D_HOISTS                  ? 20
                          : has_short_lines                          ? 28
                          : nest->traits & (C2D_STREAMS | C2D_SCANS) ? 56
                                                                     : 40;
    return c2d_min_i64(kilobytes << 10, nest->most_shared_bytes / 3);
}

bool c2d_choose_boxes(const c2d_space *space, c2d_box_choice *choice)
{
    const c2d_nest *const nest = space->nest;
    const int64_t length = space->serial < 0 ? LONGEST_LINE : space->extents[space->serial];
    if (c2d_rival_is_faster(space) || (nest->traits & C2D_SWEEPS && length > LONGEST_LINE) ||
        (nest->traits & C2D_SHARES_READS && 2 * length < nest->step))
        return false;
    *choice = (c2d_box_choice){.serial = space->serial, .pieces = 1, .parts = 1};
    const int64_t share = c2d_lines_in_box(space, space->extents, -1) / wanted_boxes(space);
    c2d_grower grower = {space, .most_bytes = usual_bytes(space),
                         .most_elements = c2d_clamp_i64(share, FEWEST_ELEMENTS, MOST_ELEMENTS)};
    for (int axis = 0; axis < nest->axis_count; axis++) {
        grower.box.extents[axis] = nest->roles[axis] == C2D_WHOLE ? space->extents[axis] : 1;
        if (grower.box.extents[axis] > nest->most_shared_bytes)
            return false;
    }
    if (nest->traits & C2D_STREAMS)
        stream_lines(&grower, choice);
    else if (nest->traits & C2D_SWEEPS)
        hold_lines(&grower, choice);
    else if (nest->traits & C2D_SCANS)
        scan_lines(&grower);
    else
        cut_freely(&grower);
    choice->box = grower.box;
    const c2d_box_cost cost = cost_of(space, &choice->box);
    /* Long columns that barely fit take a sector of each row, and few blocks run at once. */
    const bool is_cramped =
        choice->parts > 1 && cost.bytes > LARGEST_BOX && cost.shortest_run <= SECTOR_BYTES;
    if (!cost.is_possible || cost.bytes > nest->most_shared_bytes / 2 || is_cramped)
        return false;
    c2d_choose_teams(space, choice, cost.bytes);
    const int64_t lanes = (int64_t)choice->lanes * choice->warps;
    const bool is_too_few =
        boxes_across(space, &choice->box) * choice->parts < nest->multiprocessors &&
        choice->pieces > 1 && nest->rival != C2D_NO_RIVAL && nest->rival != C2D_RIVAL_PACKS;
    const int64_t summed = nest->traits & C2D_SCANS ? choice->box.extents[choice->serial] : length;
    return !is_too_few &&
           !(nest->traits & C2D_ADDS_REALS && summed > lanes * choice->parts * LONGEST_SUM) &&
           ((choice->pieces == 1 && !choice->is_spread) ||
            choice->lines * lanes <= choice->threads);
}
