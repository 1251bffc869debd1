// How a team of threads goes along a line of its block's box; see schedule/boxes.cuh.
#ifndef C2D_BLOCK_LINE_WALKS_CUH
#define C2D_BLOCK_LINE_WALKS_CUH

#include "cuda2d/block/runs.cuh"
#include "cuda2d/thread/lines.cuh"

// How many threads a kernel can have on a line: one, any number, or either with code of its own.
// The last is any number, on a line that has layers.
enum c2d_lanes { C2D_ALONE, C2D_TEAMS, C2D_EITHER, C2D_LAYERS };

template <class Boxes> struct c2d_own_box;

// A thread's share of one line. A thread that has none takes the first, with no elements. `Length`
// is 0 unless the code is for that one alone.
template <class Boxes, bool IsAlone, int Length = 0> struct c2d_own_line {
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

    // If not, its totals are those of no terms, for which a spec's loop might never end.
    C2D_DEVICE bool has_results() const { return exists && box.has_results; }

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
        for (const int next = step > 1 ? apart : onward; first < count; first += next)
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

    // As the walks, for a line that may come a piece at a time. If it `Rereads`, the kernel has
    // several of these, and each copies all the pieces again. It then mostly has only one.
    template <bool Rereads = false, class Body, class... Lines>
    C2D_DEVICE void stream(const Body &body, const Lines &...lines) const
    {
        take_pieces</*is_in_order=*/false, Rereads>(body, lines...);
    }

    template <bool Rereads = false, class Body, class... Lines>
    C2D_DEVICE void stream_in_order(const Body &body, const Lines &...lines) const
    {
        take_pieces</*is_in_order=*/true, Rereads>(body, lines...);
    }

    template <bool IsInOrder, bool Rereads, class Body, class... Lines>
    C2D_DEVICE void take_pieces(const Body &body, const Lines &...lines) const
    {
        if (IsAlone || (Rereads && grid.pieces == 1)) {
            walk_piece<IsInOrder>(count(box.lasts), 0, body, lines...);
        } else if constexpr (!IsAlone) {
            walk_pieces<IsInOrder>(Rereads && box.has_walked, body, lines...);
            box.has_walked = true;
        }
    }

    // Each piece is copied while the one before it is walked.
    template <bool IsInOrder, class Body, class... Lines>
    C2D_DEVICE void walk_pieces(bool is_again, const Body &body, const Lines &...lines) const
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
        if (is_again)
            __syncthreads();
        C2D_DO_NOT_UNROLL
        for (int piece = -is_again;; piece++) {
            if (piece >= 0 && (is_shifted(lines.tile) || ...)) {
                (shift(lines.tile, piece), ...);
                __syncthreads();
            }
            if (piece < last)
                (start_next(lines.tile, piece + 1), ...);
            if (piece >= 0)
                walk_piece<IsInOrder>(count(lasts_of(piece)), piece * (int)grid.along.usual.value,
                                      body, in_piece(lines, piece)...);
            if (piece == last)
                return;
            c2d_await_tiles();
        }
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
