// For foo.cu from cuda2dgen 0.1, whose kernels left their pitch arithmetic to the runtime.
#ifndef C2D_COMPAT_GPU_CUH
#define C2D_COMPAT_GPU_CUH

#include "cuda2d/schedule/bundles.cuh"
#include "cuda2d/schedule/columns.cuh"
#include "cuda2d/schedule/jagged.cuh"
#include "cuda2d/schedule/packs.cuh"
#include "cuda2d/schedule/squares.cuh"
#include "cuda2d/schedule/stacks.cuh"
#include "cuda2d/schedule/whole.cuh"
#include "cuda2d/thread/coarse.cuh"
#include "cuda2d/thread/patch.cuh"
#include "cuda2d/version_1.h"

// A jagged view's pitch is 0, and its j is a position.
template <class T, int Channels> struct c2d_by_pitch {
    int64_t pitch;
    C2D_DEVICE int64_t operator()(int64_t i, int64_t j) const
    {
        return i * pitch + j * (int64_t)(Channels * sizeof(T));
    }
};

template <class T, int Channels = 1, class Place>
C2D_DEVICE auto c2d_load(const Place &at, const c2d_view &view)
{
    return c2d_load<T, Channels>(at, view, c2d_by_pitch<T, Channels>{view.pitch});
}

template <class T, int Channels = 1, class Place>
C2D_DEVICE auto c2d_load_per_column(const Place &at, const c2d_view &view)
{
    return c2d_load_per_column<T, Channels>(at, view, c2d_by_pitch<T, Channels>{view.pitch});
}

template <class T, int Channels = 1, class Place>
C2D_DEVICE auto c2d_load_per_row(const Place &at, const c2d_view &view)
{
    return c2d_load_per_row<T, Channels>(at, view, c2d_by_pitch<T, Channels>{view.pitch});
}

template <class T, int Channels = 1, class Place>
C2D_DEVICE auto c2d_load_single(const Place &at, const c2d_view &view)
{
    return c2d_load_single<T, Channels>(at, view, c2d_by_pitch<T, Channels>{view.pitch});
}

template <int Top, int Bottom, int Left, int Right>
using c2d_offsets_read = c2d_within<c2d_down<Top, Bottom>, c2d_right<Left, Right>>;

template <class T, int Channels, class Reach, class Place>
C2D_DEVICE auto c2d_load_patch(const Place &at, const c2d_view &view, c2d_border border, T number)
{
    return c2d_load_patch<T, Channels, Reach>(at, view, c2d_by_pitch<T, Channels>{view.pitch},
                                              border, number);
}

template <class T, int Channels, int RowShift, int ColShift, class Place>
C2D_DEVICE auto c2d_load_coarse(const Place &at, const c2d_view &view, c2d_border border, T number)
{
    const auto source = [](int, int64_t i, int64_t j) {
        return c2d_source{i >> RowShift, j >> ColShift, j};
    };
    return c2d_load_coarse<T, Channels, 1 << ColShift>(
               at, view, c2d_by_pitch<T, Channels>{view.pitch}, source, border, number)
        .finish();
}

template <class T, int Channels, int Size>
C2D_DEVICE c2d_by_pitch<T, Channels> c2d_pitch_of(const c2d_view &view,
                                                  const c2d_outputs<T, Channels, Size> &)
{
    return {view.pitch};
}

template <class Place, class T, int Channels>
C2D_DEVICE void c2d_store_column(const Place &at, const c2d_view &view, int64_t col,
                                 const c2d_outputs<T, Channels, Place::size> &results)
{
    C2D_UNROLL
    for (int e = 0; e < Place::size; e++) {
        T *const target =
            at.has(e) ? (T *)c2d_column_element(view, at.i(e), col, Channels * sizeof(T)) : nullptr;
        C2D_UNROLL
        for (int c = 0; c < Channels; c++)
            if (target)
                target[c] = results.values[e * Channels + c];
    }
}

// Their kernels ask for a team in the same way, whether or not the rows are jagged.
template <int Packs, int Width> struct c2d_any_rows : c2d_rows<Packs, Width> {
    using rows = c2d_rows<Packs, Width>;
    using rows::rows;

    C2D_DEVICE auto team() const
    {
        return this->teams.jagged.starts ? rows::team(blockIdx.x) : rows::team();
    }
};
#define c2d_rows c2d_any_rows

template <class Schedule, class Args>
static void c2d_launch_jagged_rows(c2d_call *call, int stage, int sweeps, int reductions,
                                   const Args &args, c2d_kernel<Schedule, Args> long_rows,
                                   c2d_kernel<c2d_bundles, Args> short_rows)
{
    c2d_launch_rows(call, stage, sweeps, reductions, args, long_rows);
    c2d_launch_bundles(call, stage, args, short_rows);
}

struct c2d_one_result {
    int reduction;
    c2d_view results;
};

template <class Reducer>
static __global__ void __launch_bounds__(C2D_THREADS)
    c2d_finish_one(c2d_finish finish, c2d_one_result one)
{
    c2d_await_earlier_kernels();
    finish.keep(one.results, finish.result(finish.gather<Reducer>(one.reduction)));
}

template <class Reducer>
static void c2d_launch_finish(c2d_call *call, c2d_partials partials, int reduction,
                              const c2d_view &results)
{
    c2d_launch_finish(call, partials, c2d_one_result{reduction, results}, c2d_finish_one<Reducer>);
}

// These files call two members that places no longer have, always on a place named `at`.
#define store(view, results) store(view, c2d_pitch_of(view, results), results)
#define store_column(view, col, results) has(0), c2d_store_column(at, view, col, results)

#endif
