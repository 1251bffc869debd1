#include "schedule/jam.h"

#include "ir/needs.h"
#include "ir/walks.h"
#include "schedule/halos.h"
#include "schedule/separable.h"
#include "schedule/trip_sheets.h"

static bool is_varying(const void *context, const Value *value)
{
    const StagePlan *const plan = context;
    return value->varies_along[ROWS] || value->varies_along[COLS] || value->kind == VALUE_RESULT ||
           (value->kind == VALUE_VARIABLE && !plan->facts[value->variable->number].is_uniform) ||
           (value->kind == VALUE_READ && is_own_element(value->access, plan->stage->domain));
}

bool is_uniform(const StagePlan *plan, const Value *value)
{
    return !any_in_value(value, is_varying, plan);
}

static void note_facts(StagePlan *plan, Block block, bool runs_for_all)
{
    FOR_EACH (Statement, statement, block) {
        const bool is_loop = statement->kind == STATEMENT_LOOP;
        bool is_same_for_all = false;
        if (is_loop ||
            (statement->kind == STATEMENT_LET && statement->variable->role != ROLE_STATE)) {
            is_same_for_all = runs_for_all && is_uniform(plan, statement->value) &&
                              is_uniform(plan, statement->last) && !is_cut_short(statement);
            plan->facts[statement->variable->number] =
                (VariableFacts){is_loop ? statement : NULL, .is_uniform = is_same_for_all};
        }
        note_facts(plan, statement->body, is_same_for_all);
        note_facts(plan, statement->otherwise, false);
    }
}

void find_facts(StagePlan *plan)
{
    plan->facts = NEW_ARRAY(plan->program->arena, VariableFacts, plan->program->variables.count);
    note_facts(plan, plan->body, true);
}

/* One that waits for the trip before it, as in a search. Only other elements' can fill that time.
 */
static bool is_chased_read(const StagePlan *plan, const Value *value)
{
    return plan->device == ON_GPU && value->kind == VALUE_READ && uses_state(value);
}

/* One that all elements share in each trip. Where the trips are unrolled, nvcc finds that. */
static bool is_shared_read(const StagePlan *plan, const Value *value)
{
    return plan->device == ON_GPU && value->kind == VALUE_READ && is_uniform(plan, value) &&
           moves_in_rolled_loop(value);
}

bool gains_without_tiles(const void *plan, const Value *value)
{
    return is_trip_sheet(plan, value) || is_chased_read(plan, value) || is_shared_read(plan, value);
}

static bool is_at_hand(const StagePlan *plan, const Value *value)
{
    return value->kind == VALUE_READ &&
           (tile_for(plan->program->arena, plan, value) || is_trip_sheet(plan, value));
}

static bool gains_from_jam(const void *context, const Value *value)
{
    return is_at_hand(context, value) || gains_without_tiles(context, value);
}

/* `is_ready` marks the variables that can be computed before the element function. */
static bool is_unready(const void *is_ready, const Value *value)
{
    return value->kind == VALUE_VARIABLE && !((const bool *)is_ready)[value->variable->number];
}

static int count_declarations(Block block)
{
    int count = 0;
    FOR_EACH (Statement, statement, block)
        count += (statement->kind == STATEMENT_LET) + count_declarations(statement->body);
    return count;
}

typedef struct Coster {
    const Program *program;
    const StagePlan *plan;
    int64_t cost;
} Coster;

static bool add_cost(void *context, const Value *value)
{
    Coster *const coster = context;
    const bool is_read = value->kind == VALUE_READ;
    if ((is_read || value->kind == VALUE_CALL) && is_uniform(coster->plan, value))
        return false;
    const bool is_cheap = is_at_hand(coster->plan, value);
    coster->cost += is_cheap ? 1 : own_cost(value, coster->program->op->is_fast);
    return !is_cheap;
}

/* For one element. It rolls up the jammed loops that would cost too much unrolled. */
static int cost_of_block(const Program *program, StagePlan *plan, Block block, bool is_jammed)
{
    Coster coster = {program, plan, 0};
    FOR_EACH (Statement, statement, block) {
        walk_value(statement->value, add_cost, &coster);
        coster.cost += statement->kind == STATEMENT_WHILE ? statement->cost : 0;
        const bool is_jammed_here = is_jammed && is_jammed_loop(plan, statement);
        const int64_t inside = cost_of_block(program, plan, statement->body, is_jammed_here) +
                               cost_of_block(program, plan, statement->otherwise, false);
        if (statement->kind != STATEMENT_LOOP) {
            coster.cost += inside;
            continue;
        }
        const int64_t trips = constant_trips(statement);
        bool is_rolled = !statement->variable->loop->is_unrolled;
        if (is_jammed_here) {
            VariableFacts *const facts = &plan->facts[statement->variable->number];
            is_rolled = facts->is_rolled |= !trips || trips * inside > MOST_JAM_UNROLLED_COST;
            FOR_EACH (Statement, inner, statement->body)
                is_rolled = facts->is_rolled |=
                    is_jammed_loop(plan, inner) && plan->facts[inner->variable->number].is_rolled;
        }
        coster.cost += (is_rolled ? TRIPS_AT_ONCE : trips) * inside;
    }
    return coster.cost < GREATEST_COST ? (int)coster.cost : GREATEST_COST;
}

/* Under `math: fast`, an inner sum adds straight to the outer one. */
static Statement *flattened(Arena *arena, Statement *loop)
{
    WindowLoops nest;
    if (!is_nest(loop, &nest) || !is_real(nest.term->type) ||
        loop->variable->loop->fold != FOLD_SUM)
        return loop;
    Statement *const outer = memcpy(NEW(arena, Statement), loop, sizeof *loop);
    Statement step = *nest.step;
    step.value = with_operands(arena, step.value,
                               (const Value *[]){step.value->operands[0], nest.term, NULL});
    outer->body = (Block){0};
    Statement *const inner = add_statement(arena, &outer->body, *nest.inner);
    inner->body = (Block){0};
    add_statement(arena, &inner->body, step);
    return outer;
}

/* One loop that does the work of two channels' loops, which have the same form. */
static Statement *zipped(Arena *arena, const StagePlan *plan, const Statement *a,
                         const Statement *b)
{
    Statement *const both = memcpy(NEW(arena, Statement), a, sizeof *a);
    both->body = (Block){0};
    int taken = 0;
    FOR_EACH (Statement, own, a->body) {
        int partner = taken;
        while (partner < b->body.count && !is_jammed_loop(plan, b->body.items[partner]))
            partner++;
        const bool has_partner = is_jammed_loop(plan, own) && partner < b->body.count &&
                                 b->body.items[partner]->variable == own->variable;
        while (has_partner && taken < partner)
            PUSH(arena, both->body, b->body.items[taken++]);
        Statement *const next =
            has_partner ? zipped(arena, plan, own, b->body.items[taken++]) : own;
        PUSH(arena, both->body, next);
    }
    while (taken < b->body.count)
        PUSH(arena, both->body, b->body.items[taken++]);
    return both;
}

static Block with_channels_zipped(Arena *arena, const StagePlan *plan, Block block)
{
    Block result = {0};
    FOR_EACH (Statement, statement, block) {
        Statement **const before = result.count >= 2 ? &result.items[result.count - 2] : NULL;
        if (before && statement->kind == STATEMENT_LOOP && (*before)->kind == STATEMENT_LOOP &&
            (*before)->variable == statement->variable && !is_separated(plan, *before) &&
            !is_separated(plan, statement)) {
            Statement *const both = zipped(arena, plan, *before, statement);
            before[0] = before[1]; /* the declaration of its state */
            before[1] = both;
        } else {
            PUSH(arena, result, statement);
        }
    }
    return result;
}

/* Marks a window that a GPU folds with shared rows. */
static bool separates(StagePlan *plan, const Separable *window)
{
    const int64_t area =
        window->loops[ROWS] && window->loops[COLS]
            ? constant_trips(window->loops[ROWS]) * constant_trips(window->loops[COLS])
            : 0;
    if (area && area < LEAST_SEPARATED_AREA)
        return false;
    FOR_EACH_DIMENSION (d) {
        if (window->loops[d])
            plan->facts[window->loops[d]->variable->number].is_rolled =
                plan->is_separated_along[d] = true;
    }
    plan->facts[window->nest.step->variable->number].is_separated = true;
    return true;
}

/* The form in which a loop is jammed, or NULL if it stays in the element function. */
static Statement *jammed_form(StagePlan *plan, const bool *is_ready, Statement *loop)
{
    const Program *const program = plan->program;
    if (!is_jammed_loop(plan, loop) || any_in_statement(loop, is_unready, is_ready) ||
        !any_in_statement(loop, gains_from_jam, plan))
        return NULL;
    Separable window;
    if (plan->device == ON_GPU &&
        is_separable(program->arena, plan, loop, program->op->is_fast, &window))
        /* In a small one, the compiler finds what the elements share. */
        return separates(plan, &window) ? loop : NULL;
    return program->op->is_fast ? flattened(program->arena, loop) : loop;
}

/* Lists the states that the statement assigns, of those that `is_outermost` marks. */
typedef LIST(const Variable) States;
static void list_assigned(Arena *arena, const Statement *statement, const bool *is_outermost,
                          States *states)
{
    if (statement->kind == STATEMENT_ASSIGN && is_outermost[statement->variable->number])
        PUSH(arena, *states, statement->variable);
    FOR_EACH (Statement, inner, statement->body)
        list_assigned(arena, inner, is_outermost, states);
    FOR_EACH (Statement, inner, statement->otherwise)
        list_assigned(arena, inner, is_outermost, states);
}

/* Gives the jammed loops, with all declarations that could stand before them. */
static Block take_jammed(StagePlan *plan, bool *is_result)
{
    const Program *const program = plan->program;
    Arena *const arena = program->arena;
    bool *const is_ready = memset(NEW_ARRAY(arena, bool, program->variables.count), true,
                                  (size_t)program->variables.count);
    bool *const is_outermost = NEW_ARRAY(arena, bool, program->variables.count);
    Block jammed = {0};
    Block rest = {0};
    FOR_EACH (Statement, statement, plan->body) {
        States assigned = {0};
        list_assigned(arena, statement, is_outermost, &assigned);
        bool starts_ready = true;
        FOR_EACH (const Variable, state, assigned)
            starts_ready &= is_ready[state->number];
        Statement *const loop = starts_ready ? jammed_form(plan, is_ready, statement) : NULL;
        FOR_EACH (const Variable, state, assigned)
            is_ready[state->number] = is_result[state->number] = loop != NULL;
        if (statement->kind == STATEMENT_LET) {
            is_outermost[statement->variable->number] = true;
            is_ready[statement->variable->number] =
                !any_in_statement(statement, is_unready, is_ready);
        }
        if (loop || (statement->kind == STATEMENT_LET && is_ready[statement->variable->number]))
            PUSH(arena, jammed, loop ? loop : statement);
        if (!loop)
            PUSH(arena, rest, statement);
    }
    plan->body = (Block){0};
    FOR_EACH (Statement, statement, rest) {
        if (statement->kind != STATEMENT_LET || !is_result[statement->variable->number])
            PUSH(arena, plan->body, statement);
    }
    return jammed;
}

void jam_loops(StagePlan *plan)
{
    const Program *const program = plan->program;
    const Block whole = plan->body;
    bool *const is_result = NEW_ARRAY(program->arena, bool, program->variables.count);
    const Block jammed = take_jammed(plan, is_result);
    for (int number = 0; number < program->variables.count; number++)
        plan->facts[number].is_jam_result = is_result[number];
    plan->jammed = with_channels_zipped(program->arena, plan,
                                        needed_part(program, jammed, is_result, NULL, NULL));
    if (count_declarations(plan->jammed) > MOST_JAMMED_VARIABLES) {
        plan->body = whole;
        plan->jammed = (Block){0};
        plan->is_separated_along[ROWS] = plan->is_separated_along[COLS] = false;
        find_facts(plan);
    }
    plan->cost = 1 + cost_of_block(program, plan, plan->jammed, true) +
                 cost_of_block(program, plan, plan->body, false);
}

static bool count_value(void *count, const Value *value)
{
    ++*(int *)count;
    return value->kind != VALUE_READ;
}

static bool crosses_planes(const void *unused, const Value *value)
{
    (void)unused;
    return value->kind == VALUE_READ && value->access->crosses_planes;
}

int trips_in_a_pass(const StagePlan *plan, const Statement *loop)
{
    const Loop *const counted = loop->variable->loop;
    const int64_t trips = constant_trips(loop);
    const bool is_on_gpu = plan->device == ON_GPU;
    const bool is_long = loop->body.count == 1 && !has_planes(plan->stage->domain) &&
                         any_in_block(loop->body, crosses_planes, NULL);
    const int together = !is_on_gpu ? TRIPS_IN_A_PASS
                         : is_long  ? SHEETS_IN_A_LONG_PASS
                                    : SHEETS_IN_A_PASS;
    int values = 0;
    walk_block(loop->body, count_value, &values);
    bool gains = counted->step == 1 && counted->range.high + together < INT64_MAX &&
                 (!trips || trips >= together) && values <= MOST_VALUES_IN_A_CHEAP_TRIP;
    if (is_on_gpu)
        gains &= plan->facts[loop->variable->number].is_rolled &&
                 any_in_block(loop->body, is_trip_sheet, plan);
    FOR_EACH (Statement, statement, loop->body)
        gains &= is_on_gpu ? !runs_once(plan, statement) : statement->kind == STATEMENT_ASSIGN;
    return gains ? together : 1;
}
