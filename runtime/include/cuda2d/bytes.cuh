// Moves a few consecutive bytes between memory and registers in the widest accesses possible,
// whatever their alignment.
#ifndef C2D_BYTES_CUH
#define C2D_BYTES_CUH

#include "geometry.h"

#define C2D_DEVICE __device__ __forceinline__

// The tests' stand-in for CUDA defines this, to check each wide access as a GPU would.
#ifndef C2D_CHECK_ACCESS
#define C2D_CHECK_ACCESS(address, bytes)
#endif

// Bytes held in 32-bit registers. They are taken apart only where they are used, so that the
// loads of several arrays can be in flight together.
template <int Bytes> struct c2d_bytes {
    static constexpr int word_count = (Bytes + 3) / 4;
    // The widest access that divides them.
    static constexpr int unit = (Bytes & -Bytes) < 16 ? (Bytes & -Bytes) : 16;

    uint32_t words[word_count];

    template <class T> C2D_DEVICE T get(int index) const
    {
        T value;
        if constexpr (sizeof(T) >= 4) {
            memcpy(&value, &words[index * (sizeof(T) / 4)], sizeof(T));
        } else {
            const int byte = index * (int)sizeof(T);
            const uint32_t mask = sizeof(T) == 1 ? 0xff : 0xffff;
            value = (T)(words[byte / 4] >> byte % 4 * 8 & mask);
        }
        return value;
    }

    // Scalars narrower than a word must be put in order.
    template <class T> C2D_DEVICE void put(int index, T value)
    {
        if constexpr (sizeof(T) >= 4) {
            memcpy(&words[index * (sizeof(T) / 4)], &value, sizeof(T));
        } else {
            const int byte = index * (int)sizeof(T);
            const uint32_t selector = sizeof(T) == 2  ? 0x5410
                                      : byte % 4 == 1 ? 0x3240
                                      : byte % 4 == 2 ? 0x3410
                                                      : 0x4210;
            uint32_t &word = words[byte / 4];
            word = byte % 4 == 0 ? (uint32_t)value : __byte_perm(word, (uint32_t)value, selector);
        }
    }
};

template <int Unit> C2D_DEVICE void c2d_read_unit(uint32_t *words, const char *address)
{
    C2D_CHECK_ACCESS(address, Unit);
    if constexpr (Unit == 16) {
        const uint4 unit = *(const uint4 *)address;
        words[0] = unit.x, words[1] = unit.y, words[2] = unit.z, words[3] = unit.w;
    } else if constexpr (Unit == 8) {
        const uint2 unit = *(const uint2 *)address;
        words[0] = unit.x, words[1] = unit.y;
    } else {
        words[0] = *(const uint32_t *)address;
    }
}

template <int Unit> C2D_DEVICE void c2d_write_unit(char *address, const uint32_t *words)
{
    C2D_CHECK_ACCESS(address, Unit);
    if constexpr (Unit == 16)
        *(uint4 *)address = make_uint4(words[0], words[1], words[2], words[3]);
    else if constexpr (Unit == 8)
        *(uint2 *)address = make_uint2(words[0], words[1]);
    else
        *(uint32_t *)address = words[0];
}

// A word that may hang over either end of a view. What lies outside is 0.
static __device__ __attribute__((noinline, unused)) uint32_t
c2d_read_overhanging_word(const char *data, int64_t offset, int64_t span)
{
    uint32_t word = 0;
    for (int byte = 0; byte < 4; byte++)
        if ((uint64_t)(offset + byte) < (uint64_t)span)
            word |= (uint32_t)(uint8_t)data[offset + byte] << 8 * byte;
    return word;
}

// The `Count` scalars at `offset`. They may run past their row, but no byte outside the view's
// span is touched. A misaligned run is read in aligned units and shifted into place.
template <class T, int Count>
C2D_DEVICE c2d_bytes<Count * sizeof(T)> c2d_read(const c2d_view &view, int64_t offset)
{
    constexpr int bytes = Count * sizeof(T);
    using result_type = c2d_bytes<bytes>;
    constexpr int unit = result_type::unit;
    constexpr int word_count = result_type::word_count;
    result_type result;

    if constexpr (unit < 4 || unit == sizeof(T)) {
        C2D_UNROLL
        for (int k = 0; k < Count; k++) {
            const int64_t at = offset + k * (int64_t)sizeof(T);
            const bool inside = (uint64_t)at < (uint64_t)view.span;
            if constexpr (sizeof(T) == 1) // a bool in the padding may hold any byte
                result.put(k, inside ? (uint8_t)view.data[at] : uint8_t());
            else
                result.put(k, inside ? *(const T *)(view.data + at) : T());
        }
    } else {
        const unsigned skew = ((unsigned)(uintptr_t)view.data + (unsigned)offset) % unit;
        const int64_t start = offset - skew;
        if (start >= 0 && start + (skew ? bytes + unit : bytes) <= view.span) {
            uint32_t words[word_count + unit / 4];
            C2D_UNROLL
            for (int at = 0; at < bytes; at += unit)
                c2d_read_unit<unit>(words + at / 4, view.data + start + at);
            if (skew) {
                c2d_read_unit<unit>(words + word_count, view.data + start + bytes);
                C2D_UNROLL
                for (int hop = unit / 8; hop >= (sizeof(T) == 8 ? 2 : 1); hop /= 2) {
                    C2D_UNROLL
                    for (int k = 0; k < word_count + hop; k++)
                        words[k] = skew & 4 * hop ? words[k + hop] : words[k];
                }
                if constexpr (sizeof(T) < 4) {
                    C2D_UNROLL
                    for (int k = 0; k < word_count; k++)
                        words[k] = __funnelshift_r(words[k], words[k + 1], skew * 8);
                }
            }
            C2D_UNROLL
            for (int k = 0; k < word_count; k++)
                result.words[k] = words[k];
        } else {
            C2D_UNROLL
            for (int k = 0; k < word_count; k++)
                result.words[k] = c2d_read_overhanging_word(view.data, offset + 4 * k, view.span);
        }
    }
    return result;
}

// Writes scalars [first, last) of the `Count` that belong at `offset`, and no others.
template <class T, int Count>
C2D_DEVICE void c2d_write(const c2d_view &view, int64_t offset, const T *values, int first, int last)
{
    constexpr int bytes = Count * sizeof(T);
    constexpr int unit = c2d_bytes<bytes>::unit;
    if constexpr (unit >= 4 && unit > sizeof(T)) {
        c2d_bytes<bytes> packed;
        C2D_UNROLL
        for (int k = 0; k < Count; k++)
            packed.put(k, values[k]);
        const unsigned address = (unsigned)(uintptr_t)view.data + (unsigned)offset;
        if (first == 0 && last == Count && address % unit == 0) {
            C2D_UNROLL
            for (int at = 0; at < bytes; at += unit)
                c2d_write_unit<unit>(view.data + offset + at, packed.words + at / 4);
            return;
        }
        constexpr int group = sizeof(T) < 4 ? 4 / sizeof(T) : 1; // scalars that share a word
        C2D_UNROLL
        for (int k = 0; k < Count; k += group) {
            const int64_t at = offset + k * (int64_t)sizeof(T);
            if (group > 1 && k >= first && k + group <= last && address % 4 == 0) {
                c2d_write_unit<4>(view.data + at, packed.words + k / group);
                continue;
            }
            C2D_UNROLL
            for (int g = 0; g < group; g++)
                if (k + g >= first && k + g < last)
                    *(T *)(view.data + (at + g * (int)sizeof(T))) = packed.template get<T>(k + g);
        }
    } else {
        C2D_UNROLL
        for (int k = 0; k < Count; k++)
            if (k >= first && k < last)
                *(T *)(view.data + (offset + k * (int64_t)sizeof(T))) = values[k];
    }
}

#endif
