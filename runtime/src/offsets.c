/* Reads and validates row lengths or offsets. */
#include "offsets.h"

#include <stdlib.h>

#include "alloc.h"
#include "device.h"
#include "error.h"
#include "gpu.h"
#include "view.h"

typedef struct row_input {
    const void *entries; /* or NULL, when every entry is `uniform` */
    c2d_type type;
    int64_t uniform;
    bool is_csr;
} row_input;

static int64_t entry(const row_input *input, int64_t k)
{
    if (!input->entries)
        return input->uniform;
    return input->type == C2D_INT32 ? ((const int32_t *)input->entries)[k]
                                    : ((const int64_t *)input->entries)[k];
}

static c2d_status read_length(const row_input *input, int64_t row, int64_t *length)
{
    const int64_t here = entry(input, row);
    if (!input->is_csr) {
        *length = here;
        if (here < 0)
            return C2D_FAIL(C2D_ERROR_ARGUMENT, "row %" PRId64 " has the negative length %" PRId64,
                            row, here);
        return C2D_OK;
    }
    const int64_t next = entry(input, row + 1);
    if (next < here)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "row %" PRId64 " starts at %" PRId64 " but ends at %" PRId64
                        "; offsets must not decrease",
                        row, here, next);
    *length = next - here;
    return C2D_OK;
}

static c2d_status read_rows(c2d_offsets *structure, const row_input *input)
{
    structure->first = input->is_csr ? entry(input, 0) : 0;
    if (structure->first < 0 || structure->first > C2D_LARGEST_SIZE)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "row 0 starts at %" PRId64 ", which is negative or too large",
                        structure->first);
    C2D_TRY(c2d_host_alloc(&structure->host_starts, structure->rows + 1, sizeof(int64_t)));
    for (int64_t row = 0; row < structure->rows; row++) {
        int64_t length = 0;
        C2D_TRY(read_length(input, row, &length));
        if (length > C2D_LARGEST_SIZE - structure->first - structure->total)
            return C2D_FAIL(C2D_ERROR_ARGUMENT, "the number of values overflows at row %" PRId64,
                            row);
        structure->total += length;
        structure->host_starts[row + 1] = structure->total;
        structure->shortest = row == 0 ? length : c2d_min_i64(structure->shortest, length);
        structure->longest = c2d_max_i64(structure->longest, length);
        c2d_hash_length(&structure->hash, length);
    }
    return C2D_OK;
}

static c2d_status keep_on_host(c2d_offsets *structure)
{
    structure->offsets = structure->starts = structure->host_starts;
    if (structure->first == 0)
        return C2D_OK;
    int64_t *offsets;
    C2D_TRY(c2d_host_alloc(&offsets, structure->rows + 1, sizeof *offsets));
    for (int64_t row = 0; row <= structure->rows; row++)
        offsets[row] = structure->first + structure->host_starts[row];
    structure->offsets = structure->allocation = offsets;
    return C2D_OK;
}

static c2d_status build(c2d_offsets **result, const row_input *input, int64_t rows,
                        c2d_device device)
{
    c2d_offsets *structure;
    C2D_TRY(c2d_host_alloc(&structure, 1, sizeof *structure));
    structure->device = device;
    structure->rows = rows;
    c2d_status status = read_rows(structure, input);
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
    const row_input input = {.entries = lengths, .type = C2D_INT64, .uniform = uniform};
    return build(structure, &input, rows, device);
}

/* Leaves *copy null if the host can read the entries where they are. */
static c2d_status fetch_entries(void **copy, const row_input *input, int64_t count,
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

static c2d_status build_from_user(c2d_offsets **structure, row_input input, int64_t rows,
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
    const row_input input = {.entries = lengths, .type = type};
    return c2d_blame(build_from_user(structure, input, rows, device, stream), "%s", __func__);
}

c2d_status c2d_offsets_from_csr(c2d_offsets **structure, const void *offsets, c2d_type type,
                                int64_t rows, c2d_device device, c2d_stream stream)
{
    const row_input input = {.entries = offsets, .type = type, .is_csr = true};
    return c2d_blame(build_from_user(structure, input, rows, device, stream), "%s", __func__);
}

c2d_status c2d_offsets_release(c2d_offsets *structure)
{
    if (!structure)
        return C2D_OK;
    const c2d_status status = c2d_release(structure->allocation, structure->device);
    free(structure->host_starts);
    free(structure);
    return status;
}

c2d_status c2d_offsets_free(c2d_offsets *structure)
{
    return c2d_blame(c2d_offsets_release(structure), "%s", __func__);
}

int64_t c2d_offsets_total(const c2d_offsets *structure) { return structure ? structure->total : 0; }

int64_t c2d_row_holding(const int64_t *starts, int64_t rows, int64_t position)
{
    int64_t low = 0;
    int64_t high = rows - 1;
    while (low < high) {
        const int64_t middle = high - (high - low) / 2;
        if (starts[middle] <= position)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}
