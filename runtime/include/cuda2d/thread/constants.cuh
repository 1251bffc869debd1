#ifndef C2D_THREAD_CONSTANTS_CUH
#define C2D_THREAD_CONSTANTS_CUH

#include <utility>

#include "cuda2d/thread/device.cuh"

template <class Visit, int... Numbers>
C2D_DEVICE void c2d_for_constants(const Visit &visit, std::integer_sequence<int, Numbers...>)
{
    (visit(std::integral_constant<int, Numbers>()), ...);
}

// A loop from 0 that is sure to be unrolled. nvcc leaves some nested ones, whatever it is asked.
template <int Count, class Visit> C2D_DEVICE void c2d_for_constants(const Visit &visit)
{
    if constexpr (Count > 0)
        c2d_for_constants(visit, std::make_integer_sequence<int, Count>());
}

#endif
