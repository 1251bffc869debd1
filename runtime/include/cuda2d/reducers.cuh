// The running state of each kind of reduction, and how threads merge theirs. Merges happen in an
// order that depends only on the kernel, shape and alignment, so the bits repeat from run to run.
//
// A reducer has none(), of(value, index), merge(other) and result(count).
#ifndef C2D_REDUCERS_CUH
#define C2D_REDUCERS_CUH

#include "schedules.cuh"

constexpr unsigned c2d_whole_warp = 0xffffffff;

template <class T> constexpr bool c2d_is_real = (T)0.5 != (T)0 && (T)0.5 != (T)1;

template <class T, bool Greatest> C2D_DEVICE T c2d_worst()
{
    if constexpr (c2d_is_real<T>) {
        return Greatest ? -(T)INFINITY : (T)INFINITY;
    } else if constexpr ((T)-1 > (T)0) {
        return Greatest ? (T)0 : (T)-1;
    } else {
        const T highest = (T)(UINT64_MAX >> (65 - 8 * sizeof(T)));
        return Greatest ? (T)(-highest - 1) : highest;
    }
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

// What a mean's terms are added in, so that they cannot overflow.
template <class T> struct c2d_total_of {
    using type = T;
};
template <> struct c2d_total_of<int32_t> {
    using type = int64_t;
};
template <> struct c2d_total_of<int64_t> {
    using type = __int128;
};
template <> struct c2d_total_of<uint64_t> {
    using type = __int128;
};

template <class T> struct c2d_mean {
    typename c2d_total_of<T>::type total;

    static C2D_DEVICE c2d_mean none() { return {0}; }
    static C2D_DEVICE c2d_mean of(T value, int64_t) { return {value}; }
    C2D_DEVICE void merge(c2d_mean other) { total += other.total; }
    C2D_DEVICE auto result(int64_t count) const
    {
        if constexpr (c2d_is_real<T>)
            return total / (T)count;
        else
            return (double)total / (double)count;
    }
};

template <class T, bool Greatest> struct c2d_extreme {
    T best;

    static C2D_DEVICE c2d_extreme none() { return {c2d_worst<T, Greatest>()}; }
    static C2D_DEVICE c2d_extreme of(T value, int64_t) { return {value}; }
    C2D_DEVICE void merge(c2d_extreme other)
    {
        if constexpr (!c2d_is_real<T>)
            best = (Greatest ? other.best > best : other.best < best) ? other.best : best;
        else if constexpr (sizeof(T) == 4)
            best = Greatest ? c2d_max_f32(best, other.best) : c2d_min_f32(best, other.best);
        else
            best = Greatest ? c2d_max_f64(best, other.best) : c2d_min_f64(best, other.best);
    }
    C2D_DEVICE T result(int64_t) const { return best; }
};

template <class T, bool Greatest> struct c2d_arg_extreme {
    T best;
    int64_t index; // -1 for none, which as an unsigned number loses every tie

    static C2D_DEVICE c2d_arg_extreme none() { return {c2d_worst<T, Greatest>(), -1}; }
    static C2D_DEVICE c2d_arg_extreme of(T value, int64_t index) { return {value, index}; }
    static C2D_DEVICE bool is_nan(T x) { return !(x <= x); } // NOLINT(misc-redundant-expression)
    static C2D_DEVICE bool beats(T a, T b)
    {
        return (Greatest ? a > b : a < b) || (is_nan(a) && !is_nan(b));
    }
    C2D_DEVICE void merge(c2d_arg_extreme other)
    {
        const bool is_earlier = (uint64_t)other.index < (uint64_t)index;
        if (beats(other.best, best) || (is_earlier && !beats(best, other.best)))
            *this = other;
    }
    C2D_DEVICE int64_t result(int64_t) const { return index; }
};

template <class T> using c2d_min = c2d_extreme<T, false>;
template <class T> using c2d_max = c2d_extreme<T, true>;
template <class T> using c2d_argmin = c2d_arg_extreme<T, false>;
template <class T> using c2d_argmax = c2d_arg_extreme<T, true>;

// Adds a place's values. Each whole pack is merged by itself first, which keeps sums shallow.
template <class Reducer, class Place, class Values>
C2D_DEVICE void c2d_accumulate(Reducer &reducer, const Place &at, const Values &values)
{
    C2D_UNROLL
    for (int first = 0; first < Place::size; first += Place::width) {
        if (at.is_whole(first / Place::width)) {
            Reducer pack = Reducer::of(values.values[first], at.j(first));
            C2D_UNROLL
            for (int e = first + 1; e < first + Place::width; e++)
                pack.merge(Reducer::of(values.values[e], at.j(e)));
            reducer.merge(pack);
        } else if (at.spots[first / Place::width].last > 0) {
            C2D_UNROLL
            for (int e = first; e < first + Place::width; e++)
                if (at.has(e))
                    reducer.merge(Reducer::of(values.values[e], at.j(e)));
        }
    }
}

template <class Reducer> C2D_DEVICE Reducer c2d_exchange(const Reducer &mine, int lane_bit)
{
    uint32_t words[(sizeof(Reducer) + 3) / 4] = {};
    memcpy(words, &mine, sizeof mine);
    C2D_UNROLL
    for (uint32_t &word : words)
        word = __shfl_xor_sync(c2d_whole_warp, word, lane_bit);
    Reducer theirs;
    memcpy(&theirs, words, sizeof theirs);
    return theirs;
}

// Every kernel's merges share one buffer, with room for the largest reducer.
C2D_DEVICE void *c2d_merge_buffer()
{
    __shared__ uint4 buffer[C2D_THREADS];
    return buffer;
}

// Merges within each group of `lanes` consecutive threads, and gives all of them the result.
// `lanes` is a power of two. The whole warp calls this, and above 32 lanes the whole block.
template <class Reducer> C2D_DEVICE void c2d_merge_in_warp(Reducer &reducer, int lanes)
{
    for (int bit = 1; bit < lanes && bit < C2D_WARP; bit *= 2)
        reducer.merge(c2d_exchange(reducer, bit));
}

template <class Reducer> C2D_DEVICE void c2d_merge_lanes(Reducer &reducer, int lanes)
{
    c2d_merge_in_warp(reducer, lanes);
    if (lanes <= C2D_WARP)
        return;
    Reducer *const of_warp = (Reducer *)c2d_merge_buffer();
    const unsigned warp = threadIdx.x / C2D_WARP, last = (unsigned)lanes / C2D_WARP - 1;
    __syncthreads();
    if (threadIdx.x % C2D_WARP == 0)
        of_warp[warp] = reducer;
    __syncthreads();
    reducer = of_warp[(warp & ~last) | (threadIdx.x & last)];
    c2d_merge_in_warp(reducer, lanes / C2D_WARP);
}

// Merges the threads that are `stride` apart in a block. The first `stride` get the results.
template <class Reducer> C2D_DEVICE void c2d_merge_strided(Reducer &reducer, int stride)
{
    Reducer *const of_thread = (Reducer *)c2d_merge_buffer();
    const int thread = (int)threadIdx.x;
    __syncthreads();
    for (int half = C2D_THREADS / 2; half >= stride; half /= 2) {
        if (thread >= half && thread < 2 * half)
            of_thread[thread] = reducer;
        __syncthreads();
        if (thread < half)
            reducer.merge(of_thread[thread + half]);
    }
}

#endif
