/* Sums up what a routine's parts and callees do with each of its arrays, and in which order. */
#include "ir/uses.h"
#include "ir/walks.h"
#include "lower/lower.h"

typedef struct Tracer {
    Routine *routine;
    int action; /* the number of the one at hand */
    int depth;  /* of the repeats and branches around it */
} Tracer;

static Usage *usage_of(const Routine *routine, const Array *array)
{
    const int place = place_of(routine->arrays, array);
    return &routine->usages[place >= 0 ? place
                                       : routine->arrays.count + place_of(routine->hidden, array)];
}

/* `own` is what the action at hand does with the array. */
static void note(const Tracer *tracer, const Array *array, Usage own)
{
    Usage *const usage = usage_of(tracer->routine, array);
    usage->uses |= own.uses;
    usage->needs_spare |= own.needs_spare;
    usage->is_added_to |= own.is_added_to;
    usage->reads_held |=
        own.reads_held && (!usage->first_store || usage->first_store == tracer->action);
    usage->last_use = own.uses ? tracer->action : usage->last_use;
    if (own.uses & USE_STORES && !usage->first_store) {
        usage->first_store = tracer->action;
        usage->is_covered = own.is_covered && !tracer->depth;
    }
}

static void trace_part(const Tracer *tracer, const Program *part)
{
    int uses[MOST_ARRAYS];
    find_uses(part, uses);
    for (int k = 0; k < part->arrays.count; k++) {
        const Array *const array = part->arrays.items[k];
        Usage own = {uses[k], .is_covered = uses[k] == USE_WRITES,
                     .needs_spare = array->before_of != NULL};
        /* A store under an `if` reads its target too, but only to leave it as it was. */
        own.reads_held = uses[k] & (USE_READS | USE_GATHERS) &&
                         (!(uses[k] & USE_STORES || array->before_of) ||
                          place_of(part->read_targets, declared_array(array)) >= 0);
        FOR_EACH (const Target, target, part->targets)
            own.is_added_to |= target->combines && target->access->array == array;
        note(tracer, declared_array(array), own);
    }
    tracer->routine->is_inexact |= part->is_inexact;
    tracer->routine->has_while |= has_while(part->body);
}

static void trace_ordering(const Tracer *tracer, const Ordering *ordering)
{
    for (OrderRole role = ORDER_KEYS; role < ORDER_ROLES; role++)
        if (ordering->arrays[role])
            note(
                tracer, ordering->arrays[role],
                (Usage){(int)use_for(role), .reads_held = role < ORDER_INPUTS, .is_covered = true});
}

static void trace_call(const Tracer *tracer, const Action *call)
{
    const Routine *const callee = call->callee;
    for (int k = 0; k < callee->arrays.count; k++)
        note(tracer, call->arrays[k], callee->usages[k]);
    tracer->routine->is_inexact |= callee->is_inexact;
    tracer->routine->has_while |= callee->has_while;
}

/* What a repeat uses is used again after all that it stores. */
static void end_repeat(Tracer *tracer, int start)
{
    tracer->action++;
    for (int k = 0; k < tracer->routine->arrays.count; k++)
        if (tracer->routine->usages[k].last_use > start)
            tracer->routine->usages[k].last_use = tracer->action;
}

static void trace(Tracer *tracer, Actions actions)
{
    FOR_EACH (Action, action, actions) {
        const int own = ++tracer->action;
        if (action->kind == ACTION_PART)
            trace_part(tracer, action->part);
        if (action->kind == ACTION_ORDER)
            trace_ordering(tracer, action->ordering);
        if (action->kind == ACTION_CALL)
            trace_call(tracer, action);
        tracer->depth++;
        trace(tracer, action->body);
        trace(tracer, action->otherwise);
        tracer->depth--;
        if (action->kind == ACTION_REPEAT)
            end_repeat(tracer, own);
    }
}

void find_usage(Arena *arena, Routine *routine)
{
    routine->usages = NEW_ARRAY(arena, Usage, routine->arrays.count + routine->hidden.count);
    trace(&(Tracer){.routine = routine}, routine->actions);
}
