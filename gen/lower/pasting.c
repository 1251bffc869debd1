/* Calls leave variables and statements that nobody wrote. Where they hold little, this makes values
 * of them again, so that `f(i + 1)` is what its body would be in its place. A `for` that only adds
 * up becomes the `sum` that it is, in the same way. */
#include "ir/walks.h"
#include "lower/lifetimes.h"
#include "lower/outcomes.h"
#include "lower/passes.h"
#include "lower/rewriting.h"

enum { SMALL_ARGUMENT = 12, SMALL_RESULT = 4 };

typedef struct Paster {
    Arena *arena;
    Replacements pasted;
    /* These go by the variable's number. */
    Declaration *declarations;
    Lifetime *lifetimes;
    bool *has_changed;
    int position;
} Paster;

static const Value *with_pasted(void *context, const Value *value)
{
    const Paster *const paster = context;
    const Value *const pasted = replacement_for(&paster->pasted, value);
    if (pasted)
        return with_traits_of(paster->arena, pasted, value);
    return is_named_value(value) && paster->has_changed[value->variable->number]
               ? use_instead(paster->arena, value->variable, value)
               : value;
}

static bool is_worth_pasting(const Paster *paster, const Variable *variable)
{
    const Lifetime *const lifetime = &paster->lifetimes[variable->number];
    const Value *const value = variable->value;
    int most_nodes = variable->origin == ORIGIN_RESULT ? SMALL_RESULT : SMALL_ARGUMENT;
    switch (variable->origin) {
    case ORIGIN_STATEMENT:
        return false;
    case ORIGIN_ARM: /* or it would run where the arm is not taken */
        return true;
    case ORIGIN_TOTAL: /* whose own step was one of its uses */
        return lifetime->uses == 2;
    default:
        if (value->kind == VALUE_READ && value->access->array->is_computed)
            most_nodes = SMALL_ARGUMENT;
        return has_few_nodes(value, most_nodes) ||
               (variable->origin == ORIGIN_RESULT && lifetime->is_only_copied);
    }
}

static void declare(Paster *paster, Block *into, Statement let, int depth)
{
    Variable *const variable = let.variable;
    if (variable->role != ROLE_STATE) {
        paster->has_changed[variable->number] = variable->value != let.value;
        variable->value = let.value;
    }
    if (variable->role != ROLE_STATE && is_worth_pasting(paster, variable) &&
        holds_to_the_end(paster->lifetimes, variable, let.value, paster->position))
        paster->pasted.values[variable->number] = let.value;
    else
        paster->declarations[variable->number] =
            (Declaration){add_statement(paster->arena, into, let), depth};
}

/* Its declaration as a state is among the latest. */
static void replace_state(Paster *paster, Block *into, const Stmt *source, const Outcome *outcome)
{
    const Declaration old = paster->declarations[outcome->state->number];
    int at = into->count - 1;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): so the block is not empty
    while (into->items[at] != old.let)
        at--;
    memmove((void *)(into->items + at), (void *)(into->items + at + 1),
            (size_t)(--into->count - at) * sizeof(void *));
    outcome->state->role = ROLE_LOCAL;
    outcome->state->value = NULL;
    declare(paster, into,
            (Statement){STATEMENT_LET, .source = source, .value = outcome->value,
                        .variable = outcome->state},
            old.depth);
}

static bool can_move_arms(const Paster *paster, Outcomes outcomes)
{
    FOR_EACH (Outcome, outcome, outcomes) {
        if (outcome->state->origin == ORIGIN_ARM &&
            !holds_to_the_end(paster->lifetimes, outcome->state, outcome->value, paster->position))
            return false;
    }
    return true;
}

static Block pasted_block(Paster *paster, Block block, int depth)
{
    Block result = {0};
    FOR_EACH (Statement, statement, block) {
        paster->position++;
        Statement own = rewritten_head(&(Rewriting){paster->arena, with_pasted, paster}, statement);
        own.body = pasted_block(paster, statement->body, depth + 1);
        own.otherwise = pasted_block(paster, statement->otherwise, depth + 1);
        Outcomes outcomes;
        if (own.kind == STATEMENT_LET) {
            declare(paster, &result, own, depth);
        } else if (find_outcomes(paster->arena, &own, depth, paster->declarations, &outcomes) &&
                   can_move_arms(paster, outcomes)) {
            FOR_EACH (Outcome, outcome, outcomes)
                replace_state(paster, &result, own.source, outcome);
        } else {
            if (own.kind == STATEMENT_LOOP)
                own.variable->loop->start = NULL;
            add_statement(paster->arena, &result, own);
        }
    }
    return result;
}

void paste_small_values(Program *program)
{
    const int count = program->variables.count;
    Paster paster = {program->arena, no_replacements(program),
                     NEW_ARRAY(program->arena, Declaration, count), find_lifetimes(program),
                     .has_changed = NEW_ARRAY(program->arena, bool, count)};
    program->body = needed_part(program, pasted_block(&paster, program->body, 0), NULL, NULL, NULL);
}
