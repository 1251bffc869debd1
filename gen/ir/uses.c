#include "ir/uses.h"

typedef struct Finder {
    const Program *program;
    Domain domain;
    int *uses;
} Finder;

static void note(const Finder *finder, const Access *access, Use if_own, Use if_other)
{
    for (int k = 0; k < finder->program->arrays.count; k++)
        if (finder->program->arrays.items[k] == access->array)
            finder->uses[k] |= (int)(is_own_element(access, finder->domain) ? if_own : if_other);
}

static bool note_read(void *finder, const Value *value)
{
    if (value->kind == VALUE_READ && !value->access->is_history)
        note(finder, value->access, USE_READS, USE_GATHERS);
    return true;
}

void find_uses(const Program *program, int uses[MOST_ARRAYS])
{
    memset(uses, 0, MOST_ARRAYS * sizeof *uses);
    FOR_EACH (Stage, stage, program->stages) {
        Finder finder = {program, stage->domain, uses};
        walk_block(stage->body, note_read, &finder);
        FOR_EACH (const Target, target, stage->targets)
            note(&finder, target->access, USE_WRITES, USE_SCATTERS);
    }
}
