// Wide windows. A block copies its tile of an array into shared memory, together with a halo: the
// elements around the tile that the window reaches, as the border gives them.
#ifndef C2D_BLOCK_HALO_CUH
#define C2D_BLOCK_HALO_CUH

#include "cuda2d/element/intervals.h"
#include "cuda2d/thread/around.cuh"
#include "cuda2d/thread/shared.cuh"
#include "cuda2d/thread/stack.cuh"

// The offsets at which an array is read.
struct c2d_halo {
    int element_bytes;
    c2d_interval down, right;
};

// Where the copy lies in shared memory, which is counted in units of 16 bytes.
struct c2d_tile_layout {
    int top, left; // of the copy, from the tile's first element
    int rows;
    c2d_divisor units_in_row;
    c2d_divisor cols;                      // from `first_col` on, that the tile's elements read
    int first_unit, tile_unit;             // of the copy, and of the tile's first element
    int64_t last_row, first_col, last_col; // that any element of the domain reads

    int units() const { return rows * (int)units_in_row.value; }
};

// For tiles of `tile_rows` x `tile_cols`, in a domain of `rows` x `cols`.
static inline c2d_tile_layout c2d_lay_out_tile(const c2d_halo &halo, int tile_rows, int tile_cols,
                                               int64_t rows, int64_t cols, int first_unit)
{
    const int bytes = halo.element_bytes;
    const int granule = c2d_max_i32(16 / (bytes & -bytes), 1); // elements that fill whole units
    const int top = (int)halo.down.low, left = (int)halo.right.low & -granule;
    const int units_in_row = (int)c2d_ceil_div((tile_cols + halo.right.high - left) * bytes, 16);
    return {top,
            left,
            tile_rows + (int)halo.down.high - top,
            c2d_make_divisor(units_in_row),
            c2d_make_divisor(tile_cols + halo.right.high - halo.right.low),
            first_unit,
            first_unit - top * units_in_row - left * bytes / 16,
            rows - 1 + halo.down.high,
            halo.right.low,
            cols - 1 + halo.right.high};
}

template <int Height, int Width> struct c2d_tile_place : c2d_stack<Height, Width> {
    int64_t tile_i, tile_j; // the tile's first element
    int down, lane;         // the place's first row in the tile, and its number across

    C2D_DEVICE bool is_idle() const { return this->spots[0].last_stored <= 0; }
};

// One element's neighbours in a tile. A row's address is worked out from its number alone, so that
// the compiler sees when two elements of a place read the same value.
template <class T, int Channels = 1> struct c2d_around_in_tile {
    using scalar = T;
    static constexpr int channels = Channels;
    const T *line;
    int row, centre, step; // [i][j] is line[row * step + centre]

    C2D_DEVICE const T *row_at(int64_t down) const { return line + (row + (int)down) * step; }
    C2D_DEVICE T operator()(int64_t down, int64_t right, int channel = 0) const
    {
        return row_at(down)[centre + Channels * (int)right + channel];
    }
};

// The same for narrow scalars, which takes each from its word, so that neighbours share a load.
// `line` and the rows are aligned to words.
template <class T, int Channels = 1> struct c2d_around_in_words : c2d_around_in_tile<T, Channels> {
    C2D_DEVICE T operator()(int64_t down, int64_t right, int channel = 0) const
    {
        const int byte = (this->centre + Channels * (int)right + channel) * (int)sizeof(T);
        return c2d_read_aligned<4>((const char *)this->row_at(down) + (byte & -4))
            .template get<T>((byte & 3) / (int)sizeof(T));
    }
};

template <class Around, int Width> struct c2d_tile {
    using T = typename Around::scalar;
    static constexpr int pack = Width * Around::channels;
    const T *line; // the tile's first column, in the place's first row
    int lane, step;

    C2D_DEVICE Around operator[](int e) const
    {
        const int in_pack = e % Width * Around::channels;
        const bool is_in_whole_words = pack * sizeof(T) % 4 == 0;
        Around around;
        around.line = is_in_whole_words ? line + lane * pack : line;
        around.centre = is_in_whole_words ? in_pack : lane * pack + in_pack;
        around.row = e / Width;
        around.step = step;
        return around;
    }
};

template <class Around, int Height, int Width>
C2D_DEVICE auto c2d_tile_at(const c2d_tile_place<Height, Width> &at, const c2d_tile_layout &layout)
{
    using T = typename Around::scalar;
    const int across = (int)layout.units_in_row.value;
    // The compiler can see these multiples of 16 bytes, and so reads neighbours in wide accesses.
    const uint4 *const line =
        (const uint4 *)C2D_LAUNCHED_SHARED_MEMORY + layout.tile_unit + at.down * across;
    return c2d_tile<Around, Width>{(const T *)line, at.lane, across * (16 / (int)sizeof(T))};
}

// The part of a copy that lies wholly in the view, in aligned units.
struct c2d_inner_part {
    int first_row, rows;
    int first_unit, units; // in each of those
};

// The threads cover as many whole rows as they can, and each goes down its column of units. That
// leaves a few idle, but takes far fewer instructions than dealing out all units in turn.
C2D_DEVICE void c2d_copy_inner_part(c2d_slot<16> *slots, const c2d_tile_layout &layout,
                                    c2d_inner_part inner, const char *corner, int64_t pitch)
{
    const int across = (int)layout.units_in_row.value;
    const int rows_at_once = c2d_max_i32(c2d_divide((int)blockDim.x, layout.units_in_row), 1);
    const int down = c2d_divide((int)threadIdx.x, layout.units_in_row);
    if (down >= rows_at_once)
        return;
    C2D_DO_NOT_UNROLL
    for (int k = (int)threadIdx.x - down * across; k < inner.units; k += (int)blockDim.x) {
        const int row = inner.first_row + down, unit = inner.first_unit + k;
        const char *source = corner + row * pitch + (unsigned)unit * 16;
        auto *slot =
            (c2d_slot<16> *)c2d_shared_address_in_a_register((char *)(slots + row * across + unit));
        C2D_DO_NOT_UNROLL
        for (int left = inner.rows - down; left > 0; left -= rows_at_once) {
            c2d_start_unit_copy</*through_cache=*/true>(slot, source);
            slot += rows_at_once * across;
            source += rows_at_once * pitch;
        }
    }
}

// A row's scalars are needed from `first` to `end`, and lie in the view from `start` to `stop`.
struct c2d_copied_row {
    int first, start, stop, end;
};

// The units around the inner part. They are taken whole, as if rows had no ends.
template <class T, class Offset>
C2D_DEVICE void c2d_copy_outer_part(c2d_slot<16> *slots, const c2d_tile_layout &layout, int rows,
                                    c2d_inner_part inner, c2d_copied_row line, const c2d_view &view,
                                    const Offset &offset, int64_t top, int64_t left,
                                    c2d_border border, T outside)
{
    constexpr int scalars = 16 / sizeof(T);
    const int across = (int)layout.units_in_row.value;
    const int in_outer_rows = (rows - inner.rows) * across;
    const bool has_split_units = inner.first_unit * scalars > line.start ||
                                 (inner.first_unit + inner.units) * scalars < line.stop;
    const int count = in_outer_rows + (has_split_units ? 2 * inner.rows : 0);
    C2D_DO_NOT_UNROLL
    for (int k = (int)threadIdx.x; k < count; k += (int)blockDim.x) {
        int down = c2d_divide(k, layout.units_in_row), unit = k - down * across;
        down += down < inner.first_row ? 0 : inner.rows;
        if (const int beside = k - in_outer_rows; beside >= 0) {
            down = inner.first_row + beside / 2;
            unit = inner.first_unit + (beside % 2 ? inner.units : -1);
        }
        const int64_t row = c2d_border_index(top + down, view.rows, c2d_row_border(border));
        c2d_slot<16> *const slot = slots + (down * across + unit);
        if (row < 0)
            slot->bytes = c2d_pack_of<scalars>(c2d_pixel<T, 1>{{outside}});
        else if ((unit + 1) * scalars > line.start && unit * scalars < line.stop)
            c2d_start_copy<T>(slot, view, offset(row, left) + unit * 16,
                              unit >= inner.first_unit && unit < inner.first_unit + inner.units);
    }
}

// Gives the columns that lie outside the view their values.
template <class T, int Channels, class Offset>
C2D_DEVICE void c2d_mend_columns(c2d_slot<16> *slots, const c2d_tile_layout &layout, int rows,
                                 c2d_copied_row line, const c2d_view &view, const Offset &offset,
                                 int64_t top, int64_t left, c2d_border border, T outside)
{
    constexpr int scalars = 16 / sizeof(T);
    const auto [first, start, stop, end] = line;
    const int across = (int)layout.units_in_row.value, missing = end - first - (stop - start);
    if (!missing)
        return;
    const bool has_filled_rows = (top < 0 || top + rows > view.rows) &&
                                 (c2d_row_border(border) == C2D_BORDER_NUMBER || !view.rows);
    // Otherwise no unit that is on its way holds any of the missing scalars.
    if (has_filled_rows || (start > first && start % scalars) || (stop < end && stop % scalars))
        c2d_await_tiles();
    C2D_DO_NOT_UNROLL
    for (int k = (int)threadIdx.x; k < rows * missing; k += (int)blockDim.x) {
        const int down = (int)((unsigned)k / (unsigned)missing), nth = first + k - down * missing;
        const int scalar = nth < start ? nth : nth - start + stop;
        T *const target = (T *)(slots + down * across) + scalar;
        const int64_t row = c2d_border_index(top + down, view.rows, c2d_row_border(border));
        const int64_t col =
            c2d_border_index(left + scalar / Channels, view.cols, c2d_col_border(border));
        if ((row | col) < 0)
            *target = outside;
        else
            c2d_start_scalar_copy(target,
                                  (const T *)(view.data + offset(row, col)) + scalar % Channels);
    }
}

// Starts the copy. It can be read after c2d_await_tiles.
template <class Around, int Height, int Width, class Offset>
C2D_DEVICE auto c2d_copy_tile(const c2d_tile_place<Height, Width> &at, const c2d_view &view,
                              const Offset &offset, const c2d_tile_layout &layout,
                              c2d_border border, typename Around::scalar outside)
{
    using T = typename Around::scalar;
    constexpr int Channels = Around::channels, scalars = 16 / sizeof(T);
    c2d_slot<16> *const slots = (c2d_slot<16> *)C2D_LAUNCHED_SHARED_MEMORY + layout.first_unit;
    const int64_t top = at.tile_i + layout.top, left = at.tile_j + layout.left;
    const int across = (int)layout.units_in_row.value;
    const int rows = (int)c2d_min_i64(layout.rows, layout.last_row + 1 - top);
    const char *const corner = c2d_address(view, offset(top, left));
    const bool is_aligned = ((uintptr_t)corner | view.pitch) % 16 == 0;
    const bool has_all_rows = top >= 0 && top + rows <= view.rows;
    const bool has_all_cols =
        left >= 0 && left * Channels + across * scalars <= view.cols * Channels;

    c2d_inner_part inner = {0, rows, 0, across};
    c2d_copied_row line = {0, 0, across * scalars, across * scalars};
    if (!has_all_rows) {
        inner.first_row = c2d_min_i32((int)-c2d_min_i64(top, 0), rows);
        inner.rows = (int)c2d_clamp_i64(view.rows - top, inner.first_row, rows) - inner.first_row;
    }
    if (!has_all_cols) {
        const auto scalar_at = [&](int64_t col) {
            return (int)c2d_clamp_i64((col - left) * Channels, 0, across * scalars);
        };
        const int view_start = scalar_at(0), view_stop = scalar_at(view.cols);
        line.first = scalar_at(layout.first_col);
        line.end = c2d_max_i32(scalar_at(layout.last_col + 1), line.first);
        line.start = c2d_clamp_i32(view_start, line.first, line.end);
        line.stop = c2d_clamp_i32(view_stop, line.start, line.end);
        inner.first_unit = (int)((unsigned)(view_start + scalars - 1) / scalars);
        inner.units = (int)((unsigned)view_stop / scalars) - inner.first_unit;
    }
    if (!is_aligned || inner.units <= 0)
        inner.rows = 0;
    c2d_copy_inner_part(slots, layout, inner, corner, view.pitch);
    if (!is_aligned || !has_all_rows || !has_all_cols) {
        c2d_copy_outer_part(slots, layout, rows, inner, line, view, offset, top, left, border,
                            outside);
        c2d_mend_columns<T, Channels>(slots, layout, rows, line, view, offset, top, left, border,
                                      outside);
    }
    return c2d_tile_at<Around>(at, layout);
}

#endif
