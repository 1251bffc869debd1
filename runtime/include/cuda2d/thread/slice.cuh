// Reads whose row is the same for a whole pack, and whose column moves evenly with j, as in
// x[i][j + D], a[2 * i][2 * j + 1] or chroma[i / 2][j / 2]. A pack's share of the array comes in
// wide loads, unless it meets an edge or its column jumps, as a remainder does.
//
// A load comes in two steps. The first starts the usual accesses, and its finish() makes all others
// and gives the values. So a kernel can have all of its slices on their way before it waits for
// one.
//
// `source(nth, i, j)` says where the place's element `nth`, which is [i][j], reads.
#ifndef C2D_THREAD_SLICE_CUH
#define C2D_THREAD_SLICE_CUH

#include "cuda2d/thread/around.cuh"
#include "cuda2d/thread/place.cuh"

struct c2d_source {
    int64_t row, col;
    int64_t dividend = 0; // of the column, for c2d_load_coarse
};

template <class Finish> struct c2d_loading {
    Finish finish;
};
template <class Finish> C2D_DEVICE c2d_loading<Finish> c2d_finished_by(const Finish &finish)
{
    return {finish};
}

// The usual case, which takes few tests: `Count` aligned elements from [row][start], which lie in
// the view together with `before` and `after` more.
template <class T, int Channels, int Count>
C2D_DEVICE bool c2d_is_plain_run(const c2d_view &view, int64_t row, int64_t start, int before = 0,
                                 int after = 0)
{
    constexpr unsigned element_bytes = Channels * sizeof(T);
    constexpr unsigned unit =
        c2d_moves_wide<T, Count * Channels> ? c2d_bytes<Count * element_bytes>::unit : 1;
    const unsigned low_bits =
        (unsigned)(uintptr_t)view.data | (unsigned)view.pitch | (unsigned)start * element_bytes;
    return (low_bits % unit == 0) & ((uint64_t)row < (uint64_t)view.rows) & (start >= before) &
           (start <= view.cols - (Count + after));
}

template <class T, int Count> C2D_DEVICE auto c2d_read_run(const char *first)
{
    if constexpr (c2d_moves_wide<T, Count>) {
        return c2d_read_aligned<Count * sizeof(T)>(first);
    } else {
        c2d_bytes<Count * sizeof(T)> run;
        C2D_UNROLL
        for (int k = 0; k < Count; k++)
            run.put(k, c2d_peek((const T *)first + k));
        return run;
    }
}

template <class T, int Channels, int Scale, class Reach, int Packs, int Width> struct c2d_slices {
    static constexpr int stride = Scale < 0 ? -Scale : Scale;
    static constexpr int run = Width * stride; // elements that are loaded together
    static constexpr int extras = Reach::cols > stride ? Reach::cols - stride : 0;
    // The extras that come before the run. It starts at the origin if it can, where it is aligned.
    static constexpr int before = Reach::left > 0         ? 0
                                  : -Reach::left < extras ? -Reach::left
                                                          : extras;

    struct line {
        c2d_bytes<run * Channels * sizeof(T)> wide;
        T sides[extras * Channels + 1];
        int is_loaded; // a bool would be kept in a byte, and tested again
    } lines[Packs][Reach::rows];

    // How many scalars after the run's start one of the sides lies.
    static C2D_DEVICE int place_of_side(int k)
    {
        return k + (k < before * Channels ? -before : run - before) * Channels;
    }

    // An element's turn in the order of memory, and the other way round.
    static C2D_DEVICE int turn_of(int e) { return Scale > 0 ? e : Width - 1 - e; }

    C2D_DEVICE T get(int e, int row, int col, int c) const
    {
        const line &own = lines[e / Width][row];
        const int at = turn_of(e % Width) * stride + col;
        return at >= before && at < before + run
                   ? own.wide.template get<T>((at - before) * Channels + c)
                   : own.sides[(at < before ? at : at - run) * Channels + c];
    }

    C2D_DEVICE auto operator[](int e) const
    {
        if constexpr (Reach::rows * Reach::cols > 1) {
            c2d_neighbours<T, Channels, Reach> near;
            C2D_UNROLL
            for (int k = 0; k < Reach::rows * near.step; k++)
                near.values[k] = get(e, k / near.step, k % near.step / Channels, k % Channels);
            return near;
        } else if constexpr (Channels > 1) {
            c2d_pixel<T, Channels> pixel;
            C2D_UNROLL
            for (int c = 0; c < Channels; c++)
                pixel.channels[c] = get(e, 0, 0, c);
            return pixel;
        } else {
            return get(e, 0, 0, 0);
        }
    }

    // A line's row, and the columns of its first and last elements' runs.
    struct extent {
        int64_t row, start, end;
        C2D_DEVICE bool is_even() const { return c2d_sub_i64(end, start) == run - stride; }
    };

    // Calls visit(line, spot, extent, column), where `column(turn)` is where that element's share
    // of the run starts.
    template <class Place, class Source, class Visit>
    C2D_DEVICE void for_each_line(const Place &at, const Source &source, const Visit &visit)
    {
        C2D_UNROLL
        for (int k = 0; k < Packs * Reach::rows; k++) {
            const int p = k / Reach::rows, r = k % Reach::rows;
            const c2d_pack_spot &spot = at.spots[p];
            const auto origin = [&](int e) { return source(p * Width, spot.i, spot.j + e); };
            const auto column = [&](int turn) {
                return c2d_add_i64(origin(turn_of(turn)).col, Reach::left + before);
            };
            visit(lines[p][r], spot,
                  extent{c2d_add_i64(origin(0).row, Reach::top + r), column(0), column(Width - 1)},
                  column);
        }
    }

    template <class Offset>
    static C2D_DEVICE void load_if_plain(line &line, const c2d_view &view, const Offset &offset,
                                         extent from)
    {
        line.is_loaded = from.is_even() & c2d_is_plain_run<T, Channels, run>(
                                              view, from.row, from.start, before, extras - before);
        if (line.is_loaded) {
            const char *const first = view.data + (int64_t)offset(from.row, from.start);
            line.wide = c2d_read_run<T, run * Channels>(first);
            C2D_UNROLL
            for (int k = 0; k < extras * Channels; k++)
                line.sides[k] = (T)c2d_peek((const T *)first + place_of_side(k));
        }
    }

    template <class Offset, class Column>
    static C2D_DEVICE void load_anyhow(line &line, const c2d_view &view, const Offset &offset,
                                       const c2d_pack_spot &spot, extent from, const Column &column,
                                       c2d_border border, T outside)
    {
        const bool is_even = from.is_even();
        const bool has_wrapped = c2d_col_border(border) == C2D_BORDER_WRAP && is_even &&
                                 view.cols > 0 && (from.start >= view.cols || from.start <= -run);
        const int64_t start =
            has_wrapped ? c2d_border_index(from.start, view.cols, C2D_BORDER_WRAP) : from.start;
        const int64_t end = has_wrapped ? start + (run - stride) : from.end;

        // Of the run, only what the row's own elements read need lie inside.
        const int idle_before = Scale > 0 ? spot.first : Width - spot.last;
        const int idle_after = Scale > 0 ? Width - spot.last : spot.first;
        const int first_read = idle_before * stride - before;
        const int last_read = Reach::cols - 1 - before - idle_after * stride; // from `end`
        const uint64_t lowest =
            (uint64_t)start + (uint64_t)(before ? c2d_max_i32(first_read, 0) : first_read);
        const uint64_t highest =
            (uint64_t)end + (uint64_t)(extras ? c2d_min_i32(last_read, stride - 1) : last_read);
        const int64_t row = c2d_border_index(from.row, view.rows, c2d_row_border(border));
        if (row >= 0 && is_even && lowest < (uint64_t)view.cols && highest < (uint64_t)view.cols) {
            line.wide = c2d_read<T, run * Channels>(view, (int64_t)offset(row, start));
        } else {
            const bool is_beside =
                is_even && start < INT64_MAX - run && (start >= view.cols || start <= -run);
            const bool is_all_border =
                row < 0 || (is_beside && c2d_col_border(border) == C2D_BORDER_NUMBER);
            if (is_all_border)
                line.wide = c2d_pack_of<run * Channels>(c2d_pixel<T, 1>{{outside}});
            C2D_DO_NOT_UNROLL
            for (int k = is_all_border ? -1 : run - 1; k >= 0; k--) {
                const int64_t col = c2d_add_i64(column(k / stride), k % stride);
                C2D_UNROLL
                for (int c = Channels - 1; c >= 0; c--)
                    line.wide.push(c2d_read_bordered(view, offset, row, col, c, border, outside));
            }
        }
        C2D_UNROLL
        for (int k = 0; k < extras * Channels; k++) {
            const int side = k / Channels - before;
            const int64_t col =
                side < 0 ? c2d_add_i64(start, side) : c2d_add_i64(end, stride + side);
            line.sides[k] =
                c2d_read_bordered(view, offset, row, col, k % Channels, border, outside);
        }
    }
};

// The column moves by `Scale` from one j to the next.
template <class T, int Channels, int Scale,
          class Reach = c2d_within<c2d_down<0, 0>, c2d_right<0, 0>>, class Place, class Offset,
          class Source>
C2D_DEVICE auto c2d_load_slice(const Place &at, const c2d_view &view, const Offset &offset,
                               const Source &source, c2d_border border, T outside)
{
    using Slices = c2d_slices<T, Channels, Scale, Reach, Place::packs, Place::width>;
    Slices plain = {};
    plain.for_each_line(at, source,
                        [&](auto &line, const c2d_pack_spot &, auto from, const auto &) {
                            Slices::load_if_plain(line, view, offset, from);
                        });
    return c2d_finished_by([=, &at, &view] {
        Slices all = plain;
        all.for_each_line(
            at, source, [&](auto &line, const c2d_pack_spot &spot, auto from, const auto &column) {
                if (!line.is_loaded && spot.last > spot.first)
                    Slices::load_anyhow(line, view, offset, spot, from, column, border, outside);
            });
        return all;
    });
}

#endif
