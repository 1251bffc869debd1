// Copies of a box's tiles between an array and shared memory. A run lies as far into a chunk on both
// sides, so that whole chunks move, whatever the array's alignment.
#ifndef C2D_BLOCK_RUNS_CUH
#define C2D_BLOCK_RUNS_CUH

#include "cuda2d/call/boxes.h"
#include "cuda2d/thread/shared.cuh"

// Tells the compiler what it cannot see of an address that was worked out as a number.
C2D_DEVICE char *c2d_global(char *address)
{
#ifdef __CUDA_ARCH__
    __builtin_assume(__isGlobal(address));
#endif
    return address;
}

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

// Bytes `from` to `to` of a chunk, which are whole scalars, in as few accesses as they can be.
template <int ScalarBytes>
C2D_DEVICE void c2d_copy_part_of_chunk(char *target, const char *source, int from, int to)
{
    const auto move = [&](auto word, bool is_aligned_for_more) {
        constexpr int bytes = sizeof word;
        if (bytes >= ScalarBytes && !is_aligned_for_more && from + bytes <= to) {
            *(decltype(word) *)(target + from) = *(const decltype(word) *)(source + from);
            from += bytes;
        }
    };
    move(uint8_t(), !(from & 1)), move(uint16_t(), !(from & 2));
    move(uint32_t(), !(from & 4)), move(uint64_t(), false);
    move(uint32_t(), false), move(uint16_t(), false), move(uint8_t(), false);
}

// Calls move(in_array, in_tile, from, to) for each chunk. Its bytes `from` to `to` are the run's,
// where those lie in the chunk at all.
template <class Move>
C2D_DEVICE void c2d_for_each_chunk(const c2d_box_tile &tile, unsigned lasts, const char *corner,
                                   int start, const Move &move)
{
    const int bytes = c2d_count_in(tile.run_bytes, lasts);
    int run = (int)threadIdx.x;
    const int lane = c2d_take_digit(run, tile.lanes);
    if (run >= tile.runs_at_once)
        return;
    C2D_DO_NOT_UNROLL
    for (; run < tile.runs; run += tile.runs_at_once) {
        uintptr_t in_array = (uintptr_t)corner;
        int in_tile = start, rest = run, end = bytes;
        C2D_UNROLL
        for (int k = 0; k < C2D_RUN_AXES; k++) {
            if (k == tile.axis_count)
                break;
            const int digit = c2d_take_digit(rest, tile.axes[k].count.usual);
            in_array += (uint64_t)(uint32_t)digit * (uint64_t)tile.axes[k].stride;
            in_tile += digit * tile.axes[k].step;
            end = digit < c2d_count_in(tile.axes[k].count, lasts) ? end : -C2D_CHUNK_BYTES;
        }
        C2D_DO_NOT_UNROLL
        for (int at = lane * C2D_CHUNK_BYTES - (in_tile & (C2D_CHUNK_BYTES - 1)); at < end;
             at += (int)tile.lanes.value * C2D_CHUNK_BYTES)
            // NOLINTNEXTLINE(performance-no-int-to-ptr): a chunk may start before the array
            move((char *)(in_array + (uintptr_t)(intptr_t)at),
                 C2D_LAUNCHED_SHARED_MEMORY + (in_tile + at), -at, end - at);
    }
}

C2D_DEVICE void c2d_start_runs(const c2d_box_tile &tile, unsigned lasts, const c2d_view &view,
                               int64_t corner, int start)
{
    const bool is_inside =
        c2d_holds(view, corner - C2D_CHUNK_BYTES, tile.span + 2 * C2D_CHUNK_BYTES);
    c2d_for_each_chunk(
        tile, lasts, view.data + corner, start, [&](char *in_array, char *in_tile, int from, int to) {
            if (is_inside || (from <= 0 && to >= C2D_CHUNK_BYTES)) {
                __pipeline_memcpy_async(in_tile, c2d_global(in_array), C2D_CHUNK_BYTES);
                return;
            }
            C2D_DO_NOT_UNROLL // only at the two ends of a whole view
            for (int at = c2d_max_i32(from, 0); at < c2d_min_i32(to, C2D_CHUNK_BYTES); at++)
                in_tile[at] = c2d_global(in_array)[at];
        });
}

template <int ScalarBytes>
C2D_DEVICE void c2d_store_runs(const c2d_box_tile &tile, unsigned lasts, const c2d_view &view,
                               int64_t corner, int start)
{
    c2d_for_each_chunk(
        tile, lasts, view.data + corner, start, [&](char *in_array, char *in_tile, int from, int to) {
            if (from <= 0 && to >= C2D_CHUNK_BYTES)
                c2d_write_aligned(c2d_global(in_array), c2d_read_aligned<C2D_CHUNK_BYTES>(in_tile));
            else
                c2d_copy_part_of_chunk<ScalarBytes>(c2d_global(in_array), in_tile,
                                                    c2d_max_i32(from, 0),
                                                    c2d_min_i32(to, C2D_CHUNK_BYTES));
        });
}

#endif
