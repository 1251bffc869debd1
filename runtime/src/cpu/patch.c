/* Neighbourhoods for the CPU's stencil loops, which then never look at a border. */
#include "cuda2d/cpu/loops.h"

#include <stdlib.h>

enum {
    LARGEST_COPY_BYTES = 16 << 20,
    RIM_BYTES = 32, /* so that the loops have whole vectors */
    CACHE_LINE_BYTES = 64,
    NARROWEST_INSIDE = 96,
    ELEMENTS_BETWEEN_RIMS = 8192 /* which are still in the cache when the rims' turn comes */
};

static void copy_outside_element(char *target, const char *source_row, int64_t col,
                                 const c2d_view *view, const c2d_reach *reach)
{
    const size_t element_bytes = c2d_type_size(reach->type);
    const size_t scalar_bytes = c2d_type_size(c2d_scalar_type(reach->type));
    col = c2d_border_index(col, view->cols, c2d_col_border(reach->border));
    if (source_row && col >= 0)
        memcpy(target, source_row + (size_t)col * element_bytes, element_bytes);
    else
        for (size_t at = 0; at < element_bytes; at += scalar_bytes)
            memcpy(target + at, reach->number, scalar_bytes);
}

c2d_near c2d_cpu_patch(c2d_view view, c2d_run run, const c2d_reach *reach, void *spare)
{
    const int64_t channels = c2d_channel_count(reach->type);
    const int64_t element_bytes = (int64_t)c2d_type_size(reach->type);
    const int64_t top = run.i + reach->top;
    const int64_t left = run.j + reach->left;
    const int64_t rows = run.rows + reach->bottom - reach->top;
    const int64_t cols = run.count + reach->right - reach->left;
    if (top >= 0 && top + rows <= view.rows && left >= 0 && left + cols <= view.cols) {
        const int64_t step =
            view.pitch >> __builtin_ctzll(c2d_type_size(c2d_scalar_type(reach->type)));
        return (c2d_near){view.data, run.i * step + run.j * channels, step};
    }
    if (!spare)
        return (c2d_near){0};

    for (int64_t row = 0; row < rows; row++) {
        const int64_t source =
            c2d_border_index(top + row, view.rows, c2d_row_border(reach->border));
        const char *const source_row =
            source >= 0 && view.cols > 0 ? view.data + source * view.pitch : NULL;
        char *const target = (char *)spare + row * cols * element_bytes;
        for (int64_t col = 0; col < cols;) {
            const int64_t inside =
                source_row && left + col >= 0 ? c2d_min_i64(cols, view.cols - left) - col : 0;
            if (inside > 0)
                memcpy(target + col * element_bytes, source_row + (left + col) * element_bytes,
                       (size_t)(inside * element_bytes));
            else
                copy_outside_element(target + col * element_bytes, source_row, left + col, &view,
                                     reach);
            col += c2d_max_i64(inside, 1);
        }
    }
    return (c2d_near){spare, (-reach->top * cols - reach->left) * channels, cols * channels};
}

/* ---- Runs that are too large for a copy ---- */

/* The most rows of so many columns that the spare has room for, which may be none. */
static int64_t rows_in_spare(const c2d_reach *reach, int64_t cols)
{
    const int64_t height = reach->bottom - reach->top + 1, margin = reach->right - reach->left;
    return height * (C2D_SHORT_RUN + margin) / (cols + margin) - height + 1;
}

typedef struct cutter {
    void (*loop)(const void *args, c2d_run run);
    const void *args;
    const c2d_reach *reach;
} cutter;

static void run_in_pieces(const cutter *with, int64_t top, int64_t bottom, int64_t left,
                          int64_t right)
{
    if (left >= right)
        return;
    const int64_t cols = c2d_min_i64(right - left, C2D_SHORT_RUN),
                  rows = rows_in_spare(with->reach, cols);
    for (int64_t i = top; i < bottom; i += rows)
        for (int64_t j = left; j < right; j += cols)
            with->loop(with->args, (c2d_run){i, j, c2d_min_i64(cols, right - j), j,
                                             .rows = c2d_min_i64(rows, bottom - i)});
}

bool c2d_cuts_run(void (*loop)(const void *args, c2d_run run), const void *args, c2d_run run,
                  c2d_view view, const c2d_reach *reach)
{
    const int64_t end_i = run.i + run.rows, end_j = run.j + run.count;
    const int64_t top = c2d_clamp_i64(-reach->top, run.i, end_i);
    const int64_t bottom = c2d_clamp_i64(view.rows - reach->bottom, top, end_i);
    int64_t left = c2d_clamp_i64(-reach->left, run.j, end_j);
    int64_t right = c2d_clamp_i64(view.cols - reach->right, left, end_j);
    if ((bottom - top == run.rows && right - left == run.count) ||
        run.rows <= rows_in_spare(reach, run.count))
        return false;
    const cutter with = {loop, args, reach};
    /* Wide scalars are bound by their loads, and so start a cache line. Narrow ones would leave too
     * many to the rim's scalar loop. */
    const int64_t scalar_bytes = (int64_t)c2d_type_size(c2d_scalar_type(reach->type));
    const bool aligns = scalar_bytes >= 4 && c2d_channel_count(reach->type) == 1;
    const int64_t grain = (aligns ? CACHE_LINE_BYTES : RIM_BYTES) / scalar_bytes;
    const int64_t skew =
        aligns ? (int64_t)((uintptr_t)view.data % CACHE_LINE_BYTES) / scalar_bytes : -run.j;
    left = left == run.j ? left : c2d_ceil_div(left + skew, grain) * grain - skew;
    right = right == end_j ? right : left + (right - left) / grain * grain;
    if (top == bottom || right - left < NARROWEST_INSIDE) {
        run_in_pieces(&with, run.i, end_i, run.j, end_j);
        return true;
    }
    run_in_pieces(&with, run.i, top, run.j, end_j);
    const int64_t rows = c2d_ceil_div(ELEMENTS_BETWEEN_RIMS, run.count);
    for (int64_t i = top; i < bottom; i += rows) {
        const int64_t end = c2d_min_i64(i + rows, bottom);
        loop(args, (c2d_run){i, left, right - left, left, .rows = end - i});
        run_in_pieces(&with, i, end, run.j, left);
        run_in_pieces(&with, i, end, right, end_j);
    }
    run_in_pieces(&with, bottom, end_i, run.j, end_j);
    return true;
}

/* ---- Tiles ---- */

static bool may_be_tiled(c2d_interval down, c2d_interval right)
{
    return c2d_is_near(down) && c2d_is_near(right) &&
           (down.high - down.low + 1) * (right.high - right.low + 1) <= C2D_MOST_WINDOW_ELEMENTS;
}

c2d_cpu_tile c2d_open_tile(c2d_view view, c2d_run run, c2d_interval down, c2d_interval right,
                           c2d_reach reach)
{
    c2d_cpu_tile tile = {0};
    if (!may_be_tiled(down, right))
        return tile;
    reach.top = (int)down.low, reach.bottom = (int)down.high;
    reach.left = (int)right.low, reach.right = (int)right.high;
    tile.near = c2d_cpu_patch(view, run, &reach, NULL);
    const int64_t elements =
        (run.rows + down.high - down.low) * (run.count + right.high - right.low);
    const size_t bytes = (size_t)elements * c2d_type_size(reach.type);
    if (!tile.near.values && bytes <= LARGEST_COPY_BYTES) {
        tile.copy = malloc(bytes);
        tile.near = c2d_cpu_patch(view, run, &reach, tile.copy);
    }
    return tile;
}

c2d_cpu_tile c2d_blank_tile(c2d_run run, c2d_interval down, c2d_interval right, size_t scalar_bytes,
                            int channels)
{
    c2d_cpu_tile tile = {.top = down.low,
                         .bottom = run.rows + down.high,
                         .left = right.low,
                         .right = run.count + right.high};
    if (!may_be_tiled(down, right))
        return tile;
    const int64_t step = (tile.right - tile.left) * channels;
    const size_t bytes = (size_t)((tile.bottom - tile.top) * step) * scalar_bytes;
    tile.copy = bytes <= LARGEST_COPY_BYTES ? malloc(bytes) : NULL;
    tile.near = (c2d_near){tile.copy, -tile.top * step - tile.left * channels, step};
    return tile;
}

void c2d_close_tile(const c2d_cpu_tile *tile) { free(tile->copy); }
