#include "ir/program.h"

Variable *add_variable(Program *program, Variable model)
{
    Variable *const variable = NEW(program->arena, Variable);
    *variable = model;
    variable->number = program->variables.count;
    PUSH(program->arena, program->variables, variable);
    return variable;
}

Statement *add_statement(Arena *arena, Block *block, Statement model)
{
    Statement *const statement = NEW(arena, Statement);
    *statement = model;
    PUSH(arena, *block, statement);
    return statement;
}

void walk_value(const Value *value, Visitor *visit, void *context)
{
    if (!value || !visit(context, value))
        return;
    FOR_EACH_OPERAND (operand, value)
        walk_value(operand, visit, context);
}

void walk_statement(const Statement *statement, Visitor *visit, void *context)
{
    walk_value(statement->value, visit, context);
    walk_value(statement->last, visit, context);
    if (statement->kind == STATEMENT_STORE && scatters(statement->target)) {
        FOR_EACH_DIMENSION (d)
            walk_value(statement->target->indices[d], visit, context);
    }
    walk_block(statement->body, visit, context);
    walk_block(statement->otherwise, visit, context);
}

void walk_block(Block block, Visitor *visit, void *context)
{
    FOR_EACH (Statement, statement, block)
        walk_statement(statement, visit, context);
}

typedef struct Liveness {
    bool *is_needed; /* by the variable's number */
    Visitor *visit;
    void *context;
} Liveness;

static bool note_use(void *context, const Value *value)
{
    const Liveness *const liveness = context;
    if (value->kind == VALUE_VARIABLE)
        liveness->is_needed[value->variable->number] = true;
    return !liveness->visit || liveness->visit(liveness->context, value);
}

static bool is_dead(const Liveness *liveness, const Statement *statement)
{
    return statement->kind == STATEMENT_LET && statement->variable->role != ROLE_STATE &&
           !liveness->is_needed[statement->variable->number];
}

Block without_dead_locals(const Program *program, Block block, Visitor *visit, void *context)
{
    Liveness liveness = {arena_alloc(program->arena, (size_t)program->variables.count + 1), visit,
                         context};
    /* Backwards, since a local reads only earlier ones: a long chain needs no deep recursion. */
    for (int k = block.count - 1; k >= 0; k--)
        if (!is_dead(&liveness, block.items[k]))
            walk_statement(block.items[k], note_use, &liveness);
    Block alive = {0};
    FOR_EACH (Statement, statement, block) {
        if (!is_dead(&liveness, statement))
            PUSH(program->arena, alive, statement);
    }
    return alive;
}
