/* Turns loops, which are values until now, into statements that come before their use.
 *
 * A loop that is not unrolled can take any time, so one in an arm of ?:, && or || runs only if
 * that arm is taken. */
#include "lower/loops.h"
#include "ir/walks.h"
#include "lower/passes.h"

typedef struct Expander {
    Program *program;
    const Stmt *source;
} Expander;

static const Value *expanded(Expander *expander, Block *block, const Value *value);

static Statement *add(Expander *expander, Block *block, StatementKind kind, Variable *variable,
                      const Value *value)
{
    return add_statement(
        expander->program->arena, block,
        (Statement){kind, .source = expander->source, .value = value, .variable = variable});
}

/* Declares a variable that is `first` now, and will be `result`. */
static const Value *add_state(Expander *expander, Block *block, const char *name,
                              const Value *first, const Value *result)
{
    Variable *const state = add_variable(
        expander->program, (Variable){ROLE_STATE, name, -1, .type = result->type, .value = result});
    add(expander, block, STATEMENT_LET, state, first);
    return make_use(expander->program->arena, state);
}

static const Value *expand_fold(Expander *expander, Block *block, const Value *folded)
{
    Arena *const arena = expander->program->arena;
    const Loop *const loop = folded->loop;
    const Value *const first = expanded(expander, block, folded->operands[LOOP_FIRST]);
    const Value *const last = expanded(expander, block, folded->operands[LOOP_LAST]);
    const Value *const total = add_state(expander, block, name_of_total(arena, loop),
                                         make_conversion(arena, loop->start, folded->type), folded);
    Statement *const statement = add(expander, block, STATEMENT_LOOP, loop->counter, first);
    statement->last = last;
    const Value *const term = expanded(expander, &statement->body, folded->operands[LOOP_TERM]);
    add(expander, &statement->body, STATEMENT_ASSIGN, total->variable,
        make_fold_step(arena, folded, total, term));
    return total;
}

const Value *expand_loop(Program *program, Block *block, const Stmt *source, const Value *folded)
{
    return expand_fold(&(Expander){program, source}, block, folded);
}

static bool is_rolled_loop(const void *context, const Value *value)
{
    (void)context;
    return value->kind == VALUE_LOOP && !value->loop->is_unrolled;
}

static bool has_loop_in_arm(const Value *value)
{
    return is_choice(value) && (any_in_value(value->operands[1], is_rolled_loop, NULL) ||
                                any_in_value(value->operands[2], is_rolled_loop, NULL));
}

static const Value *expand_choice(Expander *expander, Block *block, const Value *choice)
{
    Arena *const arena = expander->program->arena;
    const Value *arms[] = {choice->operands[1], choice->operands[2]};
    if (choice->kind == VALUE_OPERATOR) {
        const bool is_or = choice->op->id == OP_OR;
        arms[is_or] = choice->operands[1];
        arms[!is_or] = make_integer(arena, choice->type, is_or);
    }
    const Value *const condition = expanded(expander, block, choice->operands[0]);
    const Value *const chosen =
        add_state(expander, block, "chosen", make_zero(arena, choice->type), choice);
    Statement *const statement = add(expander, block, STATEMENT_IF, NULL, condition);
    for (int k = 0; k < COUNT_OF(arms); k++) {
        Block *const arm = k == 0 ? &statement->body : &statement->otherwise;
        const Value *const value = expanded(expander, arm, arms[k]);
        add(expander, arm, STATEMENT_ASSIGN, chosen->variable, value);
    }
    return chosen;
}

static const Value *expanded(Expander *expander, Block *block, const Value *value)
{
    if (value->kind == VALUE_LOOP)
        return expand_fold(expander, block, value);
    if (has_loop_in_arm(value))
        return expand_choice(expander, block, value);
    const Value *operands[MOST_OPERANDS] = {0};
    for (int k = 0; k < MOST_OPERANDS && value->operands[k]; k++)
        operands[k] = expanded(expander, block, value->operands[k]);
    return with_operands(expander->program->arena, value, operands);
}

Block with_loops_expanded(Program *program, Block block)
{
    Block result = {0};
    FOR_EACH (Statement, statement, block) {
        Expander expander = {program, statement->source};
        Statement own = *statement;
        own.value = own.value ? expanded(&expander, &result, own.value) : NULL;
        own.last = own.last ? expanded(&expander, &result, own.last) : NULL;
        own.body = with_loops_expanded(program, own.body);
        own.otherwise = with_loops_expanded(program, own.otherwise);
        add_statement(program->arena, &result, own);
    }
    return result;
}

void expand_loops(Program *program)
{
    FOR_EACH (Stage, stage, program->stages)
        stage->body = with_loops_expanded(program, stage->body);
}
