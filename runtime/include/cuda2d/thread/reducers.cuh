// A reducer is the running state of one reduction, and has none(), of(value, index), merge(other)
// and result(count). element/reductions.h has the rules that they follow.
#ifndef C2D_REDUCERS_CUH
#define C2D_REDUCERS_CUH

#include "cuda2d/element/reductions.h"
#include "cuda2d/thread/place.cuh"

template <class T> constexpr bool c2d_is_real = (T)0.5 != (T)0 && (T)0.5 != (T)1;

template <class T> C2D_DEVICE T c2d_worst(bool greatest)
{
    if constexpr (c2d_is_real<T>)
        return (T)c2d_worst_real(greatest);
    else
        return (T)c2d_worst_integer(greatest, (T)2 == (T)1 ? 1 : 8 * sizeof(T), (T)-1 < (T)1);
}

template <class T> struct c2d_sum {
    T total;

    static C2D_DEVICE c2d_sum none() { return {0}; }
    static C2D_DEVICE c2d_sum of(T value, int64_t) { return {value}; }
    C2D_DEVICE void merge(c2d_sum other)
    {
        if constexpr (c2d_is_real<T>)
            total += other.total;
        else
            total = (T)((uint64_t)total + (uint64_t)other.total);
    }
    C2D_DEVICE T result(int64_t) const { return total; }
};

template <class T> struct c2d_prod {
    T total;
    static C2D_DEVICE c2d_prod none() { return {1}; }
    static C2D_DEVICE c2d_prod of(T value, int64_t) { return {value}; }
    C2D_DEVICE void merge(c2d_prod other)
    {
        if constexpr (!c2d_is_real<T>)
            total = (T)((uint64_t)total * (uint64_t)other.total);
        else if constexpr (sizeof(T) == sizeof(float))
            total = c2d_mul_f32(total, other.total);
        else
            total = c2d_mul_f64(total, other.total);
    }
    C2D_DEVICE T result(int64_t) const { return total; }
};

// What a mean's terms are added in, so that they cannot overflow.
template <class T> struct c2d_total_of {
    using type = T;
};
template <> struct c2d_total_of<int32_t> {
    using type = int64_t;
};
template <> struct c2d_total_of<int64_t> {
    using type = c2d_int128;
};
template <> struct c2d_total_of<uint64_t> {
    using type = c2d_int128;
};

template <class T> struct c2d_mean {
    typename c2d_total_of<T>::type total;

    static C2D_DEVICE c2d_mean none() { return {0}; }
    static C2D_DEVICE c2d_mean of(T value, int64_t) { return {value}; }
    C2D_DEVICE void merge(c2d_mean other) { total += other.total; }
    C2D_DEVICE auto result(int64_t count) const
    {
        if constexpr (c2d_is_real<T>)
            return C2D_MEAN_OF(T, total, count);
        else
            return C2D_MEAN_OF(double, total, count);
    }
};

template <class T, bool Greatest> struct c2d_extreme_value {
    T best;

    static C2D_DEVICE c2d_extreme_value none() { return {c2d_worst<T>(Greatest)}; }
    static C2D_DEVICE c2d_extreme_value of(T value, int64_t) { return {value}; }
    C2D_DEVICE void merge(c2d_extreme_value other)
    {
        best = (T)c2d_extreme(Greatest, best, other.best);
    }
    C2D_DEVICE T result(int64_t) const { return best; }
};

template <class T, bool Greatest> struct c2d_arg_extreme {
    T best;
    int64_t index;

    static C2D_DEVICE c2d_arg_extreme none() { return {c2d_worst<T>(Greatest), C2D_NO_INDEX}; }
    static C2D_DEVICE c2d_arg_extreme of(T value, int64_t index) { return {value, index}; }
    C2D_DEVICE void merge(c2d_arg_extreme other)
    {
        if (c2d_wins(Greatest, other.best, other.index, best, index))
            *this = other;
    }
    C2D_DEVICE int64_t result(int64_t) const { return index; }
};

template <class T> struct c2d_sum_exp {
    c2d_exponentials sum;

    static C2D_DEVICE c2d_sum_exp none() { return {c2d_no_exponentials()}; }
    static C2D_DEVICE c2d_sum_exp of(T value, int64_t)
    {
        const T top = fmaxf(value, c2d_no_exponentials().top);
        return {{top, c2d_fast_exp(value - top)}};
    }
    C2D_DEVICE void merge(c2d_sum_exp other) { sum = c2d_merge_exponentials(sum, other.sum); }
    C2D_DEVICE T result(int64_t count) const { return c2d_total_of_exponentials(sum, count); }
};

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
