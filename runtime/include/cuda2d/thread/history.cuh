// What a recurrence has stored last, along each of a thread's lines.
#ifndef C2D_THREAD_HISTORY_CUH
#define C2D_THREAD_HISTORY_CUH

#include "cuda2d/thread/around.cuh"

// `Reach` has the offsets that are read, which all lie to one side of the element.
template <class T, int Channels, class Reach, int Lines> struct c2d_history {
    static constexpr int scalars = Reach::rows * Reach::cols * Channels;
    static constexpr bool goes_backward = Reach::top + Reach::left > 0;
    c2d_neighbours<T, Channels, Reach> lines[Lines];
    T outside;

    explicit C2D_DEVICE c2d_history(T border) : outside(border)
    {
        C2D_UNROLL
        for (int k = 0; k < Lines * scalars; k++)
            lines[k / scalars].values[k % scalars] = border;
    }

    C2D_DEVICE const auto &operator[](int e) const { return lines[e % Lines]; }

    template <class Stored> C2D_DEVICE void push(int e, const Stored *element, bool exists)
    {
        T *const values = lines[e % Lines].values;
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
