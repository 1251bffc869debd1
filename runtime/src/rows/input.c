#include "rows/input.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/types.h"

/* Tables for this many values take little room beside the offsets, or beside any allocation. */
enum { LIKELY_LENGTH = 256, LIKELY_TOTAL = 1 << 24 };

static const char *name_of(const c2d_row_input *input)
{
    return input->source == C2D_FROM_OFFSETS ? "offsets" : "lengths";
}

static int64_t entry_count(const c2d_row_input *input)
{
    return input->rows + (input->source == C2D_FROM_OFFSETS);
}

c2d_status c2d_check_row_input(const c2d_row_input *input)
{
    const c2d_type type = input->type;
    if (type != C2D_INT32 && type != C2D_INT64 && type != C2D_UINT32 && type != C2D_UINT64)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "'%s' is %s, but must be int32 or int64, or else uint32 or uint64",
                        name_of(input), c2d_describe_type(type).text);
    C2D_TRY(c2d_check_sizes(C2D_INT64, input->rows, 1, name_of(input)));
    if (entry_count(input) > 0 && !input->entries)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "'%s' is null", name_of(input));
    if ((uintptr_t)input->entries % c2d_type_size(type) != 0)
        return C2D_FAIL(C2D_ERROR_ARGUMENT, "'%s' is misaligned", name_of(input));
    return C2D_OK;
}

/* Bad input makes these wrong, and is refused before they matter. */
static c2d_row_counts counts_on_host(const c2d_row_input *input)
{
    c2d_row_counts counts = {.total = c2d_mul_i64(input->uniform, input->rows)};
    if (input->source == C2D_FROM_OFFSETS && input->entries) {
        counts.first = c2d_row_entry(input->entries, input->type, 0);
        counts.total =
            c2d_sub_i64(c2d_row_entry(input->entries, input->type, input->rows), counts.first);
    }
    for (int64_t row = 0; input->source == C2D_FROM_LENGTHS && input->entries && row < input->rows;
         row++)
        counts.total = c2d_add_i64(counts.total, c2d_row_entry(input->entries, input->type, row));
    counts.total = c2d_clamp_i64(counts.total, 0, INT64_C(1) << 34);
    return counts;
}

static c2d_status move_to_cpu(c2d_moved_input *moved, c2d_memory memory, int64_t bytes)
{
    if (memory == C2D_MEMORY_PAGEABLE)
        return C2D_OK;
    if (memory != C2D_MEMORY_DEVICE)
        return c2d_gpu_sync(moved->stream); /* work on the stream may still be writing them */
    const c2d_strip given = c2d_flat_strip(moved->input.entries, bytes, C2D_CUDA);
    C2D_TRY(c2d_host_alloc(&moved->host_copy, bytes, 1));
    moved->input.entries = moved->host_copy;
    return c2d_gpu_copy(c2d_flat_strip(moved->host_copy, bytes, C2D_CPU), given, moved->stream,
                        C2D_WAIT_FOR_ARRIVAL);
}

static c2d_status upload(c2d_moved_input *moved, int64_t bytes)
{
    const c2d_strip given = c2d_flat_strip(moved->input.entries, bytes, C2D_CPU);
    C2D_TRY(c2d_gpu_take_scratch(&moved->gpu_copy, (size_t)bytes, moved->stream));
    moved->input.entries = moved->gpu_copy.memory;
    return c2d_gpu_copy(c2d_flat_strip(moved->gpu_copy.memory, bytes, C2D_CUDA), given,
                        moved->stream, C2D_WAIT_FOR_HOST);
}

c2d_status c2d_move_row_input(c2d_moved_input *moved, const c2d_row_input *input, c2d_device device,
                              c2d_stream stream, c2d_purpose purpose)
{
    const bool will_wait = purpose != C2D_TO_SET;
    *moved = (c2d_moved_input){
        *input, stream,
        .likely.total =
            c2d_clamp_i64(input->rows, LIKELY_TOTAL / LIKELY_LENGTH, INT32_MAX) * LIKELY_LENGTH};
    const int64_t bytes =
        input->entries ? entry_count(input) * (int64_t)c2d_type_size(input->type) : 0;
    c2d_memory memory = C2D_MEMORY_PAGEABLE;
    int ordinal = 0;
    if (bytes > 0)
        C2D_TRY(c2d_gpu_classify(input->entries, &memory, &ordinal));
    if (device == C2D_CPU)
        return move_to_cpu(moved, memory, bytes);
    if (will_wait && memory == C2D_MEMORY_PAGEABLE) {
        moved->stream = purpose == C2D_TO_MAKE ? NULL : stream;
        moved->likely = counts_on_host(input);
    }
    unsigned long long capture = 0;
    C2D_TRY(c2d_gpu_capture_of(moved->stream, &capture));
    if (capture && will_wait)
        return C2D_FAIL(
            C2D_ERROR_ARGUMENT,
            "this call waits, and cannot be captured into a graph; use c2d_offsets_reserve");
    if (memory == C2D_MEMORY_DEVICE)
        return c2d_gpu_check_reach(input->entries, ordinal, name_of(input));
    /* A graph reads pinned memory anew at each launch. Otherwise the caller may reuse it at once.
     */
    const bool is_read_in_place =
        memory == C2D_MEMORY_MANAGED || (memory == C2D_MEMORY_PINNED && capture);
    return is_read_in_place || bytes == 0 ? C2D_OK : upload(moved, bytes);
}

c2d_status c2d_release_row_input(c2d_moved_input *moved, c2d_status status)
{
    free(moved->host_copy);
    const c2d_status returned =
        moved->gpu_copy.memory ? c2d_gpu_return_scratch(moved->gpu_copy, moved->stream) : C2D_OK;
    return status != C2D_OK ? status : returned;
}
