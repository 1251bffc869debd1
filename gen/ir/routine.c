#include "ir/routine.h"

#include <stdlib.h>

bool is_plain_op(const Routine *routine)
{
    if (routine->actions.count != 1 || routine->actions.items[0]->kind != ACTION_PART)
        return false;
    const Program *const part = routine->parts.items[0];
    FOR_EACH (const Array, array, part->arrays) {
        if (array->is_temporary || array->before_of)
            return false;
    }
    return part->arrays.count == routine->arrays.count &&
           part->params.count == routine->params.count;
}

int place_of(Arrays arrays, const Array *array)
{
    for (int k = 0; k < arrays.count; k++)
        if (arrays.items[k] == array)
            return k;
    return -1;
}

static int by_index(const void *a, const void *b)
{
    return (*(const Array *const *)a)->index - (*(const Array *const *)b)->index;
}

void sort_arrays(Arrays *arrays)
{
    if (arrays->count)
        qsort((void *)arrays->items, (size_t)arrays->count, sizeof(void *), by_index);
}

void add_once(Arena *arena, Arrays *arrays, const Array *array)
{
    if (place_of(*arrays, array) < 0)
        PUSH(arena, *arrays, array);
}

static void add_lines(Arena *arena, Lines *lines, Actions actions, int indent)
{
    FOR_EACH (Action, action, actions) {
        PUSH(arena, *lines,
             format(arena, "%*s%s", indent, "",
                    action->part       ? action->part->name
                    : action->ordering ? expression_text(arena, action->ordering->call)
                                       : statement_text(arena, action->source)));
        add_lines(arena, lines, action->body, indent + 4);
        if (action->otherwise.count)
            PUSH(arena, *lines, format(arena, "%*selse", indent, ""));
        add_lines(arena, lines, action->otherwise, indent + 4);
    }
}

Lines action_lines(Arena *arena, const Routine *routine)
{
    Lines lines = {0};
    add_lines(arena, &lines, routine->actions, 0);
    return lines;
}
