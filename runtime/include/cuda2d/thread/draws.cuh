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

// The words of the block that has that counter.
C2D_DEVICE void c2d_draw_block(uint32_t *words, int64_t seed, uint64_t counter)
{
    const c2d_random_block block = c2d_philox((uint64_t)seed, counter >> 2);
    words[0] = block.x, words[1] = block.y, words[2] = block.z, words[3] = block.w;
}

template <int Width> C2D_DEVICE void c2d_draw_pack(uint32_t *drawn, c2d_draw_of first)
{
    constexpr int count = (Width + 3) / 4 * 4;
    uint32_t words[count + 4] = {};
    C2D_UNROLL
    for (int k = 0; k < count; k += 4)
        c2d_draw_block(words + k, first.seed, (uint64_t)first.counter + k);
    if (const unsigned skew = (unsigned)first.counter % 4) {
        if (skew + Width > count)
            c2d_draw_block(words + count, first.seed, (uint64_t)first.counter + count);
        C2D_UNROLL
        for (int k = 0; k < Width; k++)
            words[k] = skew == 1 ? words[k + 1] : skew == 2 ? words[k + 2] : words[k + 3];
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
