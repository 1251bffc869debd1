/* More trips in a pass save traffic, and spoil more of each tile. So this estimates the time of
 * each likely choice, in nanoseconds, from a multiprocessor's rates on an H100. */
#include "routine/tilings.h"

#include <string.h>

#include "base/powers.h"

enum { WARP = 32, MOST_PASS_TRIPS = 1 << 16, REMEMBERED = 16 };

static const double instructions_per_ns = 215; /* of single threads */
static const double memory_bytes_per_ns = 22, cache_bytes_per_ns = 42;
static const double launch_ns = 1800, block_ns = 1500, barrier_ns = 60;
static const double instructions_per_byte = 0.25, instructions_per_unaligned_byte = 1.5;
static const double cells_of_a_row_end = 16; /* which cost as much as its broken sectors */

static int shortfall_along(const c2d_chain *chain, int axis)
{
    int most = 0;
    for (int k = 0; k < chain->field_count; k++)
        most = c2d_max_i32(most, chain->fields[k].shortfall[axis]);
    return most;
}

static int threads_for_all(const c2d_chain_job *job, int axis)
{
    return (int)c2d_ceil_div(job->sizes[axis], job->chain->axes[axis].cells);
}

/* It has no tiles if there is no such tiling. */
static c2d_tiling tiling_of(const c2d_chain_job *job, int axis, int threads, int trips)
{
    const c2d_chain_axis *const along = &job->chain->axes[axis];
    const int size = job->sizes[axis], extent = threads * along->cells;
    if (extent >= size) {
        const int overlap = extent - size;
        return (c2d_tiling){size, threads,
                            .tiles = size >= along->cells && overlap < along->cells &&
                                     (!overlap || overlap + along->depth <= along->cells)};
    }
    const int unit = axis == 2 ? C2D_BRICK_UNIT : 1;
    const int low = (trips * along->low + unit - 1) / unit * unit;
    const int stride =
        (extent - low - trips * along->high - shortfall_along(job->chain, axis)) / unit * unit;
    const int64_t tiles = stride <= 0    ? 0
                          : along->wraps ? c2d_ceil_div(size, stride)
                                         : c2d_ceil_div(size - extent, stride) + 1;
    return (c2d_tiling){size, threads, (int)tiles, stride, low};
}

static bool needs_other_tiles(const c2d_chain *chain, const c2d_tiling *axes)
{
    bool does = false;
    for (int axis = 0; axis < 3; axis++)
        does |= axes[axis].tiles > 1 && chain->axes[axis].low + chain->axes[axis].high > 0;
    return does;
}

static double cells_for_each_multiprocessor(const c2d_chain_job *job)
{
    return (double)job->sizes[0] * job->sizes[1] * job->sizes[2] / job->gpu.multiprocessors;
}

static double time_apart(const c2d_chain_job *job)
{
    return (double)job->trips *
           (job->link_count * launch_ns +
            cells_for_each_multiprocessor(job) * fmax(job->chain->bytes_apart / memory_bytes_per_ns,
                                                      job->chain->cost / instructions_per_ns));
}

static int threads_in(const c2d_tiling *axes)
{
    return axes[0].threads * axes[1].threads * axes[2].threads;
}

static int lanes_for(int threads) { return (threads + WARP - 1) / WARP * WARP; }

/* On a multiprocessor. */
static int blocks_at_once(const c2d_chain_job *job, int threads)
{
    return c2d_min_i32(C2D_MOST_BRICK_THREADS / lanes_for(threads),
                       job->gpu.shared_bytes / (threads * job->chain->room_bytes));
}

/* A block first moves its tile and then computes. Only other blocks can fill those gaps. */
static double time_of(const c2d_chain_job *job, const c2d_chain_plan *plan)
{
    const c2d_chain *const chain = job->chain;
    const double blocks = (double)plan->axes[0].tiles * plan->axes[1].tiles * plan->axes[2].tiles;
    const int cells = chain->axes[0].cells * chain->axes[1].cells * chain->axes[2].cells;
    const int threads = threads_in(plan->axes), lanes = lanes_for(threads);
    const int at_once = blocks_at_once(job, threads);
    if (blocks == 0 || blocks > INT32_MAX || at_once == 0)
        return INFINITY;
    const double trips = (double)job->trips / (double)plan->passes;
    const double in_turn = ceil(blocks / job->gpu.multiprocessors);
    const double together = fmin(at_once, in_turn);
    const int bytes = job->loaded_bytes + job->stored_bytes;
    const double own_cells = cells_for_each_multiprocessor(job);
    const double wasted_bytes = (bytes + 4 * job->unaligned_bytes) * cells_of_a_row_end /
                                (plan->axes[2].threads * chain->axes[2].cells);
    const double moving =
        fmax(own_cells * bytes / memory_bytes_per_ns,
             in_turn * threads * cells * (bytes + wasted_bytes) / cache_bytes_per_ns);
    /* Each of a multiprocessor's four schedulers needs whole warps. */
    const double issued = in_turn / together * ceil(together * lanes / (4 * WARP)) * 4 * WARP;
    const double computing = issued * cells *
                             (trips * chain->cost + bytes * instructions_per_byte +
                              job->unaligned_bytes * instructions_per_unaligned_byte) /
                             instructions_per_ns;
    const double waiting = in_turn / together * (block_ns + trips * chain->exchanges * barrier_ns);
    const double pass = launch_ns + fmax(moving, computing) +
                        fmin(moving, computing) / sqrt(together) + waiting / together;
    const int back_bytes = job->back_bytes[!plan->is_in_place && plan->passes % 2];
    return (double)plan->passes * pass +
           (back_bytes ? launch_ns + own_cells * 2 * back_bytes / memory_bytes_per_ns : 0);
}

typedef struct search {
    const c2d_chain_job *job;
    int trips; /* of the longest pass */
    c2d_chain_plan tried, best;
    double best_time;
} search;

/* The count after `threads` that is worth a try. */
static int more_threads(int threads, int axis)
{
    const int power = c2d_power_of_2_in(threads);
    return threads +
           c2d_max_i32(axis == 2 ? c2d_min_i32(threads, 4) : 1, power / (axis == 2 ? 2 : 8));
}

/* Tries the tilings of this axis and of the outer ones, with at most so many threads. */
static void try_tilings(search *so_far, int axis, int most_threads)
{
    const c2d_chain_job *const job = so_far->job;
    if (axis < 0) {
        so_far->tried.is_in_place = !needs_other_tiles(job->chain, so_far->tried.axes);
        const double time = time_of(job, &so_far->tried);
        if (time < so_far->best_time)
            so_far->best_time = time, so_far->best = so_far->tried;
        return;
    }
    const int most = c2d_min_i32(most_threads, threads_for_all(job, axis));
    const int least = axis == 2 ? 4 : 1; /* so that a tile's rows are whole sectors */
    for (int wanted = least, threads = 0; threads < most; wanted = more_threads(wanted, axis)) {
        threads = c2d_min_i32(wanted, most);
        so_far->tried.axes[axis] = tiling_of(job, axis, threads, so_far->trips);
        if (so_far->tried.axes[axis].tiles)
            try_tilings(so_far, axis - 1, most_threads / threads);
    }
}

static void try_passes(search *so_far, int64_t passes)
{
    so_far->tried.passes = passes;
    so_far->trips = (int)c2d_ceil_div(so_far->job->trips, passes);
    try_tilings(so_far, 2, C2D_MOST_BRICK_THREADS);
}

static c2d_chain_plan best_plan(const c2d_chain_job *job)
{
    static const int lengths[] = {1, 2, 3, 4, 6, 8, 12, 16, 24, C2D_MOST_TRIPS, MOST_PASS_TRIPS};
    search so_far = {job, .best_time = time_apart(job)};
    int64_t tried = INT64_MAX;
    for (int k = 0; k < C2D_COUNT(lengths) - (job->chain->varying_count > 0); k++) {
        const int64_t passes = c2d_ceil_div(job->trips, lengths[k]);
        /* One more pass may spare the copy in the end. */
        if (passes + 1 < tried && passes < job->trips &&
            job->back_bytes[passes % 2] > job->back_bytes[(passes + 1) % 2])
            try_passes(&so_far, passes + 1);
        if (passes < tried)
            try_passes(&so_far, passes);
        tried = passes;
    }
    /* Where the arithmetic takes far longer than the loads, prefetches only add to it. */
    if (so_far.best.passes &&
        job->chain->cost * job->trips < 16 * so_far.best.passes * job->loaded_bytes)
        so_far.best.lookahead =
            job->gpu.multiprocessors * blocks_at_once(job, threads_in(so_far.best.axes)) / 2;
    return so_far.best;
}

c2d_chain_plan c2d_plan_chain(const c2d_chain_job *job)
{
    static _Thread_local struct {
        c2d_chain_job job;
        c2d_chain chain; /* since another library may be loaded in the place of its own */
        c2d_chain_plan plan;
    } known[REMEMBERED];
    static _Thread_local int oldest;
    for (int k = 0; k < REMEMBERED; k++)
        if (!memcmp(&known[k].job, job, sizeof *job) &&
            // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it was copied as bytes
            !memcmp(&known[k].chain, job->chain, sizeof *job->chain))
            return known[k].plan;
    oldest = (oldest + 1) % REMEMBERED;
    known[oldest].job = *job;
    memcpy(&known[oldest].chain, job->chain, sizeof *job->chain);
    return known[oldest].plan = best_plan(job);
}
