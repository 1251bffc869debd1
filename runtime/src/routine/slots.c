/* The memory of a routine's arrays. */
#include <stdlib.h>

#include "base/error.h"
#include "base/types.h"
#include "copy/views.h"
#include "routine/course.h"
#include "rows/offsets.h"

c2d_status c2d_add_slot(c2d_course *course, c2d_slot **slot, const c2d_declaration *declared,
                        c2d_array view)
{
    C2D_TRY(c2d_host_alloc(slot, 1, sizeof **slot));
    **slot = (c2d_slot){course->slots, declared, view, .has_memory = !declared->is_temporary};
    course->slots = *slot;
    return C2D_OK;
}

static c2d_array dense_view_like(const c2d_array *view)
{
    if (c2d_has_jagged_planes(view))
        return c2d_wrap_jagged_planes(NULL, view->type, view->structure, view->cols, 0);
    if (view->structure)
        return c2d_wrap_jagged(NULL, view->type, view->structure);
    return c2d_form_of(view) == C2D_PLAIN
               ? c2d_wrap(NULL, view->type, view->rows, view->cols, 0, view->device)
               : c2d_wrap_planes(NULL, view->type, c2d_planes_in(view), view->rows, view->cols, 0,
                                 0, view->device);
}

static c2d_status count_bytes(const c2d_array *dense, const char *name, int64_t *bytes)
{
    const bool has_planes = !dense->structure || c2d_has_jagged_planes(dense);
    const int64_t outer =
        dense->structure ? c2d_values_covered(dense->structure) : c2d_planes_in(dense);
    const int64_t rows = dense->structure ? 1 : dense->rows;
    const int64_t cols = has_planes ? dense->cols : 1;
    C2D_TRY(c2d_check_sizes(dense->type, rows, cols, name));
    const int64_t row_bytes = cols * (int64_t)c2d_type_size(dense->type);
    C2D_TRY(c2d_check_planes(outer, rows, row_bytes, name));
    *bytes = outer * rows * row_bytes;
    return C2D_OK;
}

static c2d_status allocate(const c2d_course *course, c2d_array *view, c2d_scratch *memory,
                           const c2d_array *like, const char *name)
{
    c2d_array dense = dense_view_like(like);
    int64_t bytes = 0;
    C2D_TRY(count_bytes(&dense, name, &bytes));
    if (bytes) {
        C2D_TRY(c2d_blame(c2d_take_scratch(memory, bytes, course->device, course->stream),
                          "scratch memory for '%s'", name));
        /* Shared offsets need not start at 0, and nothing lies before their first value. */
        const int64_t skipped =
            dense.structure ? c2d_values_skipped(dense.structure) * c2d_item_pitch(&dense) : 0;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its object
        dense.data = (void *)((uintptr_t)memory->memory - (uintptr_t)skipped);
    }
    c2d_seal(&dense);
    *view = dense;
    return C2D_OK;
}

c2d_status c2d_give_memory(c2d_course *course, c2d_slot *slot)
{
    slot->is_needed = true;
    if (slot->has_memory || (slot->own_rows && !slot->own_rows->structure))
        return C2D_OK;
    if (slot->own_rows)
        slot->view = c2d_wrap_jagged(NULL, slot->declared->type, slot->own_rows->structure);
    if (slot->declared->is_on_host)
        slot->view.data = slot->value;
    else
        C2D_TRY(allocate(course, &slot->view, &slot->memory, &slot->view, slot->declared->name));
    slot->has_memory = true;
    slot->is_blank = slot->view.device == C2D_CUDA; /* the host's memory comes zeroed */
    return C2D_OK;
}

c2d_status c2d_give_spare(c2d_course *course, c2d_slot *slot)
{
    if (slot->has_spare || !slot->has_memory)
        return C2D_OK;
    C2D_TRY(allocate(course, &slot->spare, &slot->spare_memory, &slot->view, slot->declared->name));
    slot->has_spare = true;
    return C2D_OK;
}

c2d_status c2d_fill_blank(const c2d_course *course, c2d_slot *slot)
{
    const bool has_work = slot->is_blank && !c2d_is_empty(&slot->view);
    slot->is_blank = false;
    return has_work ? c2d_gpu_clear(c2d_first_element(&slot->view), (size_t)c2d_span(&slot->view),
                                    c2d_stream_at_hand(course))
                    : C2D_OK;
}

void c2d_swap_with_spare(c2d_slot *slot)
{
    const c2d_array view = slot->view;
    slot->view = slot->spare;
    slot->spare = view;
    slot->is_swapped = !slot->is_swapped;
}

c2d_status c2d_copy_to_spare(const c2d_course *course, const c2d_slot *slot)
{
    c2d_finish_wave(course->wave);
    return c2d_check_and_copy(&slot->spare, &slot->view, c2d_stream_at_hand(course));
}

c2d_status c2d_move_slot(const c2d_course *course, c2d_slot *slot, bool is_swapped)
{
    if (slot->is_swapped == is_swapped)
        return C2D_OK;
    C2D_TRY(c2d_copy_to_spare(course, slot));
    c2d_swap_with_spare(slot);
    return C2D_OK;
}

static c2d_status release(const c2d_course *course, c2d_scratch memory, c2d_status status)
{
    const c2d_status own =
        memory.memory ? c2d_return_scratch(memory, course->device, course->stream) : C2D_OK;
    return status != C2D_OK ? status : own;
}

c2d_status c2d_release_slots(c2d_course *course, c2d_status status)
{
    status = release(course, course->room_memory, status);
    while (course->slots) {
        c2d_slot *const slot = course->slots;
        status = release(course, slot->spare_memory, release(course, slot->memory, status));
        course->slots = slot->next;
        free(slot);
    }
    while (course->own_rows) {
        c2d_own_rows *const rows = course->own_rows;
        const c2d_status own = c2d_offsets_release(rows->structure);
        status = status != C2D_OK ? status : own;
        course->own_rows = rows->next;
        free(rows);
    }
    return status;
}
