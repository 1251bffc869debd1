#include "lower/outcomes.h"

#include <math.h>

#include "ir/ranges.h"
#include "ir/walks.h"

enum { MOST_SPELT_NODES = 256, MOST_STATES = 2 * MOST_CHANNELS };

typedef struct Speller {
    Arena *arena;
    const Declaration *declarations;
    int depth;
    int nodes_left;
    LIST(const Value) loops;
} Speller;

/* A loop that was written once must not run twice. */
static bool is_new_loop(Speller *speller, const Value *loop)
{
    FOR_EACH (const Value, known, speller->loops) {
        if (known == loop)
            return false;
    }
    PUSH(speller->arena, speller->loops, loop);
    return true;
}

static bool is_local(const Speller *speller, const Value *value)
{
    return value->kind == VALUE_VARIABLE &&
           speller->declarations[value->variable->number].depth > speller->depth;
}

static bool is_use_of_local(const void *speller, const Value *value)
{
    return is_local(speller, value);
}

/* Without the body's locals. NULL if that would be too much. */
static const Value *spelt_out(Speller *speller, const Value *value)
{
    if (--speller->nodes_left < 0 || (is_local(speller, value) && is_state(value)) ||
        (value->kind == VALUE_LOOP && value->loop->counter && !is_new_loop(speller, value)))
        return NULL;
    if (is_local(speller, value)) {
        const Value *const own = spelt_out(speller, value->variable->value);
        return own ? with_traits_of(speller->arena, own, value) : NULL;
    }
    const Value *operands[MOST_OPERANDS] = {0};
    for (int k = 0; k < MOST_OPERANDS && value->operands[k]; k++) {
        operands[k] = spelt_out(speller, value->operands[k]);
        if (!operands[k])
            return NULL;
    }
    return with_operands(speller->arena, value, operands);
}

/* What the block assigns, if it does nothing else, each state once, and all of the same origin. */
static bool find_assigned(Speller *speller, Block block, Outcomes *outcomes)
{
    FOR_EACH (Statement, statement, block) {
        if (statement->kind == STATEMENT_LET)
            continue;
        Variable *const state = statement->variable;
        if (statement->kind != STATEMENT_ASSIGN || outcomes->count == MOST_STATES ||
            speller->declarations[state->number].depth != speller->depth)
            return false;
        FOR_EACH (Outcome, known, *outcomes) {
            if (known->state == state || known->state->origin != state->origin)
                return false;
        }
        Outcome *const outcome = NEW(speller->arena, Outcome);
        *outcome = (Outcome){state, statement->value};
        PUSH(speller->arena, *outcomes, outcome);
        if (!any_in_value(outcome->value, is_use_of_local, speller))
            continue;
        /* The names that the spec's own statements have are worth keeping. */
        const bool may_spell = state->origin == ORIGIN_ARM || state->origin == ORIGIN_TOTAL;
        speller->nodes_left = MOST_SPELT_NODES;
        outcome->value = may_spell ? spelt_out(speller, outcome->value) : NULL;
        if (!outcome->value)
            return false;
    }
    return true;
}

/* ---- Branches ---- */

static bool find_arm(Speller *speller, const Statement *branch, Outcomes *outcomes)
{
    bool is_arm = !branch->otherwise.count && find_assigned(speller, branch->body, outcomes);
    FOR_EACH (Outcome, outcome, *outcomes)
        is_arm = is_arm && outcome->state->origin == ORIGIN_ARM;
    return is_arm;
}

static bool find_results(Speller *speller, Block block, Outcomes *outcomes)
{
    const Statement *const branch = block.count == 1 ? block.items[0] : NULL;
    if (!branch || branch->kind != STATEMENT_IF)
        return find_assigned(speller, block, outcomes) && outcomes->count &&
               outcomes->items[0]->state->origin == ORIGIN_RESULT;
    Outcomes others = {0};
    if (has_kind(branch->value, VALUE_LOOP) || !find_results(speller, branch->body, outcomes) ||
        !find_results(speller, branch->otherwise, &others))
        return false;
    for (int k = 0; k < outcomes->count; k++) {
        Outcome *const outcome = outcomes->items[k];
        Value *const choice = make_compound(
            speller->arena, VALUE_SELECT, outcome->state->type,
            (const Value *[]){branch->value, outcome->value, others.items[k]->value}, 3);
        choice->traits = speller->declarations[outcome->state->number].let->value->traits;
        refresh_range(choice);
        outcome->value = choice;
    }
    return true;
}

/* ---- Loops ---- */

static bool is_number_of(const Value *value, double number)
{
    return value->kind == VALUE_CONSTANT &&
           (is_real(value->type)
                ? value->real == number && !signbit(value->real) == !signbit(number)
                : (double)value->range.low == number);
}

/* The fold that a step makes of its start, or else FOLDS. */
static Fold fold_of(const Value *step, const Value *start)
{
    if (step->kind == VALUE_OPERATOR)
        return step->op->id == OP_ADD && is_number_of(start, 0)   ? FOLD_SUM
               : step->op->id == OP_MUL && is_number_of(start, 1) ? FOLD_PROD
                                                                  : FOLDS;
    for (Fold fold = FOLD_MIN; step->kind == VALUE_CALL && fold <= FOLD_MAX; fold++)
        if (equal(step->function->name, fold_names[fold]) &&
            is_number_of(start, fold == FOLD_MIN ? INFINITY : -INFINITY))
            return fold;
    return FOLDS;
}

static bool is_among(const void *context, const Value *value)
{
    const Outcomes *const outcomes = context;
    FOR_EACH (Outcome, outcome, *outcomes) {
        if (is_state(value) && value->variable == outcome->state)
            return true;
    }
    return false;
}

/* Gives a `for` the fold that all its steps have. */
static bool find_fold(const Speller *speller, Loop *loop, const Outcomes *outcomes)
{
    Loop found = *loop;
    FOR_EACH (Outcome, outcome, *outcomes) {
        const Value *const step = outcome->value;
        const Value *const start =
            behind_variables(speller->declarations[outcome->state->number].let->value);
        const Fold fold = fold_of(step, start);
        if (fold == FOLDS ||
            (found.start && (fold != found.fold || !same_value(start, found.start))) ||
            !is_state(step->operands[0]) || step->operands[0]->variable != outcome->state ||
            any_in_value(step->operands[1], is_among, outcomes))
            return false;
        found.fold = fold;
        found.start = start;
        found.empty = start->range.low;
    }
    *loop = found;
    return true;
}

static bool find_totals(Speller *speller, const Statement *statement, Outcomes *outcomes)
{
    Loop *const loop = statement->variable->loop;
    if (loop->step != 1 || !find_assigned(speller, statement->body, outcomes) ||
        (!loop->start && !find_fold(speller, loop, outcomes)))
        return false;
    FOR_EACH (Outcome, outcome, *outcomes) {
        const Value *const step = outcome->value;
        Value *const folded = with_other_operands(
            speller->arena,
            &(Value){VALUE_LOOP, .type = step->type, .loop = loop, .traits = step->traits},
            (const Value *[]){step->operands[1], statement->value, statement->last});
        infer_loop_range(folded);
        outcome->value = folded;
    }
    return true;
}

bool find_outcomes(Arena *arena, const Statement *compound, int depth,
                   const Declaration *declarations, Outcomes *outcomes)
{
    Speller speller = {arena, declarations, .depth = depth};
    *outcomes = (Outcomes){0};
    if (compound->kind == STATEMENT_LOOP)
        return find_totals(&speller, compound, outcomes);
    if (compound->kind != STATEMENT_IF)
        return false;
    return compound->otherwise.count
               ? find_results(&speller, (Block){(Statement *[]){(Statement *)compound}, 1},
                              outcomes)
               : find_arm(&speller, compound, outcomes);
}
