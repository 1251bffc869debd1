#include "schedule/effort.h"

#include "ir/walks.h"
#include "schedule/jam.h"
#include "schedule/separable.h"
#include "schedule/trip_sheets.h"

typedef struct Counter {
    const Program *program;
    const StagePlan *plan;
    Effort *effort;
    double operations; /* of the block at hand */
} Counter;

static bool is_data(const void *context, const Value *value)
{
    (void)context;
    return value->kind == VALUE_READ && value->varies_along[COLS];
}

static bool comes_from_data(Arena *arena, const Value *index)
{
    const Value *const spelt = without_variables(arena, index);
    return any_in_value(spelt ? spelt : index, is_data, NULL);
}

static const char *why_singly(const Counter *counter, const Value *read)
{
    Arena *const arena = counter->program->arena;
    if (comes_from_data(arena, read->operands[ROWS]) ||
        comes_from_data(arena, read->operands[COLS]))
        return "its index comes from another array";
    if (read->access->crosses_planes)
        return "its plane is not known before the elements are";
    if (is_jagged(counter->plan->stage->domain) || is_jagged(domain_of(read->access->array)))
        return "jagged rows have no fixed neighbours";
    if (read->operands[ROWS]->varies_along[COLS])
        return "its row changes with j, and not by a whole multiple of j, j / n or j % n; store "
               "it transposed in an op of its own";
    if (computed_by(counter->plan))
        return "a function that neighbours share reads it far from its own element";
    if (read->outermost_loop && counter->program->op->along != ALONG_NOTHING)
        return "a wide window has no tile in a recurrence; store it in an op of its own";
    if (read->outermost_loop && counter->plan->freedom == ONLY_PACKS)
        return "a wide window has no tile in a pass that reduces rows or columns, scans, filters "
               "or stores by index; store it in an op of its own";
    if (read->outermost_loop)
        return "a loop moves it too far, or by steps that differ between elements";
    return "its column does not move evenly with j; a sum of multiples of j, j / n and j % n would";
}

static void note_read(Counter *counter, const Value *read)
{
    Arena *const arena = counter->program->arena;
    FOR_EACH (SingleRead, known, counter->effort->single_reads) {
        if (known->array == read->access->array)
            return;
    }
    SingleRead *const single = NEW(arena, SingleRead);
    *single = (SingleRead){read->access->array, why_singly(counter, read)};
    PUSH(arena, counter->effort->single_reads, single);
}

static bool count_value(void *context, const Value *value)
{
    Counter *const counter = context;
    if (value->kind != VALUE_READ) {
        counter->operations += own_cost(value, counter->program->op->is_fast);
        return true;
    }
    counter->operations += 1;
    const Input *const input = input_for(counter->program->arena, counter->plan, value);
    const bool is_single = input && input->kind == INPUT_VIEW &&
                           !(input->has_trip_sheets && is_trip_sheet(counter->plan, value));
    if (is_single && value->varies_along[COLS] && !value->access->is_rare)
        note_read(counter, value);
    return is_single;
}

/* Channels have loops of their own, with one counter. */
static LoopEffort *effort_for(const Counter *counter, const Statement *loop,
                              const LoopEffort *outer)
{
    Arena *const arena = counter->program->arena;
    FOR_EACH (LoopEffort, known, counter->effort->loops) {
        if (known->counter == loop->variable)
            return known;
    }
    const bool counts = loop->kind == STATEMENT_LOOP;
    const char *const name = counts ? loop->variable->name : "a 'while'";
    LoopEffort *const effort = NEW(arena, LoopEffort);
    *effort = (LoopEffort){
        loop->variable, outer ? format(arena, "%s and %s", outer->counters, name) : name,
        (outer ? outer->trips : 1) * (double)(counts ? constant_trips(loop) : 0),
        .is_shared = (outer && outer->is_shared) ||
                     (counter->plan->facts && is_separated(counter->plan, loop))};
    PUSH(arena, counter->effort->loops, effort);
    return effort;
}

static void count_block(Counter *counter, Block block, const LoopEffort *outer)
{
    FOR_EACH (Statement, statement, block) {
        walk_value(statement->value, count_value, counter);
        walk_value(statement->kind == STATEMENT_AT ? statement->last : NULL, count_value, counter);
        if (statement->kind != STATEMENT_LOOP && statement->kind != STATEMENT_WHILE) {
            count_block(counter, statement->body, outer);
            count_block(counter, statement->otherwise, outer);
            continue;
        }
        LoopEffort *const loop = effort_for(counter, statement, outer);
        Counter inside = {counter->program, counter->plan, counter->effort, 0};
        count_block(&inside, statement->body, loop);
        loop->operations += inside.operations;
        counter->effort->operations += loop->trips * inside.operations;
    }
}

Effort effort_of(const Program *program, const KernelPlan *kernel)
{
    Effort effort = {0};
    const Domain domain = kernel->stages.items[0]->stage->domain;
    FOR_EACH (StagePlan, plan, kernel->stages) {
        if (!same_domain(plan->stage->domain, domain))
            continue;
        Counter counter = {program, plan, &effort, 0};
        count_block(&counter, plan->jammed, NULL);
        count_block(&counter, plan->body, NULL);
        FOR_EACH (StagePlan, terms, plan->scan_terms)
            count_block(&counter, terms->body, NULL);
        FOR_EACH (StagePlan, computed, plan->computed) {
            counter.plan = computed;
            count_block(&counter, computed->body, NULL);
        }
        effort.operations += counter.operations;
    }
    return effort;
}
