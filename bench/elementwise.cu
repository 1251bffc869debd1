// Element-wise work on rectangles, and the sweep over widths.
#include "plain_kernels.cuh"

template <class T> static Action tutorial_add_of(c2d_array a, c2d_array b, c2d_array sum)
{
    const Pitched<T> x(a), y(b), z(sum);
    return each_element(a, [=] __device__(int i, int j) { z(i, j) = Add{}(x(i, j), y(i, j)); });
}

static Action tutorial_add(c2d_array a, c2d_array b, c2d_array sum)
{
    return (a.type == C2D_UINT8     ? tutorial_add_of<uint8_t>
            : a.type == C2D_FLOAT16 ? tutorial_add_of<__half>
            : a.type == C2D_FLOAT32 ? tutorial_add_of<float>
                                    : tutorial_add_of<double>)(a, b, sum);
}

static void contest_add(Workload work, c2d_array a, c2d_array b, c2d_array c)
{
    work.bytes = 3.0 * (double)(a.rows * a.cols) * (double)c2d_type_size(a.type);
    const Array parent(a.type, a.rows, (int64_t)(c.pitch / c2d_type_size(a.type)), C2D_DENSE);
    const c2d_array expected = parent.window(0, a.cols);
    const Action tutorial = tutorial_add(a, b, expected);
    if (a.type == C2D_UINT8)
        contest(work, OURS(add_u8, m.a8 = a, m.b8 = b, m.c8 = c), c, tutorial, expected);
    else if (a.type == C2D_FLOAT16)
        contest(work, OURS(add_f16, m.a16 = a, m.b16 = b, m.c16 = c), c, tutorial, expected);
    else if (a.type == C2D_FLOAT32)
        contest(work, OURS(add_f32, m.a = a, m.b = b, m.c = c), c, tutorial, expected);
    else
        contest(work, OURS(add_f64, m.a64 = a, m.b64 = b, m.c64 = c), c, tutorial, expected);
    work.time_peer("NPP", npp_add(a, b, c), c, expected);
}

static void add(const Workload &work, c2d_type type, int64_t rows, int64_t cols,
                c2d_layout layout = C2D_PITCHED)
{
    if (!work.is_wanted())
        return;
    const Array a(type, rows, cols, layout), b(type, rows, cols, layout),
        c(type, rows, cols, layout);
    contest_add(work, a, b, c);
    if (work.group == "sweep")
        return;
    const auto flat = [&](c2d_array array) {
        return c2d_wrap(array.data, type, 1, rows * cols, 0, C2D_CUDA);
    };
    const Array expected(type, 1, rows * cols);
    tutorial_add(flat(a), flat(b), expected)();
    Workload{work.group, work.name, 3.0 * (double)(rows * cols) * (double)c2d_type_size(type)}
        .time_peer(
            cub_name() + ", flat", [&] { cub_add(a, b, c); }, flat(c), expected);
}

static void add_windows(const Workload &work, c2d_type type, int64_t rows, int64_t stride,
                        int64_t cols, std::vector<int> at)
{
    if (!work.is_wanted())
        return;
    const Array a(type, rows, stride), b(type, rows, stride), c(type, rows, stride);
    contest_add(work, a.window(at[0], cols), b.window(at[1], cols), c.window(at[2], cols));
}

constexpr int rows = 16384, cols = 8191;
constexpr double elements = (double)rows * cols;

static void add_bottom_up()
{
    const Workload work = {"elementwise", "float32 add, bottom-up 16384 x 8191", 12 * elements};
    if (!work.is_wanted())
        return;
    const Array a(C2D_FLOAT32, rows, cols), b(C2D_FLOAT32, rows, cols), c(C2D_FLOAT32, rows, cols),
        expected(C2D_FLOAT32, rows, cols);
    contest(work, OURS(add_f32, m.a = a.bottom_up(), m.b = b, m.c = c.bottom_up()), c,
            tutorial_add(a.bottom_up(), b, expected.bottom_up()), expected);
}

static void conversions()
{
    const Workload widen = {"elementwise", "uint8 to float32", 5 * elements},
                   narrow = {"elementwise", "float32 to uint8", 5 * elements};
    if (!widen.is_wanted() && !narrow.is_wanted())
        return;
    const Array bytes(C2D_UINT8, rows, cols), reals(C2D_FLOAT32, rows, cols);
    const Array expected_bytes(C2D_UINT8, rows, cols), expected_reals(C2D_FLOAT32, rows, cols);
    const Pitched<uint8_t> b(bytes), eb(expected_bytes);
    const Pitched<float> r(reals), er(expected_reals);
    contest(narrow, OURS(narrow, m.a = reals, m.c8 = bytes), bytes,
            each_element(bytes,
                         [=] __device__(int i, int j) {
                             eb(i, j) = (uint8_t)min(max(__float2int_rn(r(i, j) * 255), 0), 255);
                         }),
            expected_bytes);
    contest(widen, OURS(widen, m.a8 = bytes, m.c = reals), reals,
            each_element(bytes,
                         [=] __device__(int i, int j) { er(i, j) = b(i, j) * (float)(1.0 / 255); }),
            expected_reals);
}

static void broadcasts(const std::string &shape, int64_t height, int64_t width, c2d_layout layout)
{
    const double bytes = 8.0 * (double)(height * width);
    const Workload by_row = {"elementwise", "a value for each row, " + shape,
                             bytes + 4.0 * (double)height};
    const Workload by_column = {"elementwise", "a value for each column, " + shape,
                                bytes + 4.0 * (double)width};
    if (!by_row.is_wanted() && !by_column.is_wanted())
        return;
    const Array a(C2D_FLOAT32, height, width, layout), c(C2D_FLOAT32, height, width, layout),
        expected(C2D_FLOAT32, height, width, layout);
    const Array per_row(C2D_FLOAT32, height, 1), per_column(C2D_FLOAT32, 1, width);
    const Pitched<float> x(a), z(expected), r(per_row), k(per_column);
    contest(by_row, OURS(scale_rows, m.a = a, m.per_row = per_row, m.c = c), c,
            each_element(a, [=] __device__(int i, int j) { z(i, j) = x(i, j) * r(i, 0); }),
            expected);
    contest(by_column, OURS(scale_columns, m.a = a, m.per_column = per_column, m.c = c), c,
            each_element(a, [=] __device__(int i, int j) { z(i, j) = x(i, j) * k(0, j); }),
            expected);
}

static void fused()
{
    const Workload work = {"elementwise", "6 inputs and 2 outputs", 32 * elements / 2};
    if (!work.is_wanted())
        return;
    const auto make = [] { return Array(C2D_FLOAT32, rows / 2, cols); };
    const Array a = make(), b = make(), c = make(), d = make(), e = make(), f = make(), g = make(),
                h = make();
    const Array expected_g = make(), expected_h = make();
    const Pitched<float> pa(a), pb(b), pc(c), pd(d), pe(e), pf(f), pg(expected_g), ph(expected_h);
    contest(work,
            OURS(fused, m.a = a, m.b = b, m.c = c, m.d = d, m.e = e, m.f = f, m.g = g, m.h = h), g,
            each_element(a,
                         [=] __device__(int i, int j) {
                             const float first = pa(i, j) * pb(i, j) + pc(i, j) * pd(i, j),
                                         second = pe(i, j) * pf(i, j) - pa(i, j);
                             pg(i, j) = first;
                             ph(i, j) = second;
                         }),
            expected_g);
    work.check(h, expected_h);
}

static void gelu()
{
    const Workload work = {"elementwise", "GELU, float16, math: fast", 4.0 * rows * 16381};
    if (!work.is_wanted())
        return;
    const Array a(C2D_FLOAT16, rows, 16381), c(C2D_FLOAT16, rows, 16381),
        expected(C2D_FLOAT16, rows, 16381);
    const Pitched<__half> in(a), out(expected);
    contest(work, OURS(gelu, m.a16 = a, m.c16 = c), c,
            each_element(a,
                         [=] __device__(int i, int j) {
                             const float x = in(i, j);
                             out(i, j) = 0.5f * x *
                                         (1 + tanhf(0.7978845608f * (x + 0.044715f * x * x * x)));
                         }),
            expected, 0x1p-9);
}

static void transpose()
{
    const Workload work = {"elementwise", "transpose, float32", 8 * elements};
    if (!work.is_wanted())
        return;
    const Array a(C2D_FLOAT32, rows, cols), turned(C2D_FLOAT32, cols, rows),
        expected(C2D_FLOAT32, cols, rows);
    const Pitched<float> in(a), out(expected);
    contest(work, OURS(transpose, m.a = a, m.turned = turned), turned,
            each_element(turned, [=] __device__(int i, int j) { out(i, j) = in(j, i); }), expected);
    work.time_peer("NPP", npp_transpose(a, turned), turned, expected);
}

void bench_elementwise()
{
    const std::string group = "elementwise";
    add({group, "float32 add, 16384 x 8191"}, C2D_FLOAT32, rows, cols);
    add({group, "uint8 saturating add, 16384 x 32765"}, C2D_UINT8, rows, 32765);
    add({group, "float16 add, 16384 x 16381"}, C2D_FLOAT16, rows, 16381);
    add_windows({group, "float32 add, windows at columns 1, 2, 3"}, C2D_FLOAT32, rows, 8192, 8185,
                {1, 2, 3});
    add_windows({group, "uint8 add, windows at columns 1, 6, 11"}, C2D_UINT8, rows, 32768, 32700,
                {1, 6, 11});
    add({group, "float32 add, 4,000,000 x 31, own padding"}, C2D_FLOAT32, 4000000, 31);
    add_windows({group, "float32 add, 4,000,000 x 31, wrapped"}, C2D_FLOAT32, 4000000, 32, 31,
                {0, 0, 0});
    add({group, "float32 add, dense 16384 x 8191"}, C2D_FLOAT32, rows, cols, C2D_DENSE);
    add({group, "float32 add, 1 x 2^28"}, C2D_FLOAT32, 1, 1 << 28);
    add({group, "float32 add, dense 2^26 x 3"}, C2D_FLOAT32, 1 << 26, 3, C2D_DENSE);
    add_bottom_up();
    conversions();
    broadcasts("16384 x 8191", rows, cols, C2D_PITCHED);
    broadcasts("dense 16384 x 8191", rows, cols, C2D_DENSE);
    broadcasts("dense 2^26 x 3", 1 << 26, 3, C2D_DENSE);
    fused();
    gelu();
    transpose();
}

// Three arrays of 1 GB together. A point's name is its element size and its width.
void bench_sweep()
{
    for (const c2d_type type : {C2D_UINT8, C2D_FLOAT16, C2D_FLOAT32, C2D_FLOAT64}) {
        const int64_t size = (int64_t)c2d_type_size(type);
        int64_t previous = 0;
        for (int64_t power = 1; power <= 65536; power *= 2)
            for (int64_t width = std::max(power - 1, previous + 1); width <= power + 1;
                 previous = width++)
                add({"sweep", std::to_string(size) + " " + std::to_string(width)}, type,
                    1000000000 / (3 * size * width), width);
    }
}
