// Rows that are set on the device, scans, filters and indexed stores.
#include "plain_kernels.cuh"
#include "scans_and_filters.h"

constexpr double tolerance = 1e-4;
constexpr const char *with_setting = "ours, with new offsets";

#define CALL(op, ...)                                                                              \
    {                                                                                              \
        scans_and_filters_arrays m = {};                                                           \
        __VA_ARGS__;                                                                               \
        C2D_CHECK(scans_and_filters_##op(&m, nullptr));                                            \
    }

// A reserved structure with just enough room for some rows.
struct Reserved {
    explicit Reserved(const Rows &rows) : source(c2d_offsets_view(rows.structure))
    {
        C2D_CHECK(c2d_offsets_reserve(&structure, rows.count, rows.total, C2D_CUDA));
        set();
        C2D_CHECK(c2d_offsets_sync(structure, nullptr));
    }
    Reserved(const Reserved &) = delete;
    Reserved &operator=(const Reserved &) = delete;
    ~Reserved() { C2D_CHECK(c2d_offsets_free(structure)); }

    void set() const
    {
        C2D_CHECK(c2d_offsets_set_csr(structure, source.data, C2D_INT64, source.cols - 1, nullptr));
    }
    c2d_array view_of(c2d_array values) const
    {
        return c2d_wrap_jagged(values.data, values.type, structure);
    }

    c2d_array source;
    c2d_offsets *structure;
};

static void row_sums(Workload work, Lengths lengths, int64_t values)
{
    if (!work.is_wanted())
        return;
    const Rows rows(lengths, values);
    const Reserved fresh(rows);
    const Array x(C2D_FLOAT32, rows.structure), s(C2D_FLOAT32, rows.count, 1),
        expected(C2D_FLOAT32, rows.count, 1);
    work.bytes = 4.0 * (double)rows.total + 12.0 * (double)rows.count;
    const Action ours = [&] {
        fresh.set();
        CALL(sums, m.x = fresh.view_of(x), m.s = s)
    };
    contest(work, ours, s, tutorial_row_sums(x, expected), expected, tolerance);
    work.time_peer(cub_name(), cub_row_sums(x, s), s, expected);
}

static Action tutorial_row_scans(c2d_array values, c2d_array scans)
{
    return each_row(values.rows, [=] __device__(int64_t i, int lane) {
        double before = 0;
        for (int64_t j = lane, length = C2D_ROW_LENGTH(values, i); j - lane < length; j += 32) {
            double sum = j < length ? C2D_ROW(float, values, i)[j] : 0;
            for (int step = 1; step < 32; step *= 2) {
                const double earlier = __shfl_up_sync(~0U, sum, step);
                sum += lane >= step ? earlier : 0;
            }
            if (j < length)
                C2D_ROW(float, scans, i)[j] = (float)(before + sum);
            before += __shfl_sync(~0U, sum, 31);
        }
    });
}

// CUB is handed each value's row, and those do not count against it.
static void time_scan_by_key(const Workload &work, c2d_array values, c2d_array found,
                             c2d_array expected, int64_t count)
{
    const Array keys(C2D_INT32, 1, count);
    int *const key = (int *)keys.data;
    each_row(values.rows, [=] __device__(int64_t i, int lane) {
        const int64_t first = C2D_ROW(float, values, i) - (float *)values.data;
        for (int64_t j = lane, length = C2D_ROW_LENGTH(values, i); j < length; j += 32)
            key[first + j] = (int)i;
    })();
    work.time_peer(cub_name(), cub_scan_by_key(keys, values, found), found, expected);
}

static void jagged_scans(Workload work, Lengths lengths)
{
    if (!work.is_wanted())
        return;
    const Rows rows(lengths, 100000000);
    const Reserved fresh(rows);
    const Array x(C2D_FLOAT32, rows.structure), y(C2D_FLOAT32, rows.structure),
        expected(C2D_FLOAT32, rows.structure);
    work.bytes = 8.0 * (double)(rows.total + rows.count);
    const Action ours = [&] { CALL(running, m.x = fresh.view_of(x), m.y = fresh.view_of(y)) };
    contest(work, ours, y, tutorial_row_scans(x, expected), expected, tolerance);
    work.time(with_setting, [&] {
        fresh.set();
        ours();
    });
    time_scan_by_key(work, x, y, expected, rows.total);
}

static void dense_scans(int64_t rows, int64_t cols)
{
    const std::string shape = std::to_string(rows) + " x " + std::to_string(cols);
    const double bytes = 8.0 * (double)(rows * cols);
    const Workload along = {"scans", "row_cumsum, " + shape, bytes},
                   down = {"scans", "col_cumsum, " + shape, bytes};
    if (!along.is_wanted() && !down.is_wanted())
        return;
    const Array a(C2D_FLOAT32, rows, cols), b(C2D_FLOAT32, rows, cols),
        expected(C2D_FLOAT32, rows, cols);
    contest(along, [&] CALL(along, m.a = a, m.b = b), b, tutorial_row_scans(a, expected), expected,
            tolerance);
    const Pitched<float> in(a), out(expected);
    const Action by_columns = each_element(c2d_wrap(nullptr, C2D_FLOAT32, 1, cols, 0, C2D_CUDA),
                                           [=] __device__(int, int j) {
                                               double sum = 0;
                                               for (int i = 0; i < in.rows; i++)
                                                   out(i, j) = (float)(sum += in(i, j));
                                           });
    contest(down, [&] CALL(down, m.a = a, m.b = b), b, by_columns, expected, tolerance);
}

static void filter(Workload work, Lengths lengths)
{
    if (!work.is_wanted())
        return;
    const Rows rows(lengths, 100000000);
    const Reserved fresh(rows), kept(rows);
    const Array x(C2D_FLOAT32, rows.structure), good(C2D_FLOAT32, 1, rows.total),
        expected(C2D_FLOAT32, 1, rows.total), count(C2D_INT64, 1, 1);
    const Action ours = [&] CALL(select, m.x = fresh.view_of(x), m.good = kept.view_of(good));
    const Action flat = cub_select_below(0.75F, x, expected, count); // which finds no offsets
    ours();
    flat();
    C2D_CHECK(c2d_offsets_sync(kept.structure, nullptr));
    const int64_t total = c2d_offsets_total(kept.structure);
    work.check(c2d_wrap((int64_t *)c2d_offsets_view(kept.structure).data + rows.count, C2D_INT64, 1,
                        1, 0, C2D_CUDA),
               count);
    work.check(good.window(0, total), expected.window(0, total));
    work.bytes = 4.0 * (double)(rows.total + total) + 16.0 * (double)rows.count;
    work.time("ours", ours);
    work.time(with_setting, [&] {
        fresh.set();
        ours();
    });
    work.time(cub_name(), flat);
}

static Action after_clearing(c2d_array bins, const Action &action)
{
    return [=] {
        C2D_CUDA_CHECK(cudaMemsetAsync(bins.data, 0, (size_t)bins.cols * 4));
        action();
    };
}

static void count_bytes(Workload work, bool are_equal)
{
    if (!work.is_wanted())
        return;
    const Array bytes(C2D_UINT8, 16384, 32768), levels(C2D_INT32, 1, 256),
        expected(C2D_INT32, 1, 256);
    if (are_equal)
        C2D_CUDA_CHECK(cudaMemset(bytes.data, 7, (size_t)bytes.rows * bytes.pitch));
    work.bytes = (double)(bytes.rows * bytes.cols);
    const Action ours =
        after_clearing(levels, [&] CALL(count_bytes, m.bytes = bytes, m.levels = levels));
    const Action peer = cub_count_bytes(bytes, expected);
    ours();
    peer();
    work.check(levels, expected);
    work.time("ours", ours);
    work.time(cub_name(), peer);
}

static void count_reals(Workload counted, Workload weighed)
{
    if (!counted.is_wanted() && !weighed.is_wanted())
        return;
    const Array a(C2D_FLOAT32, 16384, 8192), b(C2D_FLOAT32, 16384, 8192);
    const Array counts(C2D_INT32, 1, 100), expected(C2D_INT32, 1, 100);
    const Array totals(C2D_FLOAT32, 1, 100), exact(C2D_FLOAT64, 1, 100),
        rounded(C2D_FLOAT32, 1, 100);
    const Pitched<float> values(a), weights(b), expected_totals(rounded);
    const Pitched<int> expected_counts(expected);
    const Pitched<double> exact_totals(exact);
    each_element(a, [=] __device__(int i, int j) {
        values(i, j) = normcdfinvf(2 * values(i, j) - 1 + 0x1p-24F);
    })();
    C2D_CUDA_CHECK(cudaMemset(exact.data, 0, 100 * sizeof(double)));
    after_clearing(expected, each_element(a, [=] __device__(int i, int j) {
                       const int bin = (int)floorf((values(i, j) + 4) * 12.5F);
                       if (bin >= 0 && bin < 100) {
                           atomicAdd(&expected_counts(0, bin), 1);
                           atomicAdd(&exact_totals(0, bin), (double)weights(i, j));
                       }
                   }))();
    each_element(exact, [=] __device__(int i, int j) {
        expected_totals(i, j) = (float)exact_totals(i, j);
    })();

    counted.bytes = 4.0 * (double)(a.rows * a.cols);
    weighed.bytes = 2 * counted.bytes;
    const Action count = after_clearing(counts, [&] CALL(count_reals, m.a = a, m.counts = counts));
    const Action weigh =
        after_clearing(totals, [&] CALL(weigh_reals, m.a = a, m.b = b, m.totals = totals));
    count();
    weigh();
    counted.check(counts, expected);
    weighed.check(totals, rounded, tolerance);
    counted.time("ours", count);
    counted.time(cub_name(), cub_count_reals(-4, 4, a, counts)); // whose edges round otherwise
    weighed.time("ours", weigh);
}

// One in `hot_share` of the values goes to bin 0. None does if that is 0.
static void scatter(Workload work, int hot_share)
{
    if (!work.is_wanted())
        return;
    const Array a(C2D_FLOAT32, 8192, 8192), index(C2D_INT32, 8192, 8192);
    const Array totals(C2D_FLOAT32, 1, 1 << 20), expected(C2D_FLOAT32, 1, 1 << 20);
    const Pitched<float> values(a), sums(expected);
    const Pitched<int> places(index);
    each_element(a, [=] __device__(int i, int j) {
        const unsigned bits = (unsigned)places(i, j);
        const bool is_hot = hot_share && (bits >> 20) % hot_share == 0;
        places(i, j) = is_hot ? 0 : (int)(bits % (1 << 20));
        values(i, j) = is_hot ? (float)((i + j) % 8 == 0) : values(i, j); // so its sum is exact
    })();
    work.bytes = 8.0 * (double)(a.rows * a.cols);
    const Action tutorial = each_element(
        a, [=] __device__(int i, int j) { atomicAdd(&sums(0, places(i, j)), values(i, j)); });
    contest(work,
            after_clearing(totals, [&] CALL(scatter, m.a = a, m.index = index, m.totals = totals)),
            totals, after_clearing(expected, tutorial), expected, hot_share ? 1e-2 : tolerance);
}

void bench_scans_and_filters()
{
    const std::string sums = "new offsets and row sums, ";
    row_sums({"batches", sums + "10^6 rows of 0..200"}, Lengths::to_200, 100000000);
    row_sums({"batches", sums + "2 x 10^7 rows of 0..10"}, Lengths::to_10, 100000000);
    row_sums({"batches", sums + "Pareto 1.1"}, Lengths::pareto, 100000000);
    row_sums({"batches", sums + "4096 rows of 0..500"}, Lengths::to_500, 4096 * 250);
    filter({"batches", "keep half, rows of 0..200"}, Lengths::to_200);
    filter({"batches", "keep half, rows of 0..10"}, Lengths::to_10);
    filter({"batches", "keep half, Pareto 1.1"}, Lengths::pareto);
    jagged_scans({"scans", "jagged row_cumsum, 0..10"}, Lengths::to_10);
    jagged_scans({"scans", "jagged row_cumsum, 0..200"}, Lengths::to_200);
    jagged_scans({"scans", "jagged row_cumsum, Pareto 1.1"}, Lengths::pareto);
    dense_scans(16384, 8192);
    dense_scans(2160, 3840);
    count_bytes({"indexed stores", "histogram of varied bytes"}, false);
    count_bytes({"indexed stores", "histogram of equal bytes"}, true);
    count_reals({"indexed stores", "100 bins of normal float32"},
                {"indexed stores", "100 bins of normal float32, with weights"});
    scatter({"indexed stores", "float32 += at random into 2^20 bins"}, 0);
    scatter({"indexed stores", "the same, with half of them into one bin"}, 2);
}
