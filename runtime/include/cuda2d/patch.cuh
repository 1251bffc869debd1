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
        unsigned present;
    };

    static C2D_DEVICE T fetch(const c2d_view &view, const source_rows &sources, int row,
                              int64_t col, int c, T number)
    {
        const bool is_present = col >= 0 && sources.present >> row & 1;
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

    C2D_DEVICE void load(const c2d_view &view, int64_t top, int64_t left, c2d_border border,
                         T number)
    {
        const int64_t pack_left = left + before;
        const bool has_rows = top >= 0 && top + rows <= view.rows;
        if constexpr (c2d_moves_wide<T, Width * Channels>) {
            const int64_t corner = top * view.pitch + pack_left * element_bytes;
            const unsigned alignment =
                ((unsigned)(uintptr_t)view.data + (unsigned)corner) | (unsigned)view.pitch;
            if (has_rows && left >= 0 && left + cols <= view.cols &&
                alignment % packs[0].unit == 0) {
                load_interior(view.data + corner, view.pitch);
                // Patches take many registers, so few threads run, too few to hide the memory's
                // latency. The rows 2 to 4 MiB further on are therefore fetched into the cache.
                const int ahead = (2 << 20) >> (31 - __clz((int)view.pitch | 1));
                if (top + rows + ahead <= view.rows) {
                    C2D_UNROLL
                    for (int row = 0; row < Height; row++)
                        c2d_prefetch(view.data + corner + (ahead + row) * view.pitch);
                }
                return;
            }
        }
        source_rows sources;
        if (has_rows && pack_left >= 0 && pack_left + Width <= view.cols) {
            sources.present = ~0U;
            C2D_UNROLL
            for (int row = 0; row < rows; row++) {
                sources.offsets[row] = (top + row) * view.pitch;
                packs[row] = c2d_read<T, Width * Channels>(view, sources.offsets[row] +
                                                                     pack_left * element_bytes);
            }
            load_sides(view, sources, left, border, number);
            return;
        }

        sources.present = 0;
        C2D_UNROLL
        for (int row = 0; row < rows; row++) {
            const int64_t source = c2d_border_index(top + row, view.rows, border);
            sources.offsets[row] = source * view.pitch;
            sources.present |= (unsigned)(source >= 0) << row;
            packs[row] = {};
        }
        C2D_DO_NOT_UNROLL
        for (int col = Width - 1; col >= 0; col--) {
            const int64_t source = c2d_border_index(pack_left + col, view.cols, border);
            C2D_UNROLL
            for (int k = rows * Channels - 1; k >= 0; k--)
                packs[k / Channels].push(
                    fetch(view, sources, k / Channels, source, k % Channels, number));
        }
        load_sides(view, sources, left, border, number);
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
    patch.load(view, at.i(0) + Reach::top, at.j(0) + Reach::left, border, number);
    return patch;
}

#endif
