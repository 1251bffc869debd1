// A block takes one box of a nest; see call/boxes.h. It copies the inputs' tiles to shared memory,
// teams of its threads walk the lines there, and it copies the targets' tiles back.
#ifndef C2D_SCHEDULE_BOXES_CUH
#define C2D_SCHEDULE_BOXES_CUH

#include "cuda2d/block/runs.cuh"
#include "cuda2d/launch/nest.cuh"
#include "cuda2d/thread/lines.cuh"

// How many threads a kernel can have on a line: one, any number, or either with code of its own.
// The last is any number, on a line that has layers.
enum c2d_lanes { C2D_ALONE, C2D_TEAMS, C2D_EITHER, C2D_LAYERS };

// The part of a plan that a kernel has use for. `Axes` counts the parallel ones and a serial one.
// Each length of a line up to `Unrolled` has code of its own.
template <int Axes, int Step, int Tiles, int Windows, int Numbers, c2d_lanes Lanes,
          int ReducerBytes = 0, int Unrolled = 0>
struct c2d_boxes {
    static constexpr int axes = Axes, step = Step, reducer_bytes = ReducerBytes, unrolled = Unrolled;
    static constexpr int steps_in_order = Step < 4 ? 1 : 16 / Step;
    static constexpr bool may_shift = ReducerBytes > 0 && Tiles > 2; // two inputs and a target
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

template <class Boxes, bool IsAlone, int Length = 0> struct c2d_own_line;

template <class Boxes> struct c2d_own_box {
    const Boxes &boxes;
    uint32_t turn, digits[Boxes::axes];
    unsigned lasts = 0; // as c2d_count_in takes them
    int shared = c2d_start_of_shared();
    int part = 0, merges = 0;
    unsigned lag = __umulhi(blockIdx.x, boxes.grid.rank_multiplier) * boxes.grid.lag;
    bool has_results = true;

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

    // A thread waits for earlier kernels as late as it can, so that its addresses are ready by then.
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
                return for_each_own_line<Length == 2 ? 0 : Length - 1>(body);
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
        if (Boxes::lanes == C2D_ALONE || (Boxes::lanes == C2D_EITHER && grid.is_alone)) {
            if constexpr (Boxes::lanes == C2D_ALONE || Boxes::lanes == C2D_EITHER)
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

// A thread's share of one line. A thread that has none takes the first, with no elements. `Length`
// is 0 unless the code is for that one alone.
template <class Boxes, bool IsAlone, int Length> struct c2d_own_line {
    static constexpr int slots = Boxes::axes - 1, step = Boxes::step;
    c2d_own_box<Boxes> &box;
    const c2d_box_grid &grid;
    int digits[slots ? slots : 1];
    int in_box, team = 0, lane = 0, lanes = 1; // the first is the line's number
    bool exists, leads;                        // the second for exactly one thread

    // `number` is the line's if the thread is alone, and else the first that the block has at hand.
    C2D_DEVICE c2d_own_line(c2d_own_box<Boxes> &own, int number) : box(own), grid(own.boxes.grid)
    {
        if (!IsAlone) {
            const int in_warp = (int)(threadIdx.x % C2D_WARP), warp = (int)(threadIdx.x / C2D_WARP);
            team = ((warp >> grid.warp_shift) * C2D_WARP + in_warp) >> grid.lane_shift;
            number += team;
            lanes = 1 << (grid.lane_shift + grid.warp_shift);
            lane = ((warp << grid.lane_shift) | (in_warp & ((1 << grid.lane_shift) - 1))) &
                   (lanes - 1);
        }
        in_box = number;
        exists = slots > 0 || number == 0;
        C2D_UNROLL
        for (int k = 0; k < slots; k++) {
            digits[k] = k + 1 < slots ? c2d_take_digit(number, grid.lines[k].usual) : number;
            exists &= digits[k] < c2d_count_in(grid.lines[k], box.lasts);
        }
        C2D_UNROLL
        for (int k = 0; k < slots; k++)
            digits[k] = IsAlone || exists ? digits[k] : 0;
        leads = exists && lane == 0;
    }

    C2D_DEVICE int offset_in(const c2d_box_form &form) const
    {
        int offset = 0;
        C2D_UNROLL
        for (int k = 0; k < slots; k++)
            offset += digits[k] * form.steps[k];
        return offset;
    }

    template <class T, int Channels, bool IsTarget>
    C2D_DEVICE auto in(const c2d_own_tile<T, Channels, IsTarget> &tile) const
    {
        return c2d_tile_line<T, Channels, IsTarget>{tile, tile.start + tile.first +
                                                              offset_in(tile.plan.form)};
    }

    C2D_DEVICE c2d_number_line number(int which) const
    {
        const c2d_box_form &form = box.boxes.numbers[which];
        return {box.value_of(form) + offset_in(form), form.step};
    }

    C2D_DEVICE int count(unsigned lasts) const
    {
        return IsAlone || exists ? c2d_count_in(grid.along, lasts) : 0;
    }

    // ---- Walks, which call body(nth, an element or the room for one from each of `lines`) ----

    template <int Step, bool IsWide = false, class Body, class... Lines>
    static C2D_DEVICE void take_step(int first, int apart, int before, int skipped,
                                     const Body &body, const Lines &...lines)
    {
        [&](auto... taken) {
            C2D_UNROLL
            for (int nth = 0; nth < Step; nth++)
                body(c2d_nth{before + first, nth * apart}, taken[nth]...);
            (taken.finish(skipped), ...);
        }(lines.template step<Step, IsWide, Step == step>(first, apart)...);
    }

    // If it `IsInOrder`, the first lane takes all elements. `before` counts those of earlier
    // pieces.
    template <bool IsInOrder, class Body, class... Lines>
    C2D_DEVICE void walk_piece(int count, int before, const Body &body, const Lines &...lines) const
    {
        if constexpr (Length > 0) {
            if constexpr (Length % step == 0) {
                if ((lines.may_be_wide() && ...)) {
                    C2D_UNROLL
                    for (int first = 0; first < Length; first += step)
                        take_step<step, /*is_wide=*/true>(first, 1, 0, 0, body, lines...);
                    return;
                }
            }
            take_step<Length>(0, 1, 0, 0, body, lines...);
        } else if constexpr (Boxes::lanes == C2D_LAYERS) {
            const int across = 1 << grid.layer_shift;
            C2D_DO_NOT_UNROLL
            for (int layer = lane & (across - 1); layer < grid.layers; layer += across)
                walk_layer<IsInOrder>(lane >> grid.layer_shift, lanes >> grid.layer_shift, count,
                                      before, body, lines.moved(layer)...);
        } else {
            walk_layer<IsInOrder>(lane, lanes, count, before, body, lines...);
        }
    }

    template <bool IsInOrder, class Body, class... Lines>
    C2D_DEVICE void walk_layer(int own, int all, int count, int before, const Body &body,
                               const Lines &...lines) const
    {
        const bool is_interleaved = !IsInOrder && !IsAlone && grid.is_interleaved;
        const int apart = is_interleaved ? all : 1, onward = IsInOrder ? step : all * step;
        int first = IsInOrder ? (own ? count : 0) : is_interleaved ? own : own * step;
        const bool is_wide = (lines.is_input || ...) && (lines.may_be_wide() && ...);
        // A lone lane would otherwise wait for each step's reads.
        if constexpr (constexpr int steps = Boxes::steps_in_order; IsInOrder && steps > 1) {
            const auto take_steps = [&](auto wide) {
                C2D_DO_NOT_UNROLL
                while (first + steps * step <= count) {
                    C2D_UNROLL
                    for (int k = 0; k < steps; k++, first += step)
                        take_step<step, wide>(first, 1, before, 0, body, lines...);
                }
            };
            is_wide ? take_steps(std::true_type()) : take_steps(std::false_type());
        }
        if (step > 1 && first + (step - 1) * apart < count) {
            if (is_wide) {
                C2D_DO_NOT_UNROLL
                do
                    take_step<step, /*is_wide=*/true>(first, 1, before, 0, body, lines...);
                while ((first += onward) + step <= count);
            } else {
                C2D_DO_NOT_UNROLL
                do
                    take_step<step>(first, apart, before, 0, body, lines...);
                while ((first += onward) + (step - 1) * apart < count);
            }
        }
        if constexpr (IsAlone && step >= 8) {
            if (first + step / 2 <= count) {
                take_step<step / 2>(first, 1, before, 0, body, lines...);
                first += step / 2;
            }
        }
        C2D_DO_NOT_UNROLL
        for (; first<count; first += step> 1 ? apart : onward)
            take_step<1>(first, 0, before, 0, body, lines...);
    }

    template <class Body, class... Lines>
    C2D_DEVICE void walk(const Body &body, const Lines &...lines) const
    {
        walk_piece<false>(count(box.lasts), 0, body, lines...);
    }

    template <class Body, class... Lines>
    C2D_DEVICE void walk_in_order(const Body &body, const Lines &...lines) const
    {
        walk_piece<true>(count(box.lasts), 0, body, lines...);
    }

    // For a line that is one step long.
    template <class Body, class... Lines>
    C2D_DEVICE void take(const Body &body, const Lines &...lines) const
    {
        if ((lines.may_be_wide() && ...))
            take_step<step, /*is_wide=*/true>(0, 1, 0, 0, body, lines...);
        else
            take_step<step>(0, 1, 0, 0, body, lines...);
    }

    // Takes only whole steps. The last ends with the box, and stores no element twice. So it starts
    // before a line that is shorter than a step, where the plan has left room for its reads.
    template <class Body, class... Lines>
    C2D_DEVICE void slide(const Body &body, const Lines &...lines) const
    {
        const int last = (int)grid.along.usual.value - step;
        C2D_DO_NOT_UNROLL
        for (int first = lane * step; first < count(box.lasts); first += lanes * step)
            take_step<step>(c2d_min_i32(first, last), 1, 0, first - last, body, lines...);
    }

    // As the walks, for a line that may come a piece at a time.
    template <class Body, class... Lines>
    C2D_DEVICE void stream(const Body &body, const Lines &...lines) const
    {
        if constexpr (IsAlone)
            walk(body, lines...);
        else
            walk_pieces<false>(body, lines...);
    }

    template <class Body, class... Lines>
    C2D_DEVICE void stream_in_order(const Body &body, const Lines &...lines) const
    {
        if constexpr (IsAlone)
            walk_in_order(body, lines...);
        else
            walk_pieces<true>(body, lines...);
    }

    // Each piece is copied while the one before it is walked.
    template <bool IsInOrder, class Body, class... Lines>
    C2D_DEVICE void walk_pieces(const Body &body, const Lines &...lines) const
    {
        const int left = (int)(grid.digits[0].last - box.digits[0]);
        const int last = c2d_min_i32(left, grid.pieces - 1);
        const auto lasts_of = [&](int piece) { return box.lasts | (piece == left); };
        const auto is_shifted = [](const auto &tile) {
            return Boxes::may_shift && tile.plan.is_shifted;
        };
        const auto start_next = [&](const auto &tile, int next) {
            if (tile.plan.form.jumps[0])
                c2d_start_runs<Boxes::may_shift>(
                    tile.plan, lasts_of(next), tile.view,
                    tile.corner + next * tile.plan.form.jumps[0],
                    tile.start + (is_shifted(tile) ? 0 : next % 2 * tile.plan.bytes), [] {});
        };
        const auto shift = [&](const auto &tile, int piece) {
            if (is_shifted(tile))
                c2d_shift_runs<typename std::decay_t<decltype(tile)>::Scalar>(
                    tile.plan, lasts_of(piece), tile.view, tile.corner,
                    tile.start - tile.plan.bytes);
        };
        const auto in_piece = [&](auto line, int piece) {
            const int buffer = is_shifted(line.tile) ? -1 : piece % 2;
            line.at += line.tile.plan.form.jumps[0] ? buffer * line.tile.plan.bytes : 0;
            return line;
        };
        C2D_DO_NOT_UNROLL
        for (int piece = 0;; piece++) {
            if ((is_shifted(lines.tile) || ...)) {
                (shift(lines.tile, piece), ...);
                __syncthreads();
            }
            if (piece < last)
                (start_next(lines.tile, piece + 1), ...);
            walk_piece<IsInOrder>(count(lasts_of(piece)), piece * (int)grid.along.usual.value, body,
                                  in_piece(lines, piece)...);
            if (piece == last)
                return;
            c2d_await_tiles();
        }
    }

    // A reducer's room in a buffer that has `count` for each line. Merges take two such buffers in
    // turn, so that one barrier serves for each.
    template <class Reducer> C2D_DEVICE Reducer *room_in(int buffer, int count, int which) const
    {
        static_assert(!Boxes::reducer_bytes || sizeof(Reducer) <= Boxes::reducer_bytes);
        const int slot = (box.merges % 2 * count + which) * grid.lines_at_once + team;
        return (Reducer *)c2d_shared_at(box.shared + buffer + slot * Boxes::reducer_bytes);
    }

    template <class Reducer> C2D_DEVICE Reducer gathered(int buffer, int count) const
    {
        Reducer all = *room_in<Reducer>(buffer, count, 0);
        C2D_UNROLL
        for (int k = 1; k < 8; k++) {
            if (k == count)
                break;
            all.merge(*room_in<Reducer>(buffer, count, k));
        }
        return all;
    }

    template <class Reducer> C2D_DEVICE void merge_in_block(Reducer &reducer) const
    {
        __syncwarp(); // a lane may go on to overwrite what another has read
        c2d_merge_in_warp(reducer, 1 << grid.lane_shift);
        if (const int warps = 1 << grid.warp_shift; warps > 1) {
            if ((lane & ((1 << grid.lane_shift) - 1)) == 0)
                *room_in<Reducer>(grid.of_warps, warps, lane >> grid.lane_shift) = reducer;
            __syncthreads();
            reducer = gathered<Reducer>(grid.of_warps, warps);
        }
    }

    // As `merged`, for a kernel's only total. Its parts may be spread over the whole GPU. Each block
    // then leaves its own, and the last to do so merges them all, always in the same order.
    template <class Reducer> C2D_DEVICE auto merged_once(Reducer reducer) const
    {
        if (!IsAlone && grid.is_spread) {
            const unsigned parts = (unsigned)grid.parts;
            const auto total_of = [&](int part) {
                const int64_t block = (int64_t)blockIdx.x - box.part + part;
                return (volatile decltype(reducer.result(0)) *)(grid.totals + gridDim.x / parts +
                                                                block * grid.lines_at_once + team);
            };
            merge_in_block(reducer);
            box.merges++;
            if (lane == 0)
                *total_of(box.part) = reducer.result(0);
            box.has_results = c2d_is_last_to_arrive(grid.totals + blockIdx.x / parts, parts,
                                                    box.shared + grid.ticket);
            reducer = Reducer::none();
            C2D_UNROLL_BY(4)
            for (int part = lane; part < (box.has_results ? grid.parts : 0); part += lanes)
                reducer.merge({*total_of(part)});
        }
        return merged(reducer);
    }

    // Gives every lane the line's result. The whole block calls it.
    template <class Reducer> C2D_DEVICE auto merged(Reducer reducer) const
    {
        if (IsAlone || lanes * grid.parts == 1)
            return reducer.result(Length ? Length : grid.length);
        merge_in_block(reducer);
        if (box.is_shared()) {
            Reducer *const own = room_in<Reducer>(grid.of_parts, grid.parts, box.part);
            C2D_DO_NOT_UNROLL
            for (int part = lane; part < grid.parts; part += lanes)
                *c2d_in_block(own, part) = reducer;
            c2d_meet_other_blocks();
            reducer = gathered<Reducer>(grid.of_parts, grid.parts);
        }
        box.merges++;
        return reducer.result(grid.length);
    }
};

// `HasNumber` is whether any of the windows has a number for its border.
template <bool HasNumber, class... Windows, class Line, class T, int Channels>
C2D_DEVICE auto c2d_through_windows(const Line &line, const c2d_own_tile<T, Channels, false> &tile)
{
    const auto table_of = [&](const c2d_box_window &window) {
        return (const int32_t *)c2d_shared_at(line.box.shared + window.table) +
               line.offset_in(window.form);
    };
    return c2d_window_line<T, Channels, HasNumber, Windows...>{
        line.in(tile), {table_of(line.box.boxes.windows[Windows::number])...}};
}

#endif
