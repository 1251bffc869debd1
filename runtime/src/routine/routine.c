/* A routine from its start to its end. */
#include <stdlib.h>

#include "routine/course.h"
#include "rows/offsets.h"
#include "spec/fields.h"

void c2d_open_routine(c2d_routine *routine, const char *name, const void *arrays, c2d_stream stream)
{
    *routine = (c2d_routine){c2d_check_struct(arrays), .name = name};
    if (routine->status == C2D_OK)
        routine->status = c2d_host_alloc(&routine->course, 1, sizeof *routine->course);
    if (routine->status == C2D_OK)
        *routine->course = (c2d_course){.arrays = arrays, .stream = stream, .device = C2D_CPU};
}

static c2d_status add_given(c2d_course *course, c2d_slot **slot, const c2d_declaration *declared)
{
    const c2d_array *const field = c2d_field_of(declared, course->arrays);
    c2d_array view;
    C2D_TRY(c2d_take_view(&view, declared, field));
    if (!view.structure || !view.structure->is_reserved) /* or else a filter may yet set its rows */
        C2D_TRY(c2d_take_field(&view, declared, field));
    return c2d_add_slot(course, slot, declared, view);
}

c2d_slot *c2d_given(c2d_routine *routine, const c2d_declaration *array)
{
    c2d_slot *slot = routine->status == C2D_OK ? routine->course->slots : NULL;
    while (slot && slot->declared != array)
        slot = slot->next;
    if (!slot && routine->status == C2D_OK)
        routine->status = add_given(routine->course, &slot, array);
    return slot;
}

/* What only the whole rehearsal has shown the size of. */
static c2d_status take_remaining_memory(c2d_course *course)
{
    for (c2d_own_rows *rows = course->own_rows; rows; rows = rows->next) {
        if (course->is_captured)
            return C2D_FAIL(C2D_ERROR_ARGUMENT,
                            "only temporaries have the lengths '%s', so this call cannot be "
                            "captured; pass an array that has them",
                            rows->lengths->text);
        C2D_TRY(c2d_offsets_make_reserved(&rows->structure, rows->rows, rows->most_values,
                                          course->device));
    }
    for (c2d_slot *slot = course->slots; slot; slot = slot->next)
        if (slot->is_needed)
            C2D_TRY(c2d_give_memory(course, slot));
    if (course->room.bytes)
        C2D_TRY(c2d_take_scratch(&course->room_memory, course->room.bytes, course->device,
                                 course->stream));
    course->room.memory = course->room_memory.memory;
    int64_t bytes = 0;
    for (const c2d_slot *slot = course->slots; slot && course->device == C2D_CPU; slot = slot->next)
        bytes += slot->has_memory ? c2d_span(&slot->view) << slot->has_spare : 0;
    return c2d_is_worth_a_wave(bytes) ? c2d_make_wave(&course->wave) : C2D_OK;
}

bool c2d_next_pass(c2d_routine *routine)
{
    if (routine->status != C2D_OK)
        return false;
    const int pass = routine->course->passes++;
    routine->is_rehearsal = pass == 0;
    if (pass == 1)
        routine->status = take_remaining_memory(routine->course);
    return routine->status == C2D_OK && pass < 2;
}

c2d_status c2d_close_routine(c2d_routine *routine)
{
    c2d_course *const course = routine->course;
    c2d_status status = routine->status;
    if (!course)
        return c2d_blame(status, "%s", routine->name);
    c2d_finish_wave(course->wave);
    status = c2d_leave_branch(course, status);
    for (c2d_slot *slot = course->slots; slot && status == C2D_OK; slot = slot->next)
        if (!slot->declared->is_temporary)
            status = c2d_move_slot(course, slot, false);
    const c2d_status closed =
        course->branch_stream ? c2d_gpu_close_stream(course->branch_stream) : C2D_OK;
    status = c2d_release_slots(course, status != C2D_OK ? status : closed);
    c2d_release_chain_run(course->chain_run);
    free(course->wave);
    free(course);
    return c2d_blame(status, "%s", routine->name);
}
