/* The header of every generated .c file. It comes first there, since its pragmas must cover the
 * inline functions of the other headers. */
#ifndef C2D_CPU_LOOPS_H
#define C2D_CPU_LOOPS_H

/* Products are never fused into sums, whatever flags the user's build has. */
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#else
#pragma GCC optimize("fp-contract=off", "no-trapping-math")
#ifdef __OPTIMIZE__
#pragma GCC optimize("tree-vectorize", "vect-cost-model=dynamic")
#endif
#if defined(__x86_64__) && (defined(__FMA__) || defined(__AVX512F__)) && __GNUC__ < 14
/* gcc's vectoriser can emit vfmaddsub in spite of fp-contract=off. */
#pragma GCC target("no-fma,no-avx512f")
#endif
#endif

#include "cuda2d/cpu/vector_math.h" /* before the inline functions that call the library */

#include "cuda2d/cpu/boxes.h"
#include "cuda2d/cpu/buffers.h"
#include "cuda2d/element/intervals.h"
#include "cuda2d/element/planes.h"

/* The loops get an AVX2 twin, chosen at load time. Sanitizers start too late for that choice. */
#if defined(__x86_64__) && defined(__GLIBC__) && defined(__OPTIMIZE__) && !defined(__AVX2__) &&    \
    !defined(__clang__) && !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
#define C2D_CLONED_FOR(...) __attribute__((target_clones(__VA_ARGS__, "default")))
#else
#define C2D_CLONED_FOR(...)
#endif
#define C2D_CPU_LOOP static C2D_CLONED_FOR("avx2")
/* AVX-512 pays where there is more work than memory traffic. gcc's vfmaddsub, above, keeps it from
 * loops that store several channels. */
#if __GNUC__ >= 12 /* which can also ask for wide vectors of bytes */
#define C2D_WIDE_CPU_LOOP static C2D_CLONED_FOR("arch=x86-64-v4", "avx2")
#else
#define C2D_WIDE_CPU_LOOP static C2D_CLONED_FOR("avx512f", "avx2")
#endif
/* For a loop that seldom runs, and is not worth the compiler's time. */
#ifdef __clang__
#define C2D_SCALAR_CPU_LOOP static
#else
#define C2D_SCALAR_CPU_LOOP static __attribute__((optimize("no-tree-vectorize", "fp-contract=off")))
#endif

/* Views overlap exactly or not at all, so no iteration depends on another. `restrict` would
 * promise more than that. */
#ifdef __clang__
#define C2D_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define C2D_INDEPENDENT _Pragma("GCC ivdep")
#endif

/* For operands that fit in the type, so that a vector holds more of them. */
#define C2D_DEFINE_NARROW_ORDER(T, name)                                                           \
    C2D_FUNCTION int32_t c2d_min_##name(int32_t a, int32_t b)                                      \
    {                                                                                              \
        return (T)a < (T)b ? (T)a : (T)b;                                                          \
    }                                                                                              \
    C2D_FUNCTION int32_t c2d_max_##name(int32_t a, int32_t b) { return (T)a > (T)b ? (T)a : (T)b; }
C2D_DEFINE_NARROW_ORDER(uint8_t, u8)
C2D_DEFINE_NARROW_ORDER(int8_t, i8)
C2D_DEFINE_NARROW_ORDER(uint16_t, u16)
C2D_DEFINE_NARROW_ORDER(int16_t, i16)

/* The offsets from [i][j] at which an array is read, and what lies outside it. */
typedef struct c2d_reach {
    int top, bottom, left, right;
    c2d_type type;
    c2d_border border;
    const void *number; /* one scalar */
} c2d_reach;

/* The neighbours of a run's first element: in place, or near an edge a copy in `spare`, which
 * holds (bottom - top + 1) x (C2D_SHORT_RUN + right - left) elements. */
__attribute__((visibility("default"))) c2d_near c2d_cpu_patch(c2d_view view, c2d_run run,
                                                              const c2d_reach *reach, void *spare)
    C2D_OF_THIS_RELEASE(c2d_cpu_patch);

/* A loop that only stores its own elements takes runs of any size. If one needs a copy that is too
 * large for `spare`, this calls the loop for its inside and for pieces of its rim, and returns
 * true. */
__attribute__((visibility("default"))) bool
c2d_cuts_run(void (*loop)(const void *args, c2d_run run), const void *args, c2d_run run,
             c2d_view view, const c2d_reach *reach) C2D_OF_THIS_RELEASE(c2d_cuts_run);

/* A wide window's neighbours. Their copy, if they need one, is too large for the stack. */
typedef struct c2d_cpu_tile {
    c2d_near near; /* it has no values if there was no room for the copy */
    void *copy;
    int64_t top, bottom, left,
        right; /* of a blank one, from the run's first element to just past it */
} c2d_cpu_tile;

/* `down` and `right` take the place of the reach's own offsets. */
__attribute__((visibility("default"))) c2d_cpu_tile
c2d_open_tile(c2d_view view, c2d_run run, c2d_interval down, c2d_interval right, c2d_reach reach)
    C2D_OF_THIS_RELEASE(c2d_open_tile);
/* Room for a function's results at those offsets from each of the run's elements. */
__attribute__((visibility("default"))) c2d_cpu_tile
c2d_blank_tile(c2d_run run, c2d_interval down, c2d_interval right, size_t scalar_bytes,
               int channels) C2D_OF_THIS_RELEASE(c2d_blank_tile);
__attribute__((visibility("default"))) void c2d_close_tile(const c2d_cpu_tile *tile)
    C2D_OF_THIS_RELEASE(c2d_close_tile);

#define C2D_UNUSED __attribute__((unused))
#define C2D_CLOSED_ON_RETURN __attribute__((cleanup(c2d_close_tile)))

/* Moves on to the run's next row, if it has one. */
C2D_FUNCTION bool c2d_next_row(c2d_run *run)
{
    if (++run->rows_done == run->rows)
        return false;
    run->i++;
    run->elements_done += run->count;
    if (run->starts) {
        run->position = run->starts[run->i];
        run->count = run->starts[run->i + 1] - run->position;
    }
    return true;
}

/* A short run's elements in one plane. A plane that is outside even after its border gives zeros.
 */
C2D_FUNCTION const void *c2d_sheet_run(c2d_view view, c2d_run run, size_t element_bytes,
                                       int64_t plane, c2d_border border)
{
    static const uint64_t zeros[4 * C2D_SHORT_RUN] = {0};
    const c2d_view sheet = c2d_plane_at(view, plane, border);
    return sheet.rows ? sheet.data + run.i * sheet.pitch + (size_t)run.j * element_bytes
                      : (const char *)zeros;
}

/* ---- Filters ---- */

C2D_FUNCTION int64_t c2d_kept_so_far(c2d_run run) { return ((const c2d_kept *)run.carried)->count; }

/* Makes the element value number `kept` of the target, if it passes and there is room. A branch
 * here would often be mispredicted, so the choice is made in the address. */
C2D_FUNCTION void c2d_append(c2d_view target, int64_t kept, bool passes, const void *element,
                             size_t bytes, c2d_run run)
{
    const uintptr_t dropped = (uintptr_t)((c2d_kept *)run.carried)->dropped;
    const uintptr_t mask = -(uintptr_t)(passes & (kept < target.cols));
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    memcpy((void *)(dropped + (((uintptr_t)target.data + (size_t)kept * bytes - dropped) & mask)),
           element, bytes);
}

C2D_FUNCTION void c2d_end_kept_row(c2d_run run, int64_t kept)
{
    c2d_kept *const all = (c2d_kept *)run.carried;
    all->count = kept;
    if (run.i < all->open_row)
        all->ends[run.i] = kept;
}

/* The neighbours of the element that lies so many rows and scalars further on. */
C2D_FUNCTION c2d_near c2d_step(c2d_near near, int64_t rows, int64_t scalars)
{
    near.centre += rows * near.step + scalars;
    return near;
}

#endif
