// Element-wise work on jagged rows: y = x * s + j, with one s for each row.
#include "plain_kernels.cuh"

template <class T>
static void scale(Workload work, Lengths lengths, int64_t values, int64_t first = 0)
{
    if (!work.is_wanted())
        return;
    const c2d_type type = sizeof(T) == 1 ? C2D_UINT8 : C2D_FLOAT32;
    const Rows rows(lengths, values, first);
    const Array x(type, rows.structure), y(type, rows.structure), expected(type, rows.structure),
        s(type, rows.count, 1);
    work.bytes = 2.0 * sizeof(T) * (double)rows.total + (8.0 + sizeof(T)) * (double)rows.count;
    const T *const in = (T *)x.data, *const factors = (T *)s.data;
    T *const out = (T *)expected.data;
    const int64_t *const offsets = x.offsets;
    const Action tutorial = each_row(rows.count, [=] __device__(int64_t i, int lane) {
        const int64_t start = offsets[i], end = offsets[i + 1];
        for (int64_t k = start + lane; k < end; k += 32)
            out[k] = (T)(in[k] * factors[i] + (k - start));
    });
    if constexpr (sizeof(T) == 1)
        contest(work, OURS(jagged_u8, m.x8 = x, m.s8 = s, m.y8 = y), y, tutorial, expected);
    else
        contest(work, OURS(jagged, m.x = x, m.s = s, m.y = y), y, tutorial, expected);
}

static void add_to_bytes(Workload work)
{
    if (!work.is_wanted())
        return;
    const Rows rows(Lengths::to_200, 1 << 29);
    const Array x(C2D_UINT8, rows.structure), y(C2D_UINT8, rows.structure),
        expected(C2D_UINT8, rows.structure), s(C2D_UINT8, rows.count, 1);
    work.bytes = 2.0 * (double)rows.total + 9.0 * (double)rows.count;
    const c2d_array in = x, out = expected, terms = s;
    contest(work, OURS(jagged_u8_by_row, m.x8 = x, m.s8 = s, m.y8 = y), y,
            each_row(rows.count,
                     [=] __device__(int64_t i, int lane) {
                         uint8_t *const row = C2D_ROW(uint8_t, out, i);
                         for (int64_t j = lane, length = C2D_ROW_LENGTH(in, i); j < length; j += 32)
                             row[j] =
                                 Add{}(C2D_ROW(uint8_t, in, i)[j], *C2D_ROW(uint8_t, terms, i));
                     }),
            expected);
}

void bench_jagged()
{
    scale<float>({"jagged", "lengths 0..8"}, Lengths::to_8, 1 << 27);
    scale<float>({"jagged", "lengths 0..200"}, Lengths::to_200, 1 << 27);
    scale<float>({"jagged", "lengths Pareto 1.1"}, Lengths::pareto, 1 << 27);
    scale<float>({"jagged", "0..200, offsets sliced at 1001"}, Lengths::to_200, 1 << 27, 1001);
    scale<float>({"jagged", "0..200, 99% of rows empty"}, Lengths::mostly_empty, 1 << 26);
    scale<uint8_t>({"jagged", "0..200, uint8"}, Lengths::to_200, 1 << 29);
    add_to_bytes({"jagged", "0..200, uint8, y = sat(x + s)"});
}
