/* The start of an op within a routine: the checks among its arrays, and its temporaries. */
#include "array/overlap.h"
#include "base/error.h"
#include "base/types.h"
#include "routine/course.h"
#include "spec/fields.h"
#include "spec/sizes.h"

/* ---- Sizes ---- */

static bool has_changing_rows(const c2d_slot *slot)
{
    return slot->own_rows || (slot->view.structure && slot->view.structure->is_reserved);
}

/* Where it can, this is one whose rows no filter can change. */
static int slot_with(const c2d_frame *frame, const c2d_size *size)
{
    int found = -1;
    for (int k = 0; k < frame->count; k++) {
        const c2d_declaration *const declared = frame->operands[k].array;
        if (!frame->slots[k] ||
            (declared->rows != size && declared->cols != size && declared->planes != size))
            continue;
        if (!has_changing_rows(frame->slots[k]))
            return k;
        found = found < 0 ? k : found;
    }
    return found;
}

static bool look_up_size(const void *context, const c2d_size *size, int64_t *value)
{
    const c2d_frame *const frame = context;
    const int k = slot_with(frame, size);
    if (k < 0)
        return false;
    const c2d_declaration *const declared = frame->operands[k].array;
    const c2d_array *const view = &frame->slots[k]->view;
    *value = view->structure && c2d_owner_of_lengths(declared) == size ? view->structure->rows
             : declared->rows == size                                  ? view->rows
             : declared->cols == size                                  ? view->cols
                                                                       : c2d_planes_in(view);
    return true;
}

/* One that overflows becomes negative, and is refused if its array is needed. */
static bool find_size(const c2d_frame *frame, const c2d_size *size, int64_t *value)
{
    *value = 1;
    const c2d_size_outcome outcome = !size || c2d_is_lengths(size)
                                         ? C2D_SIZE_KNOWN
                                         : c2d_evaluate_size(size, look_up_size, frame, value);
    *value = outcome == C2D_SIZE_OVERFLOWS ? -1 : *value;
    return outcome != C2D_SIZE_UNKNOWN;
}

int64_t c2d_most_elements(const c2d_frame *frame, const c2d_stage *stage)
{
    if (c2d_is_lengths(stage->cols)) {
        const c2d_slot *const slot = frame->slots[slot_with(frame, stage->cols)];
        return slot->own_rows         ? slot->own_rows->most_values
               : slot->view.structure ? c2d_values_covered(slot->view.structure)
                                      : 0;
    }
    int64_t planes = 1, rows = 0, cols = 0;
    find_size(frame, stage->planes, &planes);
    find_size(frame, stage->rows, &rows);
    rows = c2d_product_fits(planes, rows) ? planes * rows : C2D_LARGEST_SIZE;
    find_size(frame, stage->cols, &cols);
    return c2d_product_fits(rows, cols) ? rows * cols : C2D_LARGEST_SIZE;
}

/* ---- Temporaries ---- */

static c2d_status find_own_rows(c2d_course *course, c2d_own_rows **found, const c2d_size *lengths,
                                int64_t rows)
{
    for (*found = course->own_rows; *found; *found = (*found)->next)
        if ((*found)->lengths == lengths && (*found)->rows == rows)
            return C2D_OK;
    C2D_TRY(c2d_host_alloc(found, 1, sizeof **found));
    **found = (c2d_own_rows){course->own_rows, lengths, .rows = rows};
    course->own_rows = *found;
    return C2D_OK;
}

static bool is_instance(const c2d_slot *slot, const c2d_array *like, const c2d_own_rows *own_rows)
{
    const c2d_array *const view = &slot->view;
    if (own_rows || slot->own_rows)
        return slot->own_rows == own_rows;
    if (like->structure || view->structure)
        return view->structure && like->structure &&
               c2d_same_lengths(view->structure, like->structure) &&
               (!c2d_has_jagged_planes(like) || view->cols == like->cols);
    return view->rows == like->rows && view->cols == like->cols &&
           c2d_planes_in(view) == c2d_planes_in(like);
}

/* A temporary is one array for each shape that it has in the call. This leaves *slot as it is,
 * unless the frame gives that shape. */
static c2d_status find_temporary(c2d_course *course, const c2d_frame *frame,
                                 const c2d_declaration *declared, c2d_slot **slot,
                                 bool may_have_own_rows)
{
    int64_t planes = 1, rows = 0, cols = 0;
    if (!find_size(frame, declared->planes, &planes) || !find_size(frame, declared->rows, &rows) ||
        !find_size(frame, declared->cols, &cols))
        return C2D_OK;
    const c2d_device device = declared->is_on_host ? C2D_CPU : course->device;
    c2d_array like = declared->planes
                         ? c2d_wrap_planes(NULL, declared->type, planes, rows, cols, 0, 0, device)
                         : c2d_wrap(NULL, declared->type, rows, cols, 0, device);
    const c2d_size *const lengths = c2d_lengths_of(declared);
    const int sharer = c2d_is_lengths(lengths) ? slot_with(frame, lengths) : -1;
    c2d_own_rows *own_rows = sharer >= 0 ? frame->slots[sharer]->own_rows : NULL;
    if (sharer >= 0 && !own_rows) {
        const c2d_offsets *const structure = frame->slots[sharer]->view.structure;
        like = declared->planes ? c2d_wrap_jagged_planes(NULL, declared->type, structure, cols, 0)
                                : c2d_wrap_jagged(NULL, declared->type, structure);
    } else if (sharer < 0 && c2d_is_lengths(lengths)) {
        if (!may_have_own_rows || !lengths->sources)
            return C2D_OK;
        C2D_TRY(find_own_rows(course, &own_rows, lengths, rows));
    }
    for (*slot = course->slots; *slot; *slot = (*slot)->next)
        if ((*slot)->declared == declared && is_instance(*slot, &like, own_rows))
            return C2D_OK;
    C2D_TRY(c2d_add_slot(course, slot, declared, like));
    (*slot)->own_rows = own_rows;
    return C2D_OK;
}

static bool is_own_temporary(const c2d_operand *operand, const c2d_slot *slot)
{
    return operand->array->is_temporary && (!slot || slot->declared == operand->array);
}

/* The op's other arrays come first as the source of sizes, and then its caller's temporaries. */
static c2d_status find_temporaries(c2d_course *course, const c2d_frame *frame, c2d_slot **sources,
                                   c2d_slot **const *slots)
{
    for (int k = 0; k < frame->count; k++)
        sources[k] = is_own_temporary(&frame->operands[k], *slots[k]) ? NULL : *slots[k];
    for (int k = 0; k < frame->count; k++)
        if (!sources[k] && frame->operands[k].array->is_temporary)
            C2D_TRY(find_temporary(course, frame, frame->operands[k].array, slots[k], false));
    for (int k = 0; k < frame->count; k++)
        sources[k] = *slots[k];
    for (int k = 0; k < frame->count; k++) {
        if (!sources[k] && frame->operands[k].array->is_temporary)
            C2D_TRY(find_temporary(course, frame, frame->operands[k].array, slots[k], true));
        sources[k] = *slots[k];
    }
    return C2D_OK;
}

/* ---- Checks ---- */

/* Those whose rows may change are left to the parts. */
static c2d_status check_sizes(c2d_course *course, const c2d_operand *all, int count,
                              c2d_slot **const *slots)
{
    c2d_operand operands[C2D_MAX_OPERANDS];
    const c2d_array *views[C2D_MAX_OPERANDS];
    c2d_op op = {.operands = operands};
    for (int k = 0; k < count; k++) {
        c2d_slot *const slot = *slots[k];
        if (!slot || all[k].array->is_temporary || has_changing_rows(slot))
            continue;
        C2D_TRY(c2d_give_memory(course, slot));
        operands[op.operand_count] = (c2d_operand){all[k].array, .use = all[k].use ? C2D_READS : 0};
        views[op.operand_count++] = &slot->view;
    }
    c2d_binding binding;
    return c2d_bind(&binding, &op, views);
}

static c2d_status check_overlap(const c2d_frame *frame, int output, int other)
{
    const c2d_operand *const written = &frame->operands[output];
    const c2d_operand *const input = &frame->operands[other];
    const c2d_slot *const first = frame->slots[output];
    const c2d_slot *const second = frame->slots[other];
    const bool are_given = !first->declared->is_temporary && !second->declared->is_temporary;
    if (first != second && !(are_given && c2d_overlap(&first->view, &second->view)))
        return C2D_OK;
    const bool is_same = first == second || c2d_same_view(&first->view, &second->view);
    if (is_same && !(input->use & C2D_STORES) && input->last_use <= written->first_store)
        return C2D_OK;
    return C2D_FAIL(C2D_ERROR_OVERLAP, "the output '%s' overlaps '%s'%s", written->array->name,
                    input->array->name,
                    is_same ? ", which is also written, or read after that store"
                            : " without being the same view");
}

static c2d_status check_overlaps(const c2d_frame *frame)
{
    for (int output = 0; output < frame->count; output++) {
        if (!frame->slots[output] || !frame->operands[output].first_store)
            continue;
        for (int other = 0; other < frame->count; other++)
            if (other != output && frame->slots[other] && frame->operands[other].last_use)
                C2D_TRY(check_overlap(frame, output, other));
    }
    return C2D_OK;
}

static c2d_status choose_device(c2d_course *course, const c2d_operand *operands, int count,
                                c2d_slot **const *slots)
{
    course->has_device = true;
    for (int k = count - 1; k >= 0; k--)
        if (*slots[k] && (operands[k].use || (*slots[k])->view.structure))
            course->device = (*slots[k])->view.device;
    unsigned long long capture = 0;
    if (course->device == C2D_CUDA)
        C2D_TRY(c2d_gpu_capture_of(course->stream, &capture));
    course->is_captured = capture != 0;
    return C2D_OK;
}

static c2d_status enter(const c2d_routine *routine, const c2d_operand *operands, int count,
                        c2d_slot **const *slots)
{
    c2d_course *const course = routine->course;
    c2d_slot *sources[count];
    const c2d_frame frame = {operands, count, sources};
    if (routine->is_rehearsal)
        C2D_TRY(check_sizes(course, operands, count, slots));
    if (!course->has_device)
        C2D_TRY(choose_device(course, operands, count, slots));
    C2D_TRY(find_temporaries(course, &frame, sources, slots));
    return routine->is_rehearsal ? check_overlaps(&frame) : C2D_OK;
}

bool c2d_enter(c2d_routine *routine, const char *name, const c2d_operand *operands, int count,
               c2d_slot **const *slots)
{
    if (routine->status == C2D_OK)
        routine->status = c2d_blame_callee(routine, enter(routine, operands, count, slots), name);
    return routine->status == C2D_OK;
}
