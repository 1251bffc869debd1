
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/starts.h"
#include "cuda2d/element/arithmetic.h"
#include "driver/strip.h"

enum {
    LINE_BYTES = 64,
    STREAMED_PIECE_BYTES = 1024,
    STREAMED_STRIP_BYTES = 2 << 20 /* smaller ones fit in a core's cache */
};

c2d_strip c2d_flat_strip(const void *data, int64_t bytes, c2d_device device)
{
    return (c2d_strip){
        .device = device, .bytes = bytes, .data = (char *)data, .row_bytes = bytes, .pitch = bytes};
}

/* A position in a strip, and how many bytes follow it in its row. */
typedef struct cursor {
    const c2d_strip *strip;
    int64_t row, left;
    char *at;
} cursor;

static inline void enter_row(cursor *here, int64_t row)
{
    const c2d_strip *const strip = here->strip;
    here->row = row;
    here->left = strip->starts
                     ? (strip->starts[row + 1] - strip->starts[row]) * strip->element_bytes
                     : strip->row_bytes;
    here->at = strip->table ? strip->table[row] : strip->data + row * strip->pitch;
}

static inline void advance(cursor *here, int64_t bytes)
{
    here->at += bytes;
    here->left -= bytes;
}

static cursor seek(const c2d_strip *strip, int64_t offset)
{
    cursor here = {.strip = strip};
    if (strip->starts) {
        enter_row(&here,
                  c2d_row_holding(strip->starts, strip->rows, offset / strip->element_bytes));
        advance(&here, offset - strip->starts[here.row] * strip->element_bytes);
    } else {
        enter_row(&here, offset / strip->row_bytes);
        advance(&here, offset % strip->row_bytes);
    }
    return here;
}

/* Stores that pass the cache by need not first read the lines that they fill. */
static void stream_bytes(char *to, const char *from, int64_t bytes)
{
    int64_t done = 0;
#ifdef __SSE2__
    if (bytes >= STREAMED_PIECE_BYTES) {
        done = (int64_t)(-(uintptr_t)to % LINE_BYTES);
        memcpy(to, from, (size_t)done);
        for (; done + LINE_BYTES <= bytes; done += LINE_BYTES)
            for (int64_t at = done; at < done + LINE_BYTES; at += (int64_t)sizeof(__m128i))
                _mm_stream_si128((void *)(to + at), _mm_loadu_si128((const void *)(from + at)));
    }
#endif
    memcpy(to + done, from + done, (size_t)(bytes - done));
}

static void copy_between(cursor to, cursor from, int64_t bytes, bool streams)
{
    while (bytes > 0) {
        while (to.left == 0)
            enter_row(&to, to.row + 1);
        while (from.left == 0)
            enter_row(&from, from.row + 1);
        const int64_t piece = c2d_min_i64(bytes, c2d_min_i64(to.left, from.left));
        if (streams)
            stream_bytes(to.at, from.at, piece);
        else
            memcpy(to.at, from.at, (size_t)piece);
        advance(&to, piece);
        advance(&from, piece);
        bytes -= piece;
    }
#ifdef __SSE2__
    if (streams)
        _mm_sfence();
#endif
}

void c2d_gather_strip(char *packed, const c2d_strip *strip, int64_t offset, int64_t bytes)
{
    const c2d_strip buffer = c2d_flat_strip(packed, bytes, C2D_CPU);
    copy_between(seek(&buffer, 0), seek(strip, offset), bytes,
                 strip->bytes >= STREAMED_STRIP_BYTES);
}

void c2d_scatter_strip(const c2d_strip *strip, const char *packed, int64_t offset, int64_t bytes)
{
    const c2d_strip buffer = c2d_flat_strip(packed, bytes, C2D_CPU);
    copy_between(seek(strip, offset), seek(&buffer, 0), bytes,
                 strip->bytes >= STREAMED_STRIP_BYTES);
}

void c2d_copy_on_host(const c2d_strip *dst, const c2d_strip *src)
{
    copy_between(seek(dst, 0), seek(src, 0), src->bytes, false);
}
