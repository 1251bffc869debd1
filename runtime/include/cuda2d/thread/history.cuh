// What a recurrence has stored last, along a thread's line.
#ifndef C2D_THREAD_HISTORY_CUH
#define C2D_THREAD_HISTORY_CUH

#include "cuda2d/thread/around.cuh"

// `Reach` has the offsets that are read, which all lie to one side of the element.
template <class T, int Channels, class Reach> struct c2d_history {
    static constexpr int scalars = Reach::rows * Reach::cols * Channels;
    static constexpr bool goes_backward = Reach::top + Reach::left > 0;
    c2d_neighbours<T, Channels, Reach> latest;
    T outside;

    explicit C2D_DEVICE c2d_history(T border) : outside(border)
    {
        C2D_UNROLL
        for (T &value : latest.values)
            value = border;
    }

    C2D_DEVICE const auto &operator[](int) const { return latest; }

    template <class Stored> C2D_DEVICE void push(const Stored *element, bool exists)
    {
        T *const values = latest.values;
        C2D_UNROLL
        for (int turn = 0; turn < scalars; turn++) { // the oldest first
            const int k = goes_backward ? scalars - 1 - turn : turn;
            if (turn < scalars - Channels)
                values[k] = values[goes_backward ? k - Channels : k + Channels];
            else
                values[k] = exists ? (T)element[k % Channels] : outside;
        }
    }
};

#endif
