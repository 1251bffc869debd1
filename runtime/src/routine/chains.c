/* A chain's links come here as any parts do, and are only noted. The first trip shows their arrays
 * and arguments. If those do not suit, the links are run after all. */
#include <stdlib.h>

#include "array/overlap.h"
#include "base/types.h"
#include "op/run.h"
#include "routine/course.h"
#include "routine/tilings.h"

typedef struct noted_link {
    const c2d_op *part;
    c2d_slot *slots[C2D_MAX_OPERANDS];
} noted_link;

struct c2d_chain_run {
    const c2d_chain *chain;
    int depth;          /* of the trips that have begun, since a called op may have chains too */
    int64_t trips_left; /* with the one at hand */
    bool is_planned;
    c2d_chain_plan plan; /* with the passes that are left */
    int link_count;      /* so far in this trip */
    noted_link links[C2D_MOST_LINKS];
    c2d_slot *fields[C2D_MOST_FIELDS];
    c2d_chain_pass pass;
};

static bool is_declined(const c2d_chain_run *run) { return run->is_planned && !run->plan.passes; }

/* ---- Whether the arrays suit ---- */

static bool share_memory(const c2d_slot *stored, const c2d_slot *other)
{
    return !stored->declared->is_temporary && !other->declared->is_temporary &&
           c2d_overlap(stored->is_swapped ? &stored->spare : &stored->view,
                       other->is_swapped ? &other->spare : &other->view);
}

/* Whether each field is one array of its own, whose stores change no other that is read. */
static bool find_fields(c2d_chain_run *run)
{
    const c2d_chain *const chain = run->chain;
    const int8_t *field = chain->field_of;
    for (const noted_link *link = run->links; link < run->links + run->link_count; link++)
        for (int k = 0; k < link->part->operand_count; k++, field++)
            if (*field >= 0)
                run->fields[*field] = link->slots[k];
    bool is_found = true;
    field = chain->field_of;
    for (const noted_link *link = run->links; link < run->links + run->link_count; link++) {
        for (int k = 0; k < link->part->operand_count; k++, field++) {
            const c2d_slot *const slot = link->slots[k];
            if (link->part->operands[k].use == C2D_MEASURES)
                continue;
            is_found &=
                *field < 0 ? !c2d_has_column_stride(&slot->view) : slot == run->fields[*field];
            for (int other = 0; other < chain->field_count; other++)
                is_found &=
                    other == *field ||
                    (slot != run->fields[other] &&
                     !(chain->fields[other].is_stored && share_memory(run->fields[other], slot)));
        }
    }
    return is_found;
}

static c2d_field_memory memory_of(const c2d_array *array)
{
    const c2d_view view = c2d_view_of(array, c2d_hull_of(array));
    const int64_t bytes = (int64_t)c2d_type_size(array->type);
    const int64_t unit = c2d_min_i64(C2D_BRICK_UNIT * (bytes & -bytes), 16);
    const int64_t offsets = (int64_t)(uintptr_t)view.data | (view.rows > 1 ? view.pitch : 0) |
                            (view.planes > 1 ? view.plane_pitch : 0);
    return (c2d_field_memory){view.data,
                              {view.plane_pitch, view.pitch, view.step},
                              view.step == bytes && offsets % unit == 0};
}

static bool describe(const c2d_chain_run *run, c2d_chain_job *job)
{
    enum { LARGEST = 1 << 30 };
    for (int k = 0; k < run->chain->field_count; k++) {
        const c2d_chain_field *const field = &run->chain->fields[k];
        const c2d_array *const view = &run->fields[k]->view;
        const int64_t sizes[] = {c2d_planes_in(view), view->rows, view->cols};
        for (int axis = 0; axis < 3; axis++) {
            const int64_t size = sizes[axis] + field->shortfall[axis];
            if (sizes[axis] == 0 || size >= LARGEST || (k > 0 && size != job->sizes[axis]))
                return false;
            job->sizes[axis] = (int)size;
        }
        const int bytes = (int)c2d_type_size(view->type);
        job->loaded_bytes += field->is_loaded ? bytes : 0;
        job->stored_bytes += field->is_stored ? bytes : 0;
        if (!memory_of(view).is_aligned)
            job->unaligned_bytes += (int16_t)(bytes * (field->is_loaded + field->is_stored));
        if (field->is_loaded && field->is_stored && !run->fields[k]->declared->is_temporary)
            job->back_bytes[!run->fields[k]->is_swapped] += bytes;
    }
    return true;
}

static c2d_status plan(c2d_chain_run *run)
{
    c2d_chain_job job = {run->chain, run->trips_left, .link_count = (int16_t)run->link_count};
    run->is_planned = true;
    run->plan.passes = 0;
    C2D_TRY(c2d_gpu_find_limits(&job.gpu));
    if (find_fields(run) && describe(run, &job))
        run->plan = c2d_plan_chain(&job);
    return C2D_OK;
}

/* ---- Passes ---- */

static c2d_status fill_arguments(const c2d_course *course, c2d_chain_run *run)
{
    const int8_t *field = run->chain->field_of;
    for (int number = 0; number < run->link_count; number++) {
        const noted_link *const link = &run->links[number];
        c2d_view *const views = run->pass.links[number];
        for (int k = 0; k < link->part->operand_count; k++, field++) {
            c2d_slot *const slot = link->slots[k];
            if (*field < 0 ? link->part->operands[k].use != C2D_MEASURES
                           : run->chain->fields[*field].is_loaded)
                C2D_TRY(c2d_fill_blank(course, slot));
            views[k] = c2d_view_of(&slot->view, c2d_hull_of(&slot->view));
        }
    }
    return C2D_OK;
}

static c2d_status make_pass(c2d_course *course, c2d_chain_run *run)
{
    C2D_TRY(c2d_enter_branch(course));
    C2D_TRY(fill_arguments(course, run));
    for (int k = 0; k < run->chain->field_count; k++) {
        const c2d_chain_field *const field = &run->chain->fields[k];
        c2d_slot *const slot = run->fields[k];
        run->pass.sources[k] = memory_of(&slot->view);
        if (field->is_loaded && field->is_stored && !run->plan.is_in_place)
            c2d_swap_with_spare(slot);
        run->pass.targets[k] = memory_of(&slot->view);
        slot->is_blank &= !field->is_stored;
        slot->is_fetched &= !field->is_stored;
    }
    memcpy(run->pass.axes, run->plan.axes, sizeof run->plan.axes);
    run->pass.lookahead = run->plan.lookahead;
    c2d_call call; /* a launch needs no more of it than this */
    call.stream = c2d_stream_at_hand(course);
    call.status = C2D_OK;
    run->chain->launch(&call, &run->pass);
    run->pass.trips = 0;
    run->plan.passes--;
    return call.status;
}

static c2d_status rehearse(c2d_course *course, c2d_chain_run *run)
{
    bool reaches = false;
    for (int axis = 0; axis < 3; axis++)
        reaches |= run->chain->axes[axis].low + run->chain->axes[axis].high > 0;
    find_fields(run);
    for (int k = 0; k < run->chain->field_count; k++)
        if (reaches && run->chain->fields[k].is_loaded && run->chain->fields[k].is_stored)
            C2D_TRY(c2d_give_spare(course, run->fields[k]));
    return C2D_OK;
}

static c2d_status end_trip(c2d_routine *routine, c2d_chain_run *run)
{
    if (routine->is_rehearsal)
        return rehearse(routine->course, run);
    if (!run->is_planned) {
        C2D_TRY(plan(run));
        for (int k = 0; is_declined(run) && k < run->link_count; k++)
            c2d_run_part_alone(routine, run->links[k].part, run->links[k].slots,
                               run->pass.links[k]);
    }
    if (is_declined(run))
        return routine->status;
    const int64_t unlaunched = run->pass.trips++ + run->trips_left;
    return run->pass.trips == c2d_ceil_div(unlaunched, run->plan.passes)
               ? make_pass(routine->course, run)
               : C2D_OK;
}

/* ---- What generated code calls ---- */

static void forget_links(c2d_chain_run *run)
{
    for (int k = 0; k < C2D_MOST_LINKS && run->pass.links[k]; k++) {
        free(run->pass.links[k]);
        run->pass.links[k] = NULL;
    }
}

void c2d_begin_trip(c2d_routine *routine, const c2d_chain *chain, int64_t trips_left)
{
    c2d_course *const course = routine->course;
    if (routine->status != C2D_OK || course->device != C2D_CUDA || !chain->launch)
        return;
    if (!course->chain_run)
        routine->status = c2d_host_alloc(&course->chain_run, 1, sizeof *course->chain_run);
    c2d_chain_run *const run = course->chain_run;
    if (!run || run->depth++ > 0)
        return;
    run->link_count = 0;
    if (run->trips_left > 0)
        return;
    forget_links(run);
    run->chain = chain;
    run->trips_left = routine->is_rehearsal ? 1 : trips_left;
    run->is_planned = false;
}

void c2d_end_trip(c2d_routine *routine)
{
    c2d_chain_run *const run = routine->status == C2D_OK ? routine->course->chain_run : NULL;
    if (!run || --run->depth > 0)
        return;
    routine->status = end_trip(routine, run);
    run->trips_left--;
}

static bool is_link(const c2d_course *course, const c2d_op *part)
{
    const c2d_chain_run *const run = course->chain_run;
    return run && run->depth > 0 && !is_declined(run) && !part->is_on_host;
}

static c2d_status note_link(c2d_chain_run *run, const c2d_op *part, c2d_slot *const *slots,
                            const void *args)
{
    const int number = run->link_count++;
    for (int k = 0; k < run->chain->varying_count; k++) {
        const c2d_varying_param *const param = &run->chain->varying[k];
        if (param->link == number)
            memcpy(&run->pass.varying[k][run->pass.trips], (const char *)args + param->offset,
                   param->bytes);
    }
    if (run->is_planned)
        return C2D_OK;
    run->links[number].part = part;
    for (int k = 0; k < part->operand_count; k++)
        run->links[number].slots[k] = slots[k];
    C2D_TRY(c2d_host_alloc(&run->pass.links[number], 1, part->args_bytes));
    memcpy(run->pass.links[number], args, part->args_bytes);
    return C2D_OK;
}

void c2d_run_part(c2d_routine *routine, const c2d_op *part, c2d_slot *const *slots, void *args)
{
    const bool is_noted = routine->status == C2D_OK && is_link(routine->course, part);
    if (is_noted)
        routine->status = note_link(routine->course->chain_run, part, slots, args);
    if (routine->is_rehearsal || !is_noted)
        c2d_run_part_alone(routine, part, slots, args);
}

void c2d_release_chain_run(c2d_chain_run *run)
{
    if (run)
        forget_links(run);
    free(run);
}
