// Merges among the threads that share a line of a box: those of a block, of a cluster, or of the
// whole GPU. The whole block calls each.
#ifndef C2D_BLOCK_LINE_MERGES_CUH
#define C2D_BLOCK_LINE_MERGES_CUH

#include "cuda2d/block/cluster.cuh"
#include "cuda2d/block/line_walks.cuh"
#include "cuda2d/block/merge.cuh"

// A reducer's room in a buffer that has `count` for each line. Merges take two such buffers in
// turn, so that one barrier serves for each.
template <class Reducer, class Boxes, bool IsAlone, int Length>
C2D_DEVICE Reducer *c2d_room_in_buffer(const c2d_own_line<Boxes, IsAlone, Length> &line, int buffer,
                                       int count, int which)
{
    static_assert(!Boxes::reducer_bytes || sizeof(Reducer) <= Boxes::reducer_bytes);
    const int slot = (line.box.merges % 2 * count + which) * line.grid.lines_at_once + line.team;
    return (Reducer *)c2d_shared_at(line.box.shared + buffer + slot * Boxes::reducer_bytes);
}

template <class Reducer, class Line>
C2D_DEVICE Reducer c2d_merged_buffer(const Line &line, int buffer, int count)
{
    Reducer all = *c2d_room_in_buffer<Reducer>(line, buffer, count, 0);
    C2D_UNROLL
    for (int k = 1; k < 8; k++) {
        if (k == count)
            break;
        all.merge(*c2d_room_in_buffer<Reducer>(line, buffer, count, k));
    }
    return all;
}

template <class Line, class Reducer>
C2D_DEVICE void c2d_merge_team(const Line &line, Reducer &reducer)
{
    const c2d_box_grid &grid = line.grid;
    __syncwarp(); // a lane may go on to overwrite what another has read
    c2d_merge_in_warp(reducer, 1 << grid.lane_shift);
    if (const int warps = 1 << grid.warp_shift; warps > 1) {
        if ((line.lane & ((1 << grid.lane_shift) - 1)) == 0)
            *c2d_room_in_buffer<Reducer>(line, grid.of_warps, warps, line.lane >> grid.lane_shift) =
                reducer;
        __syncthreads();
        reducer = c2d_merged_buffer<Reducer>(line, grid.of_warps, warps);
    }
}

// Gives every lane the line's result.
template <class Boxes, bool IsAlone, int Length, class Reducer>
C2D_DEVICE auto c2d_result_of(const c2d_own_line<Boxes, IsAlone, Length> &line, Reducer reducer)
{
    const c2d_box_grid &grid = line.grid;
    if (IsAlone || line.lanes * grid.parts == 1)
        return reducer.result(Length ? Length : grid.length);
    c2d_merge_team(line, reducer);
    if (line.box.is_shared()) {
        Reducer *const own =
            c2d_room_in_buffer<Reducer>(line, grid.of_parts, grid.parts, line.box.part);
        C2D_DO_NOT_UNROLL
        for (int part = line.lane; part < grid.parts; part += line.lanes)
            *c2d_in_block(own, part) = reducer;
        c2d_meet_other_blocks();
        reducer = c2d_merged_buffer<Reducer>(line, grid.of_parts, grid.parts);
    }
    line.box.merges++;
    return reducer.result(grid.length);
}

// Among so many blocks. The last sees all that the others wrote before. `ticket` is a place in
// shared memory.
C2D_DEVICE bool c2d_is_last_to_arrive(uint64_t *arrived, unsigned blocks, int ticket)
{
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        *(uint32_t *)c2d_shared_at(ticket) = atomicAdd((uint32_t *)arrived, 1U);
    __syncthreads();
    __threadfence();
    return *(const uint32_t *)c2d_shared_at(ticket) == blocks - 1;
}

// As c2d_result_of, for a kernel's only total. Its parts may be spread over the whole GPU. Each
// block then leaves its own, and the last to do so merges them all, always in the same order.
template <class Boxes, bool IsAlone, int Length, class Reducer>
C2D_DEVICE auto c2d_only_result_of(const c2d_own_line<Boxes, IsAlone, Length> &line,
                                   Reducer reducer)
{
    const c2d_box_grid &grid = line.grid;
    if (!IsAlone && grid.is_spread) {
        auto &box = line.box;
        const unsigned parts = (unsigned)grid.parts;
        const auto total_of = [&](int part) {
            const int64_t block = (int64_t)blockIdx.x - box.part + part;
            return (volatile decltype(reducer.result(0)) *)(grid.totals + gridDim.x / parts +
                                                            block * grid.lines_at_once + line.team);
        };
        c2d_merge_team(line, reducer);
        box.merges++;
        if (line.lane == 0)
            *total_of(box.part) = reducer.result(0);
        box.has_results = c2d_is_last_to_arrive(grid.totals + blockIdx.x / parts, parts,
                                                box.shared + grid.ticket);
        reducer = Reducer::none();
        C2D_UNROLL_BY(4)
        for (int part = line.lane; part < (box.has_results ? grid.parts : 0); part += line.lanes)
            reducer.merge({*total_of(part)});
    }
    return c2d_result_of(line, reducer);
}

#endif
