/* Each round walks the program with a range assumed for each state, and finds what the state is
 * then assigned. The assumptions hold once nothing is found outside them. Two things keep counters
 * small: the trips of the loops around `n += x`, and a test such as `n < limit` before it. */
#include "lower/state_ranges.h"

#include "ir/ranges.h"
#include "ir/walks.h"

enum { MOST_ROUNDS = 24, ROUNDS_IN_INT32 = 3, DEEPEST_LOOPS = 64, MOST_GUARDS = 16 };

typedef struct State {
    bool is_tracked, is_assumed;
    int depth; /* of the loops around its declaration */
    int growths;
    Range assumed, found;
    Range added; /* by all additions to itself */
} State;

typedef struct Finder {
    Arena *arena;
    bool rewrites;
    Range *ranges; /* at the statement at hand, by the variable's number, like `states` */
    State *states;
    Wide trips[DEEPEST_LOOPS];
    int depth;
    const Variable *guarded[MOST_GUARDS];
    int guard_count;
} Finder;

static bool is_same_range(Range a, Range b) { return a.low == b.low && a.high == b.high; }

static const Value *refined(Finder *finder, const Value *value)
{
    if (!value)
        return NULL;
    const Value *operands[MOST_OPERANDS] = {0};
    for (int k = 0; k < MOST_OPERANDS; k++)
        operands[k] = refined(finder, value->operands[k]);
    const Value *const rebuilt = with_operands(finder->arena, value, operands);
    const bool is_variable = value->kind == VALUE_VARIABLE && !is_counter(value);
    if (is_real(value->type) || (rebuilt == value && !is_variable))
        return rebuilt;
    Value own = *rebuilt;
    if (is_variable)
        own.range = common_range(finder->ranges[value->variable->number], value->range);
    else
        refresh_range(&own);
    return rebuilt == value && is_same_range(own.range, value->range)
               ? value
               : copy_value(finder->arena, &own);
}

/* ---- Tests ---- */

static void drop_guards(Finder *finder, Block changing)
{
    for (int k = 0; k < finder->guard_count; k++) {
        const Variable *const state = finder->guarded[k];
        if (has_statement(changing, STATEMENT_ASSIGN, state))
            finder->ranges[state->number] = finder->states[state->number].assumed;
    }
}

static void guard(Finder *finder, const Value *use, Range limit)
{
    if (!is_state(use) || !finder->states[use->variable->number].is_tracked ||
        finder->guard_count == MOST_GUARDS)
        return;
    finder->guarded[finder->guard_count++] = use->variable;
    finder->ranges[use->variable->number] =
        common_range(finder->ranges[use->variable->number], limit);
}

static void take_as_true(Finder *finder, const Value *test)
{
    if (test->kind != VALUE_OPERATOR)
        return;
    const OperatorId id = test->op->id;
    if (id == OP_AND) {
        take_as_true(finder, test->operands[0]);
        take_as_true(finder, test->operands[1]);
    } else if (test->op->class == ORDERING && !is_real(test->operands[0]->type)) {
        const bool ascends = id == OP_LESS || id == OP_LESS_EQUAL;
        const Value *const lower = test->operands[!ascends];
        const Value *const upper = test->operands[ascends];
        const int gap = id == OP_LESS || id == OP_GREATER;
        guard(finder, lower, (Range){-WIDEST, upper->range.high - gap});
        guard(finder, upper,
              (Range){lower->range.low + (lower->range.low < WIDEST ? gap : 0), WIDEST});
    }
}

/* ---- Assignments ---- */

/* Whether the value is the state plus or minus other things. Those are added to `step`. */
static bool adds_to(const Value *value, const Variable *state, Range *step)
{
    if (is_use_of(state, value))
        return true;
    if (value->kind != VALUE_OPERATOR || value->op->precedence != PRECEDENCE_SUM ||
        any_in_value(value->operands[1], is_use_of, state))
        return false;
    const Range term = value->operands[1]->range;
    *step =
        range_of_addition(*step, value->op->id == OP_ADD ? term : (Range){-term.high, -term.low});
    return adds_to(value->operands[0], state, step);
}

static void note_assignment(Finder *finder, const Variable *variable, const Value *value)
{
    State *const state = &finder->states[variable->number];
    Range step = {0, 0};
    const bool adds = adds_to(value, variable, &step) && finder->depth <= DEEPEST_LOOPS;
    for (int depth = state->depth; adds && depth < finder->depth; depth++)
        step = range_of_total(step, finder->trips[depth]);
    const bool is_guarded = !is_same_range(finder->ranges[variable->number], state->assumed);
    if (adds && !is_guarded && fits_type(step, &types[TYPE_INT64]))
        state->added = range_of_addition(state->added, hull_of_ranges(step, (Range){0, 0}));
    else
        state->found = hull_of_ranges(state->found, value->range);
    finder->ranges[variable->number] = state->assumed;
}

static void note_declaration(Finder *finder, const Statement *let, const Value *value)
{
    const Variable *const variable = let->variable;
    State *const state = &finder->states[variable->number];
    state->is_tracked = variable->role == ROLE_STATE && declares_elastic(let);
    state->assumed = state->is_assumed ? state->assumed : value->range;
    state->is_assumed = true;
    state->found = value->range;
    state->added = (Range){0, 0};
    state->depth = finder->depth;
    finder->ranges[variable->number] = variable->role != ROLE_STATE ? value->range
                                       : state->is_tracked          ? state->assumed
                                                                    : full_range(variable->type);
}

static void walk(Finder *finder, Block block);

static void walk_body(Finder *finder, const Statement *statement, const Value *test)
{
    const bool repeats = statement->kind == STATEMENT_LOOP || statement->kind == STATEMENT_WHILE;
    if (repeats && finder->depth < DEEPEST_LOOPS)
        finder->trips[finder->depth] =
            statement->kind == STATEMENT_LOOP ? most_trips_of(statement->variable->loop) : WIDEST;
    finder->depth += repeats;
    const int outer_guards = finder->guard_count;
    if (statement->kind == STATEMENT_IF || statement->kind == STATEMENT_WHILE)
        take_as_true(finder, test);
    walk(finder, statement->body);
    while (finder->guard_count > outer_guards) {
        const int number = finder->guarded[--finder->guard_count]->number;
        finder->ranges[number] = finder->states[number].assumed;
    }
    finder->depth -= repeats;
}

static void walk(Finder *finder, Block block)
{
    FOR_EACH (Statement, statement, block) {
        if (statement->kind == STATEMENT_LOOP || statement->kind == STATEMENT_WHILE)
            drop_guards(finder, statement->body);
        const Value *const value = refined(finder, statement->value);
        if (finder->rewrites) {
            statement->value = value;
            statement->last = refined(finder, statement->last);
            statement->plane = refined(finder, statement->plane);
        }
        if (statement->kind == STATEMENT_LET)
            note_declaration(finder, statement, value);
        else if (statement->kind == STATEMENT_ASSIGN &&
                 finder->states[statement->variable->number].is_tracked)
            note_assignment(finder, statement->variable, value);
        walk_body(finder, statement, value);
        walk(finder, statement->otherwise);
    }
}

/* An end that keeps moving jumps to that of int32, and then to that of its type. */
static Wide farther(Wide assumed, Wide needed, int growths, Wide of_int32, Wide of_type)
{
    const bool is_within_int32 = of_int32 < 0 ? needed >= of_int32 : needed <= of_int32;
    return needed == assumed || growths < ROUNDS_IN_INT32  ? needed
           : growths == ROUNDS_IN_INT32 && is_within_int32 ? of_int32
                                                           : of_type;
}

/* Returns whether the assumption has held. */
static bool revise(State *state, const Type *type, bool gives_up)
{
    const Range all = full_range(type);
    const Range reached = range_of_addition(state->found, state->added);
    const Range needed =
        hull_of_ranges(state->assumed, fits_type(reached, type) && !gives_up ? reached : all);
    if (is_same_range(needed, state->assumed))
        return true;
    state->growths++;
    state->assumed =
        (Range){farther(state->assumed.low, needed.low, state->growths, INT32_MIN, all.low),
                farther(state->assumed.high, needed.high, state->growths, INT32_MAX, all.high)};
    return false;
}

const Range *refine_ranges(Program *program)
{
    const int count = program->variables.count;
    Finder finder = {.ranges = NEW_ARRAY(program->arena, Range, count),
                     .states = NEW_ARRAY(program->arena, State, count)};
    for (int round = 1, holds = false; !holds; round++) {
        Arena scratch = {0};
        finder.arena = &scratch;
        walk(&finder, program->body);
        arena_release(&scratch);
        holds = true;
        for (int k = 0; k < count; k++)
            if (finder.states[k].is_tracked)
                holds &= revise(&finder.states[k], program->variables.items[k]->type,
                                round >= MOST_ROUNDS);
    }
    finder.arena = program->arena;
    finder.rewrites = true;
    walk(&finder, program->body);
    return finder.ranges;
}
