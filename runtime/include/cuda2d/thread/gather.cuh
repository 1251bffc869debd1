// Reads of single elements at indices that fit in 32 bits, which take half the work of others.

#ifndef C2D_THREAD_GATHER_CUH
#define C2D_THREAD_GATHER_CUH

#include "cuda2d/thread/device.cuh"

// An empty view reads as 0. One element of zeros in its place spares each read the test.
C2D_DEVICE c2d_view c2d_never_empty(c2d_view view)
{
    static const uint64_t zeros[4] = {};
    if (view.rows == 0 || view.cols == 0)
        view.data = (char *)zeros, view.rows = view.cols = 1;
    __builtin_assume(view.rows > 0 && view.cols > 0);
    return view;
}

// In these two, index - Shift fits in an int32_t, as `n + 1` does with a Shift of 1 for an int32
// `n`.
template <int Shift> C2D_DEVICE bool c2d_is_within(int64_t index, int64_t size)
{
    return (uint32_t)index < (uint32_t)c2d_min_i64(size, (INT64_C(1) << 31) + Shift);
}

// As c2d_border_index, for a size above 0 and a border that is no number.
template <int Shift>
C2D_DEVICE int64_t c2d_small_border_index(int64_t index, int64_t size, c2d_border border)
{
    if (border != C2D_BORDER_CLAMP)
        return c2d_border_index(index, size, border);
    const int32_t last = (int32_t)c2d_min_i64(size - 1 - Shift, INT32_MAX);
    return (uint32_t)c2d_max_i32(c2d_min_i32((int32_t)(index - Shift), last), -Shift) +
           (uint32_t)Shift;
}

// Hides that a scalar was narrow. nvcc would convert it to a real by an instruction for narrow
// integers, which has a quarter of the speed.
template <class T> C2D_DEVICE T c2d_gathered(T scalar)
{
    if constexpr (sizeof(T) < 4 && (T)-1 > 0) {
        const uint32_t word = c2d_in_a_register(scalar);
        __builtin_assume(word <= (T)-1);
        scalar = (T)word;
    }
    return scalar;
}

#endif
