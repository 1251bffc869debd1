/* What the runtime knows of one call of a routine. */
#ifndef C2D_SRC_ROUTINE_COURSE_H
#define C2D_SRC_ROUTINE_COURSE_H

#include <string.h>

#include "base/error.h"
#include "call/call.h"
#include "cpu/waves.h"
#include "cuda2d/call/routine.h"

/* Lengths that only temporaries have. Their structure is made once the rehearsal has met the
 * filters that set them. */
typedef struct c2d_own_rows {
    struct c2d_own_rows *next;
    const c2d_size *lengths;
    int64_t rows, most_values;
    c2d_offsets *structure;
} c2d_own_rows;

struct c2d_slot {
    c2d_slot *next;
    const c2d_declaration *declared;
    c2d_array view;  /* has the latest values */
    c2d_array spare; /* of the same shape, for a part that reads what it overwrites */
    c2d_scratch memory, spare_memory;
    c2d_own_rows *own_rows;
    bool is_needed; /* by a part, which a temporary must be to get memory */
    bool has_memory, has_spare;
    bool is_blank;                /* it stands for zeros, which have yet to be written */
    bool is_swapped, was_swapped; /* with its spare: now, and when the graph's branch began */
    bool is_collected;            /* a filter sets its rows, which a rehearsal cannot know */
    bool is_fetched;              /* `value` has its element */
    double value[4];
};

typedef struct c2d_chain_run c2d_chain_run;

typedef struct c2d_waiting_part {
    const c2d_op *part; /* or NULL */
    c2d_slot *const *slots;
    void *args;
} c2d_waiting_part;

typedef struct c2d_course {
    const void *arrays;
    c2d_stream stream;
    c2d_device device;
    int passes;
    bool has_device, is_captured;
    c2d_slot *slots;
    c2d_own_rows *own_rows;
    c2d_scratch room_memory;
    c2d_room room;            /* for the parts */
    c2d_wave *wave;           /* of those that the CPU has yet to run, or NULL */
    c2d_chain_run *chain_run; /* of those that a GPU has yet to run, or NULL */
    c2d_waiting_part keys;    /* of the selection that comes next */

    /* In a capture. Work that depends on guards goes into a branch of the graph. */
    c2d_guards guards;
    c2d_stream branch_stream;
    bool is_in_branch;
} c2d_course;

static inline c2d_stream c2d_stream_at_hand(const c2d_course *course)
{
    return course->is_in_branch ? course->branch_stream : course->stream;
}

/* Puts the op's name before the message of a failure, unless it is the routine's own. */
static inline c2d_status c2d_blame_callee(const c2d_routine *routine, c2d_status status,
                                          const char *name)
{
    return status == C2D_OK || !strcmp(name, routine->name) ? status
                                                            : c2d_blame(status, "%s", name);
}

/* ---- slots.c ---- */

c2d_status c2d_add_slot(c2d_course *course, c2d_slot **slot, const c2d_declaration *declared,
                        c2d_array view);
/* These two do nothing the second time. */
c2d_status c2d_give_memory(c2d_course *course, c2d_slot *slot);
c2d_status c2d_give_spare(c2d_course *course, c2d_slot *slot);
/* Writes the zeros that a blank slot stands for. */
c2d_status c2d_fill_blank(const c2d_course *course, c2d_slot *slot);
void c2d_swap_with_spare(c2d_slot *slot);
c2d_status c2d_copy_to_spare(const c2d_course *course, const c2d_slot *slot);
/* Moves the latest values, so that `is_swapped` comes to be as wanted. */
c2d_status c2d_move_slot(const c2d_course *course, c2d_slot *slot, bool is_swapped);
/* Returns `status`, unless that is C2D_OK and this fails. */
c2d_status c2d_release_slots(c2d_course *course, c2d_status status);

/* ---- frames.c ---- */

/* The slots of an op or a part, as the source of its sizes. Some may be NULL. */
typedef struct c2d_frame {
    const c2d_operand *operands;
    int count;
    c2d_slot *const *slots;
} c2d_frame;

/* The most elements that the stage's domain can have. */
int64_t c2d_most_elements(const c2d_frame *frame, const c2d_stage *stage);

/* ---- parts.c ---- */

/* As c2d_run_part, even if it is a link of a chain. */
void c2d_run_part_alone(c2d_routine *routine, const c2d_op *part, c2d_slot *const *slots,
                        void *args);

/* ---- chains.c ---- */

/* It may be NULL. */
void c2d_release_chain_run(c2d_chain_run *run);

/* ---- keys.c ---- */

/* If the ordering can compute the keys, this hands it their part, which then no longer waits. */
c2d_status c2d_offer_keys(c2d_course *course, c2d_waiting_part *keys, const c2d_op *ordering,
                          c2d_slot *const *slots, c2d_order_args *args);

/* ---- guards.c ---- */

/* Before any work: in a capture, opens a branch of the graph if there are guards. */
c2d_status c2d_enter_branch(c2d_course *course);
/* Does nothing outside a branch. Returns `status`, unless that is C2D_OK and this fails. */
c2d_status c2d_leave_branch(c2d_course *course, c2d_status status);

#endif
