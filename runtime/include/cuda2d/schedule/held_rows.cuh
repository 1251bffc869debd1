// Row reductions that go along a row several times. The row is copied into shared memory once, all
// of it in flight together, and every sweep reads it there. A thread reads only the packs that it
// copied, so no barrier is needed. A row too long for one block is held by a cluster.
#ifndef C2D_SCHEDULE_HELD_ROWS_CUH
#define C2D_SCHEDULE_HELD_ROWS_CUH

#include "cuda2d/block/cluster.cuh"
#include "cuda2d/schedule/aligned.cuh"
#include "cuda2d/schedule/rows.cuh"
#include "cuda2d/thread/shared.cuh"

// A thread's packs of one array, as a place in shared memory. They lie a block's slots apart.
template <int Bytes> struct c2d_held {
    int first;

    C2D_DEVICE c2d_slot<Bytes> *slot(int step) const
    {
        return (c2d_slot<Bytes> *)c2d_shared_at(first +
                                                step * (int)(blockDim.x * sizeof(c2d_slot<Bytes>)));
    }
};

// If it `IsAligned`, the launch has checked that all packs are whole and aligned.
template <int Width, bool IsAligned> struct c2d_held_place : c2d_place<1, Width> {
    int step, first_j;
    unsigned ahead; // elements from there
    bool has_all;

    C2D_DEVICE bool is_whole(int) const { return IsAligned || has_all; }

    // Calls usual(address) for a whole and aligned pack, and else other(). A thread's packs are
    // whole units apart, so that they are all aligned as its first one is.
    template <class T, int Channels, class Offset, class Usual, class Other>
    C2D_DEVICE auto access(const c2d_view &view, const Offset &offset, const Usual &usual,
                           const Other &other) const
    {
        constexpr int unit = c2d_bytes<Width * Channels * sizeof(T)>::unit;
        if constexpr (unit >= 4) {
            const auto first = (uint64_t)c2d_hidden(
                (intptr_t)c2d_address(view, c2d_offset_of(offset, this->i(0), first_j)));
            if (IsAligned || __builtin_expect(has_all && first % unit == 0, true))
                // NOLINTNEXTLINE(performance-no-int-to-ptr): the first may start before the array
                return usual(c2d_global((char *)(first + ahead * (Channels * sizeof(T)))));
        }
        return other();
    }

    template <class T, int Channels, class Offset>
    C2D_DEVICE auto load(const c2d_view &view, const Offset &offset) const
    {
        constexpr int count = Width * Channels;
        return c2d_inputs<T, Channels, 1, Width>{{access<T, Channels>(
            view, offset, [](auto *pack) { return c2d_read_aligned<count * sizeof(T)>(pack); },
            [&] { return c2d_read<T, count>(view, this->offset_of(0, offset)); })}};
    }

    template <class T, int Channels, class Offset>
    C2D_DEVICE void store(const c2d_view &view, const Offset &offset,
                          const c2d_outputs<T, Channels, Width> &results) const
    {
        const auto packed = c2d_pack_up<T, Width * Channels>(results.values);
        access<T, Channels>(
            view, offset, [&](auto *pack) { c2d_write_whole(pack, packed); },
            [&] {
                c2d_write_packed_part<T>(view, this->offset_of(0, offset), packed,
                                         this->spots[0].first * Channels,
                                         this->spots[0].last * Channels);
            });
    }
};

template <class T, int Channels = 1, int Width, bool IsAligned, int Bytes, class Offset>
C2D_DEVICE auto c2d_load(const c2d_held_place<Width, IsAligned> &at, const c2d_held<Bytes> &held,
                         const Offset &)
{
    if constexpr (c2d_bytes<Bytes>::unit >= 4)
        return c2d_inputs<T, Channels, 1, Width>{
            {c2d_read_aligned<Bytes>((char *)held.slot(at.step))}};
    else
        return c2d_inputs<T, Channels, 1, Width>{{held.slot(at.step)->bytes}};
}

template <int Width, bool IsAligned> struct c2d_held_team : c2d_team_row {
    int first_j; // of this thread's first pack
    int own_steps, most_steps;
    int blocks;
    int unused; // place in shared memory

    C2D_DEVICE int steps(int) const { return own_steps; }

    C2D_DEVICE c2d_held_place<Width, IsAligned> place(int step) const
    {
        const int ahead = step * (lanes * Width), j = first_j + ahead, cols = (int)length;
        __builtin_assume(j < cols);
        c2d_pack_spot spot = c2d_spot_at<Width>(row, j, cols, cols);
        if constexpr (IsAligned)
            spot = {row, (uint32_t)j, (uint32_t)j, 0, Width, Width};
        const bool has_all = (unsigned)j < (unsigned)c2d_max_i32(cols - Width + 1, 0);
        return {{{spot}}, step, first_j, (unsigned)ahead, has_all};
    }

    template <int Bytes> C2D_DEVICE c2d_held<Bytes> take_room()
    {
        const int first = unused + (int)(threadIdx.x * sizeof(c2d_slot<Bytes>));
        unused += most_steps * (int)(blockDim.x * sizeof(c2d_slot<Bytes>));
        return {(int)c2d_in_a_register((uint32_t)first)};
    }

    template <class T, int Channels = 1, class Offset>
    C2D_DEVICE auto hold(const c2d_view &view, const Offset &offset)
    {
        constexpr int bytes = Width * Channels * sizeof(T);
        const c2d_held<bytes> held = take_room<bytes>();
        C2D_DO_NOT_UNROLL
        for (int step = 0; step < own_steps; step++) {
            const auto at = place(step);
            at.template access<T, Channels>(
                view, offset,
                [&](auto *pack) {
                    c2d_start_copy_in_units<c2d_bytes<bytes>::unit>(held.slot(step), pack);
                },
                [&] { c2d_start_copy<T>(held.slot(step), view, at.offset_of(0, offset)); });
        }
        return held;
    }

    C2D_DEVICE void await_held() const
    {
        c2d_await_copies();
        if (blocks > 1)
            c2d_await_other_blocks();
    }

    template <class Reducer> C2D_DEVICE auto finish(int, int reduction, Reducer reducer) const
    {
        c2d_merge_lanes(reducer, c2d_min_i32(lanes, (int)blockDim.x), /*is_first=*/reduction == 0);
        if (blocks > 1)
            c2d_merge_blocks(reducer, blocks,
                             (c2d_mailbox *)C2D_LAUNCHED_SHARED_MEMORY + reduction);
        return reducer.result(length);
    }

    C2D_DEVICE bool stops_after(int) const { return false; }
};

struct c2d_held_plan {
    static constexpr bool takes_whole_blocks = true;
    int64_t rows;
    int cols;
    bool is_aligned; // all packs are, and whole
    c2d_lead_in lead_in;
    int lanes;           // threads in a team: a power of two
    int blocks, threads; // for each row, and in each block
    int steps, mailbox_bytes;
    int64_t shared_bytes;

    // `pack_bytes` is for a pack of each held array together.
    c2d_held_plan(const c2d_shape &shape, int width, int reductions, int pack_bytes,
                  c2d_kernel_facts facts, int most_blocks)
        : rows(shape.rows), cols((int)c2d_min_i64(shape.cols, 1 << 30)),
          is_aligned(shape.has_aligned_rows && shape.cols % width == 0),
          lead_in(is_aligned ? c2d_lead_in{0, 0} : c2d_plan_lead_in(shape, width)), blocks(1)
    {
        // Three blocks should fit on a multiprocessor, so that one computes while others load.
        constexpr int64_t most_block_bytes = 72 << 10, best_cluster_block_bytes = 40 << 10;
        constexpr int64_t least_threads_in_all = 1 << 16;
        constexpr int least_threads = 128;
        const int64_t packs = c2d_max_i64(c2d_packs_in_row(cols, lead_in, width), 1);
        const int64_t bytes = packs * pack_bytes;
        // A few lanes side by side read whole cache lines, but each should have 32 bytes in flight.
        const int64_t least_lanes = c2d_min_i64(c2d_ceil_div(bytes, 32), 8);
        if (bytes > most_block_bytes)
            blocks = c2d_lanes_for(c2d_ceil_div(bytes, best_cluster_block_bytes), most_blocks);
        const int64_t thread_bytes = blocks > 1 ? 256 : 128;
        const int64_t to_fill =
            least_threads_in_all / c2d_max_i64(rows, 1) / c2d_max_i64(shape.planes.count, 1);
        const int64_t wanted = c2d_max_i64(c2d_ceil_div(bytes, thread_bytes),
                                           c2d_min_i64(packs, c2d_max_i64(to_fill, least_lanes)));
        while (blocks < most_blocks &&
               c2d_min_i64(to_fill, packs / 4) > blocks * facts.most_threads)
            blocks *= 2;
        lanes = c2d_lanes_for(wanted, blocks * facts.most_threads);
        threads = c2d_max_i32(lanes / blocks, least_threads);
        while (c2d_is_planar(shape) && rows < threads && rows * lanes <= threads / 2 &&
               threads > 2 * C2D_WARP)
            threads /= 2;
        if (blocks > 1)
            lanes = blocks * threads;
        steps = (int)c2d_ceil_div(packs, lanes);
        mailbox_bytes = blocks > 1 ? reductions * (int)sizeof(c2d_mailbox) : 0;
        shared_bytes = mailbox_bytes + (int64_t)steps * threads * pack_bytes;
    }

    C2D_DEVICE void enter(const c2d_plane &plane) { lead_in.start_at_plane(plane.number); }
};

template <int Packs, int Width, bool IsAligned = false> struct c2d_held_rows : c2d_held_plan {
    static_assert(Packs == 1);
    static constexpr int width = Width;
    static constexpr bool needs_alignment = IsAligned;
    using c2d_held_plan::c2d_held_plan;

    C2D_DEVICE c2d_held_team<Width, IsAligned> team(int64_t block = blockIdx.x) const
    {
        if (blocks > 1)
            c2d_announce_block();
        const int shift = 31 - __clz(lanes);
        const int64_t thread = block * blockDim.x + threadIdx.x;
        const bool has_row = thread >> shift < rows;
        c2d_held_team<Width, IsAligned> team;
        team.row = has_row ? thread >> shift : 0;
        team.length = cols;
        team.lanes = lanes;
        team.lane = (int)thread & (lanes - 1);
        team.leads = has_row && team.lane == 0;
        team.first_j =
            team.lane * Width - (IsAligned ? 0 : c2d_lead_in_of<Width>(lead_in, team.row));
        const int packs_left = (cols - team.first_j + Width - 1) / Width;
        team.own_steps = has_row && cols && packs_left > 0 ? (packs_left + lanes - 1) >> shift : 0;
        team.most_steps = steps;
        team.blocks = blocks;
        team.unused = c2d_start_of_shared() + mailbox_bytes;
        return team;
    }
};

template <int Packs, int Width>
struct c2d_aligned<c2d_held_rows<Packs, Width>> : c2d_held_rows<Packs, Width, /*is_aligned=*/true> {
    using c2d_held_rows<Packs, Width, true>::c2d_held_rows;
};

// Returns false if the rows are for the other form, or too long to be held, or if a plane is too
// small for a block.
template <class Schedule, class Args>
static bool c2d_hold_rows(const c2d_shape &shape, int reductions, int pack_bytes, const Args &args,
                          c2d_kernel<Schedule, Args> kernel)
{
    const c2d_kernel_facts facts = c2d_facts_of(shape.call, (const void *)kernel);
    // A part of a GPU, such as a green context has, may not hold the largest clusters.
    for (int most_blocks = facts.has_clusters ? C2D_MOST_CLUSTER_BLOCKS : 1;;) {
        const Schedule schedule(shape, Schedule::width, reductions, pack_bytes, facts, most_blocks);
        if (Schedule::needs_alignment != schedule.is_aligned ||
            schedule.shared_bytes > facts.most_shared_bytes ||
            !c2d_fills_blocks(shape, c2d_min_i64(schedule.rows, C2D_THREADS) * schedule.lanes))
            return false;
        const c2d_blocks blocks = c2d_in_each_plane(
            shape, {c2d_ceil_div(schedule.rows * schedule.lanes, schedule.threads),
                    schedule.threads, (int)schedule.shared_bytes, schedule.blocks});
        if (schedule.blocks == 1 || c2d_cluster_fits(shape.call, (const void *)kernel, blocks)) {
            c2d_launch_blocks(shape.call, kernel, blocks, schedule, args);
            return true;
        }
        most_blocks = schedule.blocks / 2;
    }
}

template <class Aligned, class Held, class Other, class Args>
static void c2d_launch_held_rows(c2d_call *call, int stage, int last_sweep, int reductions,
                                 int pack_bytes, const Args &args,
                                 c2d_kernel<Aligned, Args> aligned, c2d_kernel<Held, Args> held,
                                 c2d_kernel<Other, Args> other)
{
    const c2d_shape shape = c2d_call_shape(call, stage);
    if (!c2d_hold_rows(shape, reductions, pack_bytes, args, aligned) &&
        !c2d_hold_rows(shape, reductions, pack_bytes, args, held))
        c2d_launch_rows(call, stage, last_sweep, reductions, args, other);
}

#endif
