/* A part that stores a selection's keys waits for that selection, which may do without it. */
#include "array/overlap.h"
#include "base/types.h"
#include "op/order_on_gpu.h"
#include "op/run.h"
#include "routine/course.h"

static bool can_compute_keys(const c2d_waiting_part *keys, const c2d_op *ordering,
                             c2d_slot *const *slots)
{
    const c2d_array *const lines = &slots[0]->view;
    const int64_t wanted = slots[1]->view.cols;
    bool can = wanted <= C2D_MOST_THREADS_FOR_COMPUTED_KEYS / 2 &&
               c2d_selects(lines->cols, wanted, (int)c2d_type_size(lines->type));
    for (int k = 0; k < keys->part->operand_count; k++) {
        if (!(keys->part->operands[k].use & (C2D_READS | C2D_GATHERS)))
            continue;
        can &= !c2d_has_column_stride(&keys->slots[k]->view);
        for (int result = 1; result < ordering->operand_count; result++)
            can &= !c2d_overlap(&keys->slots[k]->view, &slots[result]->view);
    }
    return can;
}

c2d_status c2d_offer_keys(c2d_course *course, c2d_waiting_part *keys, const c2d_op *ordering,
                          c2d_slot *const *slots, c2d_order_args *args)
{
    if (!can_compute_keys(keys, ordering, slots))
        return C2D_OK;
    C2D_TRY(c2d_enter_branch(course));
    c2d_view *const views = keys->args;
    for (int k = 0; k < keys->part->operand_count; k++) {
        c2d_slot *const slot = keys->slots[k];
        if (keys->part->operands[k].use & (C2D_READS | C2D_GATHERS))
            C2D_TRY(c2d_fill_blank(course, slot));
        views[k] = c2d_view_of(&slot->view, c2d_hull_of(&slot->view));
    }
    slots[0]->is_blank = false; /* since nothing will read it */
    args->keys = (c2d_key_part){keys->part, keys->args};
    keys->part = NULL;
    return C2D_OK;
}
