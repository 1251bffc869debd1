// Scans in boxes. Each lane of a team takes consecutive elements of the line, its share. It goes
// through them once for their total, learns what comes before them, and goes through them again to
// store. Where a line goes through several boxes, each leaves a total for the later ones.
#ifndef C2D_SCHEDULE_BOX_SCANS_CUH
#define C2D_SCHEDULE_BOX_SCANS_CUH

#include "cuda2d/block/scan.cuh"
#include "cuda2d/schedule/boxes.cuh"

// Of some steps of a recurrence. They make `factor * y + term` of the y before them.
template <class T> struct c2d_linear {
    T factor, term;

    static C2D_DEVICE c2d_linear none() { return {1, 0}; }
    static C2D_DEVICE c2d_linear of(T term, T factor) { return {factor, term}; }
    C2D_DEVICE T result(int64_t) const { return term; }
    C2D_DEVICE void start_from(T border) { *this = c2d_merged({0, border}, *this); }

    // The factor of many steps may overflow, where single steps would leave a 0 as it is.
    C2D_DEVICE void merge(c2d_linear later)
    {
        term = term == 0 ? later.term : later.factor * term + later.term;
        factor = factor == 0 || later.factor == 0 ? 0 : factor * later.factor;
    }
};

// Where blocks wait for each other, they take the boxes by ticket. Each then waits only for blocks
// that are running.
C2D_DEVICE uint32_t c2d_take_turn(const c2d_box_grid &grid)
{
    uint32_t &ticket = *(uint32_t *)(C2D_LAUNCHED_SHARED_MEMORY + grid.ticket);
    if (grid.scan.boxes == 1)
        return blockIdx.x;
    if (threadIdx.x == 0)
        ticket = atomicAdd((uint32_t *)grid.totals, 1U);
    __syncthreads();
    return ticket;
}

template <class Boxes, bool IsAlone> struct c2d_share {
    using Line = c2d_own_line<Boxes, IsAlone>;
    static constexpr int step = Boxes::step;
    const Line &line;
    int first, count, onward; // the last is 1 or -1
    int words_taken = 0;      // of the line's totals, by its earlier scans

    C2D_DEVICE explicit c2d_share(const Line &own, bool goes_backward = false)
        : line(own), onward(goes_backward ? -1 : 1)
    {
        const int all = line.count(line.box.lasts), before = line.lane * line.grid.scan.share;
        first = goes_backward ? all - 1 - before : before;
        count = IsAlone ? all : c2d_min_i32(all - before, line.grid.scan.share);
    }

    // As line.walk, but nothing is stored.
    template <class Body, class... Lines>
    C2D_DEVICE void rehearse(const Body &body, const Lines &...lines) const
    {
        if constexpr (!IsAlone)
            take_all</*stores=*/false>(body, lines...);
    }

    template <class Body, class... Lines>
    C2D_DEVICE void walk(const Body &body, const Lines &...lines) const
    {
        if (IsAlone && onward > 0)
            line.walk(body, lines...);
        else
            take_all</*stores=*/true>(body, lines...);
    }

    // The total of all earlier elements, given that of the share. The whole block calls it.
    template <class Reducer> C2D_DEVICE Reducer before(const Reducer &own)
    {
        if constexpr (IsAlone) {
            return own;
        } else {
            const auto found = among_lanes(own);
            return line.grid.scan.boxes == 1
                       ? found.before[0]
                       : c2d_merged(before_box(found.all[0]), found.before[0]);
        }
    }

private:
    template <bool Stores, class Body, class... Lines>
    C2D_DEVICE void take_all(const Body &body, const Lines &...lines) const
    {
        int done = 0;
        C2D_DO_NOT_UNROLL
        for (; done + step <= count; done += step)
            Line::template take_step<step>(first + done * onward, onward, 0, Stores ? 0 : step,
                                           body, lines...);
        C2D_DO_NOT_UNROLL
        for (; step > 1 && done < count; done++)
            Line::template take_step<1>(first + done * onward, 0, 0, !Stores, body, lines...);
    }

    template <class Reducer> C2D_DEVICE auto among_lanes(const Reducer &own) const
    {
        const c2d_box_grid &grid = line.grid;
        const Reducer scans[] = {own};
        auto found = c2d_scan_in_warp(scans, 1, 1 << grid.lane_shift);
        const int warps = 1 << grid.warp_shift, warp = line.lane >> grid.lane_shift;
        if (warps == 1)
            return found;
        if (line.lane == warp << grid.lane_shift)
            *c2d_room_in_buffer<Reducer>(line, grid.of_warps, warps, warp) = found.all[0];
        __syncthreads();
        found.all[0] = Reducer::none();
        C2D_DO_NOT_UNROLL
        for (int other = 0; other < warps; other++) {
            if (other == warp)
                found.before[0] = c2d_merged(found.all[0], found.before[0]);
            found.all[0].merge(*c2d_room_in_buffer<Reducer>(line, grid.of_warps, warps, other));
        }
        line.box.merges++;
        return found;
    }

    // Boxes are numbered along the line, with the count of lanes as the base. One whose number ends
    // in n highest digits publishes the total of all that differ from it only there. So each digit
    // takes one read by each lane, and totals are merged in the same order in every run.
    template <class Reducer> C2D_DEVICE Reducer before_box(const Reducer &own)
    {
        const c2d_box_grid &grid = line.grid;
        const int bits = c2d_max_i32(grid.lane_shift + grid.warp_shift, 1);
        const uint32_t number = line.box.turn / grid.scan.apart % grid.scan.boxes,
                       highest = (1U << bits) - 1;
        Reducer before = Reducer::none();
        bool is_published = !line.leads;
        C2D_DO_NOT_UNROLL
        for (uint32_t rest = number, unit = 1;; rest >>= bits, unit <<= bits) {
            const uint32_t digit = rest & highest, lane = (uint32_t)line.lane;
            if (!is_published && digit != highest)
                publish(c2d_merged(before, own)), is_published = true;
            if (!rest)
                break;
            const uint32_t other = (rest - digit + lane + 1) * unit - 1;
            const Reducer theirs =
                line.exists && lane < digit ? awaited<Reducer>(number - other) : Reducer::none();
            before = c2d_merged(among_lanes(theirs).all[0], before);
        }
        words_taken += words_in<Reducer>;
        return before;
    }

    // Each word of a total has a flag in its upper half, so that it needs no fence.
    template <class Reducer> static constexpr int words_in = (sizeof(Reducer) + 3) / 4;

    C2D_DEVICE volatile uint64_t *total_of(uint32_t boxes_back) const
    {
        const c2d_box_grid &grid = line.grid;
        const int64_t block = line.box.turn - boxes_back * grid.scan.apart;
        return grid.totals + 1 +
               (block * grid.line_count + line.in_box) * (Boxes::reducer_bytes / 4) + words_taken;
    }

    template <class Reducer> C2D_DEVICE void publish(const Reducer &total) const
    {
        uint32_t words[words_in<Reducer>] = {};
        memcpy(words, &total, sizeof total);
        C2D_UNROLL
        for (int k = 0; k < words_in<Reducer>; k++)
            total_of(0)[k] = UINT64_C(1) << 32 | words[k];
    }

    template <class Reducer> C2D_DEVICE Reducer awaited(uint32_t boxes_back) const
    {
        uint32_t words[words_in<Reducer>];
        for (bool is_there = false; !is_there;) {
            is_there = true;
            C2D_UNROLL
            for (int k = 0; k < words_in<Reducer>; k++) {
                const uint64_t word = total_of(boxes_back)[k];
                words[k] = (uint32_t)word, is_there &= word >> 32 != 0;
            }
        }
        Reducer total;
        memcpy(&total, words, sizeof total);
        return total;
    }
};

#endif
