/* Tables of row pointers, for hand-written kernels that index data[i][j]. */
#include <stdlib.h>

#include "array/view.h"
#include "base/error.h"
#include "driver/device.h"
#include "driver/gpu.h"
#include "rows/offsets.h"

static c2d_status move_to_gpu(void ***table, void **host_table, int64_t rows, c2d_stream stream)
{
    void *on_gpu = NULL;
    size_t bytes = (size_t)rows * sizeof *host_table;
    C2D_TRY(c2d_gpu_alloc(&on_gpu, &bytes, 1, false));
    const c2d_status status = c2d_gpu_copy(c2d_flat_strip(on_gpu, (int64_t)bytes, C2D_CUDA),
                                           c2d_flat_strip(host_table, (int64_t)bytes, C2D_CPU),
                                           stream, C2D_WAIT_FOR_ARRIVAL);
    if (status == C2D_OK)
        *table = on_gpu;
    else
        c2d_gpu_free(on_gpu);
    return status;
}

/* `array` has offsets that the host can read, if it has any. */
static c2d_status list_rows(void ***table, c2d_array array, c2d_stream stream)
{
    const int64_t count = c2d_planes_in(&array) * array.rows;
    if (count == 0)
        return C2D_OK;
    void **host_table;
    C2D_TRY(c2d_host_alloc(&host_table, count, sizeof *host_table));
    for (int64_t row = 0; row < count; row++)
        host_table[row] = C2D_PLANE_ROW(void, array, row / array.rows, row % array.rows);
    if (array.device == C2D_CPU) {
        *table = host_table;
        return C2D_OK;
    }
    const c2d_status status = move_to_gpu(table, host_table, count, stream);
    free(host_table);
    return status;
}

static c2d_status make_table(void ***table, c2d_array array, c2d_stream stream)
{
    if (!table)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "the result pointer is null");
    *table = NULL;
    C2D_TRY(c2d_check_view(&array, "array"));
    C2D_TRY(c2d_check_residence(&array, "array", NULL));
    if (array.device == C2D_CUDA)
        C2D_TRY(c2d_check_reach(&array, "array"));
    if (c2d_has_column_stride(&array))
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "the cols of 'array' have a stride, so row[j] would miss them");
    if (!array.structure)
        return list_rows(table, array, stream);

    c2d_row_facts facts;
    int64_t *starts = NULL;
    c2d_status status = c2d_fetch_rows(array.structure, &facts, &starts, stream);
    if (status == C2D_OK && c2d_has_jagged_planes(&array)) {
        status = list_rows(table, c2d_values_of(&array, &facts.counts), stream);
    } else if (status == C2D_OK) {
        array.data = facts.counts.total ? c2d_values_of(&array, &facts.counts).data : array.data;
        array.rows = facts.counts.rows;
        array.offsets = starts;
        status = list_rows(table, array, stream);
    }
    free(starts);
    return status;
}

c2d_status c2d_row_pointers(void ***table, c2d_array array, c2d_stream stream)
{
    return c2d_blame(make_table(table, array, stream), "%s", __func__);
}

c2d_status c2d_row_pointers_free(void **table, c2d_device device)
{
    c2d_status status = table && device != C2D_CUDA ? c2d_settle_device(&device) : C2D_OK;
    if (status == C2D_OK)
        status = c2d_release(table, device);
    return c2d_blame(status, "%s", __func__);
}
