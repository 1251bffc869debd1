/* The tables that let GPU schedules share a jagged array evenly: the row index for element-wise
 * stages, and bundles and segments for row reductions. They are built once with the structure,
 * so that ops need no preparation and can be captured. */
#include <stdlib.h>

#include "alloc.h"
#include "error.h"
#include "geometry.h"
#include "gpu.h"
#include "offsets.h"

/* A warp looks at every listed row in its part of the values. Past this many empty rows in one
 * index step, or one in four overall, they are left out of the list. */
enum { MOST_EMPTY_ROWS_IN_STEP = 512 };

typedef struct table_sizes {
    int64_t listed; /* rows that are not empty, or 0 if all rows are listed */
    int64_t covering, bundles, split, unsplit;
} table_sizes;

/* Each is null while the tables are only being counted. */
typedef struct tables {
    int64_t *offsets, *listed_starts, *listed_rows, *covering;
    c2d_bundle *bundles;
    c2d_segment *split, *unsplit;
} tables;

static int64_t count_listed(const c2d_offsets *structure)
{
    const int64_t *const starts = structure->host_starts;
    int64_t empty = 0;
    int64_t empty_in_step = 0;
    bool is_crowded = false;
    for (int64_t row = 0; row < structure->rows; row++) {
        if (starts[row + 1] == starts[row]) {
            empty++;
            is_crowded |= ++empty_in_step > MOST_EMPTY_ROWS_IN_STEP;
        } else if (starts[row + 1] / C2D_INDEX_STEP != starts[row] / C2D_INDEX_STEP) {
            empty_in_step = 0;
        }
    }
    return is_crowded || empty > structure->rows / 4 ? structure->rows - empty : 0;
}

static void fill_index(const c2d_offsets *structure, const table_sizes *sizes, const tables *out)
{
    const int64_t *starts = structure->host_starts;
    if (sizes->listed) {
        int64_t listed = 0;
        for (int64_t row = 0; row < structure->rows; row++) {
            if (starts[row + 1] > starts[row]) {
                out->listed_starts[listed] = starts[row];
                out->listed_rows[listed++] = row;
            }
        }
        out->listed_starts[listed] = structure->total;
        starts = out->listed_starts;
    }
    int64_t row = 0;
    for (int64_t step = 0; step < sizes->covering; step++) {
        const int64_t value = c2d_min_i64(step * C2D_INDEX_STEP, structure->total - 1);
        while (starts[row + 1] <= value)
            row++;
        out->covering[step] = row;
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
            out->bundles[sizes->bundles] = (c2d_bundle){first, starts[first], (int32_t)(end - first),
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
static int64_t lay_out(tables *out, char *base, const c2d_offsets *structure, const table_sizes *sizes)
{
    int64_t used = 0;
    out->offsets = carve(base, &used, structure->first ? structure->rows + 1 : 0, sizeof(int64_t));
    out->listed_starts = carve(base, &used, sizes->listed + 1, sizeof(int64_t));
    out->listed_rows = carve(base, &used, sizes->listed, sizeof(int64_t));
    out->covering = carve(base, &used, sizes->covering, sizeof(int64_t));
    out->bundles = carve(base, &used, sizes->bundles, sizeof(c2d_bundle));
    out->split = carve(base, &used, sizes->split, sizeof(c2d_segment));
    out->unsplit = carve(base, &used, sizes->unsplit, sizeof(c2d_segment));
    return used;
}

static c2d_status upload(void *device, const void *host, int64_t bytes)
{
    return c2d_gpu_copy(c2d_flat_strip(device, bytes, C2D_CUDA), c2d_flat_strip(host, bytes, C2D_CPU),
                        NULL, C2D_WAIT_FOR_ARRIVAL);
}

c2d_status c2d_upload_row_tables(c2d_offsets *structure)
{
    table_sizes sizes = {.listed = count_listed(structure),
                         .covering = structure->total ? structure->total / C2D_INDEX_STEP + 2 : 0};
    tables out = {0};
    group_rows(structure, &sizes, &out);
    const int64_t starts_bytes = (structure->rows + 1) * (int64_t)sizeof(int64_t);
    const int64_t table_bytes = lay_out(&out, NULL, structure, &sizes);
    size_t bytes = (size_t)(starts_bytes + table_bytes);
    C2D_TRY(c2d_gpu_alloc(&structure->allocation, &bytes, 1, false));
    char *const device_tables = (char *)structure->allocation + starts_bytes;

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
    structure->starts = structure->allocation;
    structure->offsets = structure->first ? out.offsets : structure->starts;
    structure->index = (c2d_row_index){.total = structure->total,
                                       .starts = sizes.listed ? out.listed_starts : structure->starts,
                                       .rows = sizes.listed ? out.listed_rows : NULL,
                                       .covering = out.covering};
    structure->teams = (c2d_teams){.count = sizes.split + sizes.unsplit,
                                   .lanes = C2D_THREADS,
                                   .starts = structure->starts,
                                   .segments = out.split,
                                   .split_count = sizes.split,
                                   .bundles = out.bundles,
                                   .bundle_count = sizes.bundles};
    return upload(structure->allocation, structure->host_starts, starts_bytes);
}
