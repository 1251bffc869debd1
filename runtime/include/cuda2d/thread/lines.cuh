// What one line of a box has of each tile and number.
#ifndef C2D_THREAD_LINES_CUH
#define C2D_THREAD_LINES_CUH

#include "cuda2d/call/boxes.h"
#include "cuda2d/thread/place.cuh"
#include "cuda2d/thread/shared.cuh"

// An element's place in its line. Its two parts stay apart, so that the compiler sees which reads
// the elements of a step have in common.
struct c2d_nth {
    int first, ahead;
};

template <class T, int Channels> C2D_DEVICE auto c2d_element_at(int at)
{
    const T *const scalars = (const T *)c2d_shared_at(at);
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
    int first; // from there to the box's first element

    using Scalar = T;
};

// A step's elements of an input.
template <class Elements> struct c2d_taken : Elements {
    C2D_DEVICE void finish(int) const {}
};

// Those of a target, which are stored when all have been computed.
template <class T, int Channels, int Step> struct c2d_given {
    int at, apart;
    bool is_wide;
    T values[Step * Channels];

    C2D_DEVICE T *operator[](int nth) { return values + nth * Channels; }
    // The first `skipped` are left out, which only happens where none is wide.
    C2D_DEVICE void finish(int skipped) const
    {
        if constexpr (c2d_moves_wide<T, Step * Channels>) {
            if (is_wide)
                return c2d_write_aligned(c2d_shared_at(at),
                                         c2d_pack_up<T, Step * Channels>(values));
        }
        int next = at;
        C2D_UNROLL
        for (int nth = 0; nth < Step;
             nth++, next = (int)c2d_in_a_register((uint32_t)(next + apart))) {
            C2D_UNROLL
            for (int c = 0; c < Channels; c++)
                if (nth >= skipped)
                    ((T *)c2d_shared_at(next))[c] = values[nth * Channels + c];
        }
    }
};

template <class T, int Channels, bool IsTarget> struct c2d_tile_line {
    static constexpr bool is_input = !IsTarget;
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
    C2D_DEVICE T *room() const { return (T *)c2d_shared_at(at); }

    C2D_DEVICE bool may_be_wide() const { return IsTarget || tile.plan.is_wide; }

    // `Step` elements from number `first` on, which lie `apart`. Only a whole step can be wide.
    template <int Step, bool IsWide, bool IsWhole> C2D_DEVICE auto step(int first, int apart) const
    {
        constexpr int bytes = Channels * sizeof(T);
        if constexpr (IsTarget) {
            return c2d_given<T, Channels, Step>{at + first * tile.plan.form.step,
                                                apart * tile.plan.form.step,
                                                IsWhole && tile.plan.is_wide,
                                                {}};
        } else if constexpr (IsWide && c2d_moves_wide<T, Step * Channels>) {
            return c2d_taken<c2d_inputs<T, Channels, 1, Step>>{
                {{c2d_read_aligned<Step * bytes>(c2d_shared_at(at + first * bytes))}}};
        } else {
            const int from = at + first * tile.plan.form.step;
            c2d_taken<c2d_repeated<T, Channels, Step, 1>> taken;
            C2D_UNROLL
            for (int k = 0; k < Step * Channels; k++)
                taken.values[k / Channels].channels[k % Channels] = ((const T *)c2d_shared_at(
                    from + k / Channels * (apart * tile.plan.form.step)))[k % Channels];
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
        (((Windows::scale ? along : at) +=
          (tables[k++] +
           nth.first * Windows::scale)[nth.ahead * Windows::scale + (int)offsets - Windows::low]),
         ...);
        at += along;
        return c2d_element_at<T, Channels>(
            HasNumber ? c2d_min_i32(at, (line.tile.start & -C2D_CHUNK_BYTES) + line.tile.plan.bytes)
                      : at);
    }
};

// The address of a scalar through the border, in a plane that exists, or 0 for the border's number.
template <class T, int Channels = 1>
C2D_DEVICE int64_t c2d_find(const c2d_view &view, int64_t plane, int64_t row, int64_t col,
                            c2d_border border, int channel = 0)
{
    __builtin_assume(view.rows > 0 && view.cols > 0);
    row = c2d_border_index(row, view.rows, c2d_row_border(border));
    col = c2d_border_index(col, view.cols, c2d_col_border(border));
    return (row | col) < 0
               ? 0
               : c2d_hidden((intptr_t)view.data + plane * view.plane_pitch + row * view.pitch +
                            (col * Channels + channel) * (int)sizeof(T));
}

// The scalar of a line's element, given that of its first.
template <class T> C2D_DEVICE T c2d_follow(int64_t address, c2d_nth nth, int64_t stride)
{
    int64_t own = address;
#ifdef __CUDA_ARCH__ // nvcc would multiply in 64 bits, which takes five instructions
    asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(own) : "r"(nth.first + nth.ahead), "r"((int)stride));
#else
    own += (nth.first + nth.ahead) * stride;
#endif
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a nest's variables are numbers
    return *(const T *)c2d_global((char *)own);
}

template <class T> C2D_DEVICE T c2d_follow(int64_t address, c2d_nth nth, int64_t stride, T outside)
{
    return address ? c2d_follow<T>(address, nth, stride) : outside;
}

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
