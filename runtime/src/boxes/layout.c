#include "boxes/layout.h"

enum { BANK_BYTES = 128, WIDEST_GAP = 32, LARGEST_TILE = 1 << 24 };

static int64_t rounded_up(int64_t bytes)
{
    return (bytes + C2D_CHUNK_BYTES - 1) & -C2D_CHUNK_BYTES;
}

static int64_t count_along(const c2d_side *side, const c2d_box_shape *box)
{
    const int64_t count = side->scale * (box->extents[side->axis] - 1) + side->halo + 1;
    return side->window < 0 ? count : c2d_min_i64(count, side->size);
}

static bool is_aligned(const c2d_space *space, const c2d_footprint *footprint,
                       const c2d_box_shape *box, const c2d_tile_shape *shape)
{
    int64_t bits = footprint->tile->skew + footprint->first;
    for (int k = 0; k < footprint->count; k++) {
        const c2d_side *const side = &footprint->sides[k];
        const bool is_whole = side->window < 0
                                  ? box->extents[side->axis] == space->extents[side->axis]
                                  : shape->counts[k] == side->size;
        if (side->is_reversed) /* the tile starts where the box ends */
            bits |= side->stride;
        if (k >= shape->in_run || !is_whole)
            bits |= side->stride * (k < shape->in_run && side->window < 0 ? shape->counts[k] : 1);
    }
    return bits % C2D_CHUNK_BYTES == 0;
}

/* The bytes that a warp's lanes cover of the sides before this one, as a power of two. */
static int64_t covered_before(const c2d_footprint *footprint, const c2d_box_shape *box, int side)
{
    int64_t bytes = footprint->tile->element_bytes, covered = C2D_CHUNK_BYTES;
    for (int k = 0; k < side; k++)
        bytes *= c2d_max_i32(box->in_warp[footprint->sides[k].axis], 1);
    while (covered < bytes && covered < BANK_BYTES)
        covered *= 2;
    return covered;
}

/* Whether lanes that lie `step` bytes apart along the side would wait for the same banks. */
static bool conflicts(const c2d_footprint *footprint, const c2d_box_shape *box, int side,
                      int64_t step)
{
    const int64_t covered = covered_before(footprint, box, side);
    return box->in_warp[footprint->sides[side].axis] > 1 && covered < BANK_BYTES &&
           step % (2 * covered) == 0;
}

/* Only a run's last side may be cut short in some boxes, and only an input's may have gaps. */
static void find_run(const c2d_space *space, const c2d_footprint *footprint,
                     const c2d_box_shape *box, c2d_tile_shape *shape)
{
    const int gap = footprint->tile->is_target ? 0 : WIDEST_GAP;
    shape->run_bytes = footprint->tile->element_bytes;
    for (int k = 0; k < footprint->count; k++) {
        const c2d_side *const side = &footprint->sides[k];
        if (side->stride > shape->run_bytes + gap ||
            (shape->counts[k] > 1 && side->stride > 2 * C2D_CHUNK_BYTES &&
             conflicts(footprint, box, k, side->stride)))
            return;
        shape->steps[k] = side->stride;
        shape->run_bytes += (shape->counts[k] - 1) * side->stride;
        shape->in_run++;
        if (side->window < 0 && box->extents[side->axis] < space->extents[side->axis])
            return;
    }
}

bool c2d_may_shift(const c2d_space *space, const c2d_footprint *footprint)
{
    const c2d_nest *const nest = space->nest;
    const c2d_nest_tile *const tile = footprint->tile;
    int64_t bits = tile->skew + footprint->first;
    bool goes_forward = true;
    for (int k = 0; k < footprint->count; k++) {
        bits |= k ? footprint->sides[k].stride : 0;
        goes_forward &= !footprint->sides[k].is_reversed;
    }
    return c2d_shares_source(space) && goes_forward && nest->traits & C2D_STREAMS &&
           nest->reducer_bytes && nest->tile_count > 2 && tile->is_walked &&
           space->source->tile->element_bytes <= 2 && footprint->sides[0].axis == space->serial &&
           footprint->sides[0].stride == tile->element_bytes && bits % C2D_CHUNK_BYTES;
}

c2d_tile_shape c2d_shape_tile(const c2d_space *space, const c2d_footprint *footprint,
                              const c2d_box_shape *box)
{
    c2d_tile_shape shape = {.runs = 1};
    for (int k = 0; k < footprint->count; k++)
        shape.counts[k] = count_along(&footprint->sides[k], box);
    find_run(space, footprint, box, &shape);
    shape.is_aligned = is_aligned(space, footprint, box, &shape);
    shape.is_shifted = box->shifts && c2d_may_shift(space, footprint);
    /* No two runs share a chunk. */
    shape.bytes =
        shape.is_aligned ? rounded_up(shape.run_bytes) : shape.run_bytes + C2D_CHUNK_BYTES - 1;
    for (int k = shape.in_run; k < footprint->count && shape.bytes < LARGEST_TILE; k++) {
        if (shape.counts[k] == 1)
            continue;
        const int64_t skew = shape.is_shifted ? 0 : footprint->sides[k].stride;
        int64_t step = shape.bytes + ((skew - shape.bytes) & (C2D_CHUNK_BYTES - 1));
        if (conflicts(footprint, box, k, step))
            step += covered_before(footprint, box, k);
        shape.steps[k] = step;
        shape.bytes = step * c2d_min_i64(shape.counts[k], LARGEST_TILE);
        shape.runs *= c2d_min_i64(shape.counts[k], LARGEST_TILE);
        shape.run_axes++;
    }
    shape.bytes = rounded_up(shape.bytes) + (shape.is_aligned ? 0 : C2D_CHUNK_BYTES);
    return shape;
}

/* An input's run would take in a small gap that a target's leaves out. So both must be dense up to
 * a wide gap, and beyond it start equally far into a chunk. */
static bool lie_alike(const c2d_space *space, const c2d_footprint *a, const c2d_footprint *b)
{
    bool do_lie = a->count == b->count && a->tile->element_bytes == b->tile->element_bytes &&
                  (a->tile->skew + a->first - b->tile->skew - b->first) % C2D_CHUNK_BYTES == 0;
    int64_t dense = a->tile->element_bytes;
    bool is_in_run = true;
    for (int k = 0; do_lie && k < a->count; k++) {
        const c2d_side *const own = &a->sides[k], *const other = &b->sides[k];
        is_in_run &= c2d_min_i64(own->stride, other->stride) <= dense + WIDEST_GAP;
        do_lie = own->axis == other->axis && !own->is_reversed &&
                 (is_in_run ? own->stride == dense && other->stride == dense
                            : (own->stride - other->stride) % C2D_CHUNK_BYTES == 0);
        dense *= space->extents[own->axis];
    }
    return do_lie;
}

int c2d_overwritten_by(const c2d_space *space, int target)
{
    const c2d_nest *const nest = space->nest;
    const c2d_footprint *const own = &space->footprints[target];
    for (int k = 0; k < target; k++)
        if (nest->tiles[k].is_target && nest->tiles[k].is_walked)
            return -1;
    if (!own->tile->is_target || !own->tile->is_walked || nest->traits & C2D_SHARES_READS)
        return -1;
    for (int k = 0; k < target; k++)
        if (nest->tiles[k].is_walked && lie_alike(space, &space->footprints[k], own))
            return k;
    return -1;
}
