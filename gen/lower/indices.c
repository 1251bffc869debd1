/* Gives every access the normal form of its indices. */
#include "ir/walks.h"
#include "lower/passes.h"

static void normalise(Arena *arena, Access *access, const Value *const *indices)
{
    const bool is_done = access->indices[ROWS].divisor != 0; /* for another channel, say */
    for (Dimension d = ROWS; !is_done && d < AXES && indices[d]; d++)
        access->indices[d] = normal_form(arena, indices[d], d);
}

static bool normalise_read(void *arena, const Value *value)
{
    if (value->kind == VALUE_READ)
        normalise(arena, value->access, value->operands);
    return true;
}

void normalise_indices(Program *program)
{
    FOR_EACH (const Target, target, program->targets) {
        if (target->kind == TARGET_ORDINARY)
            normalise(program->arena, target->access, target->indices);
    }
    walk_block(program->body, normalise_read, program->arena);
}
