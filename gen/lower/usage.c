/* Sums up what a routine's parts and callees do with each of its arrays, and in which order. */
#include "ir/uses.h"
#include "lower/lower.h"

typedef struct Tracer {
    Routine *routine;
    int action; /* the number of the one at hand */
} Tracer;

static Usage *usage_of(const Routine *routine, const Array *array)
{
    const int place = place_of(routine->arrays, array);
    return &routine->usages[place >= 0 ? place
                                       : routine->arrays.count + place_of(routine->hidden, array)];
}

static void note(const Tracer *tracer, const Array *array, int uses, bool needs_spare)
{
    Usage *const usage = usage_of(tracer->routine, array);
    usage->uses |= uses;
    usage->needs_spare |= needs_spare;
    usage->last_use = uses ? tracer->action : usage->last_use;
    if (uses & USE_STORES && !usage->first_store)
        usage->first_store = tracer->action;
}

static void trace_part(const Tracer *tracer, const Program *part)
{
    int uses[MOST_ARRAYS];
    find_uses(part, uses);
    for (int k = 0; k < part->arrays.count; k++)
        note(tracer, declared_array(part->arrays.items[k]), uses[k],
             part->arrays.items[k]->before_of != NULL);
    tracer->routine->is_inexact |= part->is_inexact;
    tracer->routine->has_while |= has_while(part->body);
}

static void trace_call(const Tracer *tracer, const Action *call)
{
    const Routine *const callee = call->callee;
    for (int k = 0; k < callee->arrays.count; k++)
        note(tracer, call->arrays[k], callee->usages[k].uses, callee->usages[k].needs_spare);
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
        for (OrderRole role = ORDER_KEYS; action->ordering && role < ORDER_ROLES; role++)
            if (action->ordering->arrays[role])
                note(tracer, action->ordering->arrays[role], use_for(role), false);
        if (action->kind == ACTION_CALL)
            trace_call(tracer, action);
        trace(tracer, action->body);
        trace(tracer, action->otherwise);
        if (action->kind == ACTION_REPEAT)
            end_repeat(tracer, own);
    }
}

void find_usage(Arena *arena, Routine *routine)
{
    routine->usages = NEW_ARRAY(arena, Usage, routine->arrays.count + routine->hidden.count);
    trace(&(Tracer){.routine = routine}, routine->actions);
}
