// Random numbers for packs whose counters are consecutive.
#ifndef C2D_THREAD_DRAWS_CUH
#define C2D_THREAD_DRAWS_CUH

#include "cuda2d/thread/device.cuh"

struct c2d_draw_of {
    int64_t seed, counter;
};

template <int Size> struct c2d_draws {
    uint32_t words[Size];
    C2D_DEVICE float operator[](int e) const { return c2d_fraction_of(words[e]); }
};

template <int Width> C2D_DEVICE void c2d_draw_pack(uint32_t *drawn, c2d_draw_of first)
{
    constexpr int blocks = (Width + 3) / 4;
    const unsigned skew = (unsigned)first.counter % 4;
    uint32_t words[4 * blocks + 4] = {};
    C2D_UNROLL
    for (int b = 0; b <= blocks; b++) {
        if (b == blocks && skew + Width <= 4 * blocks)
            break;
        const c2d_random_block block = c2d_philox((uint64_t)first.seed, ((uint64_t)first.counter + 4 * b) >> 2);
        words[4 * b] = block.x, words[4 * b + 1] = block.y;
        words[4 * b + 2] = block.z, words[4 * b + 3] = block.w;
    }
    C2D_UNROLL
    for (int hop = 2; hop >= 1; hop /= 2) {
        if (skew & hop) {
            C2D_UNROLL
            for (int k = 0; k < Width + hop - 1; k++)
                words[k] = words[k + hop];
        }
    }
    C2D_UNROLL
    for (int k = 0; k < Width; k++)
        drawn[k] = words[k];
}

// `source(nth, i, j)` gives the c2d_draw_of of the place's element `nth`, which is [i][j].
template <class Place, class Source> C2D_DEVICE auto c2d_draw(const Place &at, const Source &source)
{
    c2d_draws<Place::size> draws;
    C2D_UNROLL
    for (int nth = 0; nth < Place::size; nth += Place::width)
        c2d_draw_pack<Place::width>(draws.words + nth, source(nth, at.i(nth), at.j(nth)));
    return draws;
}

#endif
