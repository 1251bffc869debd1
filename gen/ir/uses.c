#include "ir/uses.h"

#include <math.h>

#include "ir/ranges.h"
#include "ir/walks.h"

typedef struct Finder {
    const Program *program;
    Domain domain;
    int *uses;
} Finder;

static void note(const Finder *finder, const Array *array, int use)
{
    for (int k = 0; k < finder->program->arrays.count; k++)
        if (finder->program->arrays.items[k] == array)
            finder->uses[k] |= use;
}

static bool note_read(void *context, const Value *value)
{
    const Finder *const finder = context;
    if (value->kind != VALUE_READ || value->access->is_history)
        return true;
    const Array *const array = value->access->array;
    const int use = is_own_element(value->access, finder->domain) ? USE_READS : USE_GATHERS;
    if (array->sheet_of)
        note(finder, array->sheet_of, use | USE_GATHERS);
    else
        note(finder, array, use);
    return true;
}

static int use_of(const Target *target)
{
    if (target->kind != TARGET_INDEXED)
        return target->kind == TARGET_COLLECTED ? USE_COLLECTS
               : scatters(target)               ? USE_SCATTERS
                                                : USE_WRITES;
    return USE_SCATTERS | (target->combines ? 0 : USE_VARIES);
}

void find_uses(const Program *program, int uses[MOST_ARRAYS])
{
    memset(uses, 0, MOST_ARRAYS * sizeof *uses);
    FOR_EACH (Stage, stage, program->stages) {
        Finder finder = {program, stage->domain, uses};
        walk_block(stage->body, note_read, &finder);
        FOR_EACH (const Target, target, stage->targets) {
            const Array *const array = target->access->array;
            if (array->sheet_of)
                note(&finder, array->sheet_of, USE_WRITES | USE_SCATTERS);
            else
                note(&finder, array, use_of(target));
        }
    }
}

typedef struct Reacher {
    const Array *array;
    int limit, reach;
} Reacher;

static bool note_reach(void *context, const Value *value)
{
    Reacher *const reacher = context;
    const Array *const array = value->kind == VALUE_READ ? value->access->array : NULL;
    if (!array || (array != reacher->array && array->sheet_of != reacher->array) ||
        reacher->reach < 0)
        return true;
    const Index *const row = &value->access->indices[ROWS];
    const Wide reach = magnitude_of(range_of_sum(row->offset));
    if (!follows_axis(row, ROWS) || reach > reacher->limit)
        reacher->reach = -1;
    else if (reach > reacher->reach)
        reacher->reach = (int)reach;
    return true;
}

int rows_reached(const Program *program, const Array *array, int limit)
{
    Reacher reacher = {array, limit, 0};
    FOR_EACH (Stage, stage, program->stages)
        walk_block(stage->body, note_reach, &reacher);
    return reacher.reach;
}

static double additions_in(Block block, const Array *array)
{
    double additions = 0;
    FOR_EACH (Statement, statement, block) {
        const double inner =
            additions_in(statement->body, array) + additions_in(statement->otherwise, array);
        if (statement->kind == STATEMENT_STORE)
            additions += statement->target->access->array == array && has_totals(statement->target);
        else if (inner > 0)
            additions += statement->kind == STATEMENT_WHILE ? INFINITY
                         : statement->kind == STATEMENT_LOOP
                             ? inner * (double)most_trips_of(statement->variable->loop)
                             : inner;
    }
    return additions;
}

int additions_to_totals(const Program *program, const Array *array)
{
    const double additions = additions_in(program->body, array);
    return additions <= INT32_MAX ? (int)additions : MANY_ADDITIONS;
}
