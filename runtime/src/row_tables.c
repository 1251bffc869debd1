/* The tables that let GPU schedules share a jagged array evenly: the row index for element-wise
 * stages, and bundles and segments for row reductions. They are built once with the structure,
 * so that ops need no preparation and can be captured. */
#include <stdlib.h>

#include "alloc.h"
#include "error.h"
#include "geometry.h"
#include "gpu.h"
#include "offsets.h"

/* The tests lower this, to reach the code for longer rows with arrays that they can afford. */
#ifndef C2D_LONGEST_MARKED_ROW
#define C2D_LONGEST_MARKED_ROW (INT32_MAX - 2 * C2D_MARKS_OVERRUN)
#endif

typedef struct table_sizes {
    int64_t marks;
    int64_t ranked; /* rows that are not empty, or 0 if none is */
    int64_t bundles, split, unsplit;
} table_sizes;

/* Each is null while the tables are only being counted. */
typedef struct tables {
    c2d_row_marks *marks;
    int64_t *offsets;
    c2d_bundle *bundles;
    c2d_segment *split, *unsplit;
    uint32_t *rows;
} tables;

static int64_t count_ranked(const c2d_offsets *structure)
{
    int64_t ranked = 0;
    for (int64_t row = 0; structure->shortest == 0 && row < structure->rows; row++)
        ranked += structure->host_starts[row + 1] > structure->host_starts[row];
    return ranked;
}

static void fill_index(const c2d_offsets *structure, const table_sizes *sizes, const tables *out)
{
    const int64_t *const starts = structure->host_starts;
    int64_t rank = 0;
    for (int64_t row = 0; row < structure->rows; row++) {
        if (starts[row + 1] == starts[row])
            continue;
        if (sizes->ranked)
            out->rows[rank] = (uint32_t)row;
        if (rank++ > 0)
            out->marks[1 + starts[row] / C2D_MARKED_VALUES].starts |=
                UINT64_C(1) << starts[row] % C2D_MARKED_VALUES;
    }
    out->marks[0].j = -C2D_MARKED_VALUES;
    for (int64_t k = 1; k < sizes->marks; k++) {
        const c2d_row_marks before = out->marks[k - 1];
        out->marks[k].row = before.row + c2d_popcount(before.starts);
        out->marks[k].j = before.starts
                              ? __builtin_clzll(before.starts) + 1
                              : (int32_t)c2d_min_i64((int64_t)before.j + C2D_MARKED_VALUES,
                                                     INT32_MAX - C2D_MARKED_VALUES);
    }
    /* So far `row` is a rank. A pack can run on into the next marks, so those count too. */
    for (int64_t k = 0; sizes->ranked && k < sizes->marks; k++) {
        const int32_t first = out->marks[k].row;
        const int32_t last = out->marks[c2d_min_i64(k + 2, sizes->marks - 1)].row;
        const bool has_empty_row = out->rows[last] - out->rows[first] != (uint32_t)(last - first);
        out->marks[k].row =
            has_empty_row ? first - (int32_t)sizes->ranked : (int32_t)out->rows[first];
    }
}

static void add_segments(int64_t row, int64_t length, table_sizes *sizes, const tables *out)
{
    const int parts = c2d_parts_of_row(length, C2D_JAGGED_PART_VALUES);
    int64_t *const count = parts > 1 ? &sizes->split : &sizes->unsplit;
    c2d_segment *const segments = parts > 1 ? out->split : out->unsplit;
    for (int part = 0; segments && part < parts; part++)
        segments[*count + part] = (c2d_segment){row, part, parts};
    *count += parts;
}

static void group_rows(const c2d_offsets *structure, table_sizes *sizes, const tables *out)
{
    const int64_t *const starts = structure->host_starts;
    sizes->bundles = sizes->split = sizes->unsplit = 0;
    for (int64_t first = 0, end = 0; first < structure->rows; first = end) {
        const int64_t limit = c2d_min_i64(first + C2D_BUNDLE_ROWS, structure->rows);
        while (end < limit && starts[end + 1] - starts[first] <= C2D_BUNDLE_VALUES)
            end++;
        if (end == first) {
            end++;
            add_segments(first, starts[end] - starts[first], sizes, out);
            continue;
        }
        if (out->bundles)
            out->bundles[sizes->bundles] =
                (c2d_bundle){first, starts[first], (int32_t)(end - first),
                             (int32_t)(starts[end] - starts[first])};
        sizes->bundles++;
    }
}

static void *carve(char *base, int64_t *used, int64_t count, size_t item_bytes)
{
    const int64_t at = *used;
    *used += count * (int64_t)item_bytes;
    return base ? base + at : NULL;
}

/* Where the tables lie in a block at `base`. Returns the block's size. */
static int64_t lay_out(tables *out, char *base, const c2d_offsets *structure,
                       const table_sizes *sizes)
{
    int64_t used = 0;
    out->marks = carve(base, &used, sizes->marks, sizeof(c2d_row_marks));
    out->offsets = carve(base, &used, structure->first ? structure->rows + 1 : 0, sizeof(int64_t));
    out->bundles = carve(base, &used, sizes->bundles, sizeof(c2d_bundle));
    out->split = carve(base, &used, sizes->split, sizeof(c2d_segment));
    out->unsplit = carve(base, &used, sizes->unsplit, sizeof(c2d_segment));
    out->rows = carve(base, &used, sizes->ranked, sizeof(uint32_t));
    return (used + 7) / 8 * 8;
}

static c2d_status upload(void *device, const void *host, int64_t bytes)
{
    return c2d_gpu_copy(c2d_flat_strip(device, bytes, C2D_CUDA),
                        c2d_flat_strip(host, bytes, C2D_CPU), NULL, C2D_WAIT_FOR_ARRIVAL);
}

c2d_status c2d_upload_row_tables(c2d_offsets *structure)
{
    if (structure->rows > INT32_MAX)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "a jagged array on a GPU has fewer than 2^31 rows");
    table_sizes sizes = {.marks = (structure->total + C2D_MARKS_OVERRUN) / C2D_MARKED_VALUES + 4,
                         .ranked = count_ranked(structure)};
    tables out = {0};
    group_rows(structure, &sizes, &out);
    const int64_t starts_bytes = (structure->rows + 1) * (int64_t)sizeof(int64_t);
    const int64_t table_bytes = lay_out(&out, NULL, structure, &sizes);
    size_t bytes = (size_t)(starts_bytes + table_bytes);
    C2D_TRY(c2d_gpu_alloc(&structure->allocation, &bytes, 1, false));
    char *const device_tables = structure->allocation;

    char *host_tables;
    C2D_TRY(c2d_host_alloc(&host_tables, table_bytes, 1));
    lay_out(&out, host_tables, structure, &sizes);
    for (int64_t row = 0; structure->first && row <= structure->rows; row++)
        out.offsets[row] = structure->first + structure->host_starts[row];
    fill_index(structure, &sizes, &out);
    group_rows(structure, &sizes, &out);
    const c2d_status status = upload(device_tables, host_tables, table_bytes);
    free(host_tables);
    C2D_TRY(status);

    lay_out(&out, device_tables, structure, &sizes);
    structure->starts = (const int64_t *)(device_tables + table_bytes);
    structure->offsets = structure->first ? out.offsets : structure->starts;
    structure->index = (c2d_row_index){
        .total = structure->total,
        .marks = out.marks + 1,
        .filled_rows_end = out.rows + sizes.ranked,
        .starts = structure->longest > C2D_LONGEST_MARKED_ROW ? structure->starts : NULL};
    structure->teams = (c2d_teams){.count = sizes.split + sizes.unsplit,
                                   .lanes = C2D_THREADS,
                                   .starts = structure->starts,
                                   .segments = out.split,
                                   .split_count = sizes.split,
                                   .bundles = out.bundles,
                                   .bundle_count = sizes.bundles};
    return upload(device_tables + table_bytes, structure->host_starts, starts_bytes);
}
