// Moves a few consecutive bytes between memory and registers in the widest accesses possible,
// whatever their alignment.
#ifndef C2D_BYTES_CUH
#define C2D_BYTES_CUH

#include "cuda2d/thread/device.cuh"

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
        } else if constexpr (sizeof(T) == 2) {
            value = (T)(words[index / 2] >> index % 2 * 16);
        } else {
            // One instruction, where a shift and a mask would be two.
            const uint32_t bits = __byte_perm(words[index / 4], 0, 0x4440 + index % 4);
            __builtin_assume(bits <= UINT8_MAX);
            value = (T)bits;
        }
        return value;
    }

    // Moves everything up by one scalar, and puts `value` first. This lets a loop that is not
    // unrolled fill the registers, last scalar first.
    template <class T> C2D_DEVICE void push(T value)
    {
        constexpr int whole_words = sizeof(T) / 4;
        C2D_UNROLL
        for (int k = word_count - 1; k >= (whole_words ? whole_words : 1); k--)
            words[k] = whole_words
                           ? words[k - whole_words]
                           : __funnelshift_r(words[k - 1], words[k], 32 - 8 * sizeof(T) % 32);
        if constexpr (whole_words)
            put(0, value);
        else
            words[0] = words[0] << 8 * sizeof(T) | ((uint32_t)value & ((1U << 8 * sizeof(T)) - 1));
    }

    // For an index that is not known at compile time.
    template <class T> C2D_DEVICE void replace(int index, T value)
    {
        c2d_bytes<sizeof(T)> scalar;
        scalar.put(0, value);
        const int byte = index * (int)sizeof(T), shift = sizeof(T) < 4 ? byte % 4 * 8 : 0;
        const uint32_t bits = (sizeof(T) < 4 ? (1U << 8 * sizeof(T) % 32) - 1 : ~0U) << shift;
        C2D_UNROLL
        for (int k = 0; k < word_count; k++) {
            const uint32_t taken = k - k % scalar.word_count == byte / 4 ? bits : 0;
            words[k] = (words[k] & ~taken) | (scalar.words[k % scalar.word_count] << shift & taken);
        }
    }

    // Takes the other's bytes from `first_byte` on.
    C2D_DEVICE void take_from(int first_byte, const c2d_bytes &other)
    {
        C2D_UNROLL
        for (int k = 0; k < word_count; k++) {
            const uint32_t taken =
                __funnelshift_lc(0, ~0U, c2d_max_i32(8 * first_byte - 32 * k, 0));
            words[k] = (words[k] & ~taken) | (other.words[k] & taken);
        }
    }

    // Scalars narrower than a word must be put in order.
    template <class T> C2D_DEVICE void put(int index, T value)
    {
        if constexpr (sizeof(T) >= 4) {
            memcpy(&words[index * (sizeof(T) / 4)], &value, sizeof(T));
        } else {
            const int byte = index * (int)sizeof(T);
            const uint32_t bits = (uint32_t)value & ((1U << 8 * sizeof(T)) - 1);
            words[byte / 4] = byte % 4 == 0 ? bits : words[byte / 4] | bits << byte % 4 * 8;
        }
    }
};

// Keeps the compiler from taking a running sum apart, and then holding each multiple in registers.
C2D_DEVICE int64_t c2d_hidden(int64_t number)
{
#ifdef __CUDA_ARCH__
    asm("" : "+l"(number));
#endif
    return number;
}

C2D_DEVICE void c2d_prefetch([[maybe_unused]] const void *address)
{
#ifdef __CUDA_ARCH__
    asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
}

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

template <int Bytes> C2D_DEVICE c2d_bytes<Bytes> c2d_read_aligned(const char *address)
{
    c2d_bytes<Bytes> result;
    C2D_UNROLL
    for (int at = 0; at < Bytes; at += result.unit)
        c2d_read_unit<result.unit>(result.words + at / 4, address + at);
    return result;
}

template <class T, int Count> C2D_DEVICE c2d_bytes<Count * sizeof(T)> c2d_pack_up(const T *values)
{
    c2d_bytes<Count * sizeof(T)> packed = {};
    C2D_UNROLL
    for (int k = 0; k < Count; k++)
        packed.put(k, values[k]);
    return packed;
}

template <int Bytes>
C2D_DEVICE void c2d_write_aligned(char *address, const c2d_bytes<Bytes> &packed)
{
    C2D_UNROLL
    for (int at = 0; at < Bytes; at += packed.unit)
        c2d_write_unit<c2d_bytes<Bytes>::unit>(address + at, packed.words + at / 4);
}

// The same in global memory, where the compiler would else share the stores with those of a partial
// pack. If it `Streams`, it is first in line to leave the cache, which has rows to keep.
template <bool Streams = false, int Bytes>
C2D_DEVICE void c2d_write_whole(char *address, const c2d_bytes<Bytes> &packed)
{
#ifdef __CUDA_ARCH__ // Clang has no __stcs
    if constexpr (c2d_bytes<Bytes>::unit == 16) {
        C2D_UNROLL
        for (int at = 0; at < Bytes; at += 16) {
            const uint32_t *const words = packed.words + at / 4;
#define C2D_STORE(instruction)                                                                     \
    asm volatile(instruction " [%0], {%1, %2, %3, %4};" ::"l"(address + at), "r"(words[0]),        \
                 "r"(words[1]), "r"(words[2]), "r"(words[3])                                       \
                 : "memory")
            if constexpr (Streams)
                C2D_STORE("st.global.cs.v4.u32");
            else
                C2D_STORE("st.global.v4.u32");
#undef C2D_STORE
        }
        return;
    }
#endif
    c2d_write_aligned(address, packed);
}

// Whether `Count` scalars are moved in accesses wider than one of them.
template <class T, int Count>
constexpr bool c2d_moves_wide = c2d_bytes<Count * sizeof(T)>::unit >= 4 &&
                                c2d_bytes<Count * sizeof(T)>::unit > sizeof(T);

// A run that starts `skew` bytes into a unit, read in aligned units and shifted into place.
template <class T, int Bytes>
C2D_DEVICE c2d_bytes<Bytes> c2d_read_skewed(const char *start, unsigned skew)
{
    c2d_bytes<Bytes> result;
    constexpr int unit = result.unit, word_count = result.word_count;
    uint32_t words[word_count + unit / 4];
    C2D_UNROLL
    for (int at = 0; at <= Bytes; at += unit)
        c2d_read_unit<unit>(words + at / 4, start + at);
    C2D_UNROLL
    for (int hop = unit / 8; hop >= (sizeof(T) == 8 ? 2 : 1); hop /= 2) {
        if (skew & 4 * hop) {
            C2D_UNROLL
            for (int k = 0; k < word_count + hop; k++)
                words[k] = words[k + hop];
        }
    }
    C2D_UNROLL
    for (int k = 0; k < word_count; k++)
        result.words[k] =
            sizeof(T) < 4 ? __funnelshift_r(words[k], words[k + 1], skew * 8) : words[k];
    return result;
}

// For memory that may be padding, where a bool can hold any byte.
template <class T> C2D_DEVICE auto c2d_peek(const T *scalar)
{
    if constexpr (sizeof(T) == 1)
        return *(const uint8_t *)scalar;
    else
        return *scalar;
}

// It may lie outside the view, if it is not used.
C2D_DEVICE const char *c2d_address(const c2d_view &view, int64_t offset)
{
#ifdef __CUDA_ARCH__
    return view.data + offset;
#else
    // NOLINTNEXTLINE(performance-no-int-to-ptr): on a host, a pointer may not leave its object
    return (const char *)((uintptr_t)view.data + (uintptr_t)offset);
#endif
}

// Whether so many bytes from `offset` on may be read.
C2D_DEVICE bool c2d_holds(const c2d_view &view, int64_t offset, int64_t bytes)
{
    const intptr_t address = (intptr_t)c2d_address(view, offset);
    return address >= view.begin && address <= view.end - bytes;
}

// The scalar at `offset`, or 0 outside the view's memory.
template <class T>
C2D_DEVICE auto c2d_read_scalar(const c2d_view &view, int64_t offset, bool is_inside = false)
{
    using Scalar = decltype(c2d_peek((const T *)view.data));
    return is_inside || c2d_holds(view, offset, 1) ? c2d_peek((const T *)(view.data + offset))
                                                   : Scalar();
}

// The `Count` scalars at `offset`. Unless the caller knows that they are inside their row, they may
// run past it, but no byte outside the view's memory is touched.
template <class T, int Count>
C2D_DEVICE c2d_bytes<Count * sizeof(T)> c2d_read(const c2d_view &view, int64_t offset,
                                                 bool is_inside = false)
{
    constexpr int bytes = Count * sizeof(T);
    c2d_bytes<bytes> result = {};
    constexpr int unit = result.unit;
    if constexpr (!c2d_moves_wide<T, Count>) {
        C2D_UNROLL
        for (int k = 0; k < Count; k++)
            result.put(k, c2d_read_scalar<T>(view, offset + k * (int64_t)sizeof(T), is_inside));
    } else {
        const unsigned skew = ((unsigned)(uintptr_t)view.data + (unsigned)offset) % unit;
        // NOLINTNEXTLINE(bugprone-branch-clone): as one test, the bounds would always be computed
        if (__builtin_expect(skew == 0 && is_inside, true)) {
            result = c2d_read_aligned<bytes>(view.data + offset);
        } else if (skew == 0 && c2d_holds(view, offset, bytes)) {
            result = c2d_read_aligned<bytes>(view.data + offset);
        } else if (c2d_holds(view, offset - unit, bytes + 2 * unit)) {
            result = c2d_read_skewed<T, bytes>(view.data + offset - skew, skew);
        } else { // only at the two ends of a whole view
            C2D_DO_NOT_UNROLL
            for (int k = Count - 1; k >= 0; k--)
                result.push(c2d_read_scalar<T>(view, offset + k * (int64_t)sizeof(T)));
        }
    }
    return result;
}

// Writes scalars [first, last) of those that belong at `offset`, and no others.
template <class T, int Bytes>
C2D_DEVICE void c2d_write_packed_part(const c2d_view &view, int64_t offset,
                                      const c2d_bytes<Bytes> &packed, int first, int last)
{
    const unsigned address = (unsigned)(uintptr_t)view.data + (unsigned)offset;
    constexpr int group = sizeof(T) < 4 ? 4 / sizeof(T) : 1; // scalars that share a word
    C2D_UNROLL
    for (int k = 0; k < Bytes / (int)sizeof(T); k += group) {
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
}

// The same, in wide accesses if those are all of them.
template <class T, int Bytes>
C2D_DEVICE void c2d_write_packed(const c2d_view &view, int64_t offset,
                                 const c2d_bytes<Bytes> &packed, int first, int last)
{
    const unsigned address = (unsigned)(uintptr_t)view.data + (unsigned)offset;
    if (first == 0 && last == Bytes / (int)sizeof(T) && address % packed.unit == 0)
        c2d_write_aligned(view.data + offset, packed);
    else
        c2d_write_packed_part<T>(view, offset, packed, first, last);
}

// The same for `Count` scalars that are not packed yet.
template <class T, int Count>
C2D_DEVICE void c2d_write(const c2d_view &view, int64_t offset, const T *values, int first,
                          int last)
{
    if constexpr (c2d_moves_wide<T, Count>) {
        // Packing in each arm takes fewer registers than c2d_write_packed would.
        const unsigned address = (unsigned)(uintptr_t)view.data + (unsigned)offset;
        if (first == 0 && last == Count && address % c2d_bytes<Count * sizeof(T)>::unit == 0)
            c2d_write_aligned(view.data + offset, c2d_pack_up<T, Count>(values));
        else
            c2d_write_packed_part<T>(view, offset, c2d_pack_up<T, Count>(values), first, last);
    } else {
        C2D_UNROLL
        for (int k = 0; k < Count; k++)
            if (k >= first && k < last)
                *(T *)(view.data + (offset + k * (int64_t)sizeof(T))) = values[k];
    }
}

#endif
