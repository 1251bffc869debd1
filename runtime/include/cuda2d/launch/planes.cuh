// How a launch covers planes. Its grid's x does what it would for a 2D array, and y and z number
// the planes. Where a plane needs only a few threads, a block has several, by threadIdx.y.
#ifndef C2D_LAUNCH_PLANES_CUH
#define C2D_LAUNCH_PLANES_CUH

#include "cuda2d/call/call.h"
#include "cuda2d/thread/device.cuh"

// ---- On the host ----

// About as many as the largest run at once. The tests lower it, to fill a GPU with few planes.
#ifndef C2D_THREADS_TO_FILL_A_GPU
#define C2D_THREADS_TO_FILL_A_GPU INT64_C(262144)
#endif

struct c2d_blocks {
    int64_t count; // for each plane
    int threads = C2D_THREADS;
    int shared_bytes = 0;
    int per_cluster = 1;
    int planes_in_block = 1;
    c2d_plane_set planes = {1, nullptr, {}, {}, 0};
    // All must be on the GPU at once. So the kernel does not start beside an earlier one, whose
    // smaller share of shared memory a multiprocessor would keep for as long as it has blocks.
    bool is_one_wave = false;

    int64_t plane_groups() const { return c2d_ceil_div(planes.count, planes_in_block); }
};

static inline bool c2d_is_planar(const c2d_shape &shape)
{
    return shape.planes.count != 1 || shape.planes.starts;
}

static inline c2d_blocks c2d_in_each_plane(const c2d_shape &shape, c2d_blocks blocks)
{
    blocks.planes = shape.planes;
    return blocks;
}

// A schedule may give each plane whole blocks. A plane's addresses then take neither a thread's
// registers nor its time. Such a schedule leaves small planes to another, if there is one.
template <class Schedule, class = void> constexpr bool c2d_takes_whole_blocks = false;
template <class Schedule>
constexpr bool c2d_takes_whole_blocks<Schedule, decltype((void)Schedule::takes_whole_blocks)> =
    Schedule::takes_whole_blocks;

// Most schedules number their places by the block's size. Others need every thread they ask for.
template <class Schedule> constexpr bool c2d_has_fixed_tiles = false;

static inline bool c2d_fills_blocks(const c2d_shape &shape, int64_t threads)
{
    return !c2d_is_planar(shape) || threads >= 2 * C2D_WARP;
}

// For threads that never work together.
static inline c2d_blocks c2d_blocks_of_threads(const c2d_shape &shape, int64_t threads,
                                               bool in_whole_blocks)
{
    c2d_blocks blocks = c2d_in_each_plane(shape, {c2d_ceil_div(threads, C2D_THREADS)});
    if (c2d_is_planar(shape) && blocks.count > 0) {
        const int64_t share = c2d_ceil_div(threads, blocks.count);
        blocks.threads = (int)(blocks.count > 1 ? c2d_ceil_div(share, C2D_WARP) * C2D_WARP : share);
        blocks.planes_in_block = in_whole_blocks ? 1 : C2D_THREADS / blocks.threads;
    }
    return blocks;
}

// For threads that do. A plane has a power of two of them, and only planes within a warp's size can
// share a block, since they need no barriers.
static inline c2d_blocks c2d_blocks_of_teams(const c2d_shape &shape, int64_t threads,
                                             int most = C2D_THREADS)
{
    const int own = c2d_is_planar(shape) ? c2d_lanes_for(threads, most) : most;
    c2d_blocks blocks = c2d_in_each_plane(shape, {c2d_ceil_div(threads, own), own});
    if (own <= C2D_WARP)
        blocks.planes_in_block = c2d_min_i32(most, 4 * C2D_WARP) / own;
    return blocks;
}

// What the work of jagged planes is shared out by. A longer one takes its threads more steps.
static inline c2d_shape c2d_usual_plane(c2d_shape shape)
{
    shape.rows = shape.usual_rows;
    return shape;
}

// Whether the longest plane would take too long in a block that is sized for the usual one.
static inline bool c2d_is_lopsided(const c2d_shape &shape)
{
    return shape.rows / 32 > shape.usual_rows;
}

// ---- In a kernel ----

struct c2d_plane {
    static constexpr bool is_jagged = false;
    bool exists;
    int64_t number;
    int64_t in_launch; // the same, except for c2d_by_rows
};

struct c2d_jagged_plane : c2d_plane {
    static constexpr bool is_jagged = true;
    bool has_own_rows; // as it has unless the planes were joined
    int64_t start, rows_before, rows;
};

template <class Schedule>
C2D_DEVICE c2d_plane c2d_own_plane(const Schedule &, const c2d_plane_set &planes)
{
    unsigned number = blockIdx.z * gridDim.y + blockIdx.y;
    if constexpr (!c2d_takes_whole_blocks<Schedule>)
        number = number * blockDim.y + threadIdx.y;
    return {number < (unsigned)planes.count, number, number};
}

template <class Schedule>
C2D_DEVICE c2d_jagged_plane c2d_own_jagged_plane(const Schedule &schedule,
                                                 const c2d_plane_set &planes)
{
    c2d_jagged_plane plane = {c2d_own_plane(schedule, planes), planes.starts != nullptr, 0, 0, 0};
    c2d_await_earlier_kernels();
    if (!plane.has_own_rows)
        return plane;
    const c2d_row_counts counts = c2d_counts_of(&planes.extent);
    plane.exists = plane.number < counts.rows;
    if (plane.exists) {
        plane.start = planes.starts[plane.number];
        plane.rows_before = plane.start - counts.first;
        plane.rows = planes.starts[plane.number + 1] - plane.start;
    }
    return plane;
}

// The jagged plane that has this row, counted from the first of them all.
C2D_DEVICE int64_t c2d_plane_with_row(const c2d_plane_set &planes, int64_t row)
{
    const c2d_row_marks marks = planes.index.marks[row / C2D_MARKED_VALUES];
    const int slot = (int)(row % C2D_MARKED_VALUES);
    return c2d_true_row(planes.index, marks.row + __popcll(c2d_starts_up_to(marks, slot)));
}

// A schedule has `enter` if anything in it depends on the plane.
template <class Schedule, class Plane>
C2D_DEVICE auto c2d_enter(Schedule &schedule, const Plane &plane, int)
    -> decltype(schedule.enter(plane))
{
    schedule.enter(plane);
}

template <class Schedule, class Plane> C2D_DEVICE void c2d_enter(Schedule &, const Plane &, long)
{
    static_assert(!Plane::is_jagged);
}

template <class Schedule, class Plane>
C2D_DEVICE Schedule c2d_in_plane(Schedule schedule, const Plane &plane)
{
    c2d_enter(schedule, plane, 0);
    return schedule;
}

#endif
