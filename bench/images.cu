// Stencils and colour conversions.
#include "plain_kernels.cuh"

constexpr int rows = 16384, cols = 16381;
constexpr double pixels = (double)rows * cols;

static __device__ uint8_t to_byte(int value) { return (uint8_t)min(max(value, 0), 255); }

static Action tutorial_stencil(c2d_array a, c2d_array c)
{
    const Pitched<float> in(a), out(c);
    return each_element(a, [=] __device__(int i, int j) {
        out(i, j) = 0.2f * (in(i, j) + in.clamped(i - 1, j) + in.clamped(i + 1, j) +
                            in.clamped(i, j - 1) + in.clamped(i, j + 1));
    });
}

static void stencil(const std::string &what, int64_t width, int64_t from, int64_t to)
{
    const Workload work = {"images", "5-point stencil, " + what, 8.0 * rows * (double)width};
    if (!work.is_wanted())
        return;
    const Array source(C2D_FLOAT32, rows, 8192), target(C2D_FLOAT32, rows, 8192),
        expected(C2D_FLOAT32, rows, width);
    const c2d_array a = source.window(from, width), c = target.window(to, width);
    contest(work, OURS(stencil, m.a = a, m.c = c), c, tutorial_stencil(a, expected), expected);
    work.time_peer("NPP", npp_stencil(a, c), c, expected);
}

static void stencil_bottom_up(int64_t width)
{
    const Workload work = {"images", "5-point stencil, bottom-up", 8.0 * rows * (double)width};
    if (!work.is_wanted())
        return;
    const Array a(C2D_FLOAT32, rows, width), c(C2D_FLOAT32, rows, width),
        expected(C2D_FLOAT32, rows, width);
    contest(work, OURS(stencil, m.a = a.bottom_up(), m.c = c.bottom_up()), c,
            tutorial_stencil(a.bottom_up(), expected.bottom_up()), expected);
}

static void grey()
{
    const Workload work = {"images", "RGB to grey, 16384 x 16381", 4 * pixels};
    if (!work.is_wanted())
        return;
    const Array rgb(C2D_CHANNELS(C2D_UINT8, 3), rows, cols), c(C2D_UINT8, rows, cols),
        expected(C2D_UINT8, rows, cols);
    const Pitched<uchar3> in(rgb);
    const Pitched<uint8_t> out(expected);
    contest(work, OURS(grey, m.rgb = rgb, m.c8 = c), c,
            each_element(c,
                         [=] __device__(int i, int j) {
                             const uchar3 p = in(i, j);
                             out(i, j) = to_byte(
                                 __float2int_rn(0.299f * p.x + 0.587f * p.y + 0.114f * p.z));
                         }),
            expected);
    work.time_peer("NPP", npp_grey(rgb, c), c, expected);
}

static void sobel(int64_t height, int64_t width)
{
    const std::string shape = std::to_string(height) + " x " + std::to_string(width);
    const Workload work = {"images", "Sobel, uint8 " + shape, 2.0 * (double)(height * width)};
    if (!work.is_wanted())
        return;
    const Array a(C2D_UINT8, height, width), c(C2D_UINT8, height, width),
        expected(C2D_UINT8, height, width);
    const Pitched<uint8_t> in(a), out(expected);
    contest(work, OURS(sobel, m.a8 = a, m.c8 = c), c,
            each_element(c,
                         [=] __device__(int i, int j) {
                             int across = 0, down = 0;
                             for (int k = -1; k <= 1; k++) {
                                 across += (k ? 1 : 2) *
                                           (in.clamped(i + k, j + 1) - in.clamped(i + k, j - 1));
                                 down += (k ? 1 : 2) *
                                         (in.clamped(i + 1, j + k) - in.clamped(i - 1, j + k));
                             }
                             out(i, j) = to_byte(abs(across) + abs(down));
                         }),
            expected);
}

static void nv12()
{
    const Workload work = {"images", "NV12 to RGB, 16384 x 16380", 4.5 * rows * 16380};
    if (!work.is_wanted())
        return;
    const Array luma(C2D_UINT8, rows, 16380),
        chroma(C2D_CHANNELS(C2D_UINT8, 2), rows / 2, 16380 / 2);
    const Array rgb(C2D_CHANNELS(C2D_UINT8, 3), rows, 16380),
        expected(C2D_CHANNELS(C2D_UINT8, 3), rows, 16380);
    const Pitched<uint8_t> y(luma);
    const Pitched<uchar2> uv(chroma);
    const Pitched<uchar3> out(expected);
    contest(work, OURS(nv12, m.a8 = luma, m.chroma = chroma, m.rgb = rgb), rgb,
            each_element(luma,
                         [=] __device__(int i, int j) {
                             const int c = 298 * (y(i, j) - 16) + 128, d = uv(i / 2, j / 2).x - 128,
                                       e = uv(i / 2, j / 2).y - 128;
                             out(i, j) = {to_byte((c + 409 * e) >> 8),
                                          to_byte((c - 100 * d - 208 * e) >> 8),
                                          to_byte((c + 516 * d) >> 8)};
                         }),
            expected);
}

void bench_images()
{
    stencil("float32 16384 x 8192", 8192, 0, 0);
    stencil("windows at columns 1, 6", 8185, 1, 6);
    stencil_bottom_up(8192);
    grey();
    sobel(rows, cols);
    sobel(131072, 1917);
    nv12();
}
