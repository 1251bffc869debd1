// Reads at constant offsets from [i][j]. A thread holds its packs' whole neighbourhood in
// registers, and only threads whose neighbourhood crosses an edge look at the border.
#ifndef C2D_PATCH_CUH
#define C2D_PATCH_CUH

#include "place.cuh"

// The least and greatest offsets that are read.
template <int Top, int Bottom, int Left, int Right> struct c2d_offsets_read {
    static constexpr int top = Top, left = Left;
    static constexpr int rows = Bottom - Top + 1, cols = Right - Left + 1;
    // The offset at which whole packs are loaded. 0 keeps them aligned.
    static constexpr int anchor = Left > 0 ? Left : Right < 0 ? Right : 0;
};

// One element's neighbours, as an element function takes them.
template <class T, int Channels, class Reach> struct c2d_neighbours {
    static constexpr int step = Reach::cols * Channels;
    T values[Reach::rows * step];

    C2D_DEVICE operator c2d_near() const
    {
        return {values, -Reach::top * (int64_t)step - Reach::left * (int64_t)Channels, step};
    }
};

// The neighbourhood of `Height` packs that lie one above the other.
template <class T, int Channels, class Reach, int Height, int Width> struct c2d_patch {
    static constexpr int rows = Height + Reach::rows - 1;
    static constexpr int cols = Width + Reach::cols - 1;
    static constexpr int before = Reach::anchor - Reach::left; // columns left of the packs
    static constexpr int64_t element_bytes = Channels * sizeof(T);

    c2d_bytes<Width * element_bytes> packs[rows];
    T sides[rows][Reach::cols * Channels];

    static C2D_DEVICE bool is_in_pack(int col) { return col >= before && col < before + Width; }
    static C2D_DEVICE int side_of(int col) { return col < before ? col : col - Width; }

    C2D_DEVICE T get(int row, int col, int c) const
    {
        return is_in_pack(col) ? packs[row].template get<T>((col - before) * Channels + c)
                               : sides[row][side_of(col) * Channels + c];
    }

    // Where the rows start, as offsets in the view. A row that is all border has none.
    struct source_rows {
        int64_t offsets[rows];
        unsigned absent;
    };

    static C2D_DEVICE T fetch(const c2d_view &view, const source_rows &sources, int row,
                              int64_t col, int c, T number)
    {
        const bool is_present = col >= 0 && !(sources.absent >> row & 1);
        return is_present ? ((const T *)(view.data + sources.offsets[row] + col * element_bytes))[c]
                          : number;
    }

    C2D_DEVICE void load_sides(const c2d_view &view, const source_rows &sources, int64_t left,
                               c2d_border border, T number)
    {
        C2D_UNROLL
        for (int col = 0; col < cols; col++) {
            if (is_in_pack(col))
                continue;
            const int64_t source = c2d_border_index(left + col, view.cols, border);
            C2D_UNROLL
            for (int k = 0; k < rows * Channels; k++)
                sides[k / Channels][side_of(col) * Channels + k % Channels] =
                    fetch(view, sources, k / Channels, source, k % Channels, number);
        }
    }

    C2D_DEVICE void load_interior(const char *pack, int64_t pitch)
    {
        C2D_UNROLL
        for (int row = 0; row < rows; row++) {
            packs[row] = c2d_read_aligned<Width * element_bytes>(pack + row * pitch);
            C2D_UNROLL
            for (int k = 0; k < cols * Channels; k++)
                if (!is_in_pack(k / Channels))
                    sides[row][side_of(k / Channels) * Channels + k % Channels] =
                        ((const T *)(pack + row * pitch))[k - before * Channels];
        }
    }

    // Puts the border into one column of the packs.
    C2D_DEVICE void mend(const c2d_view &view, const source_rows &sources, int col, int64_t source,
                         T number)
    {
        C2D_UNROLL
        for (int row = 0; row < rows; row++) {
            c2d_pixel<T, Channels> pixel;
            C2D_UNROLL
            for (int c = 0; c < Channels; c++)
                pixel.channels[c] = fetch(view, sources, row, source, c, number);
            const auto before_mending = packs[row];
            packs[row].take_from(col * (int)element_bytes, c2d_pack_of<Width>(pixel));
            packs[row].take_from((col + 1) * (int)element_bytes, before_mending);
        }
    }

    C2D_DEVICE void load(const c2d_view &view, const c2d_pack_spot &spot, c2d_border border,
                         T number)
    {
        const int64_t top = spot.i + Reach::top, left = spot.j + Reach::left;
        const int64_t pack_left = left + before;
        if constexpr (c2d_moves_wide<T, Width * Channels>) {
            const int64_t corner = top * view.pitch + pack_left * element_bytes;
            const unsigned alignment =
                ((unsigned)(uintptr_t)view.data + (unsigned)corner) | (unsigned)view.pitch;
            if (top >= 0 && top + rows <= view.rows && left >= 0 && left + cols <= view.cols &&
                alignment % packs[0].unit == 0) {
                load_interior(view.data + corner, view.pitch);
                return;
            }
        }
        source_rows sources;
        sources.absent = 0;
        C2D_UNROLL
        for (int row = 0; row < rows; row++) {
            const int64_t source = c2d_border_index(top + row, view.rows, border);
            sources.offsets[row] = source * view.pitch;
            sources.absent |= (unsigned)(source < 0) << row;
            packs[row] = c2d_read<T, Width * Channels>(view, sources.offsets[row] +
                                                                 pack_left * element_bytes);
        }
        load_sides(view, sources, left, border, number);

        // Only the columns that elements in the row depend on need to be right.
        const int first = c2d_max_i32(spot.first - before, 0);
        const int last = c2d_min_i32(spot.last + Reach::cols - 1 - before, Width);
        const bool starts_inside = !sources.absent && pack_left + first >= 0;
        const int sound = starts_inside ? (int)c2d_clamp_i64(view.cols - pack_left, 0, Width) : 0;
        C2D_DO_NOT_UNROLL
        for (int col = c2d_max_i32(first, sound); col < last; col++)
            mend(view, sources, col, c2d_border_index(pack_left + col, view.cols, border), number);
    }

    C2D_DEVICE c2d_neighbours<T, Channels, Reach> operator[](int e) const
    {
        c2d_neighbours<T, Channels, Reach> near;
        C2D_UNROLL
        for (int k = 0; k < Reach::rows * near.step; k++)
            near.values[k] =
                get(e / Width + k / near.step, e % Width + k % near.step / Channels, k % Channels);
        return near;
    }
};

// The place's packs must lie one above the other, as c2d_stacks and a single pack do.
template <class T, int Channels, class Reach, class Place>
C2D_DEVICE auto c2d_load_patch(const Place &at, const c2d_view &view, c2d_border border, T number)
{
    c2d_patch<T, Channels, Reach, Place::packs, Place::width> patch;
    patch.load(view, at.spots[0], border, number);
    return patch;
}

#endif
