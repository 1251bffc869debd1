// Row reductions of a jagged array's short rows, whose terms gather, but do not depend on their row
// or column. A block works out all terms of a bundle first, so that all their gathers are in flight
// together, and then reduces each row's terms from shared memory.
#ifndef C2D_TERMS_CUH
#define C2D_TERMS_CUH

#include "cuda2d/schedule/bundles.cuh"

// A bundle's terms, with room for its first and last packs to hang over.
template <class T> struct alignas(16) c2d_term_buffer {
    T terms[C2D_BUNDLE_VALUES + 2 * 16];
};

template <int Packs, int Width> struct c2d_term_place : c2d_strided_place<Packs, Width> {
    int slot; // of the first pack in a buffer

    template <class T>
    C2D_DEVICE void put(c2d_term_buffer<T> &buffer,
                        const c2d_outputs<T, 1, Packs * Width> &terms) const
    {
        T *const own =
            (T *)__builtin_assume_aligned(buffer.terms + slot, c2d_bytes<Width * sizeof(T)>::unit);
        C2D_UNROLL
        for (int e = 0; e < Packs * Width; e++)
            if (this->spots[e / Width].last > 0)
                own[e / Width * C2D_BUNDLE_THREADS * Width + e % Width] = terms.values[e];
    }
};

template <int Packs, int Width> struct c2d_terms : c2d_bundles {
    static constexpr int width = Width, step_values = C2D_BUNDLE_THREADS * Packs * Width;
    c2d_lead_in lead_in;

    C2D_DEVICE int early(const c2d_bundle_team &team) const
    {
        return c2d_lead_in_of<Width>(lead_in, team.bundle.first_value);
    }

    C2D_DEVICE int steps(const c2d_bundle_team &team) const
    {
        const int left = early(team) + team.bundle.values - (int)threadIdx.x * Width;
        return team.bundle.values ? (left + step_values - 1) / step_values : 0;
    }

    C2D_DEVICE c2d_term_place<Packs, Width> place(const c2d_bundle_team &team, int step) const
    {
        c2d_term_place<Packs, Width> at;
        at.stride = C2D_BUNDLE_THREADS * Width;
        at.slot = step * step_values + (int)threadIdx.x * Width;
        C2D_UNROLL
        for (int p = 0; p < Packs; p++) {
            const int offset = at.slot + p * at.stride - early(team);
            const int last = c2d_min_i32(team.bundle.values - offset, Width);
            at.spots[p] = {
                0,    0,   team.bundle.first_value + offset, p == 0 ? c2d_max_i32(-offset, 0) : 0,
                last, last};
        }
        return at;
    }

    // The result for the team's row.
    template <class Reducer, class T>
    C2D_DEVICE auto reduce(const c2d_bundle_team &team, const c2d_term_buffer<T> &buffer) const
    {
        Reducer reducer = Reducer::none();
        const T *const terms = buffer.terms + early(team) + team.start;
        const int length = (int)team.length, lanes = team.lanes;
        int j = team.lane;
        C2D_DO_NOT_UNROLL
        for (; j + 3 * lanes < length; j += 4 * lanes) {
            Reducer some = Reducer::of(terms[j], j);
            C2D_UNROLL
            for (int k = 1; k < 4; k++)
                some.merge(Reducer::of(terms[j + k * lanes], j + k * lanes));
            reducer.merge(some);
        }
        C2D_UNROLL
        for (int k = 0; k < 3; k++, j += lanes)
            if (j < length)
                reducer.merge(Reducer::of(terms[j], j));
        return team.finish(0, 0, reducer);
    }
};

template <class Schedule, class Args>
static void c2d_launch_terms(c2d_call *call, int stage, const Args &args,
                             c2d_kernel<Schedule, Args> kernel)
{
    const c2d_shape shape = c2d_call_shape(call, stage);
    Schedule schedule;
    schedule.rows = *shape.jagged;
    schedule.lead_in = c2d_plan_lead_in(shape, Schedule::width);
    c2d_launch_blocks(call, kernel,
                      c2d_blocks_for_bundles(call, (const void *)kernel, schedule.rows), schedule,
                      args);
}

#endif
