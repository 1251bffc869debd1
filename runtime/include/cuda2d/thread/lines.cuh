// What one line of a box has of each tile and number.
#ifndef C2D_THREAD_LINES_CUH
#define C2D_THREAD_LINES_CUH

#include "cuda2d/block/runs.cuh"
#include "cuda2d/thread/place.cuh"

// An element's place in its line. Its two parts stay apart, so that the compiler sees which reads
// the elements of a step have in common.
struct c2d_nth {
    int first, ahead;
};

template <class T, int Channels> C2D_DEVICE auto c2d_element_at(int at)
{
    const T *const scalars = (const T *)(C2D_LAUNCHED_SHARED_MEMORY + at);
    if constexpr (Channels == 1) {
        return *scalars;
    } else {
        c2d_pixel<T, Channels> pixel;
        C2D_UNROLL
        for (int c = 0; c < Channels; c++)
            pixel.channels[c] = scalars[c];
        return pixel;
    }
}

// A block's tile of an array. `start` is in shared memory, and `corner` in the array.
template <class T, int Channels, bool IsTarget> struct c2d_own_tile {
    const c2d_box_tile &plan;
    const c2d_view &view;
    int64_t corner;
    int start;
};

// A step's elements of an input.
template <class T, int Channels, int Step> struct c2d_taken {
    c2d_repeated<T, Channels, Step, 1> elements;

    C2D_DEVICE auto operator[](int nth) const { return elements[nth]; }
    C2D_DEVICE void finish(int) const {}
};

// Those of a target, which are stored when all have been computed.
template <class T, int Channels, int Step> struct c2d_given {
    int at, apart;
    bool is_wide;
    T values[Step * Channels];

    C2D_DEVICE T *operator[](int nth) { return values + nth * Channels; }
    // Another step has stored the first `skipped`, which only happens where none is wide.
    C2D_DEVICE void finish(int skipped) const
    {
        if constexpr (c2d_moves_wide<T, Step * Channels>) {
            if (is_wide)
                return c2d_write_aligned(C2D_LAUNCHED_SHARED_MEMORY + at,
                                         c2d_pack_up<T, Step * Channels>(values));
        }
        C2D_UNROLL
        for (int k = 0; k < Step * Channels; k++)
            if (k / Channels >= skipped)
            ((T *)(C2D_LAUNCHED_SHARED_MEMORY + (at + k / Channels * apart)))[k % Channels] =
                values[k];
    }
};

template <class T, int Channels, bool IsTarget> struct c2d_tile_line {
    c2d_own_tile<T, Channels, IsTarget> tile;
    int at; // of the line's first element, in shared memory

    // The line so many steps along the whole axes.
    C2D_DEVICE c2d_tile_line moved(int64_t first, int64_t second = 0) const
    {
        return {tile, at + (int)first * tile.plan.whole_steps[0] +
                          (int)second * tile.plan.whole_steps[1]};
    }

    C2D_DEVICE auto operator[](c2d_nth nth) const
    {
        return c2d_element_at<T, Channels>(at + (nth.first + nth.ahead) * tile.plan.form.step);
    }

    // For an array that is the same all along the line.
    C2D_DEVICE auto only() const { return c2d_element_at<T, Channels>(at); }
    C2D_DEVICE T *room() const { return (T *)(C2D_LAUNCHED_SHARED_MEMORY + at); }

    // `Step` elements from number `first` on, which lie `apart`.
    template <int Step> C2D_DEVICE auto step(int first, int apart) const
    {
        const int from = at + first * tile.plan.form.step;
        const bool is_wide = Step > 1 && tile.plan.is_wide;
        apart *= tile.plan.form.step;
        if constexpr (IsTarget) {
            return c2d_given<T, Channels, Step>{from, apart, is_wide, {}};
        } else {
            c2d_taken<T, Channels, Step> taken;
            if constexpr (c2d_moves_wide<T, Step * Channels>) {
                if (is_wide) {
                    const auto bytes = c2d_read_aligned<Step * Channels * sizeof(T)>(
                        C2D_LAUNCHED_SHARED_MEMORY + from);
                    C2D_UNROLL
                    for (int k = 0; k < Step * Channels; k++)
                        taken.elements.values[k / Channels].channels[k % Channels] =
                            bytes.template get<T>(k);
                    return taken;
                }
            }
            C2D_UNROLL
            for (int k = 0; k < Step * Channels; k++)
                taken.elements.values[k / Channels].channels[k % Channels] =
                    ((const T *)(C2D_LAUNCHED_SHARED_MEMORY +
                                 (from + k / Channels * apart)))[k % Channels];
            return taken;
        }
    }
};

// One index of a tile that is read at offsets from `Low` on. It grows by `Scale` along a line.
template <int Number, int Low, int Scale> struct c2d_offsets_from {
    static constexpr int number = Number, low = Low, scale = Scale;
};

template <class T, int Channels, bool HasNumber, class... Windows> struct c2d_window_line {
    c2d_tile_line<T, Channels, false> line;
    const int32_t *tables[sizeof...(Windows)];

    // With an offset for each window.
    template <class... Offsets> C2D_DEVICE auto operator()(c2d_nth nth, Offsets... offsets) const
    {
        constexpr bool is_in_window = ((Windows::scale > 0) || ...);
        int at = line.at + (is_in_window ? 0 : (nth.first + nth.ahead) * line.tile.plan.form.step);
        int k = 0, along = 0;
        (((Windows::scale ? along : at) += (tables[k++] + nth.first * Windows::scale)
              [nth.ahead * Windows::scale + (int)offsets - Windows::low]),
         ...);
        at += along;
        return c2d_element_at<T, Channels>(
            HasNumber ? c2d_min_i32(at, line.tile.start / C2D_CHUNK_BYTES * C2D_CHUNK_BYTES +
                                            line.tile.plan.bytes)
                      : at);
    }
};

// An axis or a counter, as a number.
struct c2d_number_line {
    int64_t first;
    int step;

    C2D_DEVICE int64_t operator[](c2d_nth nth) const
    {
        return first + (uint32_t)((nth.first + nth.ahead) * step);
    }
};

#endif
