#include "lower/rewriting.h"

#include "ir/ranges.h"

const Value *remade(Arena *arena, const Value *value, const Value *const *operands)
{
    if (memcmp(operands, value->operands, sizeof value->operands) == 0)
        return value;
    Value *const fresh = with_other_operands(arena, value, operands);
    if (value->kind == VALUE_READ)
        fresh->access = memcpy(NEW(arena, Access), value->access, sizeof(Access));
    refresh_range(fresh);
    return fresh;
}

const Value *rewritten(const Rewriting *rewriting, const Value *value)
{
    if (!value)
        return NULL;
    const Value *operands[MOST_OPERANDS];
    for (int k = 0; k < MOST_OPERANDS; k++)
        operands[k] = rewritten(rewriting, value->operands[k]);
    return rewriting->rule(rewriting->context, remade(rewriting->arena, value, operands));
}

Statement rewritten_head(const Rewriting *rewriting, const Statement *statement)
{
    Statement head = *statement;
    head.value = rewritten(rewriting, head.value);
    head.last = rewritten(rewriting, head.last);
    head.plane = rewritten(rewriting, head.plane);
    head.body = head.otherwise = (Block){0};
    return head;
}

const Value *use_instead(Arena *arena, Variable *variable, const Value *use)
{
    Value *const other = make_use(arena, variable);
    other->range = common_range(other->range, use->range);
    other->traits = use->traits;
    return other;
}

Replacements no_replacements(const Program *program)
{
    const int count = program->variables.count;
    return (Replacements){count, NEW_ARRAY(program->arena, const Value *, count)};
}

const Value *replacement_for(const Replacements *replacements, const Value *value)
{
    return value->kind == VALUE_VARIABLE && value->variable->number < replacements->count
               ? replacements->values[value->variable->number]
               : NULL;
}
