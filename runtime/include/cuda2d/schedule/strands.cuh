// All slices of a recurrence in one launch. A strand is the elements that depend on each other: a
// line, a sheet or a single element of each slice. A team of threads in one block takes it from the
// first slice to the last. It keeps the last one in shared memory, and finds earlier ones in the
// cache.
#ifndef C2D_SCHEDULE_STRANDS_CUH
#define C2D_SCHEDULE_STRANDS_CUH

#include "cuda2d/block/merge.cuh"
#include "cuda2d/launch/launch.cuh"
#include "cuda2d/thread/shared.cuh"

enum { C2D_MOST_STRAND_THREADS = 1024 };

enum c2d_strand_role { C2D_FORWARD, C2D_BACKWARD, C2D_WITHIN_STRAND, C2D_ACROSS_STRANDS };

template <c2d_strand_role Planes, c2d_strand_role Rows, c2d_strand_role Cols> struct c2d_strands {
    static constexpr __host__ C2D_DEVICE c2d_strand_role role(int axis)
    {
        return axis == 0 ? Planes : axis == 1 ? Rows : Cols;
    }
    static constexpr int sliced = Planes <= C2D_BACKWARD ? 0 : Rows <= C2D_BACKWARD ? 1 : 2;

    c2d_divisor sizes[3];
    int64_t count = 1, elements = 1; // the second of a strand, in one slice
    int lanes;

    c2d_strands(int64_t planes, int64_t rows, int64_t cols)
        : sizes{c2d_make_divisor(planes), c2d_make_divisor(rows), c2d_make_divisor(cols)}
    {
        const int64_t given[] = {planes, rows, cols};
        for (int axis = 0; axis < 3; axis++)
            if (axis != sliced)
                (role(axis) == C2D_WITHIN_STRAND ? elements : count) *= given[axis];
        lanes = c2d_lanes_that_merge(elements, C2D_MOST_STRAND_THREADS);
    }

    // Of a block's strands in one slice. It keeps what follows them aligned.
    __host__ C2D_DEVICE int room_for(int threads) const
    {
        return (threads / lanes * (int)elements + 15) / 16 * 16;
    }

    // A larger slice is worth a launch, whose kernel moves it in packs.
    bool suits() const
    {
        return count > 0 && elements > 0 && sizes[sliced].value <= INT32_MAX &&
               elements <= 6 * C2D_MOST_STRAND_THREADS && count * elements <= 1 << 19;
    }
};

// An index that may be outside, where an array's border is a number. A plain one is inside.
struct c2d_tested {
    int64_t index;
    C2D_DEVICE operator int64_t() const { return index; }
};

C2D_DEVICE bool c2d_passes(c2d_tested tested, int64_t size) { return c2d_is_inside(tested, size); }
C2D_DEVICE bool c2d_passes(int64_t, int64_t) { return true; }

template <class T, int Channels>
C2D_DEVICE T *c2d_element_in(const c2d_view &view, int64_t plane, int64_t row, int64_t col)
{
    return (T *)(view.data +
                 (plane * view.plane_pitch + row * view.pitch + col * Channels * (int)sizeof(T)));
}

// No index is changed, so the reads around an element share the arithmetic of its address.
template <class T, int Channels, class Plane, class Row, class Col>
C2D_DEVICE T c2d_read_or(T outside, const c2d_view &view, Plane plane, Row row, Col col,
                         int channel)
{
    const bool is_inside = (int)c2d_passes(plane, view.planes) & c2d_passes(row, view.rows) &
                           c2d_passes(col, view.cols);
    return is_inside ? c2d_element_in<T, Channels>(view, plane, row, col)[channel] : outside;
}

template <class Strands> struct c2d_own_strand {
    C2D_DEVICE explicit c2d_own_strand(const Strands &own_schedule) : schedule(own_schedule)
    {
        const int thread = (int)(blockIdx.x * blockDim.x + threadIdx.x);
        const int number = thread >> (31 - __clz(schedule.lanes));
        lane = thread & (schedule.lanes - 1);
        elements = number < schedule.count ? (int)schedule.elements : 0;
        split<C2D_ACROSS_STRANDS>(at, number);
    }

    C2D_DEVICE int slices() const { return (int)schedule.sizes[Strands::sliced].value; }

    // Returns that slice's index.
    C2D_DEVICE int64_t go_to(int step)
    {
        steps_left = slices() - 1 - step;
        return (uint32_t)(at[Strands::sliced] = goes_backward ? steps_left : step);
    }

    // Only for c2d_element_in: a view like the target's, in shared memory, of the strand's part of
    // the slice at hand or of the one `back` before. The kept targets before it have `skipped`
    // bytes in an element.
    template <int Bytes> C2D_DEVICE c2d_view kept(c2d_view view, int skipped, int back) const
    {
        const int room = schedule.room_for((int)blockDim.x), half = (steps_left + back) & 1;
        const int team = (int)threadIdx.x >> (31 - __clz(schedule.lanes));
        int steps[3] = {}, step = Bytes;
        C2D_UNROLL
        for (int axis = 2; axis >= 0; axis--)
            if (Strands::role(axis) == C2D_WITHIN_STRAND)
                steps[axis] = step, step *= (int)schedule.sizes[axis].value;
        const int64_t col = steps[2] ? 0
                                     : at[2] + (Strands::sliced != 2 ? 0
                                                : goes_backward      ? back
                                                                     : -back);
        view.data = C2D_LAUNCHED_SHARED_MEMORY +
                    ((2 * skipped + half * Bytes) * room + team * step - col * Bytes);
        view.plane_pitch = steps[0], view.pitch = steps[1];
        return view;
    }

    // Calls visit(plane, i, j, place) for the thread's elements. A place counts through the
    // strand's.
    template <class Visit> C2D_DEVICE void for_each_element(const Visit &visit) const
    {
        C2D_DO_NOT_UNROLL
        for (int place = lane; place < elements; place += schedule.lanes) {
            int own[] = {at[0], at[1], at[2]};
            split<C2D_WITHIN_STRAND>(own, place);
            visit((uint32_t)own[0], (uint32_t)own[1], (uint32_t)own[2], place);
        }
    }

    template <class Visit> C2D_DEVICE void once(const Visit &visit) const
    {
        if (lane == 0 && elements)
            visit((uint32_t)at[0], (uint32_t)at[1], (uint32_t)at[2], 0);
    }

    // For an array that has an element for each.
    C2D_DEVICE void fetch_ahead(const c2d_view &view) const
    {
        constexpr int ahead = 6;
        const int64_t steps[] = {view.plane_pitch, view.pitch, view.step};
        if (steps_left >= ahead)
            for_each_element([&](int64_t plane, int64_t i, int64_t j, int) {
                [[maybe_unused]] const char *const later =
                    view.data + plane * steps[0] + i * steps[1] + j * steps[2] +
                    (goes_backward ? -ahead : ahead) * steps[Strands::sliced];
#ifdef __CUDA_ARCH__
                asm volatile("prefetch.global.L1 [%0];" : : "l"(later));
#endif
            });
    }

    template <class Reducer> C2D_DEVICE auto merged(Reducer reducer) const
    {
        c2d_merge_lanes(reducer, schedule.lanes);
        return reducer.result(schedule.elements);
    }

    C2D_DEVICE void await_team() const
    {
        if (schedule.lanes > C2D_WARP)
            __syncthreads();
        else
            __syncwarp();
    }

private:
    static constexpr bool goes_backward = Strands::role(Strands::sliced) == C2D_BACKWARD;
    const Strands &schedule;
    int at[3] = {}, lane, elements, steps_left = 0;

    template <c2d_strand_role Role> C2D_DEVICE void split(int (&indices)[3], int number) const
    {
        C2D_UNROLL
        for (int axis = 2; axis >= 0; axis--) {
            if (Strands::role(axis) != Role)
                continue;
            const bool is_outermost =
                axis == 0 || (Strands::role(0) != Role && (axis == 1 || Strands::role(1) != Role));
            const int rest = is_outermost ? 0 : c2d_divide(number, schedule.sizes[axis]);
            indices[axis] = number - rest * (int)schedule.sizes[axis].value;
            number = rest;
        }
    }
};

// Returns false if each slice is to have a launch of its own. `kept_bytes` is for an element of
// each kept target together.
template <class Strands, class Args>
static bool c2d_launch_strands(c2d_call *call, const Strands &schedule, int kept_bytes,
                               const Args &args, c2d_kernel<Strands, Args> kernel)
{
    if (!schedule.suits())
        return false;
    const int threads = c2d_max_i32(schedule.lanes, 2 * C2D_WARP);
    const int bytes = 2 * kept_bytes * schedule.room_for(threads);
    if (bytes > c2d_facts_of(call, (const void *)kernel).most_shared_bytes)
        return false;
    c2d_launch_blocks(call, kernel,
                      {c2d_ceil_div(schedule.count * schedule.lanes, threads), threads, bytes},
                      schedule, args);
    return true;
}

#endif
