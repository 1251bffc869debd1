// A piece of a line, which a team of threads goes through in quads of four elements.
#ifndef C2D_THREAD_STRETCH_CUH
#define C2D_THREAD_STRETCH_CUH

#include "cuda2d/thread/words.cuh"

enum { C2D_QUAD = 4 };

template <class Keys> C2D_DEVICE auto c2d_quad_from_elements(const Keys &keys, int64_t first)
{
    c2d_bytes<Keys::width * sizeof(typename Keys::type)> all = {};
    C2D_UNROLL
    for (int k = 0; k < Keys::width; k++)
        all.put(k, keys.at(first + k));
    return all;
}

// Elements that lie in memory, as unsigned integers T.
template <class T, int Width = C2D_QUAD> struct c2d_stored_keys {
    using type = T;
    static constexpr int width = Width; // of a quad, which is 1 where neighbours are too much alike
    const char *first;
    int64_t step;

    // The elements by which the first quad starts early, so that all are aligned.
    C2D_DEVICE int skew() const
    {
        return step == sizeof(T) ? (int)((uintptr_t)first / sizeof(T) % width) : 0;
    }

    C2D_DEVICE T at(int64_t place) const { return *(const T *)(first + place * step); }

    C2D_DEVICE c2d_bytes<width * sizeof(T)> quad_at(int place) const
    {
        if constexpr (width > 1)
            if (step == sizeof(T))
                return c2d_read_aligned<width * sizeof(T)>(first + place * (int64_t)sizeof(T));
        return c2d_quad_from_elements(*this, place);
    }
};

template <class Keys> struct c2d_stretch {
    using T = typename Keys::type;
    using Key = c2d_key_for<T>;
    static constexpr int width = Keys::width;

    // Its elements' bits. Outside the stretch, it repeats the nearest one inside.
    struct quad {
        Key bits[width];
        int number, first;
    };

    Keys keys;
    int count, skew = keys.skew();

    C2D_DEVICE int quads() const { return count ? (skew + count + width - 1) / width : 0; }
    C2D_DEVICE int first_of(int number) const { return width * number - skew; }
    C2D_DEVICE bool has(int place) const { return (unsigned)place < (unsigned)count; }

    C2D_DEVICE quad any_quad(int number) const
    {
        quad own = {{}, number, first_of(number)};
        C2D_UNROLL
        for (int k = 0; k < width; k++)
            own.bits[k] = c2d_top_bits<Key>(keys.at(c2d_clamp_i32(own.first + k, 0, count - 1)));
        return own;
    }

    // Calls visit(quad, is_whole) for every `lanes`th, in order.
    template <class Visit>
    C2D_DEVICE void for_own_quads(int lane, int lanes, const Visit &visit) const
    {
        constexpr int at_once = width > 1 ? 4 : 8;
        const int whole = (skew + count) / width;
        int number = lane;
        if (number == 0 && skew && count) {
            visit(any_quad(0), false);
            number += lanes;
        }
        for (; number < whole; number += at_once * lanes) {
            c2d_bytes<width * sizeof(T)> loaded[at_once] = {};
            C2D_UNROLL
            for (int turn = 0; turn < at_once; turn++)
                if (number + turn * lanes < whole)
                    loaded[turn] = keys.quad_at(first_of(number + turn * lanes));
            C2D_UNROLL
            for (int turn = 0; turn < at_once; turn++) {
                quad own = {{}, number + turn * lanes, first_of(number + turn * lanes)};
                C2D_UNROLL
                for (int k = 0; k < width; k++)
                    own.bits[k] = c2d_top_bits<Key>(loaded[turn].template get<T>(k));
                if (own.number < whole)
                    visit(own, true);
            }
        }
        if (whole < quads() && (whole & (lanes - 1)) == lane && (whole || !skew))
            visit(any_quad(whole), false);
    }
};

#endif
