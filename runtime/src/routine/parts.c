/* One part of a routine, on the memory that has its arrays' latest values. */
#include "op/run.h"
#include "routine/course.h"

/* ---- The rehearsal ---- */

static bool awaits_filter(const c2d_course *course, const c2d_slot *slot)
{
    for (const c2d_slot *other = course->slots; slot->view.structure && other; other = other->next)
        if (other->is_collected && other->view.structure == slot->view.structure)
            return true;
    return slot->own_rows != NULL;
}

static void note_filter(const c2d_op *part, c2d_slot *const *slots)
{
    const c2d_frame frame = {part->operands, part->operand_count, slots};
    for (int k = 0; k < part->operand_count; k++) {
        if (!(part->operands[k].use & C2D_COLLECTS))
            continue;
        slots[k]->is_collected = true;
        c2d_own_rows *const rows = slots[k]->own_rows;
        for (int stage = 0; rows && stage < part->stage_count; stage++)
            if (part->stages[stage].filters)
                rows->most_values =
                    c2d_max_i64(rows->most_values, c2d_most_elements(&frame, &part->stages[stage]));
    }
}

static c2d_status rehearse(c2d_course *course, const c2d_op *part, c2d_slot *const *slots,
                           void *args)
{
    const c2d_array *views[C2D_MAX_OPERANDS];
    bool can_be_checked = true;
    for (int k = 0; k < part->operand_count; k++) {
        const bool is_as_it_was = part->operands[k].use & C2D_AS_IT_WAS;
        C2D_TRY(c2d_give_memory(course, slots[k]));
        if (is_as_it_was)
            C2D_TRY(c2d_give_spare(course, slots[k]));
        views[k] = is_as_it_was ? &slots[k]->spare : &slots[k]->view;
        can_be_checked &= !awaits_filter(course, slots[k]);
    }
    int64_t bytes = 0;
    if (can_be_checked)
        C2D_TRY(c2d_rehearse_on_views(part, views, args, &bytes));
    course->room.bytes = c2d_max_i64(course->room.bytes, bytes);
    note_filter(part, slots);
    return C2D_OK;
}

/* ---- The run ---- */

static bool is_overwritten(const c2d_op *part, c2d_slot *const *slots, const c2d_slot *slot)
{
    bool is = false;
    for (int k = 0; k < part->operand_count; k++)
        is |= slots[k] == slot && part->operands[k].use == C2D_WRITES;
    return is;
}

/* Gives the spare the old values. If the part stores to every element, that takes no copy. */
static c2d_status set_aside(c2d_course *course, const c2d_op *part, c2d_slot *const *slots,
                            c2d_slot *slot)
{
    C2D_TRY(c2d_give_spare(course, slot));
    if (!is_overwritten(part, slots, slot))
        return c2d_copy_to_spare(course, slot);
    c2d_swap_with_spare(slot);
    return C2D_OK;
}

static bool is_set_aside(const c2d_op *part, c2d_slot *const *slots, const c2d_slot *slot)
{
    for (int k = 0; k < part->operand_count; k++)
        if (slots[k] == slot && part->operands[k].use & C2D_AS_IT_WAS)
            return true;
    return false;
}

static c2d_status run(c2d_routine *routine, const c2d_op *part, c2d_slot *const *slots, void *args)
{
    c2d_course *const course = routine->course;
    if (!part->is_on_host)
        C2D_TRY(c2d_enter_branch(course));
    for (int k = 0; k < part->operand_count; k++) {
        const int use = part->operands[k].use;
        C2D_TRY(c2d_give_memory(course, slots[k]));
        if (use != C2D_MEASURES && use != C2D_WRITES)
            C2D_TRY(c2d_fill_blank(course, slots[k]));
    }
    const c2d_array *views[C2D_MAX_OPERANDS];
    for (int k = 0; k < part->operand_count; k++) {
        const int use = part->operands[k].use;
        if (use & C2D_AS_IT_WAS)
            C2D_TRY(set_aside(course, part, slots, slots[k]));
        slots[k]->is_blank &= !(use & C2D_STORES);
        slots[k]->is_fetched &= !(use & C2D_STORES);
        /* An input that a call has made the same array as a target gives its old values too. */
        views[k] = !(use & C2D_STORES) && is_set_aside(part, slots, slots[k]) ? &slots[k]->spare
                                                                              : &slots[k]->view;
    }
    if (part->launch_strands && course->device == C2D_CUDA)
        C2D_TRY(c2d_run_strands(part, views, args, c2d_stream_at_hand(course),
                                &routine->has_made_all_trips));
    if (routine->has_made_all_trips)
        return C2D_OK;
    return c2d_run_on_views(part, views, args, c2d_stream_at_hand(course),
                            part->is_on_host ? (c2d_room){0} : course->room,
                            part->is_on_host ? NULL : course->wave);
}

static c2d_status run_or_wait(c2d_routine *routine, const c2d_op *part, c2d_slot *const *slots,
                              void *args)
{
    c2d_course *const course = routine->course;
    c2d_waiting_part keys = course->keys;
    course->keys.part = NULL;
    if (part->launch_selection && course->device == C2D_CUDA) {
        course->keys = (c2d_waiting_part){part, slots, args};
        return C2D_OK;
    }
    if (keys.part)
        C2D_TRY(c2d_offer_keys(course, &keys, part, slots, args));
    if (keys.part)
        C2D_TRY(run(routine, keys.part, keys.slots, keys.args));
    return run(routine, part, slots, args);
}

void c2d_run_part_alone(c2d_routine *routine, const c2d_op *part, c2d_slot *const *slots,
                        void *args)
{
    if (routine->status == C2D_OK)
        routine->status =
            c2d_blame_callee(routine,
                             routine->is_rehearsal ? rehearse(routine->course, part, slots, args)
                                                   : run_or_wait(routine, part, slots, args),
                             part->name);
}

void c2d_copy_param(c2d_routine *routine, const char *name, void *field, const void *given,
                    size_t bytes)
{
    if (routine->status == C2D_OK)
        routine->status = c2d_read_param(name, field, given, bytes);
}
