#include "driver/box_copy.h"

#include "base/threads.h"

enum { TILE_SIDE = 32, TILE_WIDTH = 64, TASK_BYTES = 1 << 18, MOST_TASKS = 256 };

static int64_t distance_of(c2d_walk walk, bool in_source)
{
    return walk.count > 1 ? c2d_abs_i64(in_source ? walk.src_stride : walk.dst_stride) : INT64_MAX;
}

static void bring_closest_to(c2d_walk *walks, int last, bool in_source)
{
    for (int k = 0; k < last; k++) {
        if (distance_of(walks[k], in_source) < distance_of(walks[last], in_source)) {
            const c2d_walk closer = walks[k];
            walks[k] = walks[last];
            walks[last] = closer;
        }
    }
}

void c2d_order_walks(c2d_box_copy *copy)
{
    bring_closest_to(copy->walks, 2, false);
    bring_closest_to(copy->walks, 1, true);
}

/* TILE_SIDE lines of the middle walk. */
static void copy_band(const c2d_box_copy *copy, int64_t band)
{
    const c2d_walk *const walks = copy->walks;
    const int64_t bands = c2d_ceil_div(walks[1].count, TILE_SIDE);
    const int64_t outer = band / bands;
    const int64_t first = band % bands * TILE_SIDE;
    const int64_t width = c2d_is_turned(copy) ? TILE_WIDTH : walks[2].count;
    c2d_move move;
    for (int64_t inner = 0; inner < walks[2].count; inner += width) {
        const int64_t count = c2d_min_i64(walks[2].count - inner, width);
        if (inner == 0 || count < width) {
            c2d_walks tile = {0};
            c2d_add_walk(&tile, (c2d_walk){c2d_min_i64(walks[1].count - first, TILE_SIDE),
                                           walks[1].dst_stride, walks[1].src_stride});
            c2d_add_walk(&tile, (c2d_walk){count, walks[2].dst_stride, walks[2].src_stride});
            c2d_plan_move(&move, &tile, copy->item_bytes, 0);
        }
        c2d_make_move(&move,
                      copy->dst + (outer * walks[0].dst_stride + first * walks[1].dst_stride +
                                   inner * walks[2].dst_stride),
                      copy->src + (outer * walks[0].src_stride + first * walks[1].src_stride +
                                   inner * walks[2].src_stride));
    }
}

typedef struct shared_copy {
    const c2d_box_copy *copy;
    int64_t bands, share;
} shared_copy;

static void copy_share(const void *work, int64_t task)
{
    const shared_copy *const own = work;
    for (int64_t band = task * own->share; band < c2d_min_i64((task + 1) * own->share, own->bands);
         band++)
        copy_band(own->copy, band);
}

void c2d_copy_box_on_host(const c2d_box_copy *copy)
{
    const c2d_walk *const walks = copy->walks;
    const int64_t bytes = walks[0].count * walks[1].count * walks[2].count * copy->item_bytes;
    const int64_t bands = walks[0].count * c2d_ceil_div(walks[1].count, TILE_SIDE);
    const shared_copy work = {
        copy, bands, c2d_ceil_div(bands, c2d_clamp_i64(bytes / TASK_BYTES, 1, MOST_TASKS))};
    if (bytes > 0)
        c2d_run_tasks(copy_share, &work, c2d_ceil_div(bands, work.share));
}
