/* What the generated code of an op calls, if that has temporaries, repeats, calls or several parts.
 *
 * Such a routine is gone through twice. The rehearsal visits each action once and changes no array:
 * it checks the views, and takes all scratch memory. Only then does the run follow. After a failure
 * these functions do nothing, and the first status stays. */
#ifndef C2D_CALL_ROUTINE_H
#define C2D_CALL_ROUTINE_H

#include "cuda2d/call/chains.h"
#include "cuda2d/call/ordering.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* One array, for the length of a call. It knows which memory has its latest values. */
typedef struct c2d_slot c2d_slot;

typedef struct c2d_routine {
    c2d_status status;
    bool is_rehearsal;
    bool has_made_all_trips;   /* of the repeat at hand, in its first */
    struct c2d_course *course; /* the rest, which only the runtime knows */
    const char *name;
} c2d_routine;

void c2d_open_routine(c2d_routine *routine, const char *name, const void *arrays, c2d_stream stream)
    C2D_OF_THIS_RELEASE(c2d_open_routine);
/* True for the rehearsal, and once more for the run. */
bool c2d_next_pass(c2d_routine *routine) C2D_OF_THIS_RELEASE(c2d_next_pass);
/* Leaves the results in the caller's arrays, and releases the rest. */
c2d_status c2d_close_routine(c2d_routine *routine) C2D_OF_THIS_RELEASE(c2d_close_routine);

/* For a field of the caller's struct. */
c2d_slot *c2d_given(c2d_routine *routine, const c2d_declaration *array)
    C2D_OF_THIS_RELEASE(c2d_given);

/* Starts an op, the outermost or a called one. It checks the slots against each other, and sets
 * those of the temporaries that nothing has replaced. Returns whether to go on. */
bool c2d_enter(c2d_routine *routine, const char *name, const c2d_operand *operands, int count,
               c2d_slot **const *slots) C2D_OF_THIS_RELEASE(c2d_enter);

/* As c2d_take_param and c2d_run_op, with a slot for each operand. */
void c2d_copy_param(c2d_routine *routine, const char *name, void *field, const void *given,
                    size_t bytes) C2D_OF_THIS_RELEASE(c2d_copy_param);
void c2d_run_part(c2d_routine *routine, const c2d_op *part, c2d_slot *const *slots, void *args)
    C2D_OF_THIS_RELEASE(c2d_run_part);

/* These two stand around the parts of a chain. `trips_left` includes this one. A GPU may run the
 * parts only at the end of a later trip. */
void c2d_begin_trip(c2d_routine *routine, const c2d_chain *chain, int64_t trips_left)
    C2D_OF_THIS_RELEASE(c2d_begin_trip);
void c2d_end_trip(c2d_routine *routine) C2D_OF_THIS_RELEASE(c2d_end_trip);

/* The element of a 1 x 1 array. It waits for a GPU, and so cannot be captured. */
void c2d_fetch_value(c2d_routine *routine, c2d_slot *slot, void *value, size_t bytes)
    C2D_OF_THIS_RELEASE(c2d_fetch_value);

static inline bool c2d_makes_trip(c2d_routine *routine, int64_t trip, int64_t trips)
{
    const bool is_over = routine->has_made_all_trips;
    routine->has_made_all_trips = false;
    return routine->status == C2D_OK && !is_over && trip < (routine->is_rehearsal ? 1 : trips);
}

static inline bool c2d_takes_arm(const c2d_routine *routine, bool condition)
{
    return routine->is_rehearsal || condition;
}

/* A guard is a bool in a 1 x 1 array, on which the actions up to its end depend. The host waits for
 * it and goes by it, except in a capture. There it takes every action, and the graph skips some. */
bool c2d_guard_arm(c2d_routine *routine, c2d_slot *condition, bool wanted)
    C2D_OF_THIS_RELEASE(c2d_guard_arm);
void c2d_guard_trips(c2d_routine *routine, c2d_slot *has_ended)
    C2D_OF_THIS_RELEASE(c2d_guard_trips);
void c2d_end_guard(c2d_routine *routine, c2d_slot *guard) C2D_OF_THIS_RELEASE(c2d_end_guard);

/* Whether the host is to leave the repeat. `has_ended` is NULL unless a guard leads here. */
bool c2d_breaks(c2d_routine *routine, c2d_slot *has_ended) C2D_OF_THIS_RELEASE(c2d_breaks);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
