/* Making and freeing row structures. */

#include <stdlib.h>

#include "array/offsets.h"
#include "base/error.h"
#include "base/types.h"
#include "driver/device.h"
#include "driver/gpu.h"
#include "schedule/tables.h"

static c2d_status keep_on_host(c2d_offsets *structure)
{
    structure->offsets = structure->starts = structure->host.starts;
    if (structure->host.first == 0)
        return C2D_OK;
    int64_t *offsets;
    C2D_TRY(c2d_host_alloc(&offsets, structure->rows + 1, sizeof *offsets));
    for (int64_t row = 0; row <= structure->rows; row++)
        offsets[row] = structure->host.first + structure->host.starts[row];
    structure->offsets = structure->allocation = offsets;
    return C2D_OK;
}

static c2d_status build(c2d_offsets **result, const c2d_row_input *input, int64_t rows,
                        c2d_device device)
{
    c2d_offsets *structure;
    C2D_TRY(c2d_host_alloc(&structure, 1, sizeof *structure));
    structure->device = device;
    structure->rows = rows;
    c2d_status status = c2d_read_rows(&structure->host, input, rows);
    if (status == C2D_OK)
        status = device == C2D_CUDA ? c2d_upload_row_tables(structure) : keep_on_host(structure);
    if (status == C2D_OK)
        *result = structure;
    else
        c2d_offsets_release(structure);
    return status;
}

c2d_status c2d_offsets_make(c2d_offsets **structure, const int64_t *lengths, int64_t uniform,
                            int64_t rows, c2d_device device)
{
    const c2d_row_input input = {.entries = lengths, .type = C2D_INT64, .uniform = uniform};
    return build(structure, &input, rows, device);
}

/* Leaves *copy null if the host can read the entries where they are. */
static c2d_status fetch_entries(void **copy, const c2d_row_input *input, int64_t count,
                                c2d_stream stream)
{
    c2d_memory memory = C2D_MEMORY_PAGEABLE;
    if (count > 0)
        C2D_TRY(c2d_gpu_classify(input->entries, &memory, NULL));
    if (memory == C2D_MEMORY_PAGEABLE)
        return C2D_OK;
    if (memory != C2D_MEMORY_DEVICE)
        return c2d_gpu_sync(stream); /* work on the stream may still be writing them */
    const int64_t bytes = count * (int64_t)c2d_type_size(input->type);
    C2D_TRY(c2d_host_alloc(copy, bytes, 1));
    return c2d_gpu_copy(c2d_flat_strip(*copy, bytes, C2D_CPU),
                        c2d_flat_strip(input->entries, bytes, C2D_CUDA), stream,
                        C2D_WAIT_FOR_ARRIVAL);
}

static c2d_status build_from_user(c2d_offsets **structure, c2d_row_input input, int64_t rows,
                                  c2d_device device, c2d_stream stream)
{
    const char *const name = input.is_csr ? "offsets" : "lengths";
    if (!structure)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "the result pointer is null");
    *structure = NULL;
    if (input.type != C2D_INT32 && input.type != C2D_INT64)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "'%s' is %s, but must be int32 or int64", name,
                        c2d_describe_type(input.type).text);
    C2D_TRY(c2d_check_sizes(C2D_INT64, rows, 1, name));
    const int64_t count = rows + input.is_csr;
    if (count > 0 && !input.entries)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "'%s' is null", name);
    C2D_TRY(c2d_settle_device(&device));

    void *copy = NULL;
    c2d_status status = fetch_entries(&copy, &input, count, stream);
    if (copy)
        input.entries = copy;
    if (status == C2D_OK)
        status = build(structure, &input, rows, device);
    free(copy);
    return status;
}

c2d_status c2d_offsets_from_lengths(c2d_offsets **structure, const void *lengths, c2d_type type,
                                    int64_t rows, c2d_device device, c2d_stream stream)
{
    const c2d_row_input input = {.entries = lengths, .type = type};
    return c2d_blame(build_from_user(structure, input, rows, device, stream), "%s", __func__);
}

c2d_status c2d_offsets_from_csr(c2d_offsets **structure, const void *offsets, c2d_type type,
                                int64_t rows, c2d_device device, c2d_stream stream)
{
    const c2d_row_input input = {.entries = offsets, .type = type, .is_csr = true};
    return c2d_blame(build_from_user(structure, input, rows, device, stream), "%s", __func__);
}

c2d_status c2d_offsets_release(c2d_offsets *structure)
{
    if (!structure)
        return C2D_OK;
    const c2d_status status = c2d_release(structure->allocation, structure->device);
    free(structure->host.starts);
    free(structure);
    return status;
}

c2d_status c2d_offsets_free(c2d_offsets *structure)
{
    return c2d_blame(c2d_offsets_release(structure), "%s", __func__);
}

int64_t c2d_offsets_total(const c2d_offsets *structure)
{
    return structure ? structure->host.total : 0;
}
