// Recurrences. A thread walks a row or a column. There are few such threads, so each
// takes many packs at a time, and has the ones after those fetched into the cache.
#ifndef C2D_SCHEDULE_LINES_CUH
#define C2D_SCHEDULE_LINES_CUH

#include "cuda2d/block/swap.cuh"

#include "cuda2d/schedule/grid.cuh"
#include "cuda2d/thread/history.cuh"
#include "cuda2d/thread/slice.cuh"

enum { C2D_LINE_THREADS = 64 };

// How many steps ahead the cache is filled. A step down a column is over sooner.
template <c2d_order Order> constexpr int c2d_steps_ahead = C2D_GOES_ALONG_J(Order) ? 2 : 4;

// With `IsEven`, the packs are all whole, and equally far apart in any array.
template <int Packs, int Width, c2d_order Order, bool IsEven>
struct c2d_line_place : c2d_place<Packs, Width> {
    static constexpr bool goes_backward = C2D_GOES_BACKWARD(Order);
    bool has_more;    // the packs that are fetched ahead exist
    bool is_together; // every thread of the warp has such a place

    static C2D_DEVICE int in_order(int turn)
    {
        return goes_backward ? Packs * Width - 1 - turn : turn;
    }

    template <class Offset> C2D_DEVICE int64_t step_in(const Offset &offset) const
    {
        return this->offset_of(Packs > 1, offset) - this->offset_of(0, offset);
    }

    template <class T, int Count, class Offset>
    C2D_DEVICE bool is_plain(const c2d_view &view, const Offset &offset) const
    {
        constexpr unsigned unit = c2d_moves_wide<T, Count> ? c2d_bytes<Count * sizeof(T)>::unit : 1;
        const unsigned first =
            (unsigned)(uintptr_t)view.data + (unsigned)this->offset_of(0, offset);
        return IsEven && (first | (unsigned)step_in(offset)) % unit == 0;
    }

    template <class T, int Channels, class Offset>
    C2D_DEVICE auto load(const c2d_view &view, const Offset &offset) const
    {
        if (!is_plain<T, Width * Channels>(view, offset))
            return c2d_place<Packs, Width>::template load<T, Channels, !IsEven>(view, offset);
        const char *const first = view.data + this->offset_of(0, offset);
        c2d_inputs<T, Channels, Packs, Width> inputs;
        C2D_UNROLL
        for (int p = 0; p < Packs; p++)
            inputs.packs[p] = c2d_read_run<T, Width * Channels>(first + p * step_in(offset));
        return inputs;
    }

    template <class Offset>
    C2D_DEVICE void prefetch_ahead(const c2d_view &view, const Offset &offset) const
    {
        constexpr int ahead = (goes_backward ? -Packs : Packs) * c2d_steps_ahead<Order>,
                      cache_line = 128;
        if (!IsEven || !has_more)
            return;
        const int64_t step = step_in(offset);
        const char *const first = view.data + this->offset_of(0, offset) + ahead * step;
        C2D_UNROLL
        for (int p = 0; p < Packs; p++)
            if (!C2D_GOES_ALONG_J(Order) || p * step % cache_line < step)
                c2d_prefetch(first + p * step);
    }

    template <class T, int Channels, class Offset>
    C2D_DEVICE void store(const c2d_view &view, const Offset &offset,
                          const c2d_outputs<T, Channels, Packs * Width> &results) const
    {
        constexpr int scalars = Width * Channels;
        if constexpr (IsEven && C2D_GOES_ALONG_J(Order) && sizeof results % C2D_SECTOR_BYTES == 0) {
            char *const run = view.data + this->offset_of(0, offset);
            if (is_together && !__ballot_sync(c2d_whole_warp, (uintptr_t)run % 16 != 0))
                return c2d_write_together<C2D_LINE_THREADS>(
                    run, c2d_pack_up<T, Packs * scalars>(results.values));
        }
        if (!is_plain<T, scalars>(view, offset))
            return c2d_place<Packs, Width>::store(view, offset, results);
        char *const first = view.data + this->offset_of(0, offset);
        C2D_UNROLL
        for (int p = 0; p < Packs; p++) {
            char *const pack = first + p * step_in(offset);
            if constexpr (c2d_moves_wide<T, scalars>) {
                c2d_write_aligned(pack, c2d_pack_up<T, scalars>(results.values + p * scalars));
            } else {
                C2D_UNROLL
                for (int k = 0; k < scalars; k++)
                    ((T *)pack)[k] = results.values[p * scalars + k];
            }
        }
    }
};

template <int Packs, int Width, c2d_order Order, bool IsJagged = false> struct c2d_lines {
    static constexpr bool is_along_j = C2D_GOES_ALONG_J(Order),
                          goes_backward = C2D_GOES_BACKWARD(Order);
    int64_t most_lines, rows, cols;
    const int64_t *starts;
    c2d_extent extent;
    c2d_lead_in lead_in;

    explicit c2d_lines(const c2d_shape &shape)
        : rows(shape.rows), cols(shape.cols), starts(IsJagged ? shape.jagged->starts : nullptr),
          extent(IsJagged ? shape.jagged->extent : c2d_extent{}),
          lead_in(c2d_plan_lead_in(shape, Width))
    {
        static_assert(is_along_j || Width == 1);
        most_lines = !shape.elements ? 0 : is_along_j ? rows : cols;
    }

    template <class Plane> C2D_DEVICE void enter([[maybe_unused]] const Plane &plane)
    {
        if constexpr (Plane::is_jagged) {
            rows = plane.has_own_rows ? plane.rows : rows;
            most_lines = is_along_j ? rows : cols;
            lead_in.start_at_row(plane.start);
        }
    }

    C2D_DEVICE int64_t line_count() const
    {
        const c2d_row_counts counts = c2d_counts_of(&extent);
        return !IsJagged ? most_lines : is_along_j ? counts.rows : counts.longest;
    }

    // A block takes every gridDim.x-th of this many groups of lines.
    C2D_DEVICE int64_t groups() const { return c2d_ceil_div(line_count(), blockDim.x); }

    template <class T, int Channels, int Depth> static C2D_DEVICE auto history(T outside)
    {
        using Back = c2d_down<goes_backward ? 1 : -Depth, goes_backward ? Depth : -1>;
        if constexpr (is_along_j)
            return c2d_history<T, Channels, c2d_within<c2d_down<0, 0>, Back>>(outside);
        else
            return c2d_history<T, Channels, c2d_within<Back, c2d_right<0, 0>>>(outside);
    }

    // Row i's first value, its length, and the column where its first pack starts.
    struct row_extent {
        int64_t start, length, first_j;
    };

    C2D_DEVICE row_extent extent_of(int64_t i) const
    {
        const int64_t start = IsJagged ? starts[i] : 0;
        return {start, IsJagged ? starts[i + 1] - start : cols,
                -c2d_lead_in_of<Width>(lead_in, IsJagged ? start : i)};
    }

    // The line's packs from number `first` on.
    template <int Count>
    C2D_DEVICE auto place(int64_t line, const row_extent &own, int64_t first, int64_t count,
                          bool is_together) const
    {
        constexpr bool is_even = Count > 1 && (is_along_j || !IsJagged);
        c2d_line_place<Count, Width, Order, is_even> at;
        at.is_together = is_together;
        at.has_more = goes_backward ? first >= c2d_steps_ahead<Order> * Count
                                    : first + (c2d_steps_ahead<Order> + 1) * Count <= count;
        C2D_UNROLL
        for (int p = 0; p < Count; p++) {
            const int64_t i = is_along_j ? line : first + p;
            const row_extent row = is_along_j ? own : extent_of(i);
            const int64_t j = row.first_j + (is_along_j ? first + p : line) * Width;
            at.spots[p] = is_even ? c2d_pack_spot{i, j, j, 0, Width, Width}
                                  : c2d_spot_at<Width>(i, j, row.length, row.length);
            at.spots[p].position += row.start;
        }
        return at;
    }

    template <class Visit> C2D_DEVICE void walk(int64_t group, const Visit &visit) const
    {
        const int64_t line = group * blockDim.x + threadIdx.x, lines = line_count();
        const row_extent own = is_along_j && line < lines ? extent_of(line) : row_extent{};
        const int64_t first_whole = own.first_j < 0;
        const int64_t end_whole = is_along_j ? (own.length - own.first_j) / Width : rows;
        const int64_t count = !is_along_j  ? rows * (line < lines)
                              : own.length ? c2d_ceil_div(own.length - own.first_j, Width)
                                           : 0;
        // Along j the threads of a warp keep in step, for their stores.
        C2D_DO_NOT_UNROLL
        for (int64_t done = 0;
             is_along_j ? __ballot_sync(c2d_whole_warp, done < count) : done < count;) {
            const int64_t first = goes_backward ? count - done - Packs : done;
            const bool takes_many = Packs > 1 && first >= first_whole && first + Packs <= end_whole;
            const bool is_together = is_along_j && !__ballot_sync(c2d_whole_warp, !takes_many);
            if (takes_many)
                visit(place<Packs>(line, own, first, count, is_together));
            else if (done < count)
                visit(place<1>(line, own, goes_backward ? count - done - 1 : done, count, false));
            done += takes_many ? Packs : 1;
        }
    }
};

template <class Schedule, class Args>
static void c2d_launch_lines(c2d_call *call, int stage, const Args &args,
                             c2d_kernel<Schedule, Args> kernel)
{
    const c2d_shape shape = c2d_call_shape(call, stage);
    const int64_t lines = Schedule(c2d_usual_plane(shape)).most_lines;
    // Along j, a warp's threads store together, and so must be of one plane.
    c2d_blocks blocks = c2d_blocks_of_teams(
        shape, lines && Schedule::is_along_j ? c2d_max_i64(lines, C2D_WARP) : lines,
        C2D_LINE_THREADS);
    if (Schedule::is_along_j)
        blocks.planes_in_block = 1;
    const Schedule schedule(shape);
    blocks.count =
        c2d_blocks_for(blocks.count, schedule.extent, c2d_facts_of(call, (const void *)kernel));
    c2d_launch_blocks(call, kernel, blocks, schedule, args);
}

#endif
