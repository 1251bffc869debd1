// A piece of a line, which a team of threads goes through in quads of four elements.
#ifndef C2D_THREAD_STRETCH_CUH
#define C2D_THREAD_STRETCH_CUH

#include "cuda2d/thread/words.cuh"

enum { C2D_QUAD = 4 };

// Elements that lie in memory, as unsigned integers T.
template <class T> struct c2d_stored_keys {
    using type = T;
    const char *first;
    int64_t step;

    // The elements by which the first quad starts early, so that all are aligned.
    C2D_DEVICE int skew() const
    {
        return step == sizeof(T) ? (int)((uintptr_t)first / sizeof(T) % C2D_QUAD) : 0;
    }

    C2D_DEVICE T at(int place) const { return *(const T *)(first + place * step); }

    C2D_DEVICE c2d_bytes<C2D_QUAD * sizeof(T)> quad_at(int place) const
    {
        if (step == sizeof(T))
            return c2d_read_aligned<C2D_QUAD * sizeof(T)>(first + place * (int64_t)sizeof(T));
        const T all[] = {at(place), at(place + 1), at(place + 2), at(place + 3)};
        return c2d_pack_up<T, C2D_QUAD>(all);
    }
};

template <class Keys> struct c2d_stretch {
    using T = typename Keys::type;
    using Key = c2d_key_for<T>;

    // Its elements' bits. Outside the stretch, it repeats the nearest one inside.
    struct quad {
        Key bits[C2D_QUAD];
        int number, first;
    };

    Keys keys;
    int count, skew = keys.skew();

    C2D_DEVICE int quads() const { return count ? (skew + count + C2D_QUAD - 1) / C2D_QUAD : 0; }
    C2D_DEVICE int first_of(int number) const { return C2D_QUAD * number - skew; }
    C2D_DEVICE bool has(int place) const { return (unsigned)place < (unsigned)count; }

    C2D_DEVICE quad any_quad(int number) const
    {
        quad own = {{}, number, first_of(number)};
        C2D_UNROLL
        for (int k = 0; k < C2D_QUAD; k++)
            own.bits[k] = c2d_top_bits<Key>(keys.at(c2d_clamp_i32(own.first + k, 0, count - 1)));
        return own;
    }

    // Calls visit(quad, is_whole) for every `lanes`th, in order.
    template <class Visit> C2D_DEVICE void for_own_quads(int lane, int lanes, const Visit &visit) const
    {
        constexpr int at_once = 4;
        const int whole = (skew + count) / C2D_QUAD;
        int number = lane;
        if (number == 0 && skew && count) {
            visit(any_quad(0), false);
            number += lanes;
        }
        for (; number < whole; number += at_once * lanes) {
            c2d_bytes<C2D_QUAD * sizeof(T)> loaded[at_once] = {};
            C2D_UNROLL
            for (int turn = 0; turn < at_once; turn++)
                if (number + turn * lanes < whole)
                    loaded[turn] = keys.quad_at(first_of(number + turn * lanes));
            C2D_UNROLL
            for (int turn = 0; turn < at_once; turn++) {
                quad own = {{}, number + turn * lanes, first_of(number + turn * lanes)};
                C2D_UNROLL
                for (int k = 0; k < C2D_QUAD; k++)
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
