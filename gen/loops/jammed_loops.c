/* Puts the loop over the elements inside the jammed loops. */
#include "ir/walks.h"
#include "loops/steps.h"
#include "schedule/jam.h"

typedef struct Nester {
    Arena *arena;
    const StagePlan *plan;
    int variables;
} Nester;

Step *add_step(Arena *arena, Steps *steps, Step model)
{
    Step *const step = memcpy(NEW(arena, Step), &model, sizeof model);
    PUSH(arena, *steps, step);
    return step;
}

static void add_room(Nester *nester, Steps *steps, const Statement *let)
{
    nester->plan->loops->has_room[let->variable->number] = true;
    add_step(nester->arena, steps, (Step){STEP_ROOM, let, .variable = let->variable});
}

/* One pass for `part`, which `rest` follows. `leap` is the loop if that has several trips in it. */
static void add_pass(Nester *nester, Steps *steps, Block part, Block rest, const Step *leap)
{
    FOR_EACH (Statement, let, part) {
        if (let->kind == STATEMENT_LET &&
            (uses_variable(rest, let->variable) ||
             nester->plan->facts[let->variable->number].is_jam_result ||
             has_statement(rest, STATEMENT_ASSIGN, let->variable)))
            add_room(nester, steps, let);
    }
    Hoister hoister = {nester->plan,
                       steps,
                       steps->count,
                       &nester->variables,
                       leap ? leap->statement->variable : NULL,
                       .trips = leap ? leap->trips : 1};
    Block *const blocks = NEW_ARRAY(nester->arena, Block, hoister.trips);
    for (; hoister.trip < hoister.trips; hoister.trip++)
        blocks[hoister.trip] = with_common_parts_hoisted(&hoister, part);
    add_step(nester->arena, steps,
             (Step){STEP_ELEMENTS, part.items[0], .trips = hoister.trips, .blocks = blocks});
}

static int unrolling_of(const StagePlan *plan, const Statement *loop)
{
    if (plan->device == ON_CPU)
        return UNROLL_AS_IT_LIKES;
    if (!plan->facts[loop->variable->number].is_rolled)
        return UNROLL_IN_FULL;
    bool is_long = trips_in_a_pass(plan, loop) > 1;
    FOR_EACH (Statement, inner, loop->body)
        is_long |= is_jammed_loop(plan, inner) && plan->facts[inner->variable->number].is_rolled;
    return is_long ? UNROLL_NOT : TRIPS_AT_ONCE;
}

static void nest_block(Nester *nester, Steps *steps, Block block);

static void add_loop(Nester *nester, Steps *steps, const Statement *statement)
{
    Step *const loop =
        add_step(nester->arena, steps,
                 (Step){STEP_LOOP, statement, .unrolling = unrolling_of(nester->plan, statement)});
    const int trips = trips_in_a_pass(nester->plan, statement);
    if (trips > 1) {
        Step *const leap =
            add_step(nester->arena, &loop->steps, (Step){STEP_LEAP, statement, .trips = trips});
        add_pass(nester, &leap->steps, statement->body, (Block){0}, leap);
    }
    nest_block(nester, &loop->steps, statement->body);
}

static void add_window(Nester *nester, Steps *steps, const Statement *let, const Statement *loop)
{
    Separable *const window = NEW(nester->arena, Separable);
    is_separable(nester->arena, nester->plan, loop, nester->plan->program->op->is_fast, window);
    add_room(nester, steps, let);
    add_step(nester->arena, steps, (Step){STEP_WINDOW, loop, .window = window});
}

/* Whether statement k declares the state of a separated window. */
static bool starts_separated(const StagePlan *plan, Block block, int k)
{
    return k + 1 < block.count && is_separated(plan, block.items[k + 1]);
}

static void nest_block(Nester *nester, Steps *steps, Block block)
{
    const StagePlan *const plan = nester->plan;
    const bool is_outermost = block.items == plan->jammed.items;
    for (int k = 0, end = 1; k < block.count; k = end++) {
        const Statement *const statement = block.items[k];
        if (starts_separated(plan, block, k)) {
            add_window(nester, steps, statement, block.items[end++]);
        } else if (is_jammed_loop(plan, statement)) {
            add_loop(nester, steps, statement);
        } else if (runs_once(plan, statement)) {
            add_step(nester->arena, steps, (Step){STEP_STATEMENT, .statement = statement});
        } else {
            while (end < block.count && !runs_once(plan, block.items[end]) &&
                   !starts_separated(plan, block, end) &&
                   (!is_outermost || block.items[end]->source == statement->source))
                end++;
            add_pass(nester, steps, (Block){block.items + k, end - k},
                     (Block){block.items + end, block.count - end}, NULL);
        }
    }
}

Steps nest_jammed_loops(const StagePlan *plan)
{
    Steps steps = {0};
    nest_block(&(Nester){plan->program->arena, .plan = plan}, &steps, plan->jammed);
    return steps;
}
