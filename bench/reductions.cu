// Sums and softmax. The tutorial kernels add in float64, so that they can serve as the reference.
#include "plain_kernels.cuh"

constexpr double tolerance = 1e-5;

static Action tutorial_softmax(c2d_array values, c2d_array results)
{
    return each_row(values.rows, [=] __device__(int64_t i, int lane) {
        const float *const row = C2D_ROW(float, values, i);
        const int64_t length = C2D_ROW_LENGTH(values, i);
        float greatest = -INFINITY;
        for (int64_t j = lane; j < length; j += 32)
            greatest = fmaxf(greatest, row[j]);
        for (int bit = 16; bit; bit /= 2)
            greatest = fmaxf(greatest, __shfl_xor_sync(~0U, greatest, bit));
        double sum = 0;
        for (int64_t j = lane; j < length; j += 32)
            sum += __expf(row[j] - greatest);
        const float total = (float)warp_sum(sum);
        for (int64_t j = lane; j < length; j += 32)
            C2D_ROW(float, results, i)[j] = __expf(row[j] - greatest) / total;
    });
}

static void jagged(const std::string &name, Lengths lengths)
{
    Workload sums = {"reductions", "jagged row sums, " + name},
             softmax = {"reductions", "jagged softmax, " + name};
    if (!sums.is_wanted() && !softmax.is_wanted())
        return;
    const Rows rows(lengths, 1 << 27);
    const Array x(C2D_FLOAT32, rows.structure), y(C2D_FLOAT32, rows.structure),
        expected_y(C2D_FLOAT32, rows.structure);
    const Array s(C2D_FLOAT32, rows.count, 1), expected_s(C2D_FLOAT32, rows.count, 1);
    sums.bytes = 4.0 * (double)rows.total + 12.0 * (double)rows.count;
    softmax.bytes = 8.0 * (double)(rows.total + rows.count);
    contest(sums, OURS(jagged_sums, m.x = x, m.s = s), s, tutorial_row_sums(x, expected_s),
            expected_s, tolerance);
    sums.time_peer(cub_name(), cub_row_sums(x, s), s, expected_s);
    contest(softmax, OURS(jagged_softmax, m.x = x, m.y = y), y, tutorial_softmax(x, expected_y),
            expected_y, tolerance);
}

static void row_sums(const std::string &shape, int64_t rows, int64_t cols, c2d_layout layout)
{
    const Workload work = {"reductions", "row sums, " + shape, 4.0 * (double)(rows * cols + rows)};
    if (!work.is_wanted())
        return;
    const Array a(C2D_FLOAT32, rows, cols, layout), sums(C2D_FLOAT32, rows, 1),
        expected(C2D_FLOAT32, rows, 1);
    contest(work, OURS(row_sums, m.a = a, m.per_row = sums), sums, tutorial_row_sums(a, expected),
            expected, tolerance);
}

static void softmax(int64_t rows, int64_t cols)
{
    const std::string shape = std::to_string(rows) + " x " + std::to_string(cols);
    const Workload work = {"reductions", "row softmax, " + shape, 8.0 * (double)(rows * cols)};
    if (!work.is_wanted())
        return;
    const Array a(C2D_FLOAT32, rows, cols), c(C2D_FLOAT32, rows, cols),
        expected(C2D_FLOAT32, rows, cols);
    contest(work, OURS(softmax, m.a = a, m.c = c), c, tutorial_softmax(a, expected), expected,
            tolerance);
}

constexpr int rows = 16384, cols = 8191;

static void totals()
{
    const Workload columns = {"reductions", "col_sum, 16384 x 8191", 4.0 * rows * cols},
                   whole = {"reductions", "all_sum, 16384 x 8191", 4.0 * rows * cols};
    if (!columns.is_wanted() && !whole.is_wanted())
        return;
    const Array a(C2D_FLOAT32, rows, cols), sums(C2D_FLOAT32, 1, cols),
        expected_sums(C2D_FLOAT32, 1, cols);
    const Array total(C2D_FLOAT32, 1, 1), expected_total(C2D_FLOAT32, 1, 1);
    const Pitched<float> in(a), out(expected_sums);
    const Action by_columns = each_element(sums, [=] __device__(int, int j) {
        double sum = 0;
        for (int i = 0; i < rows; i++)
            sum += in(i, j);
        out(0, j) = (float)sum;
    });
    const Action of_columns = tutorial_row_sums(expected_sums, expected_total);
    contest(columns, OURS(column_sums, m.a = a, m.per_column = sums), sums, by_columns,
            expected_sums, tolerance);
    contest(
        whole, OURS(whole_sum, m.a = a, m.total = total), total,
        [&] { by_columns(), of_columns(); }, expected_total, tolerance);
    const c2d_array flat = c2d_wrap(a.data, C2D_FLOAT32, 1, (int64_t)rows * cols, 0, C2D_CUDA);
    tutorial_row_sums(flat, expected_total)();
    whole.time_peer(cub_name() + ", flat", cub_sum(flat, total), total, expected_total);
}

void bench_reductions()
{
    softmax(rows, cols);
    softmax(131072, 1000);
    softmax(8192, 20000);
    softmax(1024, 128256);
    jagged("0..8", Lengths::to_8);
    jagged("0..200", Lengths::to_200);
    jagged("Pareto 1.1", Lengths::pareto);
    totals();
    row_sums("16384 x 8191", rows, cols, C2D_PITCHED);
    row_sums("dense 2^24 x 8", 1 << 24, 8, C2D_DENSE);
    row_sums("dense 8 x 2^24", 8, 1 << 24, C2D_DENSE);
}
