// Reads at constant offsets from [i][j]. A thread holds its packs' whole neighbourhood in
// registers. It loads that as if there were no border, and then mends what lay outside, so that
// a warp with a thread at the edge loses little.
#ifndef C2D_PATCH_CUH
#define C2D_PATCH_CUH

#include "cuda2d/thread/around.cuh"
#include "cuda2d/thread/place.cuh"

// The neighbourhood of `Height` packs that lie one above the other.
template <class T, int Channels, class Reach, int Height, int Width> struct c2d_patch {
    static constexpr int rows = Height + Reach::rows - 1;
    static_assert(rows <= 32, "source_rows has a bit for each");
    static constexpr int cols = Width + Reach::cols - 1;
    // The offset at which whole packs are loaded. 0 keeps them aligned.
    static constexpr int right = Reach::left + Reach::cols - 1;
    static constexpr int anchor = Reach::left > 0 ? Reach::left : right < 0 ? right : 0;
    static constexpr int before = anchor - Reach::left; // columns left of the packs
    static constexpr int64_t element_bytes = Channels * sizeof(T);
    static constexpr int pack_bytes = Width * element_bytes, unit = c2d_bytes<pack_bytes>::unit;

    c2d_bytes<pack_bytes> packs[rows];
    T sides[rows][Reach::cols * Channels];

    static C2D_DEVICE bool is_in_pack(int col) { return col >= before && col < before + Width; }
    static C2D_DEVICE int side_of(int col) { return col < before ? col : col - Width; }

    C2D_DEVICE T get(int row, int col, int c) const
    {
        return is_in_pack(col) ? packs[row].template get<T>((col - before) * Channels + c)
                               : sides[row][side_of(col) * Channels + c];
    }

    // Where the rows start in a view that is not empty. One that is all border has no start.
    struct source_rows {
        const char *starts[rows];
        unsigned present;
    };

    static C2D_DEVICE T fetch(const source_rows &sources, int row, int64_t col, int c,
                              c2d_border border, T outside)
    {
        const bool is_outside =
            (c2d_col_border(border) == C2D_BORDER_NUMBER && col < 0) ||
            (c2d_row_border(border) == C2D_BORDER_NUMBER && !(sources.present >> row & 1));
        return is_outside ? outside : ((const T *)(sources.starts[row] + col * element_bytes))[c];
    }

    C2D_DEVICE void load_sides(const c2d_view &view, const source_rows &sources, int64_t left,
                               c2d_border border, T outside)
    {
        C2D_UNROLL
        for (int col = 0; col < cols; col++) {
            if (is_in_pack(col))
                continue;
            const int64_t source = c2d_border_index(left + col, view.cols, c2d_col_border(border));
            C2D_UNROLL
            for (int k = 0; k < rows * Channels; k++)
                sides[k / Channels][side_of(col) * Channels + k % Channels] =
                    fetch(sources, k / Channels, source, k % Channels, border, outside);
        }
    }

    C2D_DEVICE void fill(T number)
    {
        C2D_UNROLL
        for (int row = 0; row < rows; row++) {
            packs[row] = c2d_pack_of<Width * Channels>(c2d_pixel<T, 1>{{number}});
            C2D_UNROLL
            for (T &side : sides[row])
                side = number;
        }
    }

    // Takes what the memory holds around `pack`, whether or not that is in the same rows.
    C2D_DEVICE void load_blindly(const char *pack, int64_t pitch)
    {
        if constexpr (!c2d_moves_wide<T, Width * Channels>) {
            C2D_UNROLL
            for (int k = 0; k < rows * Width * Channels; k++)
                packs[k / (Width * Channels)].put(
                    k % (Width * Channels),
                    c2d_peek((const T *)(pack + k / (Width * Channels) * pitch) +
                             k % (Width * Channels)));
        } else if (((unsigned)(uintptr_t)pack | (unsigned)pitch) % unit == 0) {
            C2D_UNROLL
            for (int row = 0; row < rows; row++)
                packs[row] = c2d_read_aligned<pack_bytes>(pack + row * pitch);
        } else {
            C2D_UNROLL
            for (int row = 0; row < rows; row++) {
                const unsigned skew = (unsigned)(uintptr_t)(pack + row * pitch) % unit;
                packs[row] = c2d_read_skewed<T, pack_bytes>(pack + row * pitch - skew, skew);
            }
        }
        C2D_UNROLL
        for (int row = 0; row < rows; row++) {
            C2D_UNROLL
            for (int k = 0; k < cols * Channels; k++)
                if (!is_in_pack(k / Channels))
                    sides[row][side_of(k / Channels) * Channels + k % Channels] =
                        (T)c2d_peek((const T *)(pack + row * pitch) + (k - before * Channels));
        }
    }

    // Patches take many registers, so few threads run, too few to hide the memory's latency.
    // The rows 2 to 4 MiB further on are therefore fetched into the cache.
    static C2D_DEVICE void prefetch(const c2d_view &view, int64_t top, int64_t corner)
    {
        const int ahead = (2 << 20) >> (31 - __clz((int)c2d_abs_i64(view.pitch) | 1));
        if (top + rows + ahead <= view.rows_on) {
            C2D_UNROLL
            for (int row = 0; row < Height; row++)
                c2d_prefetch(view.data + corner + (ahead + row) * view.pitch);
        }
    }

    // Reads through the border whatever the spot's elements need and has not been loaded.
    template <class Offset>
    C2D_DEVICE void mend(const c2d_view &view, const Offset &offset, const c2d_pack_spot &spot,
                         bool is_loaded, c2d_border border, T outside)
    {
        const int64_t top = spot.i + Reach::top, pack_left = spot.j + anchor;
        source_rows sources;
        sources.present = ~0U;
        C2D_UNROLL
        for (int row = 0; row < rows; row++)
            sources.starts[row] = c2d_address(view, offset(top + row, 0));
        if (!is_loaded) {
            fill(outside);
            if (view.rows == 0 || view.cols == 0)
                return;
            C2D_UNROLL
            for (int row = 0; row < rows; row++) {
                const int64_t source =
                    c2d_border_index(top + row, view.rows, c2d_row_border(border));
                sources.starts[row] = c2d_address(view, offset(source, 0));
                sources.present ^= (unsigned)(source < 0) << row;
            }
        }
        load_sides(view, sources, pack_left - before, border, outside);

        const int sound_end = is_loaded ? (int)c2d_clamp_i64(view.cols - pack_left, 0, Width) : 0;
        const int end = c2d_min_i32(spot.last + Reach::cols - 1 - before, Width);
        C2D_DO_NOT_UNROLL
        for (int col = c2d_max_i32(spot.first - before, 0);; col++) {
            if (col < sound_end && pack_left + col >= 0)
                col = sound_end;
            if (col >= end)
                break;
            const int64_t source =
                c2d_border_index(pack_left + col, view.cols, c2d_col_border(border));
            C2D_UNROLL
            for (int k = 0; k < rows * Channels; k++)
                packs[k / Channels].replace(
                    col * Channels + k % Channels,
                    fetch(sources, k / Channels, source, k % Channels, border, outside));
        }
    }

    // Whether the patch's rows exist, and the view's memory holds all that a blind load touches.
    static C2D_DEVICE bool has_room(const c2d_view &view, int64_t top, int64_t left, int64_t corner)
    {
        // In bytes, before its first pack, and from its last one on.
        constexpr int64_t margin_before = unit + before * element_bytes;
        constexpr int64_t margin_after = unit + (cols - before) * element_bytes;
        // It goes less far than this beyond a row's ends, which one more row on each side covers.
        constexpr int64_t overrun =
            unit + (cols + (Reach::left < 0 ? -Reach::left : 0)) * element_bytes;
        if ((top > 0) & (top + rows < view.rows) & (left <= view.cols) &
            ((uint64_t)(view.pitch + overrun) > 2 * overrun))
            return true;
        const int64_t to_bottom = (rows - 1) * view.pitch;
        return top >= 0 && top + rows <= view.rows &&
               c2d_holds(view, corner + c2d_min_i64(to_bottom, 0) - margin_before,
                         margin_before + c2d_abs_i64(to_bottom) + margin_after);
    }

    // `spot` is that of the top pack.
    template <class Offset>
    C2D_DEVICE void load(const c2d_view &view, const Offset &offset, const c2d_pack_spot &spot,
                         c2d_border border, T outside)
    {
        const int64_t top = spot.i + Reach::top, left = spot.j + Reach::left;
        const int64_t corner = offset(top, left + before);
        const bool is_loaded = has_room(view, top, left, corner);
        if (is_loaded) {
            load_blindly(view.data + corner, view.pitch);
            prefetch(view, top, corner);
        }
        if (!is_loaded || left < 0 || left + cols > view.cols)
            mend(view, offset, spot, is_loaded, border, outside);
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
template <class T, int Channels, class Reach, class Place, class Offset>
C2D_DEVICE auto c2d_load_patch(const Place &at, const c2d_view &view, const Offset &offset,
                               c2d_border border, T outside)
{
    c2d_patch<T, Channels, Reach, Place::packs, Place::width> patch;
    patch.load(view, offset, at.spots[0], border, outside);
    return patch;
}

#endif
