/* The image and grid specs of specs/, against plain loops. */
#include <math.h>
#include <stdlib.h>

#include "arrays.h"
#include "blend.h"
#include "image.h"
#include "life.h"
#include "nv12.h"
#include "wave.h"

enum { H = 37, W = 211 };

#define RGB C2D_CHANNELS(C2D_UINT8, 3)

static int64_t clamped(int64_t k, int64_t size) { return k < 0 ? 0 : k >= size ? size - 1 : k; }

static int64_t mirrored(int64_t k, int64_t size)
{
    while (k < 0 || k >= size)
        k = k < 0 ? -k : 2 * size - 2 - k;
    return k;
}

TEST(blend)
{
    const uint8_t *const a = random_bytes(H * W);
    const uint8_t *const b = random_bytes(H * W);
    float *const gain = random_floats(W);
    for (int j = 0; j < W; j++)
        gain[j] = 2 * gain[j] + 1;
    const blend_arrays m = {.a = pitched(C2D_UINT8, H, W, a),
                            .b = pitched(C2D_UINT8, H, W, b),
                            .gain = pitched(C2D_FLOAT32, 1, W, gain),
                            .out = guarded(C2D_UINT8, H, W, 300, 7, NULL)};
    C2D_CHECK(blend_mix(&m, 0.25f, NULL));
    const uint8_t *const out = fetch(m.out);
    for (int k = 0; k < H * W; k++) {
        const float mixed = (0.25f * (float)a[k] + 0.75f * (float)b[k]) * gain[k % W];
        EXPECT_EQUAL(out[k], fminf(fmaxf(rintf(mixed), 0), 255));
    }
}

TEST(grey_and_sobel)
{
    static const int weights[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
    uint8_t *const rgb = random_bytes(3 * H * W);
    for (int k = 0; k < 3 * H * W / 2; k++)
        rgb[k] /= 8; /* so that not every edge saturates */
    const image_arrays m = {.rgb = guarded(RGB, H, W, 640, 1, rgb),
                            .grey = pitched(C2D_UINT8, H, W, NULL),
                            .edges = pitched(C2D_UINT8, H, W, NULL)};
    C2D_CHECK(image_to_grey(&m, NULL));
    C2D_CHECK(image_sobel(&m, NULL));
    const uint8_t *const grey = fetch(m.grey);
    const uint8_t *const edges = fetch(m.edges);
    EACH_ELEMENT (i, j, H, W) {
        const uint8_t *const pixel = rgb + 3 * (i * W + j);
        EXPECT_NEAR(grey[i * W + j], 0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2],
                    0.5001);
        int across = 0;
        int down = 0;
        EACH_ELEMENT (u, v, 3, 3) {
            const int value = grey[clamped(i + u - 1, H) * W + clamped(j + v - 1, W)];
            across += weights[u][v] * value;
            down += weights[v][u] * value;
        }
        EXPECT_EQUAL(edges[i * W + j], clamped(abs(across) + abs(down), 256));
    }
}

TEST(box_blur_with_a_radius_larger_than_the_image)
{
    enum { ROWS = 4, COLS = 45 };
    const uint8_t *const rgb = random_bytes(3 * ROWS * COLS);
    const image_arrays m = {.rgb = pitched(RGB, ROWS, COLS, rgb),
                            .blurred = pitched(RGB, ROWS, COLS, NULL)};
    for (int radius = 0; radius <= 9; radius += 3) {
        C2D_CHECK(image_box_blur(&m, radius, NULL));
        const uint8_t *const blurred = fetch(m.blurred);
        const int side = 2 * radius + 1;
        EACH_ELEMENT (i, k, ROWS, 3 * COLS) {
            double total = 0;
            EACH_ELEMENT (u, v, side, side)
                total += rgb[3 * (mirrored(i + u - radius, ROWS) * COLS +
                                  mirrored(k / 3 + v - radius, COLS)) +
                             k % 3];
            EXPECT_EQUAL(blurred[i * 3 * COLS + k], rint(total / (side * side)));
        }
    }
}

static double tent(double distance) { return fmax(0, 1 - fabs(distance)); }

static double source_position(int64_t k, int64_t count, int size)
{
    return fmin(fmax(((double)k + 0.5) * size / (double)count - 0.5, 0), size - 1);
}

TEST(bilinear_resize)
{
    enum { ROWS = 50, COLS = 31 };
    const uint8_t *const rgb = random_bytes(3 * H * W);
    const image_arrays m = {.rgb = pitched(RGB, H, W, rgb),
                            .small = pitched(RGB, ROWS, COLS, NULL)};
    C2D_CHECK(image_resize(&m, NULL));
    const uint8_t *const small = fetch(m.small);
    EACH_ELEMENT (i, k, ROWS, 3 * COLS) {
        const double y = source_position(i, ROWS, H);
        const double x = source_position(k / 3, COLS, W);
        double expected = 0;
        for (int64_t u = (int64_t)y; u < H && u <= (int64_t)y + 1; u++)
            for (int64_t v = 0; v < W; v++)
                expected +=
                    tent(y - (double)u) * tent(x - (double)v) * rgb[3 * (u * W + v) + k % 3];
        EXPECT_NEAR(small[i * 3 * COLS + k], expected, 0.51);
    }
}

static double half_value(uint16_t bits)
{
    const int exponent = bits >> 10 & 31;
    const double magnitude =
        exponent ? ldexp(1024 + bits % 1024, exponent - 25) : ldexp(bits % 1024, -24);
    return bits >> 15 ? -magnitude : magnitude;
}

TEST(normalised_planes)
{
    static const double mean[] = {0.485, 0.456, 0.406};
    static const double deviation[] = {0.229, 0.224, 0.225};
    const uint8_t *const rgb = random_bytes(3 * H * W);
    const c2d_array planes = pitched(C2D_FLOAT16, 3 * H, W, NULL);
    const image_arrays m = {.rgb = pitched(RGB, H, W, rgb),
                            .red = window(planes, 0, 0, H, W),
                            .green = window(planes, H, 0, H, W),
                            .blue = window(planes, 2 * H, 0, H, W)};
    C2D_CHECK(image_to_planes(&m, NULL));
    const uint16_t *const found = fetch(planes);
    EACH_ELEMENT (c, k, 3, H * W) {
        const double expected = (rgb[3 * k + c] / 255.0 - mean[c]) / deviation[c];
        EXPECT_NEAR(half_value(found[c * H * W + k]), expected, fabs(expected) * 0x1p-11 + 1e-6);
    }
}

/* BT.601 in real numbers, which the spec's fixed point follows to within one step. */
TEST(nv12_of_odd_size)
{
    const uint8_t *const luma = random_bytes(H * W);
    const uint8_t *const chroma = random_bytes((H + 1) * (W + 1) / 2);
    nv12_arrays m;
    C2D_CHECK(nv12_create(&m, &(nv12_dims){.H = H, .W = W}, device));
    EXPECT(m.chroma.rows == 19 && m.chroma.cols == 106);
    C2D_CHECK(nv12_upload_luma(&m, luma, 0, NULL));
    C2D_CHECK(nv12_upload_chroma(&m, chroma, 0, NULL));
    C2D_CHECK(nv12_to_rgb(&m, NULL));
    const uint8_t *const rgb = fetch(m.rgb);
    nv12_destroy(&m);
    EACH_ELEMENT (i, j, H, W) {
        const uint8_t *const pair = chroma + i / 2 * (W + 1) + j / 2 * 2;
        const double y = (luma[i * W + j] - 16) * 255.0 / 219;
        const double red = y + 1.402 * (pair[1] - 128) * 255 / 224;
        const double blue = y + 1.772 * (pair[0] - 128) * 255 / 224;
        const double expected[] = {red, (y - 0.299 * red - 0.114 * blue) / 0.587, blue};
        for (int c = 0; c < 3; c++)
            EXPECT_NEAR(rgb[3 * (i * W + j) + c], fmin(fmax(expected[c], 0), 255), 1);
    }
}

TEST(a_glider_crosses_the_corner_of_the_torus)
{
    enum { ROWS = 9, COLS = 40, MOVES = 5 };
    static const bool glider[3][3] = {{0, 1, 0}, {0, 0, 1}, {1, 1, 1}};
    bool cells[ROWS][COLS] = {{0}};
    bool expected[ROWS][COLS] = {{0}};
    EACH_ELEMENT (u, v, 3, 3) {
        cells[5 + u][36 + v] = glider[u][v];
        expected[(5 + u + MOVES) % ROWS][(36 + v + MOVES) % COLS] = glider[u][v];
    }
    life_arrays m = {.cells = pitched(C2D_BOOL, ROWS, COLS, cells),
                     .next = pitched(C2D_BOOL, ROWS, COLS, NULL)};
    for (int step = 0; step < 4 * MOVES; step++) {
        C2D_CHECK(life_step(&m, NULL));
        m = (life_arrays){.cells = m.next, .next = m.cells};
    }
    const bool *const found = fetch(m.cells);
    EACH_ELEMENT (i, j, ROWS, COLS)
        EXPECT_EQUAL(found[i * COLS + j], expected[i][j]);
}

TEST(waves_on_a_staggered_grid)
{
    const float dt = 0.3f;
    float(*const p)[W] = (void *)random_floats(H * W);
    float(*const vx)[W + 1] = host_memory(H, sizeof *vx);
    float(*const vy)[W] = host_memory(H + 1, sizeof *vy);
    wave_arrays m;
    C2D_CHECK(wave_create(&m, &(wave_dims){.H = H, .W = W}, device));
    C2D_CHECK(wave_upload_p(&m, p[0], 0, NULL));
    for (int step = 0; step < 3; step++) {
        C2D_CHECK(wave_push_x(&m, dt, NULL));
        C2D_CHECK(wave_push_y(&m, dt, NULL));
        C2D_CHECK(wave_squeeze(&m, dt, NULL));
        EACH_ELEMENT (i, j, H, W - 1)
            vx[i][j + 1] -= dt * (p[i][j + 1] - p[i][j]);
        EACH_ELEMENT (i, j, H - 1, W)
            vy[i + 1][j] -= dt * (p[i + 1][j] - p[i][j]);
        EACH_ELEMENT (i, j, H, W)
            p[i][j] -= dt * (vx[i][j + 1] - vx[i][j] + vy[i + 1][j] - vy[i][j]);
    }
    const float *const found = fetch(m.p);
    wave_destroy(&m);
    EACH_ELEMENT (i, j, H, W)
        EXPECT_EQUAL(found[i * W + j], p[i][j]);
}
