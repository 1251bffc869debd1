/* Actions that depend on data. */
#include "routine/course.h"

/* ---- Branches of a graph ---- */

c2d_status c2d_enter_branch(c2d_course *course)
{
    if (!course->guards.count || course->is_in_branch)
        return C2D_OK;
    /* What the host knows of each slot must hold whether or not the branch runs. */
    for (c2d_slot *slot = course->slots; slot; slot = slot->next) {
        C2D_TRY(c2d_fill_blank(course, slot));
        slot->was_swapped = slot->is_swapped;
    }
    if (!course->branch_stream)
        C2D_TRY(c2d_gpu_open_stream(&course->branch_stream));
    C2D_TRY(c2d_gpu_begin_branch(course->branch_stream, course->stream, &course->guards));
    course->is_in_branch = true;
    return C2D_OK;
}

c2d_status c2d_leave_branch(c2d_course *course, c2d_status status)
{
    if (!course->is_in_branch)
        return status;
    for (c2d_slot *slot = course->slots; slot && status == C2D_OK; slot = slot->next)
        status = c2d_move_slot(course, slot, slot->was_swapped);
    course->is_in_branch = false;
    const c2d_status ended = c2d_gpu_end_branch(course->branch_stream);
    return status != C2D_OK ? status : ended;
}

static bool is_left_to_graph(const c2d_routine *routine, const c2d_slot *guard)
{
    return routine->status == C2D_OK && guard && routine->course->is_captured &&
           !guard->declared->is_on_host;
}

/* A rehearsal counts the guards too, so that too many are refused before anything is captured. */
static c2d_status add_guard(c2d_course *course, const c2d_slot *slot, bool wanted)
{
    C2D_TRY(c2d_leave_branch(course, C2D_OK));
    c2d_guards *const guards = &course->guards;
    if (guards->count == C2D_MOST_GUARDS)
        return C2D_FAIL(C2D_ERROR_ARGUMENT,
                        "in a graph, at most %d branches and repeats that depend on data can nest",
                        C2D_MOST_GUARDS);
    guards->flags[guards->count] = slot->view.data;
    guards->wanted[guards->count++] = wanted;
    return C2D_OK;
}

/* ---- What generated code calls ---- */

static c2d_status fetch(const c2d_course *course, c2d_slot *slot)
{
    const int64_t bytes = (int64_t)c2d_type_size(slot->view.type);
    if (slot->is_fetched)
        return C2D_OK;
    slot->is_fetched = true;
    if (slot->view.device == C2D_CPU) {
        memmove(slot->value, slot->view.data, (size_t)bytes);
        return C2D_OK;
    }
    c2d_strip on_host = c2d_flat_strip(slot->value, bytes, C2D_CPU);
    on_host.memory = C2D_MEMORY_PAGEABLE;
    return c2d_gpu_copy(on_host, c2d_flat_strip(slot->view.data, bytes, C2D_CUDA), course->stream,
                        C2D_WAIT_FOR_ARRIVAL);
}

void c2d_fetch_value(c2d_routine *routine, c2d_slot *slot, void *value, size_t bytes)
{
    if (is_left_to_graph(routine, slot))
        routine->status = C2D_FAIL(C2D_ERROR_ARGUMENT,
                                   "a param's value comes from arrays, which takes a wait and so "
                                   "cannot be captured; let the called op read a 1 x 1 array");
    if (routine->status == C2D_OK && !routine->is_rehearsal)
        routine->status = fetch(routine->course, slot);
    memset(value, 0, bytes);
    if (routine->status == C2D_OK)
        memcpy(value, slot->value, bytes);
}

bool c2d_guard_arm(c2d_routine *routine, c2d_slot *condition, bool wanted)
{
    bool holds = wanted;
    if (is_left_to_graph(routine, condition))
        routine->status = add_guard(routine->course, condition, wanted);
    else if (!routine->is_rehearsal)
        c2d_fetch_value(routine, condition, &holds, sizeof holds);
    return routine->status == C2D_OK && holds == wanted;
}

static c2d_status guard_trips(const c2d_routine *routine, c2d_slot *has_ended)
{
    c2d_course *const course = routine->course;
    C2D_TRY(c2d_give_memory(course, has_ended));
    C2D_TRY(add_guard(course, has_ended, false));
    has_ended->is_blank = true;
    return routine->is_rehearsal ? C2D_OK : c2d_fill_blank(course, has_ended);
}

void c2d_guard_trips(c2d_routine *routine, c2d_slot *has_ended)
{
    if (is_left_to_graph(routine, has_ended))
        routine->status = guard_trips(routine, has_ended);
}

void c2d_end_guard(c2d_routine *routine, c2d_slot *guard)
{
    if (!is_left_to_graph(routine, guard))
        return;
    routine->status = c2d_leave_branch(routine->course, C2D_OK);
    routine->course->guards.count--;
}

bool c2d_breaks(c2d_routine *routine, c2d_slot *has_ended)
{
    if (routine->is_rehearsal || !is_left_to_graph(routine, has_ended))
        return !routine->is_rehearsal;
    c2d_course *const course = routine->course;
    routine->status = c2d_leave_branch(course, C2D_OK);
    if (routine->status == C2D_OK)
        routine->status = c2d_gpu_raise_flag(has_ended->view.data, &course->guards, course->stream);
    return false;
}
