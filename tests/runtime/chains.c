/* Parts and trips that a GPU takes in one pass have the bits of plain loops, one step at a time.
 * The shapes have one tile or many, and bricks that fit, overlap, or are too large. */
#include "chains.h"

#include <math.h>

#include "volumes.h"

#define GRIDS                                                                                      \
    {1, 203, 261}, {1, 136, 276}, {3, 64, 64}, {5, 19, 9}, {2, 17, 41}, {1, 3, 2}, { 1, 9, 700 }
#define BLOCKS                                                                                     \
    {37, 30, 44}, {21, 45, 35}, {8, 8, 8}, {5, 6, 7}, { 1, 9, 9 }

enum { STEPS = 13 };

static int64_t clamped(int64_t k, int64_t size) { return k < 0 ? 0 : k < size ? k : size - 1; }
static int64_t wrapped(int64_t k, int64_t size) { return (k % size + size) % size; }

static int64_t reflected(int64_t k, int64_t size)
{
    k = wrapped(k, 2 * size);
    return k < size ? k : 2 * size - 1 - k;
}

static int64_t mirrored(int64_t k, int64_t size)
{
    k = size > 1 ? wrapped(k, 2 * size - 2) : 0;
    return k < size ? k : 2 * size - 2 - k;
}

static float near(const Volume *v, int64_t p, int64_t i, int64_t j)
{
    return (float)at(v, p, clamped(i, v->sizes[1]), clamped(j, v->sizes[2]));
}

/* All of the values are worked out before any is wanted. */
#define SWEEP(v, ...)                                                                              \
    do {                                                                                           \
        double *const all = host_memory((v).sizes[0] * (v).sizes[1] * (v).sizes[2], sizeof *all);  \
        double *next = all;                                                                        \
        EACH_OF (v, p, i, j)                                                                       \
            *next++ = (__VA_ARGS__);                                                               \
        next = all;                                                                                \
        EACH_OF (v, p, i, j)                                                                       \
            want(&(v), p, i, j, *next++);                                                          \
    } while (0)

static void cool(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume u = volume(C2D_FLOAT32, planes, rows, cols);
    const int steps = 1 + (int)random_below(45);
    C2D_CHECK(chains_cool(&(chains_arrays){.u = u.view}, steps, NULL));
    for (int t = 0; t < steps; t++)
        SWEEP(u, near(&u, p, i, j) +
                     (t % 2 ? 0.125F : 0.25F) *
                         (near(&u, p, i - 1, j) + near(&u, p, i + 1, j) + near(&u, p, i, j - 1) +
                          near(&u, p, i, j + 1) - 4 * near(&u, p, i, j)));
    expect_wanted(&u);
}

TEST(a_called_step_gets_the_values_of_each_trip) { FOR_SHAPES(cool, GRIDS); }

static void drift(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume ring = volume_in(C2D_INT32, planes, rows, cols, layout, 4096);
    C2D_CHECK(chains_drift(&(chains_arrays){.ring = ring.view}, STEPS, NULL));
    for (int t = 0; t < STEPS; t++)
        SWEEP(ring, (at(&ring, p, wrapped(i - 3, rows), wrapped(j + 1, cols)) +
                     at(&ring, p, wrapped(i + 2, rows), wrapped(j - 2, cols))) /
                        2);
    expect_wanted(&ring);
}

TEST(tiles_go_around_the_ends) { FOR_SHAPES(drift, GRIDS); }

static double in_glass(const Volume *v, int64_t p, int64_t i, int64_t j)
{
    return p < 0 || p >= v->sizes[0]
               ? 7
               : at(v, p, mirrored(i, v->sizes[1]), reflected(j, v->sizes[2]));
}

static double window_mean(const Volume *v, int64_t p, int64_t i, int64_t j)
{
    double total = 0;
    EACH_ELEMENT (y, x, 3, 5)
        total += in_glass(v, p, i + y - 1, j + x - 2);
    return total / 15;
}

static void blur(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume glass = volume_in(C2D_INT16, planes, rows, cols, layout, 160);
    C2D_CHECK(chains_blur(&(chains_arrays){.glass = glass.view}, 5, NULL));
    for (int t = 0; t < 5; t++)
        SWEEP(glass, window_mean(&glass, p, i, j));
    expect_wanted(&glass);
}

TEST(corners_go_through_mirrors) { FOR_SHAPES(blur, GRIDS); }

static void seep(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume v = volume_in(C2D_INT16, planes, rows, cols, layout, 160);
    const Volume cells = volume(C2D_UINT8, planes, rows, cols);
    C2D_CHECK(chains_seep(&(chains_arrays){.glass = v.view}, 7, NULL));
    C2D_CHECK(chains_spread(&(chains_arrays){.cells = cells.view}, 7, NULL));
    for (int t = 0; t < 7; t++) {
        SWEEP(v, (in_glass(&v, p - 1, i, j) + in_glass(&v, p + 1, i, j) +
                  in_glass(&v, p, i - 1, j) + in_glass(&v, p, i, j + 1)) /
                     4);
        SWEEP(cells,
              (uint8_t)((int)(i ? at(&cells, wrapped(p + 1, planes), i - 1, wrapped(j + 1, cols))
                                : 3) ^
                        ((int)(i + 1 < rows ? at(&cells, wrapped(p - 1, planes), i + 1, j) : 3) +
                         1)));
    }
    expect_wanted(&v);
    expect_wanted(&cells);
}

TEST(planes_have_rims_too) { FOR_SHAPES(seep, BLOCKS); }

static void ripple(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume u = volume(C2D_FLOAT32, planes, rows, cols);
    const Volume speed = volume(C2D_FLOAT32, planes, rows, cols);
    const Volume old = volume_in(C2D_FLOAT32, planes, rows, cols, DENSE, 0);
    const Volume ahead = volume(C2D_FLOAT32, planes, rows, cols);
    const float *const pulse = random_floats(STEPS);
    C2D_CHECK(chains_ripple(&(chains_arrays){.u = u.view,
                                             .speed = speed.view,
                                             .pulse = pitched(C2D_FLOAT32, 1, STEPS, pulse)},
                            STEPS, NULL));
    for (int t = 0; t < STEPS; t++) {
        SWEEP(ahead,
              2 * near(&u, p, i, j) - near(&old, p, i, j) +
                  near(&speed, p, i, j) *
                      (near(&u, p, i - 1, j) + near(&u, p, i, j + 1) - 2 * near(&u, p, i, j)) /
                      1024);
        SWEEP(old, at(&u, p, i, j));
        SWEEP(u,
              i == 0 ? 1 : near(&ahead, p, i, j) + (i == rows / 2 && j == cols / 3 ? pulse[t] : 0));
        SWEEP(u, at(&u, p, i, j == cols - 1 ? j - 1 : j));
    }
    expect_wanted(&u);
}

TEST(a_wave_has_a_source_and_edges_of_its_own) { FOR_SHAPES(ripple, GRIDS); }

static void sound(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume u = volume(C2D_FLOAT32, planes, rows, cols);
    const Volume vx = volume(C2D_FLOAT32, planes, rows, cols + 1);
    const Volume vy = volume(C2D_FLOAT32, planes, rows + 1, cols);
    C2D_CHECK(chains_sound(&(chains_arrays){.u = u.view, .vx = vx.view, .vy = vy.view}, STEPS, 0.5F,
                           NULL));
    for (int t = 0; t < STEPS; t++) {
        SWEEP(vx, near(&vx, p, i, j) - (near(&u, p, i, j) - near(&u, p, i, j - 1)) / 2);
        SWEEP(vy, near(&vy, p, i, j) - (near(&u, p, i, j) - near(&u, p, i - 1, j)) / 2);
        SWEEP(u, near(&u, p, i, j) - (near(&vx, p, i, j + 1) - near(&vx, p, i, j) +
                                      near(&vy, p, i + 1, j) - near(&vy, p, i, j)) /
                                         2);
    }
    expect_wanted(&u);
    expect_wanted(&vx);
    expect_wanted(&vy);
}

TEST(fields_of_a_staggered_grid_differ_in_size) { FOR_SHAPES(sound, GRIDS); }

static float slope(const Volume *u, int64_t p, int64_t i, int64_t j, int down)
{
    i = clamped(i, u->sizes[1]), j = clamped(j, u->sizes[2]);
    return near(u, p, i + down, j + !down) - near(u, p, i, j);
}

static void bend(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume u = volume(C2D_FLOAT32, planes, rows, cols);
    const Volume apart = volume(C2D_FLOAT32, planes, rows, cols);
    for (const Volume *target = &apart; target; target = target == &u ? NULL : &u) {
        C2D_CHECK(chains_bend(&(chains_arrays){.u = u.view, .speed = target->view}, NULL));
        SWEEP(*target, slope(&u, p, i, j - 1, 0) * slope(&u, p, i - 1, j + 1, 1));
        expect_wanted(target);
    }
}

TEST(a_temporary_has_its_own_border_and_a_target_may_be_the_input) { FOR_SHAPES(bend, GRIDS); }

/* ---- Recurrences that go by slices ---- */

static double in_glide(const Volume *v, int64_t p, int64_t i, int64_t j)
{
    return p < 0 || i < 0 || j < 0 || p >= v->sizes[0] || i >= v->sizes[1] || j >= v->sizes[2]
               ? 3
               : at(v, p, i, j);
}

static void descend(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume speed = volume(C2D_FLOAT32, planes, rows, cols),
                 v = volume(C2D_FLOAT32, planes, rows, cols);
    C2D_CHECK(chains_descend(&(chains_arrays){.speed = speed.view, .glide = v.view}, NULL));
    EACH_ELEMENT (p, i, planes, rows) {
        double least = INFINITY;
        for (int64_t j = 0; j < cols; j++)
            least = fmin(least, in_glide(&v, p, i - 1, j));
        for (int64_t j = 0; j < cols; j++)
            want(&v, p, i, j,
                 at(&speed, p, i, j) +
                     fmin(in_glide(&v, p, i - 1, j - 1), in_glide(&v, p, i - 1, j + 2)) - least);
    }
    expect_wanted(&v);
}

TEST(a_row_needs_all_of_the_one_before_it)
{
    FOR_SHAPES(descend, {7, 20, 64}, {40, 9, 5}, {1, 8, 1100}, {1, 3, 6200});
}

static void weave(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume speed = volume(C2D_FLOAT32, planes, rows, cols),
                 v = volume(C2D_FLOAT32, planes, rows, cols);
    const Volume warp = volume(C2D_INT16, planes, rows, cols);
    C2D_CHECK(chains_weave(
        &(chains_arrays){.speed = speed.view, .glide = v.view, .warp = warp.view}, NULL));
    for (int64_t j = cols - 1; j >= 0; j--) {
        EACH_ELEMENT (p, i, planes, rows) {
            want(&warp, p, i, j,
                 fmod(in_glide(&warp, p, i + 1, j + 1) + in_glide(&warp, p, i, j + 2), 100) +
                     (in_glide(&v, p, i - 1, j + 1) > 0));
            want(&v, p, i, j, in_glide(&warp, p, i, j + 1) + at(&speed, p, i, j));
        }
    }
    expect_wanted(&warp);
    expect_wanted(&v);
}

TEST(a_column_needs_those_after_it_in_two_targets)
{
    FOR_SHAPES(weave, {5, 7, 30}, {2, 70, 9}, {1, 1100, 5});
}

static void go_through_planes(int64_t planes, int64_t rows, int64_t cols)
{
    const Volume speed = volume(C2D_FLOAT32, planes, rows, cols),
                 v = volume(C2D_FLOAT32, planes, rows, cols);
    const Volume peaks = volume(C2D_INT32, planes, 1, 1);
    const chains_arrays m = {.speed = speed.view, .glide = v.view, .peaks = peaks.view};
    C2D_CHECK(chains_rise(&m, NULL));
    for (int64_t p = planes - 1; p >= 0; p--)
        EACH_ELEMENT (i, j, rows, cols)
            want(&v, p, i, j,
                 at(&speed, p, i, j) + in_glide(&v, p + 1, i, j) - in_glide(&v, p + 2, i, j));
    expect_wanted(&v);
    C2D_CHECK(chains_sink(&m, NULL));
    for (int64_t p = 0; p < planes; p++) {
        double most = -INFINITY;
        EACH_ELEMENT (i, j, rows, cols)
            if (in_glide(&v, p - 1, i, j) > most)
                most = in_glide(&v, p - 1, i, j), want(&peaks, p, 0, 0, (double)(i * cols + j));
        EACH_ELEMENT (i, j, rows, cols)
            want(&v, p, i, j, at(&speed, p, i, j) + in_glide(&v, p - 1, i + 1, j) - most);
    }
    expect_wanted(&v);
    expect_wanted(&peaks);
}

TEST(a_plane_needs_those_before_it)
{
    FOR_SHAPES(go_through_planes, {12, 5, 7}, {9, 33, 40}, {3, 80, 90});
}
