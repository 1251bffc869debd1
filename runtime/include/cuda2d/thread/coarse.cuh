// Slices whose column moves by one whenever its dividend, which follows j, reaches a multiple of a
// divisor, as in chroma[i / 2][j / 2].

#ifndef C2D_THREAD_COARSE_CUH
#define C2D_THREAD_COARSE_CUH

#include "cuda2d/thread/slice.cuh"

// One pack's share. `origin(e)` is the c2d_source of its element e.
template <class T, int Channels, int Divisor, int Width> struct c2d_coarse_run {
    static_assert(Divisor % Width == 0 || Width % Divisor == 0);
    static constexpr int count = (Width + Divisor - 1) / Divisor;
    using pack = c2d_bytes<Width * Channels * sizeof(T)>;

    c2d_bytes<count * Channels * sizeof(T)> coarse;
    int is_loaded;

    // The elements that come before a wide load can begin.
    static C2D_DEVICE int early_elements(int64_t dividend)
    {
        return dividend < 0 ? (int)-c2d_max_i64(dividend, -Width)
                            : (int)(-dividend & (c2d_min_i32(Divisor, Width) - 1));
    }

    C2D_DEVICE pack spread() const
    {
        pack fine;
        C2D_UNROLL
        for (int k = 0; k < Width * Channels; k++)
            fine.put(k, coarse.template get<T>(k / Channels / Divisor * Channels + k % Channels));
        return fine;
    }

    template <class Offset, class Origin>
    C2D_DEVICE void load_if_plain(const c2d_view &view, const Offset &offset, const Origin &origin)
    {
        const c2d_source first = origin(0);
        is_loaded = early_elements(first.dividend) == 0 &&
                    c2d_sub_i64(origin(Width - 1).col, first.col) == count - 1 &&
                    c2d_is_plain_run<T, Channels, count>(view, first.row, first.col);
        if (is_loaded)
            coarse = c2d_read_run<T, count * Channels>(view.data +
                                                       (int64_t)offset(first.row, first.col));
    }

    // For the first `last` elements.
    template <class Offset, class Origin>
    C2D_DEVICE pack load_anyhow(const c2d_view &view, const Offset &offset, const Origin &origin,
                                int last, c2d_border border, T outside)
    {
        const int64_t row = c2d_border_index(origin(0).row, view.rows, c2d_row_border(border));
        int singles = early_elements(origin(0).dividend);
        const int64_t start = origin(singles).col, end = origin(c2d_max_i32(last - 1, 0)).col;
        if (row >= 0 && singles < last && start >= 0 && end < view.cols &&
            c2d_sub_i64(end, start) == (unsigned)(last - 1 - singles) / Divisor)
            coarse = c2d_read<T, count * Channels>(view, (int64_t)offset(row, start));
        else
            singles = last;
        pack fine = spread();
        C2D_DO_NOT_UNROLL
        for (int e = singles - 1; e >= 0; e--) {
            C2D_UNROLL
            for (int c = Channels - 1; c >= 0; c--)
                fine.push(c2d_read_bordered(view, offset, row, origin(e).col, c, border, outside));
        }
        return fine;
    }
};

template <class T, int Channels, int Divisor, class Place, class Offset, class Source>
C2D_DEVICE auto c2d_load_coarse(const Place &at, const c2d_view &view, const Offset &offset,
                                const Source &source, c2d_border border, T outside)
{
    const auto origins_of = [=, &at](int p) {
        return
            [=, &at](int e) { return source(p * Place::width, at.spots[p].i, at.spots[p].j + e); };
    };
    c2d_coarse_run<T, Channels, Divisor, Place::width> runs[Place::packs] = {};
    C2D_UNROLL
    for (int p = 0; p < Place::packs; p++)
        runs[p].load_if_plain(view, offset, origins_of(p));
    return c2d_finished_by([=, &at, &view] {
        c2d_inputs<T, Channels, Place::packs, Place::width> inputs;
        C2D_UNROLL
        for (int p = 0; p < Place::packs; p++) {
            auto run = runs[p];
            inputs.packs[p] = run.is_loaded ? run.spread()
                                            : run.load_anyhow(view, offset, origins_of(p),
                                                              at.spots[p].last, border, outside);
        }
        return inputs;
    });
}

#endif
