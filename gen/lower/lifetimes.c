#include "lower/lifetimes.h"

#include "ir/walks.h"

typedef struct Assignment {
    int position;
    struct Assignment *next;
} Assignment;

typedef struct Finder {
    Arena *arena;
    Lifetime *lifetimes;
    LIST(int) loop_ends; /* of the loops around the statement at hand */
    int position;
} Finder;

static int count_statements(Block block)
{
    int count = block.count;
    FOR_EACH (Statement, statement, block)
        count += count_statements(statement->body) + count_statements(statement->otherwise);
    return count;
}

static bool note_use(void *context, const Value *value)
{
    const Finder *const finder = context;
    if (value->kind != VALUE_VARIABLE || is_counter(value))
        return true;
    Lifetime *const lifetime = &finder->lifetimes[value->variable->number];
    const int end = lifetime->loop_depth < finder->loop_ends.count
                        ? *finder->loop_ends.items[lifetime->loop_depth]
                        : finder->position;
    lifetime->end = end > lifetime->end ? end : lifetime->end;
    lifetime->is_only_copied = false;
    lifetime->uses++;
    return true;
}

static void note_block(Finder *finder, const Block *block)
{
    FOR_EACH (Statement, statement, *block) {
        const int position = ++finder->position;
        const bool repeats =
            statement->kind == STATEMENT_LOOP || statement->kind == STATEMENT_WHILE;
        int end = repeats ? position + count_statements(statement->body) + 1 : 0;
        if (repeats)
            PUSH(finder->arena, finder->loop_ends, &end);
        walk_value(statement->value, note_use, finder);
        walk_value(statement->last, note_use, finder);
        walk_value(statement->plane, note_use, finder);
        const bool sets = statement->kind == STATEMENT_LET || statement->kind == STATEMENT_ASSIGN;
        if (sets && is_named_value(statement->value)) {
            Lifetime *const copied = &finder->lifetimes[statement->value->variable->number];
            copied->is_only_copied = copied->uses == 1 && copied->home == block;
        }
        Lifetime *const own = sets ? &finder->lifetimes[statement->variable->number] : NULL;
        if (statement->kind == STATEMENT_LET) {
            *own = (Lifetime){.home = block, .loop_depth = finder->loop_ends.count};
        } else if (own) {
            Assignment *const assignment = NEW(finder->arena, Assignment);
            *assignment = (Assignment){position, own->assignments};
            own->assignments = assignment;
        }
        note_block(finder, &statement->body);
        note_block(finder, &statement->otherwise);
        finder->loop_ends.count -= repeats;
    }
}

static Assignment *reversed(Assignment *list)
{
    Assignment *result = NULL;
    while (list) {
        Assignment *const first = list;
        list = list->next;
        first->next = result;
        result = first;
    }
    return result;
}

Lifetime *find_lifetimes(const Program *program)
{
    Finder finder = {program->arena,
                     .lifetimes = NEW_ARRAY(program->arena, Lifetime, program->variables.count)};
    note_block(&finder, &program->body);
    for (int k = 0; k < program->variables.count; k++)
        finder.lifetimes[k].assignments = reversed(finder.lifetimes[k].assignments);
    return finder.lifetimes;
}

typedef struct Interval {
    Lifetime *lifetimes;
    int start, end;
} Interval;

static bool changes_within(const void *context, const Value *value)
{
    const Interval *const interval = context;
    if (!is_state(value))
        return false;
    Assignment **const next = &interval->lifetimes[value->variable->number].assignments;
    while (*next && (*next)->position <= interval->start)
        *next = (*next)->next;
    return *next && (*next)->position < interval->end;
}

bool holds_to_the_end(Lifetime *lifetimes, const Variable *variable, const Value *value,
                      int position)
{
    return !any_in_value(value, changes_within,
                         &(Interval){lifetimes, position, lifetimes[variable->number].end});
}
