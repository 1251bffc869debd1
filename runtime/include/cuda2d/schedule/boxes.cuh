// A block takes one box of a nest; see call/boxes.h. It copies the inputs' tiles to shared memory,
// teams of its threads walk the lines there, and it copies the targets' tiles back.
#ifndef C2D_SCHEDULE_BOXES_CUH
#define C2D_SCHEDULE_BOXES_CUH

#include "cuda2d/block/line_merges.cuh"
#include "cuda2d/block/line_walks.cuh"
#include "cuda2d/launch/nest.cuh"

// The part of a plan that a kernel has use for. `Axes` counts the parallel ones and a serial one.
// Each length of a line up to `Unrolled` has code of its own.
template <int Axes, int Step, int Tiles, int Windows, int Numbers, c2d_lanes Lanes,
          int ReducerBytes = 0, int Unrolled = 0>
struct c2d_boxes {
    static constexpr int axes = Axes, step = Step, reducer_bytes = ReducerBytes,
                         unrolled = Unrolled;
    static constexpr int steps_in_order = Step < 4 ? 1 : 16 / Step;
    static constexpr bool may_shift = ReducerBytes > 0 && Tiles > 2; // two inputs and a target
    static constexpr bool may_be_alone = Lanes == C2D_ALONE || Lanes == C2D_EITHER;
    static constexpr c2d_lanes lanes = Lanes;
    c2d_box_grid grid;
    c2d_box_tile tiles[Tiles];
    c2d_box_window windows[Windows + !Windows];
    c2d_box_form numbers[Numbers + !Numbers]; // C++ has no empty arrays

    explicit c2d_boxes(const c2d_box_plan &plan) : grid(plan.grid)
    {
        memcpy(tiles, plan.tiles, sizeof tiles);
        memcpy(windows, plan.windows, sizeof windows);
        memcpy(numbers, plan.numbers, sizeof numbers);
    }
};

template <class Boxes> struct c2d_own_box {
    const Boxes &boxes;
    uint32_t turn, digits[Boxes::axes];
    unsigned lasts = 0; // as c2d_count_in takes them
    int shared = c2d_start_of_shared();
    int part = 0, merges = 0;
    unsigned lag = __umulhi(blockIdx.x, boxes.grid.rank_multiplier) * boxes.grid.lag;
    bool has_results = true, has_walked = false;

    C2D_DEVICE explicit c2d_own_box(const Boxes &all, uint32_t own_turn = blockIdx.x,
                                    bool goes_backward = false)
        : boxes(all), turn(own_turn)
    {
        uint32_t number = goes_backward ? gridDim.x - 1 - turn : turn;
        C2D_UNROLL
        for (int k = 0; k < Boxes::axes; k++) {
            const auto &digit = boxes.grid.digits[k];
            const uint32_t rest = k + 1 < Boxes::axes
                                      ? (__umulhi(number, digit.multiplier) + number) >> digit.shift
                                      : 0;
            digits[k] = number - rest * digit.boxes;
            if (k == 0)
                part = (int)digits[0], digits[0] *= (uint32_t)boxes.grid.pieces;
            lasts |= (unsigned)(digits[k] == digit.last) << k;
            number = rest;
        }
        if (is_shared())
            c2d_announce_block();
    }

    // Whether other blocks of its cluster have parts of its lines.
    C2D_DEVICE bool is_shared() const
    {
        return Boxes::reducer_bytes && boxes.grid.parts > 1 && !boxes.grid.is_spread;
    }

    C2D_DEVICE int64_t value_of(const c2d_box_form &form) const
    {
        uint64_t value = (uint64_t)form.first;
        C2D_UNROLL
        for (int k = 0; k < Boxes::axes; k++)
            value += digits[k] * (uint64_t)form.jumps[k];
        return (int64_t)value;
    }

    template <class T, int Channels, bool IsTarget, bool IsReversed = false>
    C2D_DEVICE auto tile_at(int number, const c2d_view &view, int64_t more_bytes) const
    {
        const c2d_box_tile &plan = boxes.tiles[number];
        int64_t corner = value_of(plan.form) + more_bytes;
        int first = plan.first;
        C2D_UNROLL
        for (int k = 0; k < Boxes::axes; k++) {
            if (IsReversed && lasts >> k & 1)
                corner += plan.in_last[k].corner, first += plan.in_last[k].first;
        }
        const int skew = (int)(((uintptr_t)view.data + (uintptr_t)corner) % C2D_CHUNK_BYTES);
        const int start =
            shared + plan.start + (Boxes::may_shift && plan.is_shifted ? plan.bytes : skew);
        return c2d_own_tile<T, Channels, IsTarget>{plan, view, corner, start,
                                                   IsReversed ? first : 0};
    }

    // The index at which the tile starts. It keeps its size near an edge, and moves inwards.
    C2D_DEVICE int64_t start_of(const c2d_box_window &window) const
    {
        return c2d_clamp_i64(value_of(window.form), 0, window.size - window.count);
    }

    C2D_DEVICE void fill_table(const c2d_box_window &window) const
    {
        int32_t *const table = (int32_t *)c2d_shared_at(shared + window.table);
        C2D_DO_NOT_UNROLL
        for (int entry = (int)threadIdx.x - window.early; entry < window.entries;
             entry += (int)blockDim.x) {
            const int64_t index = c2d_border_index(value_of(window.form) + c2d_max_i32(entry, 0),
                                                   window.size, (c2d_border)window.border);
            const int in_tile = (int)c2d_clamp_i64(index - start_of(window), 0, window.count - 1);
            table[entry] = index < 0 ? (int)C2D_OUTSIDE_TILE : in_tile * window.step;
        }
    }

    // A thread waits for earlier kernels as late as it can, so that its addresses are ready by
    // then.
    template <class Tile> C2D_DEVICE void start_copy(const Tile &tile)
    {
        c2d_start_runs<Boxes::may_shift>(tile.plan, lasts, tile.view, tile.corner, tile.start, [&] {
            c2d_await_earlier_kernels(/*lets_next_start=*/false);
            if (lag)
                c2d_pause(lag);
            lag = 0;
        });
    }

    // Starts the copy, which can be read after await_tiles.
    template <class T, int Channels = 1, int... Windows>
    C2D_DEVICE auto copy_in(int number, const c2d_view &view, T outside = T())
    {
        const auto tile = tile_at<T, Channels, false>(
            number, view,
            (0 + ... + (start_of(boxes.windows[Windows]) * boxes.windows[Windows].stride)));
        start_copy(tile);
        (fill_table(boxes.windows[Windows]), ...);
        if (sizeof...(Windows) > 0 && threadIdx.x < Channels)
            ((T *)c2d_shared_at(shared + tile.plan.start + tile.plan.bytes))[threadIdx.x] = outside;
        return tile;
    }

    // The same for a tile that has no windows, and an index that falls as an axis rises.
    template <class T, int Channels = 1>
    C2D_DEVICE auto copy_in_reversed(int number, const c2d_view &view)
    {
        const auto tile = tile_at<T, Channels, false, /*is_reversed=*/true>(number, view, 0);
        start_copy(tile);
        return tile;
    }

    template <class T, int Channels = 1>
    C2D_DEVICE auto room_for(int number, const c2d_view &view) const
    {
        return tile_at<T, Channels, true>(number, view, 0);
    }

    C2D_DEVICE void await_tiles() const
    {
        c2d_await_earlier_kernels();
        c2d_await_tiles();
        if (is_shared())
            c2d_await_other_blocks();
    }

    template <int Length, class Body> C2D_DEVICE void for_each_own_line(const Body &body)
    {
        if constexpr (Length > 0) {
            if (boxes.grid.along.usual.value != Length)
                return for_each_own_line < Length == 2 ? 0 : Length - 1 > (body);
        }
        C2D_DO_NOT_UNROLL
        for (int number = (int)threadIdx.x; number < boxes.grid.line_count;
             number += (int)blockDim.x)
            if (const c2d_own_line<Boxes, true, Length> line(*this, number); line.exists)
                body(line);
    }

    // A line that has one thread to itself takes half the instructions to start. Where lines can be
    // short enough for that to count, their code is compiled for both cases.
    template <class Body> C2D_DEVICE void for_each_line(const Body &body)
    {
        const c2d_box_grid &grid = boxes.grid;
        if (Boxes::lanes == C2D_ALONE || (Boxes::may_be_alone && grid.is_alone)) {
            if constexpr (Boxes::may_be_alone)
                for_each_own_line<Boxes::unrolled>(body);
        } else if constexpr (Boxes::lanes != C2D_ALONE) {
            C2D_DO_NOT_UNROLL
            for (int done = 0; done < grid.line_count; done += grid.lines_at_once)
                body(c2d_own_line<Boxes, false>(*this, done));
        }
        __syncthreads();
    }

    template <class T, int Channels>
    C2D_DEVICE void copy_out(const c2d_own_tile<T, Channels, true> &tile) const
    {
        // The blocks that share a line all have its results.
        if (has_results && (!is_shared() || digits[0] == 0 || tile.plan.form.jumps[0]))
            c2d_store_runs<sizeof(T)>(tile.plan, lasts, tile.view, tile.corner, tile.start);
    }
};

#endif
