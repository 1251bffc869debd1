/* A value that is stored and never read again needs no variable, so its store moves up to where it
 * is computed. A store that scatters stays at the end, since it reaches memory at once, where
 * later statements may still read. */
#include "lower/passes.h"

static bool count_use(void *uses, const Value *value)
{
    if (value->kind == VALUE_VARIABLE)
        ((int *)uses)[value->variable->number]++;
    return true;
}

void inline_stores(Program *program)
{
    int *const uses = NEW_ARRAY(program->arena, int, program->variables.count);
    Statement **const lets = NEW_ARRAY(program->arena, Statement *, program->variables.count);
    walk_block(program->body, count_use, uses);
    Block body = {0};
    FOR_EACH (Statement, statement, program->body) {
        const Value *const value = statement->value;
        if (statement->kind == STATEMENT_LET)
            lets[statement->variable->number] = statement;
        if (statement->kind == STATEMENT_STORE && !scatters(statement->target) &&
            is_named_value(value) && uses[value->variable->number] == 1) {
            Statement *const let = lets[value->variable->number];
            statement->value = let->value;
            *let = *statement;
        } else {
            PUSH(program->arena, body, statement);
        }
    }
    program->body = body;
}
