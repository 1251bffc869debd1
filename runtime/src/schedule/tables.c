#include "schedule/tables.h"

#include <stdlib.h>

#include "base/error.h"
#include "driver/gpu.h"

static void lay_out(c2d_offsets *structure, c2d_table_block *block)
{
    const int64_t first = structure->host.first;
    const c2d_table offsets =
        c2d_add_table(block, first ? structure->rows + 1 : 0, sizeof(int64_t));
    for (int64_t row = 0; offsets.host && first && row <= structure->rows; row++)
        ((int64_t *)offsets.host)[row] = first + structure->host.starts[row];
    structure->offsets = first ? offsets.device : structure->starts;
    c2d_lay_out_row_index(structure, block);
    c2d_lay_out_row_groups(structure, block);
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
    c2d_table_block counted = {0};
    lay_out(structure, &counted);
    const int64_t starts_bytes = (structure->rows + 1) * (int64_t)sizeof(int64_t);
    size_t bytes = (size_t)(counted.bytes + starts_bytes);
    C2D_TRY(c2d_gpu_alloc(&structure->allocation, &bytes, 1, false));

    c2d_table_block block = {.device = structure->allocation};
    structure->starts = (const int64_t *)(block.device + counted.bytes);
    C2D_TRY(c2d_host_alloc(&block.host, counted.bytes, 1));
    lay_out(structure, &block);
    const c2d_status status = upload(block.device, block.host, block.bytes);
    free(block.host);
    C2D_TRY(status);
    return upload(block.device + block.bytes, structure->host.starts, starts_bytes);
}
