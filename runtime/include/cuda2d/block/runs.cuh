// Copies of a box's tiles between an array and shared memory. A run lies as far into a chunk on
// both sides, so that whole chunks move, whatever the array's alignment.
#ifndef C2D_BLOCK_RUNS_CUH
#define C2D_BLOCK_RUNS_CUH

#include <type_traits>

#include "cuda2d/call/boxes.h"
#include "cuda2d/thread/shared.cuh"

// Takes the last digit off `number`.
C2D_DEVICE int c2d_take_digit(int &number, c2d_small_divisor base)
{
    const int rest = (int)__umulhi(2 * (uint32_t)number, base.multiplier);
    const int digit = number - rest * (int)base.value;
    number = rest;
    return digit;
}

// `lasts` has the bits of the axes along which the box is the last.
C2D_DEVICE int c2d_count_in(const c2d_box_count &count, unsigned lasts)
{
    return (int)(lasts & count.bit ? count.in_last : count.usual.value);
}

// Those of its bytes that lie between `from` and `to`, which are ends of scalars.
template <int ScalarBytes>
C2D_DEVICE void c2d_write_part_of_chunk(char *target, const c2d_bytes<C2D_CHUNK_BYTES> &chunk,
                                        int from, int to)
{
    C2D_UNROLL
    for (int word = 0; word < chunk.word_count; word++)
        if (from <= 4 * word && to >= 4 * word + 4)
            c2d_write_unit<4>(target + 4 * word, chunk.words + word);
    if constexpr (ScalarBytes < 4) {
        using Scalar = std::conditional_t<ScalarBytes == 2, uint16_t, uint8_t>;
        const auto put = [&](int at, bool is_wanted) {
            const uint32_t low = at & 4 ? chunk.words[1] : chunk.words[0];
            const uint32_t high = at & 4 ? chunk.words[3] : chunk.words[2];
            if (is_wanted)
                *(Scalar *)(target + at) = (Scalar)((at & 8 ? high : low) >> 8 * (at & 3));
        };
        C2D_UNROLL // the words that are partly theirs
        for (int k = 0; k < 4 - ScalarBytes; k += ScalarBytes) {
            put(from + k, from > 0 && k < (-from & 3) && from + k < to);
            const int at = to - ScalarBytes - k;
            put(at, to < C2D_CHUNK_BYTES && k < (to & 3) && (at & -4) >= from);
        }
    }
}

// Calls move(in_array, in_tile, from, to) for each chunk. Its bytes `from` to `to` are the run's,
// where those lie in the chunk at all. It calls ready() once it has the addresses for some.
template <bool MayBeShifted = false, class Ready, class Move>
C2D_DEVICE void c2d_for_each_chunk(const c2d_box_tile &tile, unsigned lasts, const char *corner,
                                   int start, const Ready &ready, const Move &move)
{
    const int bytes = c2d_count_in(tile.run_bytes, lasts);
    C2D_DO_NOT_UNROLL
    for (int share = (int)threadIdx.x; share < tile.shares; share += (int)blockDim.x) {
        int rest = share, in_run = c2d_take_digit(rest, tile.lanes) * C2D_CHUNK_BYTES;
        int64_t in_array = in_run;
        int in_tile = start + in_run, left = bytes + C2D_CHUNK_BYTES - in_run;
        C2D_UNROLL
        for (int k = 0; k < C2D_RUN_AXES; k++) {
            if (k == tile.axis_count)
                break;
            const int digit = c2d_take_digit(rest, tile.axes[k].digits);
            const int to_go = c2d_count_in(tile.axes[k].count, lasts) - digit;
            in_array += (int64_t)((uint32_t)digit * (uint64_t)tile.axes[k].stride);
            in_tile += digit * tile.axes[k].step;
            left = to_go <= 0 || (k == 0 && tile.onward.along_axis) ? to_go : left;
        }
        uintptr_t address = (uintptr_t)corner + (uintptr_t)in_array;
        if (left <= 0)
            continue;
        ready();
        C2D_DO_NOT_UNROLL
        for (; left > 0; left -= tile.onward.in_run + tile.onward.along_axis) {
            const int from =
                ((MayBeShifted ? (int)address : in_tile) & (C2D_CHUNK_BYTES - 1)) - in_run;
            if (bytes + from > 0)
                // NOLINTNEXTLINE(performance-no-int-to-ptr): a chunk may start before the array
                move(c2d_global((char *)(address & -(uintptr_t)C2D_CHUNK_BYTES)),
                     c2d_shared_at(in_tile & -C2D_CHUNK_BYTES), from, bytes + from);
            address += (uintptr_t)tile.onward.stride;
            in_tile += tile.onward.step, in_run += tile.onward.in_run;
        }
    }
}

template <bool MayBeShifted, class Ready>
C2D_DEVICE void c2d_start_runs(const c2d_box_tile &tile, unsigned lasts, const c2d_view &view,
                               int64_t corner, int start, const Ready &ready)
{
    const auto copy_whole = [](char *in_array, char *in_tile, int, int) {
        __pipeline_memcpy_async(in_tile, in_array, C2D_CHUNK_BYTES);
    };
    if (c2d_holds(view, corner - C2D_CHUNK_BYTES, tile.span + 2 * C2D_CHUNK_BYTES))
        return c2d_for_each_chunk<MayBeShifted>(tile, lasts, view.data + corner, start, ready,
                                                copy_whole);
    c2d_for_each_chunk<MayBeShifted>(tile, lasts, view.data + corner, start, ready,
                                     [&](char *in_array, char *in_tile, int from, int to) {
                                         if ((intptr_t)in_array >= view.begin &&
                                             (intptr_t)in_array <= view.end - C2D_CHUNK_BYTES)
                                             return copy_whole(in_array, in_tile, from, to);
                                         C2D_DO_NOT_UNROLL
                                         for (int at = c2d_max_i32(from, 0);
                                              at < c2d_min_i32(to, C2D_CHUNK_BYTES); at++)
                                             in_tile[at] = in_array[at];
                                     });
}

// For a tile that `is_shifted`.
template <class T>
C2D_DEVICE void c2d_shift_runs(const c2d_box_tile &tile, unsigned lasts, const c2d_view &view,
                               int64_t corner, int start)
{
    c2d_for_each_chunk<true>(
        tile, lasts, view.data + corner, start, [] {},
        [&](char *, char *in_tile, int from, int) {
            const unsigned skew = (unsigned)from % C2D_CHUNK_BYTES;
            c2d_write_aligned(in_tile,
                              c2d_read_skewed<T, C2D_CHUNK_BYTES>(in_tile + tile.bytes, skew));
        });
}

template <int ScalarBytes>
C2D_DEVICE void c2d_store_runs(const c2d_box_tile &tile, unsigned lasts, const c2d_view &view,
                               int64_t corner, int start)
{
    c2d_for_each_chunk(
        tile, lasts, view.data + corner, start, [] {},
        [&](char *in_array, char *in_tile, int from, int to) {
            const auto chunk = c2d_read_aligned<C2D_CHUNK_BYTES>(in_tile);
            if (from <= 0 && to >= C2D_CHUNK_BYTES)
                c2d_write_aligned(in_array, chunk);
            else
                c2d_write_part_of_chunk<ScalarBytes>(in_array, chunk, from, to);
        });
}

#endif
