#include "rows/index.h"

#include "base/error.h"
#include "driver/device.h"
#include "driver/gpu.h"

/* The tests lower this, to reach the code for longer rows with arrays that they can afford. */
#ifndef C2D_LONGEST_MARKED_ROW
#define C2D_LONGEST_MARKED_ROW (INT32_MAX - 2 * C2D_MARKS_OVERRUN)
#endif

static int64_t marks_for(int64_t values)
{
    return 1 + c2d_blocks_of_marks(values) * C2D_MARKS_IN_A_BLOCK;
}

static int64_t filled_rows_for(int64_t rows, int64_t values)
{
    return rows + c2d_blocks_of_marks(values) * C2D_ROWS_SHARED_BY_BLOCKS;
}

c2d_status c2d_make_room_for_index(c2d_offsets *structure, int64_t rows, int64_t values)
{
    c2d_index_state *const state = &structure->index;
    if (state->allocation && rows <= state->most_rows && values <= state->most_values)
        return C2D_OK;
    if (filled_rows_for(rows, values) > INT32_MAX)
        return C2D_FAIL(C2D_ERROR_MEMORY,
                        "%" PRId64 " rows of %" PRId64 " values are too many to index on a GPU",
                        rows, values);
    void *const outgrown = state->allocation;
    *state = (c2d_index_state){.most_rows = rows, .most_values = values};
    C2D_TRY(c2d_release(outgrown, C2D_CUDA));
    return c2d_gpu_alloc_raw(&state->allocation,
                             (size_t)marks_for(values) * sizeof(c2d_row_marks) +
                                 (size_t)filled_rows_for(rows, values) * sizeof(uint32_t));
}

static c2d_row_index index_of(const c2d_offsets *structure)
{
    const c2d_index_state *const state = &structure->index;
    const c2d_row_marks *const marks = state->allocation;
    return (c2d_row_index){
        marks + 1,
        (const uint32_t *)(marks + marks_for(state->most_values)) +
            filled_rows_for(state->most_rows, state->most_values),
        c2d_longest_possible(structure) > C2D_LONGEST_MARKED_ROW ? structure->starts : NULL};
}

static c2d_status derive(const c2d_offsets *structure, c2d_stream stream)
{
    const c2d_row_index index = index_of(structure);
    return c2d_gpu_index_rows(
        &structure->for_kernels, &index,
        filled_rows_for(structure->index.most_rows, structure->index.most_values), stream);
}

/* On a stream of its own, so that it neither waits for the user's work nor joins a capture, and is
 * then ready for all. */
static c2d_status derive_for_good(c2d_offsets *structure)
{
    c2d_stream stream = NULL;
    C2D_TRY(c2d_make_room_for_index(structure, structure->rows, structure->facts.counts.total));
    C2D_TRY(c2d_gpu_open_stream(&stream));
    const c2d_status status = derive(structure, stream);
    C2D_TRY(c2d_gpu_close_stream(stream));
    structure->index.is_derived = status == C2D_OK;
    return status;
}

static c2d_status derive_for_stream(c2d_offsets *structure, c2d_stream stream)
{
    c2d_index_state *const state = &structure->index;
    unsigned long long capture = 0;
    C2D_TRY(c2d_gpu_capture_of(stream, &capture));
    if (state->is_derived && state->stream == stream &&
        pthread_equal(state->thread, pthread_self()) && state->capture == capture &&
        (capture || !structure->may_change_unseen))
        return C2D_OK;
    C2D_TRY(derive(structure, stream));
    state->is_derived = true;
    state->stream = stream;
    state->thread = pthread_self();
    state->capture = capture;
    return C2D_OK;
}

c2d_status c2d_need_index(c2d_offsets *structure, c2d_row_index *index, c2d_stream stream)
{
    pthread_mutex_lock(&structure->lock);
    const c2d_status status = structure->is_reserved        ? derive_for_stream(structure, stream)
                              : structure->index.is_derived ? C2D_OK
                                                            : derive_for_good(structure);
    if (status == C2D_OK)
        *index = index_of(structure);
    pthread_mutex_unlock(&structure->lock);
    return status;
}
