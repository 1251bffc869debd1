#include "boxes/space.h"

static const c2d_nest_window *window_of(const c2d_nest *nest, int tile, int dimension)
{
    for (int k = 0; k < nest->window_count; k++)
        if (nest->windows[k].tile == tile && nest->windows[k].dimension == dimension)
            return &nest->windows[k];
    return NULL;
}

static bool stays_within(const c2d_nest *nest, const c2d_nest_index *index, int64_t size)
{
    int64_t ends[2] = {index->first, index->first};
    bool does = true;
    for (int axis = 0; axis < nest->axis_count; axis++) {
        int64_t reach = 0;
        does &= !__builtin_mul_overflow(index->factors[axis], nest->extents[axis] - 1, &reach) &&
                !__builtin_add_overflow(ends[reach > 0], reach, &ends[reach > 0]);
    }
    return does && ends[0] >= 0 && ends[1] < size;
}

static void add_side(c2d_footprint *footprint, c2d_side side)
{
    int at = footprint->count++;
    for (; at > 0 && footprint->sides[at - 1].stride > side.stride; at--)
        footprint->sides[at] = footprint->sides[at - 1];
    footprint->sides[at] = side;
}

static bool add_window(c2d_footprint *footprint, const c2d_nest *nest,
                       const c2d_nest_window *window)
{
    const int64_t farthest = INT64_C(1) << 40;
    const c2d_nest_tile *const tile = footprint->tile;
    const c2d_nest_index *const index = &tile->indices[window->dimension];
    int axis = 0;
    while (!index->factors[axis])
        axis++;
    footprint->has_windows = true;
    add_side(footprint,
             (c2d_side){tile->strides[window->dimension], axis, (int)index->factors[axis],
                        window->high - window->low, (int)(window - nest->windows),
                        tile->sizes[window->dimension], false});
    return tile->sizes[window->dimension] > 0 && index->first > -farthest &&
           index->first < farthest && nest->extents[axis] < farthest;
}

/* `strides` gets those of the indices without windows. */
static bool find_strides(c2d_footprint *footprint, int64_t *strides, const c2d_nest *nest,
                         int number)
{
    const c2d_nest_tile *const tile = footprint->tile = &nest->tiles[number];
    for (int d = 0; d < 3; d++) {
        const c2d_nest_index *const index = &tile->indices[d];
        const c2d_nest_window *const window = window_of(nest, number, d);
        const int64_t stride = tile->sizes[d] > 1 ? tile->strides[d] : 0;
        if ((tile->strides[d] < 0 && (window || !tile->may_be_reversed)) ||
            !(window ? add_window(footprint, nest, window)
                     : stays_within(nest, index, tile->sizes[d])))
            return false;
        if (window)
            continue;
        footprint->first += index->first * stride;
        for (int axis = 0; axis < nest->axis_count; axis++)
            strides[axis] += nest->extents[axis] > 1 ? index->factors[axis] * stride : 0;
    }
    return true;
}

static bool has_window_along(const c2d_space *space, int axis)
{
    const c2d_nest *const nest = space->nest;
    for (const c2d_nest_window *w = nest->windows; w < nest->windows + nest->window_count; w++)
        if (nest->tiles[w->tile].indices[w->dimension].factors[axis])
            return true;
    return false;
}

typedef int64_t c2d_strides[C2D_NEST_TILES][C2D_NEST_AXES];

/* Whether a step along `outer` is everywhere the same as all steps along `inner`. */
static bool adjoin(const c2d_space *space, c2d_strides strides, int inner, int outer)
{
    const c2d_nest *const nest = space->nest;
    const int64_t extent = space->extents[inner];
    bool do_adjoin = inner != outer && extent > 1 && space->extents[outer] > 1 &&
                     nest->roles[inner] == nest->roles[outer] && nest->roles[inner] != C2D_WHOLE;
    for (int k = 0; do_adjoin && k < nest->tile_count; k++)
        do_adjoin = strides[k][outer] == c2d_mul_i64(strides[k][inner], extent);
    for (int k = 0; do_adjoin && k < nest->number_count; k++)
        do_adjoin =
            nest->numbers[k].factors[outer] == c2d_mul_i64(nest->numbers[k].factors[inner], extent);
    return do_adjoin && !has_window_along(space, inner) && !has_window_along(space, outer);
}

static void join_axes(c2d_space *space, c2d_strides strides)
{
    const int count = space->nest->axis_count;
    for (int inner = 0; inner < count; inner++) {
        for (int outer = 0; outer < count; outer++) {
            if (!adjoin(space, strides, inner, outer))
                continue;
            space->extents[inner] *= space->extents[outer];
            space->extents[outer] = 1;
            outer = -1;
        }
    }
}

/* Returns false if several are left. */
static bool find_serial_axis(c2d_space *space)
{
    int count = 0;
    space->serial = -1;
    for (int axis = 0; axis < space->nest->axis_count; axis++) {
        if (space->nest->roles[axis] != C2D_SERIAL)
            continue;
        count += space->extents[axis] > 1;
        if (space->serial < 0 || space->extents[axis] > 1)
            space->serial = axis;
    }
    return count <= 1;
}

double c2d_bytes_in(const c2d_space *space, const c2d_footprint *footprint)
{
    double bytes = footprint->tile->element_bytes;
    for (int k = 0; k < footprint->count; k++)
        bytes *= (double)space->extents[footprint->sides[k].axis];
    return bytes;
}

static void find_leads(c2d_space *space)
{
    const c2d_footprint *largest[2] = {0}; /* input and target */
    for (int k = 0; k < space->nest->tile_count; k++) {
        const c2d_footprint *const footprint = &space->footprints[k];
        const c2d_footprint **const known = &largest[footprint->tile->is_target];
        if (!*known || c2d_bytes_in(space, footprint) > c2d_bytes_in(space, *known))
            *known = footprint;
    }
    space->source = largest[0] ? largest[0] : largest[1];
    space->lead = space->nest->traits & C2D_SWEEPS ? space->source : largest[1];
}

bool c2d_open_space(c2d_space *space, const c2d_nest *nest)
{
    *space = (c2d_space){.nest = nest, .layers = -1};
    double elements = 1;
    for (int axis = 0; axis < nest->axis_count; axis++) {
        if (nest->traits & C2D_HAS_LAYERS && nest->roles[axis] == C2D_WHOLE && space->layers < 0)
            space->layers = axis;
        space->extents[axis] = nest->extents[axis];
        elements *= (double)c2d_max_i64(nest->extents[axis], 0);
    }
    if (elements < 1 || elements > 0x1p50)
        return false;
    c2d_strides strides = {0};
    for (int k = 0; k < nest->tile_count; k++)
        if (!find_strides(&space->footprints[k], strides[k], nest, k))
            return false;
    join_axes(space, strides);
    for (int k = 0; k < nest->tile_count; k++) {
        for (int axis = 0; axis < nest->axis_count; axis++) {
            const int64_t stride = space->extents[axis] > 1 ? strides[k][axis] : 0;
            if (stride < 0 && (!nest->tiles[k].may_be_reversed || nest->roles[axis] == C2D_WHOLE ||
                               (nest->roles[axis] == C2D_SERIAL && nest->traits & C2D_STREAMS)))
                return false;
            if (stride)
                add_side(&space->footprints[k],
                         (c2d_side){c2d_abs_i64(stride), axis, 1, 0, -1, 0, stride < 0});
        }
    }
    find_leads(space);
    return find_serial_axis(space);
}

int64_t c2d_stride_along(const c2d_footprint *footprint, int axis)
{
    for (int k = 0; k < footprint->count; k++)
        if (footprint->sides[k].axis == axis)
            return footprint->sides[k].stride * footprint->sides[k].scale;
    return 0;
}

bool c2d_shares_source(const c2d_space *space)
{
    bool does = false;
    for (int axis = 0; axis < space->nest->axis_count; axis++)
        does |= space->extents[axis] > 1 && !c2d_stride_along(space->source, axis);
    return does;
}

int64_t c2d_lines_in_box(const c2d_space *space, const int64_t *extents, int serial)
{
    int64_t lines = serial < 0 ? c2d_layers_in_line(space) : 1;
    for (int axis = 0; axis < space->nest->axis_count; axis++)
        lines *= axis == serial || space->nest->roles[axis] == C2D_WHOLE ? 1 : extents[axis];
    return lines;
}
