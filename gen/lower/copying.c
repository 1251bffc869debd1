#include "lower/copying.h"

#include "ir/ranges.h"

Copier new_copier(Program *program, const Program *from)
{
    return (Copier){program, .copies = no_replacements(from), .round = 1, .rounds = 1,
                    .round_of_counter = NEW_ARRAY(program->arena, int, from->variables.count)};
}

static Variable *copy_variable(Copier *copier, const Variable *variable)
{
    Variable *const copy = add_variable(copier->program, *variable);
    memset(copy->forms, 0, sizeof copy->forms);
    Value *const use = NEW(copier->program->arena, Value);
    *use = (Value){VALUE_VARIABLE, .variable = copy};
    copier->copies.values[variable->number] = use;
    return copy;
}

static Variable *latest_copy(const Copier *copier, Variable *variable)
{
    const Value *const use = copier->copies.values[variable->number];
    return use ? use->variable : variable;
}

static Loop *copy_loop(Copier *copier, const Loop *loop, const Value *first, const Value *last)
{
    Loop *const copy = memcpy(NEW(copier->program->arena, Loop), loop, sizeof *loop);
    copy->counter = copy_variable(copier, loop->counter);
    copy->counter->loop = copy;
    copy->depth = copier->loop_depth + 1;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a loop with a counter has both bounds
    copy->range = common_range(loop->range, hull_of_ranges(first->range, last->range));
    return copy;
}

static const Value *copied_fold(Copier *copier, const Value *folded)
{
    const Value *operands[] = {[LOOP_FIRST] = copied(copier, folded->operands[LOOP_FIRST]),
                               [LOOP_LAST] = copied(copier, folded->operands[LOOP_LAST])};
    Variable *const counter = folded->loop->counter;
    Value own = *folded;
    const Value *const latest = copier->copies.values[counter->number];
    own.loop =
        copier->round_of_counter[counter->number] == copier->round && latest->kind != VALUE_CONSTANT
            ? latest_copy(copier, counter)->loop
            : copy_loop(copier, folded->loop, operands[LOOP_FIRST], operands[LOOP_LAST]);
    copier->round_of_counter[counter->number] = copier->round;
    copier->loop_depth++;
    operands[LOOP_TERM] = copied(copier, folded->operands[LOOP_TERM]);
    copier->loop_depth--;
    return with_other_operands(copier->program->arena, &own, operands);
}

static const Value *copied_as_it_is(Copier *copier, const Value *value)
{
    Arena *const arena = copier->program->arena;
    if (value->kind == VALUE_LOOP && value->loop->counter)
        return copied_fold(copier, value);
    const Value *const copy = replacement_for(&copier->copies, value);
    if (copy)
        return copy->kind == VALUE_CONSTANT ? copy : use_instead(arena, copy->variable, value);
    if (is_state(value))
        return copy_value(arena, value); /* or it would pass for the same as in another copy */
    const Value *operands[MOST_OPERANDS];
    for (int k = 0; k < MOST_OPERANDS; k++)
        operands[k] = copied(copier, value->operands[k]);
    const Value *const own = remade(arena, value, operands);
    if (own != value || value->kind != VALUE_READ)
        return own;
    Value *const read = copy_value(arena, value); /* later passes write to its access */
    read->access = memcpy(NEW(arena, Access), value->access, sizeof(Access));
    return read;
}

const Value *copied(Copier *copier, const Value *value)
{
    const Value *const own = value && copier->own_value ? copier->own_value(copier, value) : NULL;
    return own || !value ? own : copied_as_it_is(copier, value);
}

void declare_copy(Copier *copier, Block *into, const Statement *let, const Value *value)
{
    Statement *const own = add_statement(copier->program->arena, into, *let);
    own->value = value;
    own->variable = copy_variable(copier, let->variable);
    if (own->variable->role != ROLE_STATE)
        own->variable->value = value;
}

void copy_statement_as_it_is(Copier *copier, Block *into, const Statement *statement)
{
    Statement own = *statement;
    own.value = copied(copier, own.value);
    own.last = copied(copier, own.last);
    own.plane = copied(copier, own.plane);
    switch (own.kind) {
    case STATEMENT_LET:
        declare_copy(copier, into, statement, own.value);
        return;
    case STATEMENT_LOOP:
        own.variable = copy_loop(copier, own.variable->loop, own.value, own.last)->counter;
        break;
    case STATEMENT_WHILE:
    case STATEMENT_SCOPE:
        own.variable = copy_variable(copier, own.variable);
        break;
    default:
        if (own.kind == STATEMENT_ASSIGN || is_jump(&own))
            own.variable = latest_copy(copier, own.variable);
    }
    own.body = own.otherwise = (Block){0};
    copier->loop_depth += own.kind == STATEMENT_LOOP;
    copy_block(copier, &own.body, statement->body);
    copier->loop_depth -= own.kind == STATEMENT_LOOP;
    copy_block(copier, &own.otherwise, statement->otherwise);
    add_statement(copier->program->arena, into, own);
}

void copy_block(Copier *copier, Block *into, Block block)
{
    FOR_EACH (Statement, statement, block) {
        if (!copier->own_statement || !copier->own_statement(copier, into, statement))
            copy_statement_as_it_is(copier, into, statement);
    }
}
