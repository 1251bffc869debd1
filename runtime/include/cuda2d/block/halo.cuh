// Wide windows. A block copies its tile of an array into shared memory, together with a halo: the
// elements around the tile that the window reaches, as the border gives them.
#ifndef C2D_BLOCK_HALO_CUH
#define C2D_BLOCK_HALO_CUH

#include "cuda2d/element/intervals.h"
#include "cuda2d/thread/around.cuh"
#include "cuda2d/thread/place.cuh"
#include "cuda2d/thread/shared.cuh"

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
            first_unit,
            first_unit - top * units_in_row - left * bytes / 16,
            rows - 1 + halo.down.high,
            halo.right.low,
            cols - 1 + halo.right.high};
}

// Packs that lie one above the other.
template <int Height, int Width> struct c2d_tile_place : c2d_place<Height, Width> {
    int64_t tile_i, tile_j; // the tile's first element
    int down, lane;         // the place's first row in the tile, and its number across
};

// c2d_around for narrow scalars, which takes each from its word, so that neighbours share a load.
// `values` and the rows are aligned to words.
template <class T, int Channels = 1> struct c2d_around_in_words : c2d_around<T, Channels> {
    C2D_DEVICE T operator()(int64_t down, int64_t right, int channel = 0) const
    {
        const int byte = ((int)this->centre + Channels * (int)right + channel) * (int)sizeof(T);
        const char *const row = (const char *)((const T *)this->values + down * this->step);
        return c2d_read_aligned<4>(row + (byte & -4)).template get<T>((byte & 3) / (int)sizeof(T));
    }
};

template <class Around, int Width> struct c2d_tile {
    using T = typename Around::scalar;
    static constexpr int pack = Width * Around::channels;

    const T *line; // the tile's first column, in the place's first row
    int lane, step;

    C2D_DEVICE Around operator[](int e) const
    {
        const T *const row = line + e / Width * step;
        const int in_pack = e % Width * Around::channels;
        return pack * sizeof(T) % 4 ? Around{c2d_near{row, lane * pack + in_pack, step}}
                                    : Around{c2d_near{row + lane * pack, in_pack, step}};
    }
};

// Unit number `unit` of the copy's row `row`, for a tile that may meet the view's edge.
template <class T, int Channels, class Offset>
C2D_DEVICE void c2d_copy_bordered_unit(c2d_slot<16> *slot, const c2d_tile_layout &layout,
                                       const c2d_view &view, const Offset &offset, int64_t row,
                                       int64_t left, int unit, c2d_border border, T outside)
{
    constexpr int scalars = 16 / sizeof(T);
    const int64_t first = left * Channels + unit * scalars;
    row = c2d_border_index(row, view.rows, border);
    if (row >= 0 && first >= 0 && first + scalars <= view.cols * Channels)
        return c2d_start_copy<T>(slot, view, offset(row, left) + unit * 16);
    const int end = (int)c2d_clamp_i64((layout.last_col + 1) * Channels - first, 0, scalars);
    C2D_DO_NOT_UNROLL
    for (int k = (int)c2d_clamp_i64(layout.first_col * Channels - first, 0, end); k < end; k++) {
        const int scalar = unit * scalars + k;
        ((T *)slot)[k] = c2d_read_bordered(view, offset, row, left + scalar / Channels,
                                           scalar % Channels, border, outside);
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
    const int units = across * (int)c2d_min_i64(layout.rows, layout.last_row + 1 - top);
    const int64_t corner = offset(top, left);
    const bool is_inside = top >= 0 && top + layout.rows <= view.rows && left >= 0 &&
                           left * Channels + across * scalars <= view.cols * Channels;
    if (is_inside && (((uintptr_t)view.data + corner) | view.pitch) % 16 == 0) {
        C2D_DO_NOT_UNROLL
        for (int k = (int)threadIdx.x; k < units; k += C2D_THREADS) {
            const int row = c2d_divide(k, layout.units_in_row);
            c2d_start_copy_in_units<16>(slots + k, view.data + corner + row * view.pitch +
                                                       (unsigned)(k - row * across) * 16);
        }
    } else {
        C2D_DO_NOT_UNROLL
        for (int k = (int)threadIdx.x; k < units; k += C2D_THREADS) {
            const int row = c2d_divide(k, layout.units_in_row);
            c2d_copy_bordered_unit<T, Channels>(slots + k, layout, view, offset, top + row, left,
                                                k - row * across, border, outside);
        }
    }
    // The compiler can see these multiples of 16 bytes, and so reads neighbours in wide accesses.
    const uint4 *const line = (const uint4 *)C2D_LAUNCHED_SHARED_MEMORY + layout.tile_unit + at.down * across;
    return c2d_tile<Around, Width>{(const T *)line, at.lane, across * scalars};
}

C2D_DEVICE void c2d_await_tiles()
{
    c2d_await_copies();
    __syncthreads();
}

#endif
