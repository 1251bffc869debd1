#include "rows/offsets.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/types.h"
#include "cuda2d/call/tables.h"
#include "driver/device.h"
#include "rows/input.h"
#include "rows/on_gpu.h"

static c2d_status new_structure(c2d_offsets **structure, c2d_device device)
{
    C2D_TRY(c2d_host_alloc(structure, 1, sizeof **structure));
    (*structure)->device = device;
    (*structure)->most_values = C2D_LARGEST_SIZE;
    pthread_mutex_init(&(*structure)->lock, NULL);
    return C2D_OK;
}

c2d_status c2d_offsets_release(c2d_offsets *structure)
{
    if (!structure)
        return C2D_OK;
    const c2d_status status = c2d_release(structure->allocation, structure->device);
    const c2d_status of_index = c2d_release(structure->index.allocation, structure->device);
    const c2d_status unreported = c2d_end_watch(structure->watch);
    pthread_mutex_destroy(&structure->lock);
    free(structure);
    return status != C2D_OK ? status : of_index != C2D_OK ? of_index : unreported;
}

static c2d_status kept_unless_failed(c2d_offsets **structure, c2d_status status)
{
    if (status != C2D_OK) {
        c2d_offsets_release(*structure);
        *structure = NULL;
    }
    return status;
}

static c2d_status clear_result(c2d_offsets **structure)
{
    if (!structure)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "the result pointer is null");
    *structure = NULL;
    return C2D_OK;
}

/* ---- Fixed structures ---- */

static void start_at_zero(int64_t *starts, const int64_t *offsets, int64_t rows)
{
    const int64_t first = offsets[0];
    for (int64_t row = 0; row <= rows; row++)
        starts[row] = offsets[row] - first;
}

static c2d_status fix_on_cpu(c2d_offsets *structure, const c2d_row_input *input)
{
    const int64_t count = input->rows + 1;
    const bool is_shifted =
        input->source == C2D_FROM_OFFSETS && c2d_row_entry(input->entries, input->type, 0) != 0;
    free(structure->allocation);
    structure->allocation = NULL;
    C2D_TRY(
        c2d_host_alloc(&structure->allocation, is_shifted ? 2 * count : count, sizeof(int64_t)));
    structure->offsets = structure->allocation;
    structure->starts = structure->offsets + (is_shifted ? count : 0);
    structure->facts = c2d_read_rows(structure->offsets, input, structure->most_values);
    c2d_describe_rows(&structure->facts, structure->offsets);
    if (is_shifted)
        start_at_zero(structure->starts, structure->offsets, input->rows);
    return c2d_report_rows(&structure->facts.fault, structure->most_values);
}

/* In the memory of *structure, unless that is null. */
static c2d_status fix(c2d_offsets **structure, const c2d_row_input *input, c2d_device device,
                      c2d_stream stream)
{
    if (!*structure)
        C2D_TRY(new_structure(structure, device));
    c2d_moved_input moved;
    c2d_status status =
        c2d_move_row_input(&moved, input, device, stream, *structure ? C2D_TO_RENEW : C2D_TO_MAKE);
    if (status == C2D_OK)
        status = device == C2D_CUDA
                     ? c2d_fix_on_gpu(*structure, &moved.input, moved.likely, moved.stream)
                     : fix_on_cpu(*structure, &moved.input);
    (*structure)->rows = (*structure)->most_rows = input->rows;
    (*structure)->seen_total = (*structure)->facts.counts.total;
    return kept_unless_failed(structure, c2d_release_row_input(&moved, status));
}

c2d_status c2d_offsets_make(c2d_offsets **structure, const int64_t *lengths, int64_t uniform,
                            int64_t rows, c2d_device device)
{
    const c2d_row_input input = {C2D_FROM_LENGTHS, rows, lengths, C2D_INT64, .uniform = uniform};
    return fix(structure, &input, device, NULL);
}

static c2d_status fix_for_user(c2d_offsets **structure, c2d_row_input input, c2d_device device,
                               c2d_stream stream)
{
    C2D_TRY(clear_result(structure));
    C2D_TRY(c2d_check_row_input(&input));
    C2D_TRY(c2d_settle_device(&device));
    return fix(structure, &input, device, stream);
}

c2d_status c2d_offsets_from_lengths(c2d_offsets **structure, const void *lengths, c2d_type type,
                                    int64_t rows, c2d_device device, c2d_stream stream)
{
    const c2d_row_input input = {C2D_FROM_LENGTHS, rows, lengths, .type = type};
    return c2d_blame(fix_for_user(structure, input, device, stream), "%s", __func__);
}

c2d_status c2d_offsets_from_csr(c2d_offsets **structure, const void *offsets, c2d_type type,
                                int64_t rows, c2d_device device, c2d_stream stream)
{
    const c2d_row_input input = {C2D_FROM_OFFSETS, rows, offsets, .type = type};
    return c2d_blame(fix_for_user(structure, input, device, stream), "%s", __func__);
}

c2d_status c2d_offsets_renew(c2d_offsets **structure, const void *offsets, c2d_type type,
                             int64_t rows, c2d_device device, c2d_stream stream, int64_t *end)
{
    const c2d_row_input input = {C2D_FROM_OFFSETS, rows, offsets, .type = type};
    C2D_TRY(*structure ? fix(structure, &input, device, stream)
                       : fix_for_user(structure, input, device, stream));
    *end = (*structure)->facts.counts.first + (*structure)->facts.counts.total;
    return C2D_OK;
}

int64_t c2d_context(void) { return (int64_t)c2d_gpu_context_id(); }

/* ---- Reserved structures ---- */

c2d_status c2d_offsets_make_reserved(c2d_offsets **structure, int64_t most_rows,
                                     int64_t most_values, c2d_device device)
{
    C2D_TRY(c2d_check_sizes(C2D_INT64, most_rows, 1, "most_rows"));
    C2D_TRY(c2d_check_sizes(C2D_UINT8, 1, most_values, "most_values"));
    C2D_TRY(new_structure(structure, device));
    c2d_offsets *const made = *structure;
    made->is_reserved = true;
    made->rows = made->most_rows = made->facts.counts.rows = most_rows;
    made->most_values = most_values;
    if (device == C2D_CUDA)
        return kept_unless_failed(structure, c2d_reserve_on_gpu(made));
    const c2d_status status = c2d_host_alloc(&made->allocation, most_rows + 1, sizeof(int64_t));
    made->offsets = made->starts = made->allocation;
    return kept_unless_failed(structure, status);
}

c2d_status c2d_offsets_reserve(c2d_offsets **structure, int64_t most_rows, int64_t most_values,
                               c2d_device device)
{
    c2d_status status = clear_result(structure);
    if (status == C2D_OK)
        status = c2d_settle_device(&device);
    if (status == C2D_OK)
        status = c2d_offsets_make_reserved(structure, most_rows, most_values, device);
    return c2d_blame(status, "%s", __func__);
}

c2d_status c2d_offsets_set(c2d_offsets *structure, const c2d_row_input *input, c2d_stream stream)
{
    if (structure->device == C2D_CUDA)
        return c2d_set_on_gpu(structure, input, stream);
    structure->facts = c2d_read_rows(structure->offsets, input, structure->most_values);
    structure->rows = input->rows;
    return c2d_report_rows(&structure->facts.fault, structure->most_values);
}

static c2d_status check_structure(const c2d_offsets *structure)
{
    return structure ? C2D_OK : C2D_FAIL(C2D_ERROR_ARGUMENT, "the row structure is null");
}

static c2d_status set_for_user(c2d_offsets *structure, c2d_row_input input, c2d_stream stream)
{
    C2D_TRY(check_structure(structure));
    if (!structure->is_reserved)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "this row structure never changes; make one with c2d_offsets_reserve");
    C2D_TRY(c2d_check_row_input(&input));
    if (input.rows > structure->most_rows)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "there are %" PRId64 " rows, but the structure was reserved for %" PRId64,
                        input.rows, structure->most_rows);
    if (structure->device == C2D_CUDA && c2d_gpu_has_siblings())
        C2D_TRY(c2d_check_gpu_of(structure->offsets, "structure"));
    c2d_moved_input moved;
    c2d_status status = c2d_move_row_input(&moved, &input, structure->device, stream, C2D_TO_SET);
    moved.input.is_checked = moved.gpu_copy.memory != NULL;
    if (status == C2D_OK)
        status = c2d_offsets_set(structure, &moved.input, stream);
    if (status == C2D_OK && moved.input.is_checked) {
        const c2d_row_fault fault = c2d_find_row_fault(&input, structure->most_values);
        status = c2d_report_rows(&fault, structure->most_values);
    }
    return c2d_release_row_input(&moved, status);
}

c2d_status c2d_offsets_set_csr(c2d_offsets *structure, const void *offsets, c2d_type type,
                               int64_t rows, c2d_stream stream)
{
    const c2d_row_input input = {C2D_FROM_OFFSETS, rows, offsets, .type = type};
    return c2d_blame(set_for_user(structure, input, stream), "%s", __func__);
}

c2d_status c2d_offsets_set_lengths(c2d_offsets *structure, const void *lengths, c2d_type type,
                                   int64_t rows, c2d_stream stream)
{
    const c2d_row_input input = {C2D_FROM_LENGTHS, rows, lengths, .type = type};
    return c2d_blame(set_for_user(structure, input, stream), "%s", __func__);
}

/* ---- What the host can learn ---- */

c2d_status c2d_await_rows(c2d_offsets *structure, c2d_row_facts *facts, c2d_stream stream)
{
    *facts = structure->facts;
    if (!structure->is_reserved)
        return C2D_OK;
    if (structure->device == C2D_CUDA)
        C2D_TRY(c2d_fetch_facts(structure, facts, stream));
    pthread_mutex_lock(&structure->lock);
    structure->seen_total = facts->counts.total;
    if (structure->rows != facts->counts.rows) /* a graph has set it since */
        c2d_note_rows_on_gpu(structure, facts->counts.rows);
    pthread_mutex_unlock(&structure->lock);
    if (structure->watch)
        C2D_TRY(c2d_report_notice(structure->watch));
    C2D_TRY(c2d_report_rows(&facts->fault, structure->most_values));
    return structure->watch ? c2d_report_notices(stream) : C2D_OK;
}

c2d_status c2d_fetch_rows(c2d_offsets *structure, c2d_row_facts *facts, int64_t **starts,
                          c2d_stream stream)
{
    C2D_TRY(c2d_await_rows(structure, facts, stream));
    const int64_t rows = facts->counts.rows;
    const int64_t bytes = (rows + 1) * (int64_t)sizeof **starts;
    C2D_TRY(c2d_host_alloc(starts, bytes, 1));
    if (structure->device == C2D_CUDA)
        C2D_TRY(c2d_gpu_copy(c2d_flat_strip(*starts, bytes, C2D_CPU),
                             c2d_flat_strip(structure->starts, bytes, C2D_CUDA), stream,
                             C2D_WAIT_FOR_ARRIVAL));
    start_at_zero(*starts, structure->device == C2D_CUDA ? *starts : structure->starts, rows);
    return C2D_OK;
}

static c2d_status sync_rows(c2d_offsets *structure, c2d_stream stream)
{
    c2d_row_facts facts;
    C2D_TRY(check_structure(structure));
    if (!structure->is_reserved && structure->device == C2D_CUDA)
        return c2d_wait_for(stream);
    return c2d_await_rows(structure, &facts, stream);
}

c2d_status c2d_offsets_sync(c2d_offsets *structure, c2d_stream stream)
{
    return c2d_blame(sync_rows(structure, stream), "%s", __func__);
}

c2d_status c2d_offsets_free(c2d_offsets *structure)
{
    return c2d_blame(c2d_offsets_release(structure), "%s", __func__);
}

int64_t c2d_offsets_total(const c2d_offsets *structure)
{
    return structure ? structure->seen_total : 0;
}
