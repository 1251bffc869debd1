/* Packs start sooner, and take fewer instructions in long and aligned rows. The limits were
 * measured on an H100. */
#include "boxes/rivals.h"

/* Of the largest array. The tests lower it, to reach boxes with arrays that they can afford. */
#ifndef C2D_SMALL_JOB_BYTES
#define C2D_SMALL_JOB_BYTES (24 << 20)
#endif

enum {
    TINY_ROW_BYTES = 64,
    SHORT_ROW_BYTES = 192,
    NARROW_ROW_BYTES = 512,
    HELD_ROW_BYTES = 2 << 10,
    LONG_ROW_BYTES = 2400,
    BUSY_ROW_BYTES = 24 << 10,
    SHORT_LINE = 256,    /* elements */
    PACKS_TO_FILL = 256, /* a multiprocessor */
    SMALL_PLANE_BYTES = 64 << 10,
    TINY_PLANE = 512, /* elements, like these: */
    FEW_PLANES = 10,
    WINDOWED_ROW = 32,
    SAMPLED_PLANE = 2048,
    LONG_COLUMN = 2048,
    UNSPLIT_ROW = 4096
};

/* Such a view would have to be copied first. */
static bool has_column_stride(const c2d_nest *nest)
{
    bool has = false;
    for (const c2d_nest_tile *tile = nest->tiles; tile < nest->tiles + nest->tile_count; tile++)
        has |= tile->sizes[2] > 1 && tile->strides[2] != tile->element_bytes;
    return has;
}

static bool has_aligned_rows(const c2d_nest_tile *tile)
{
    return (tile->skew | (tile->sizes[0] > 1 ? tile->strides[0] : 0) |
            (tile->sizes[1] > 1 ? tile->strides[1] : 0)) %
               C2D_CHUNK_BYTES ==
           0;
}

static bool has_plain_rows(const c2d_nest *nest)
{
    bool has = true;
    for (const c2d_nest_tile *tile = nest->tiles; tile < nest->tiles + nest->tile_count; tile++)
        has &= C2D_CHUNK_BYTES % tile->element_bytes == 0 && has_aligned_rows(tile) &&
               tile->sizes[2] * tile->element_bytes > SHORT_ROW_BYTES;
    return has;
}

/* Held rows then have a form without edges. A block of theirs stays in one plane. */
static bool has_whole_packs(const c2d_nest *nest, const c2d_nest_tile *source)
{
    bool has = source->sizes[2] * source->element_bytes % C2D_CHUNK_BYTES == 0 &&
               source->sizes[1] * source->sizes[2] * source->element_bytes >= BUSY_ROW_BYTES;
    for (const c2d_nest_tile *tile = nest->tiles; tile < nest->tiles + nest->tile_count; tile++)
        has &= tile->sizes[2] == 1 || has_aligned_rows(tile);
    return has;
}

static bool wins_held_rows(const c2d_nest *nest, const c2d_nest_tile *source, int64_t length,
                           bool is_small)
{
    const int64_t bytes = length * source->element_bytes;
    const bool is_busy = nest->rival == C2D_RIVAL_BUSY_ROWS;
    if (!has_whole_packs(nest, source)) /* a box shifts the other operands once for all its rows */
        return bytes > (is_small ? (is_busy ? HELD_ROW_BYTES : NARROW_ROW_BYTES)
                        : is_busy || nest->tile_count > 2 ? BUSY_ROW_BYTES
                                                          : 3 * NARROW_ROW_BYTES);
    if (is_small || (!is_busy && bytes == (bytes & -bytes))) /* no lane is idle in the second */
        return bytes >= TINY_ROW_BYTES;
    return bytes >=
           (is_busy && source->element_bytes < 4 ? 4 * HELD_ROW_BYTES : NARROW_ROW_BYTES / 2);
}

static bool wins_rows(const c2d_nest *nest, const c2d_nest_tile *source, int64_t length,
                      bool is_small)
{
    const int64_t bytes = length * source->element_bytes;
    if (nest->traits & C2D_ONE_LANE)
        return length > SHORT_LINE / 2;
    if (!(nest->traits & C2D_STREAMS))
        return wins_held_rows(nest, source, length, is_small);
    if (is_small)
        return bytes > SHORT_ROW_BYTES;
    return bytes > (nest->rival == C2D_RIVAL_BUSY_ROWS ? HELD_ROW_BYTES : SHORT_ROW_BYTES) &&
           nest->tile_count <= 3; /* a box shares the other operands among its rows */
}

static bool wins_windows(const c2d_space *space, bool is_small)
{
    const c2d_nest_tile *const source = space->source->tile;
    bool overlap = false, stride = false, is_along_rows = true;
    int widest = 0;
    const int widest_in_packs = space->source->sides[0].halo ? 5 : 3; /* of 16-bit elements */
    for (int k = 0; k < space->source->count; k++) {
        const c2d_side *const side = &space->source->sides[k];
        overlap |= side->halo >= side->scale;
        stride |= side->halo >= side->scale && side->scale > 1;
        is_along_rows &= k == 0 || (side->halo == 0 && side->scale == 1);
        widest = c2d_max_i32(widest, side->halo + 1);
    }
    if (!overlap)
        return is_small || has_plain_rows(space->nest) ||
               source->sizes[2] * source->element_bytes > LONG_ROW_BYTES;
    const bool is_plain = !stride && has_aligned_rows(source);
    const bool has_words = source->element_bytes >= 4;
    if (has_words && source->sizes[2] * source->element_bytes > LONG_ROW_BYTES && !is_small &&
        (!stride || (has_aligned_rows(source) && widest <= 3)))
        return true;
    const int narrowest = !is_plain ? SHORT_LINE : has_words ? 3 * WINDOWED_ROW / 4 : WINDOWED_ROW;
    return (is_along_rows && source->sizes[2] >= narrowest) ||
           (is_plain && (source->element_bytes != 2 || widest <= widest_in_packs) &&
            source->sizes[1] * source->sizes[2] > (widest <= 3 ? 2 : 1) * TINY_PLANE);
}

/* Each dense row that is not aligned has partial packs. Rows that all arrays let join are one. */
static bool wins_elements(const c2d_space *space, bool is_small)
{
    const c2d_footprint *const lead = space->lead;
    const int bytes = lead->tile->element_bytes;
    if (lead->count < 2)
        return true;
    const int64_t row_bytes = space->extents[lead->sides[0].axis] * bytes;
    if (lead->sides[1].stride != row_bytes)
        return true;
    const bool is_aligned = row_bytes % C2D_CHUNK_BYTES == 0;
    return is_small ? is_aligned || row_bytes > TINY_ROW_BYTES
                    : bytes != 8 && (is_aligned || row_bytes > LONG_ROW_BYTES);
}

/* `target` is the only tile. */
static bool wins_gathers(const c2d_nest_tile *target)
{
    return target->element_bytes >= 4 && target->sizes[1] * target->sizes[2] >= SAMPLED_PLANE &&
           (has_aligned_rows(target) || target->sizes[2] * target->element_bytes > SHORT_ROW_BYTES);
}

/* Whether there are enough of them to fill the GPU, or each has little to do. */
static bool has_many_packs(const c2d_space *space, int64_t length)
{
    return length <= SHORT_LINE ||
           c2d_bytes_in(space, space->source) / (double)length >=
               (double)space->nest->multiprocessors * PACKS_TO_FILL * C2D_CHUNK_BYTES;
}

bool c2d_rival_is_faster(const c2d_space *space)
{
    const c2d_nest *const nest = space->nest;
    const c2d_nest_tile *const source = space->source->tile;
    const bool is_small = fmax(c2d_bytes_in(space, space->source),
                               c2d_bytes_in(space, space->lead)) < C2D_SMALL_JOB_BYTES;
    if (nest->rival == C2D_RIVAL_ELEMENTS)
        return has_column_stride(nest) || wins_elements(space, is_small);
    if (nest->rival == C2D_NO_RIVAL || has_column_stride(nest))
        return false;
    if (nest->rival == C2D_RIVAL_GATHERS || nest->rival == C2D_RIVAL_BUSY_GATHERS)
        return is_small || (nest->rival == C2D_RIVAL_GATHERS && wins_gathers(source));
    /* Boxes side by side would each fetch the rows that they gather from. */
    if (nest->traits & C2D_HOISTS && !(nest->traits & (C2D_SWEEPS | C2D_SCANS)) &&
        !nest->window_count)
        return has_aligned_rows(space->lead->tile) ||
               c2d_bytes_in(space, space->lead) / (double)space->extents[space->serial] >
                   NARROW_ROW_BYTES;
    if (!(nest->traits & (C2D_SWEEPS | C2D_SCANS)))
        return nest->window_count ? wins_windows(space, is_small) : has_plain_rows(nest);
    const int64_t length = space->extents[space->serial], bytes = length * source->element_bytes;
    if (nest->traits & C2D_SCANS)
        return nest->rival != C2D_RIVAL_COLUMNS && is_small && bytes > SHORT_ROW_BYTES &&
               length <= UNSPLIT_ROW;
    switch (nest->rival) {
    case C2D_RIVAL_COLUMNS:
        return length > (is_small ? SHORT_LINE : LONG_COLUMN) &&
               (source->element_bytes > 2 || has_aligned_rows(source));
    case C2D_RIVAL_PLANES:
        return bytes > SMALL_PLANE_BYTES;
    case C2D_RIVAL_PACKS:
        if (c2d_stride_along(space->source, space->serial) == source->element_bytes)
            return is_small ||
                   (bytes % 4 == 0 && (has_aligned_rows(source) ||
                                       source->sizes[2] * source->element_bytes > TINY_ROW_BYTES));
        return is_small ? length <= FEW_PLANES
                        : has_aligned_rows(source) && has_many_packs(space, length);
    default:
        return wins_rows(nest, source, length, is_small);
    }
}
