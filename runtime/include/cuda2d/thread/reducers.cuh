// A reducer is the running state of one of the folds in element/folds.h. It has none(),
// of(value, index), merge(other) and result(count).
#ifndef C2D_REDUCERS_CUH
#define C2D_REDUCERS_CUH

#include <type_traits>

#include "cuda2d/element/folds.h"
#include "cuda2d/thread/place.cuh"

template <class T> constexpr bool c2d_is_real = C2D_IS_REAL(T);

#define C2D_REDUCER(Name, Term, Result, fields, start, of_one, merged, finish)                     \
    struct Name {                                                                                  \
        C2D_UNWRAP fields static C2D_DEVICE Name none() { return start; }                          \
        static C2D_DEVICE Name of(Term value, [[maybe_unused]] int64_t index) { return of_one; }   \
        C2D_DEVICE void merge(Name b)                                                              \
        {                                                                                          \
            const Name a = *this;                                                                  \
            *this = merged;                                                                        \
        }                                                                                          \
        C2D_DEVICE Result result([[maybe_unused]] int64_t count) const                             \
        {                                                                                          \
            const Name &a = *this;                                                                 \
            return finish;                                                                         \
        }                                                                                          \
    }

// What a mean's terms are added in, and its result.
template <class T>
using c2d_total_of =
    std::conditional_t<c2d_is_real<T>, T, std::conditional_t<sizeof(T) == 4, int64_t, c2d_int128>>;
template <class T> using c2d_mean_of = std::conditional_t<c2d_is_real<T>, T, double>;

// clang-format off
template <class T> C2D_SUM_FOLD(C2D_REDUCER, c2d_sum, T, T);
template <class T> C2D_MEAN_FOLD(C2D_REDUCER, c2d_mean, T, c2d_total_of<T>, c2d_mean_of<T>);
template <class T> C2D_PRODUCT_FOLD(C2D_REDUCER, c2d_prod, T);
template <class T> C2D_SCALED_PRODUCT_FOLD(C2D_REDUCER, c2d_scaled_prod, T, any);
template <class T> C2D_EXPONENTIALS_FOLD(C2D_REDUCER, c2d_sum_exp);
template <class T> C2D_BITS_FOLD(C2D_REDUCER, c2d_and, T, &, -1);
template <class T> C2D_BITS_FOLD(C2D_REDUCER, c2d_or, T, |, 0);
template <class T> C2D_BITS_FOLD(C2D_REDUCER, c2d_xor, T, ^, 0);
template <class T, bool Greatest> C2D_EXTREME_FOLD(C2D_REDUCER, c2d_extreme_value, T, any, Greatest);
template <class T, bool Greatest> C2D_ARG_EXTREME_FOLD(C2D_REDUCER, c2d_arg_extreme, T, any, Greatest);
// clang-format on

template <class T> using c2d_min = c2d_extreme_value<T, false>;
template <class T> using c2d_max = c2d_extreme_value<T, true>;
template <class T> using c2d_argmin = c2d_arg_extreme<T, false>;
template <class T> using c2d_argmax = c2d_arg_extreme<T, true>;

// Merges a whole pack, whose first value is in column j.
template <int Width, class Reducer, class T>
C2D_DEVICE void c2d_merge_pack(Reducer &reducer, const T *values, int64_t j)
{
    Reducer pack = Reducer::of(values[0], j);
    C2D_UNROLL
    for (int e = 1; e < Width; e++)
        pack.merge(Reducer::of(values[e], j + e));
    reducer.merge(pack);
}

// Finding the best value first, and then where it stands, spares comparing 64-bit indices.
template <int Width, class T, bool Greatest>
C2D_DEVICE void c2d_merge_pack(c2d_arg_extreme<T, Greatest> &reducer, const T *values, int64_t j)
{
    T best = values[0];
    C2D_UNROLL
    for (int e = 1; e < Width; e++)
        best = (T)c2d_extreme(Greatest, best, values[e]);
    const auto first_where = [&](auto is_sought) {
        int first = Width - 1;
        C2D_UNROLL
        for (int e = Width - 2; e >= 0; e--)
            first = is_sought(values[e]) ? e : first;
        return first;
    };
    const auto is_nan = [](T value) { return c2d_is_real<T> && c2d_isnan_f32((float)value); };
    int first = first_where([&](T value) { return value == best; });
    if (is_nan(best))
        first = first_where(is_nan);
    reducer.merge({best, j + first});
}

// Adds a place's values. Each whole pack is merged by itself first, which keeps sums shallow.
template <class Reducer, class Place, class Values>
C2D_DEVICE void c2d_accumulate(Reducer &reducer, const Place &at, const Values &values)
{
    C2D_UNROLL
    for (int first = 0; first < Place::size; first += Place::width) {
        if (at.is_whole(first / Place::width)) {
            c2d_merge_pack<Place::width>(reducer, values.values + first, at.j(first));
        } else if (at.spots[first / Place::width].last > 0) {
            C2D_UNROLL
            for (int e = first; e < first + Place::width; e++)
                if (at.has(e))
                    reducer.merge(Reducer::of(values.values[e], at.j(e)));
        }
    }
}

// The total is rescaled once for a whole place.
template <class T, class Place, class Values>
C2D_DEVICE void c2d_accumulate(c2d_sum_exp<T> &reducer, const Place &at, Values values)
{
    C2D_UNROLL
    for (int first = 0; first < Place::size; first += Place::width) {
        if (!at.is_whole(first / Place::width)) {
            C2D_UNROLL
            for (int e = first; e < first + Place::width; e++)
                values.values[e] = at.has(e) ? values.values[e] : -INFINITY;
        }
    }
    T top = reducer.sum.top, total = 0;
    C2D_UNROLL
    for (const T value : values.values)
        top = fmaxf(top, value);
    C2D_UNROLL
    for (const T value : values.values)
        total += c2d_fast_exp(value - top);
    reducer.sum = {top, total + reducer.sum.total * c2d_fast_exp(reducer.sum.top - top)};
}

#endif
