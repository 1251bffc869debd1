#include "lower/calls.h"

#include "lower/passes.h"

typedef struct Inlined {
    const Call *call;
    const Block *home;
    int depth;
    struct Inlined *earlier;
} Inlined;

static const Value *argument_for_axis(Copier *copier, const Value *value)
{
    if (value->kind != VALUE_AXIS || !value->variable)
        return NULL;
    Variable *const parameter = copier->copies.values[value->variable->number]->variable;
    return parameter->value->kind == VALUE_AXIS
               ? parameter->value
               : use_instead(copier->program->arena, parameter, value);
}

static void forget_closed_blocks(Inliner *inliner, const Block *current)
{
    for (const Inlined *last; (last = inliner->latest); inliner->latest = last->earlier) {
        if (last->depth < inliner->depth ||
            (last->depth == inliner->depth && last->home == current))
            return;
        inliner->is_in_scope[last->call->number] = false;
    }
}

static void inline_call(Inliner *inliner, Block *into, const Statement *statement)
{
    Copier *const copier = &inliner->copier;
    Inlined *const inlined = NEW(copier->program->arena, Inlined);
    *inlined = (Inlined){statement->call, into, inliner->depth, inliner->latest};
    inliner->latest = inlined;
    inliner->is_in_scope[statement->call->number] = true;
    if (inliner->replace && inliner->replace(inliner, into, statement))
        return;
    copy_block(copier, into, statement->body);
    const int round = copier->round;
    copier->round = ++copier->rounds;
    copy_block(copier, into, statement->call->body);
    copier->round = round;
}

static bool inline_statement(Copier *copier, Block *into, const Statement *statement)
{
    Inliner *const inliner = (Inliner *)copier;
    forget_closed_blocks(inliner, into);
    if (statement->kind != STATEMENT_CALL) {
        inliner->depth++;
        copy_statement_as_it_is(copier, into, statement);
        inliner->depth--;
    } else if (!inliner->is_in_scope[statement->call->number]) {
        inline_call(inliner, into, statement);
    }
    return true;
}

Inliner new_inliner(Program *program, const Program *from)
{
    Inliner inliner = {new_copier(program, from),
                       .is_in_scope = NEW_ARRAY(program->arena, bool, from->calls)};
    inliner.copier.own_value = argument_for_axis;
    inliner.copier.own_statement = inline_statement;
    return inliner;
}

void inline_calls(Program *program)
{
    if (!program->calls)
        return;
    const Block body = program->body;
    Inliner inliner = new_inliner(program, program);
    forget_statements(program);
    copy_block(&inliner.copier, &program->body, body);
}
