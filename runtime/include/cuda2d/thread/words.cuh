// What a GPU sorts. A word is a plain key, or else a tied key with a tag below it. The tag is twice
// the element's place in its line, plus 1 for a -0. No two tagged words of a line are equal, so any
// way to sort them keeps equal elements in order.
#ifndef C2D_THREAD_WORDS_CUH
#define C2D_THREAD_WORDS_CUH

#include <type_traits>

#include "cuda2d/element/keys.h"
#include "cuda2d/thread/bytes.cuh"

// For a key of 64 bits with a tag.
struct alignas(16) c2d_wide_word {
    int64_t key;
    uint64_t tag;

    C2D_DEVICE bool operator<(const c2d_wide_word &other) const
    {
        return (key < other.key) | ((key == other.key) & (tag < other.tag));
    }
};

// It comes after all others.
template <class Word> C2D_DEVICE Word c2d_padding()
{
    if constexpr (sizeof(Word) == 16)
        return {INT64_MAX, UINT64_MAX};
    else
        return sizeof(Word) == 8 ? (Word)INT64_MAX : INT32_MAX;
}

template <class Word> C2D_DEVICE Word c2d_earlier(Word a, Word b) { return b < a ? b : a; }
template <class Word> C2D_DEVICE Word c2d_later(Word a, Word b) { return b < a ? a : b; }

// For elements that are held as T.
template <class T> using c2d_key_for = std::conditional_t<sizeof(T) == 8, int64_t, int32_t>;

// Calls `visit` with an unsigned integer of that size, on the host or the device.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
template <class Visit> __host__ C2D_DEVICE auto c2d_for_bytes(int bytes, const Visit &visit)
{
    return bytes == 4   ? visit(uint32_t())
           : bytes == 8 ? visit(uint64_t())
           : bytes == 2 ? visit(uint16_t())
                        : visit(uint8_t());
}

template <class Key, class T> C2D_DEVICE Key c2d_top_bits(T bits)
{
    return (Key)((std::make_unsigned_t<Key>)bits << 8 * (sizeof(Key) - sizeof(T)));
}

// Or the compiler would fetch its numbers from the kernel's arguments for each element.
C2D_DEVICE c2d_key_form c2d_in_registers(c2d_key_form form)
{
    int64_t *const numbers[] = {&form.largest, &form.nan, &form.flips, &form.bias, &form.reversal};
    C2D_UNROLL
    for (int64_t *const number : numbers)
        *number = (int64_t)((uint64_t)c2d_in_a_register((uint32_t)(*number >> 32)) << 32 |
                            (uint32_t)*number);
    return form;
}

#define C2D_FOR_EITHER_KEY(name)                                                                   \
    C2D_DEVICE auto name(const c2d_key_form &form, int32_t bits)                                   \
    {                                                                                              \
        return name##_32(&form, bits);                                                             \
    }                                                                                              \
    C2D_DEVICE auto name(const c2d_key_form &form, int64_t bits) { return name##_64(&form, bits); }
C2D_FOR_EITHER_KEY(c2d_key_of_number)
C2D_FOR_EITHER_KEY(c2d_plain_key)
C2D_FOR_EITHER_KEY(c2d_tied_key)
C2D_FOR_EITHER_KEY(c2d_bits_of_key)
C2D_FOR_EITHER_KEY(c2d_is_minus_zero)

// The bits of one of the greatest among some elements, in fewer steps than their keys would take.
template <class Key, int Count>
C2D_DEVICE Key c2d_greatest_of(const c2d_key_form &form, const Key (&bits)[Count])
{
    using Unsigned = std::make_unsigned_t<Key>;
    constexpr int shift = 64 - 8 * sizeof(Key);
    Key least = bits[0], most = bits[0], top = bits[0];
    C2D_UNROLL
    for (int k = 1; k < Count; k++) {
        least = c2d_earlier(least, bits[k]), most = c2d_later(most, bits[k]);
        top = (Key)c2d_later((Unsigned)top, (Unsigned)bits[k]);
    }
    const bool is_top =
        (form.bias >> shift != 0) | ((top & c2d_padding<Key>()) > (Key)(form.largest >> shift));
    return Count == 1 || is_top ? top : (most < 0) & (form.flips != 0) ? least : most;
}

// A tagged word has the key in its upper half.
template <class Word> struct c2d_tagged {
    using key = std::conditional_t<sizeof(Word) == 16, int64_t, int32_t>;
    using tag = std::make_unsigned_t<key>;

    static C2D_DEVICE Word word(key own_key, tag own_tag)
    {
        if constexpr (sizeof(Word) == 16)
            return {own_key, own_tag};
        else if constexpr (sizeof(Word) == 8)
            return (Word)((uint64_t)own_key << 32 | own_tag);
        else
            return (Word)(((uint32_t)own_key & ~0xffffU) | (own_tag & 0xffff));
    }

    static C2D_DEVICE Word of_element(const c2d_key_form &form, key bits, tag place)
    {
        return word(c2d_tied_key(form, bits), 2 * place + c2d_is_minus_zero(form, bits));
    }

    // Bits that the element lacks may be anything.
    static C2D_DEVICE key key_of(Word own)
    {
        if constexpr (sizeof(Word) == 16)
            return own.key;
        else
            return (key)(own >> 8 * (sizeof(Word) - 4));
    }

    static C2D_DEVICE tag tag_of(Word own)
    {
        if constexpr (sizeof(Word) == 16)
            return own.tag;
        else
            return sizeof(Word) == 8 ? (tag)own : (tag)own & 0xffff;
    }

    // The element's, at the bottom.
    static C2D_DEVICE tag bits_of(const c2d_key_form &form, Word own)
    {
        constexpr int size = 8 * sizeof(key);
        const tag bits = (tag)c2d_bits_of_key(form, (key)(key_of(own) ^ (key)form.reversal));
        return (bits | tag_of(own) << (size - 1)) >> (size - 8 * form.bytes);
    }
};

#endif
