// Merges a value into memory that other threads merge theirs into too.
#ifndef C2D_THREAD_ATOMIC_CUH
#define C2D_THREAD_ATOMIC_CUH

#include <type_traits>

#include "cuda2d/element/convert.h"
#include "cuda2d/thread/reducers.cuh"

// These stand for the two types that are both uint16_t in memory.
struct c2d_f16 {
    uint16_t bits;
    C2D_DEVICE explicit c2d_f16(float value = 0) : bits(c2d_f32_to_f16(value)) {}
    C2D_DEVICE operator float() const { return c2d_f16_to_f32(bits); }
};

struct c2d_bf16 {
    uint16_t bits;
    C2D_DEVICE explicit c2d_bf16(float value = 0) : bits(c2d_f32_to_bf16(value)) {}
    C2D_DEVICE operator float() const { return c2d_bf16_to_f32(bits); }
};

// The unsigned type of T's size that CUDA's atomics take.
template <class T>
using c2d_word_for =
    std::conditional_t<sizeof(T) == 2, unsigned short,
                       std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>>;

template <class To, class From> C2D_DEVICE To c2d_same_bits(const From &from)
{
    To to;
    memcpy((void *)&to, &from, sizeof to);
    return to;
}

// By comparing and swapping. A value that changes nothing, as most do in a `min=`, only reads.
template <class Reducer, class Stored> C2D_DEVICE void c2d_swap_in(Stored *place, Reducer value)
{
    using Word = c2d_word_for<Stored>;
    for (Word seen = *(const volatile Word *)place;;) {
        Reducer merged = Reducer::of(c2d_same_bits<Stored>(seen), 0);
        merged.merge(value);
        const Word expected = seen, wanted = c2d_same_bits<Word>((Stored)merged.result(0));
        if (wanted == expected || (seen = atomicCAS((Word *)place, expected, wanted)) == expected)
            return;
    }
}

template <bool IsShared, class Stored, template <class> class Kind, class T>
C2D_DEVICE void c2d_merge_atomically(Stored *place, Kind<T> value)
{
    using Word = c2d_word_for<Stored>;
    constexpr bool adds = std::is_same_v<Kind<T>, c2d_sum<T>>;
    const T given = value.result(0);
    if constexpr (sizeof(Stored) < 4) {
        c2d_swap_in(place, value);
    } else if constexpr (c2d_is_real<T>) {
        atomicAdd(place, given);
    } else if constexpr (adds && IsShared && sizeof(T) == 8) { // where only 32 bits add in one step
        const unsigned low = (unsigned)given, carry = atomicAdd((unsigned *)place, low) > ~low;
        if (const unsigned high = (unsigned)((Word)given >> 32) + carry)
            atomicAdd((unsigned *)place + 1, high);
    } else if constexpr (adds) {
        atomicAdd((Word *)place, (Word)given);
    } else if constexpr (std::is_same_v<Kind<T>, c2d_and<T>>) {
        atomicAnd((Word *)place, (Word)given);
    } else if constexpr (std::is_same_v<Kind<T>, c2d_or<T>>) {
        atomicOr((Word *)place, (Word)given);
    } else {
        atomicXor((Word *)place, (Word)given);
    }
}

template <bool IsShared, class Stored, class T, bool Greatest>
C2D_DEVICE void c2d_merge_atomically(Stored *place, c2d_extreme_value<T, Greatest> value)
{
    if constexpr (sizeof(Stored) < 4 || c2d_is_real<T> || (IsShared && sizeof(T) == 8)) {
        c2d_swap_in(place, value);
    } else {
        using Word = std::conditional_t<std::is_signed_v<T>, std::make_signed_t<c2d_word_for<T>>,
                                        c2d_word_for<T>>;
        Greatest ? atomicMax((Word *)place, (Word)value.best)
                 : atomicMin((Word *)place, (Word)value.best);
    }
}

#endif
