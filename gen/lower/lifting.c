/* Lifts each loop along a domain's axes out of the statement that uses it. Its term is fed to a
 * reduction in the outermost block, which gets a stage, and the statement uses that one's result.
 *
 * A reduction always runs, even where it stands in an arm or in a loop's body. What its term needs
 * of the statements there is computed once more. */
#include "lower/lifting.h"
#include "ir/walks.h"
#include "lower/copying.h"
#include "lower/passes.h"

typedef struct OpenBlock {
    Block statements;
    struct OpenBlock *outer;
} OpenBlock;

typedef struct Lifter {
    Program *program;
    OpenBlock top, *open;
    const Stmt *source;
    const Loop *loops[MOST_REDUCTIONS]; /* by the reduction's number */
} Lifter;

static void list_inner(Arena *arena, const OpenBlock *block, Block *statements)
{
    if (!block->outer)
        return;
    list_inner(arena, block->outer, statements);
    FOR_EACH (Statement, statement, block->statements)
        PUSH(arena, *statements, statement);
}

static void add_feed(Lifter *lifter, Statement feed)
{
    Program *const program = lifter->program;
    Block inner = {0};
    list_inner(program->arena, lifter->open, &inner);
    if (!inner.count) {
        add_statement(program->arena, &lifter->top.statements, feed);
        return;
    }
    inner = without_indexed_stores(program->arena, inner);
    add_statement(program->arena, &inner, feed);
    Copier copier = new_copier(program, program);
    copy_block(&copier, &lifter->top.statements, needed_part(program, inner, NULL, NULL, NULL));
}

static const Reduction *reduction_for(Lifter *lifter, const Value *folded)
{
    Program *const program = lifter->program;
    FOR_EACH (Reduction, known, program->reductions) {
        if (lifter->loops[known->number] == folded->loop)
            return known;
    }
    Reduction *const reduction =
        memcpy(NEW(program->arena, Reduction), folded->loop->along, sizeof *reduction);
    reduction->number = program->reductions.count;
    lifter->loops[reduction->number] = folded->loop;
    PUSH(program->arena, program->reductions, reduction);
    add_feed(lifter, (Statement){STATEMENT_FEED, .source = lifter->source,
                                 .value = folded->operands[LOOP_TERM], .reduction = reduction});
    return reduction;
}

static const Value *lifted(void *context, const Value *value)
{
    Lifter *const lifter = context;
    Arena *const arena = lifter->program->arena;
    if (is_named_value(value) && value->variable->origin == ORIGIN_RESULT &&
        value->variable->value->kind == VALUE_RESULT)
        return with_traits_of(arena, value->variable->value, value);
    if (!runs_along_domain(value))
        return value;
    Value *const result = make_result(arena, reduction_for(lifter, value));
    result->range = value->range;
    result->traits = value->traits;
    return result;
}

static void lift_from(Lifter *lifter, Block block, OpenBlock *into)
{
    Arena *const arena = lifter->program->arena;
    FOR_EACH (Statement, statement, block) {
        lifter->open = into;
        lifter->source = statement->source;
        Statement own = rewritten_head(&(Rewriting){arena, lifted, lifter}, statement);
        if (own.kind == STATEMENT_LET && own.variable->role != ROLE_STATE)
            own.variable->value = own.value;
        if (own.kind == STATEMENT_LET && own.variable->origin == ORIGIN_RESULT &&
            own.variable->role != ROLE_STATE && own.value->kind == VALUE_RESULT)
            continue;
        OpenBlock arms[] = {{.outer = into}, {.outer = into}};
        lift_from(lifter, statement->body, &arms[0]);
        lift_from(lifter, statement->otherwise, &arms[1]);
        own.body = arms[0].statements;
        own.otherwise = arms[1].statements;
        add_statement(arena, &into->statements, own);
    }
}

static bool is_to_lift(const void *context, const Value *value)
{
    (void)context;
    return runs_along_domain(value);
}

void renumber_reductions(Program *program)
{
    program->reductions.count = 0;
    FOR_EACH (Statement, feed, program->body) {
        if (feed->kind != STATEMENT_FEED)
            continue;
        Reduction *const reduction = (Reduction *)feed->reduction;
        reduction->number = program->reductions.count;
        program->reductions.items[program->reductions.count++] = reduction;
    }
}

void lift_reductions(Program *program)
{
    if (!any_in_block(program->body, is_to_lift, NULL))
        return;
    Lifter lifter = {.program = program};
    lift_from(&lifter, program->body, &lifter.top);
    program->body = lifter.top.statements;
    renumber_reductions(program);
    refresh_named_values(program);
}
