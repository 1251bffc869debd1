/* A value that is stored and never read again needs no variable, so its store moves up to where it
 * is computed. A store that scatters stays at the end, since it reaches memory at once, where
 * later statements may still read. */
#include "lower/lifetimes.h"
#include "lower/passes.h"

void store_early(Program *program)
{
    const Lifetime *const lifetimes = find_lifetimes(program);
    Statement **const lets = NEW_ARRAY(program->arena, Statement *, program->variables.count);
    Block body = {0};
    FOR_EACH (Statement, statement, program->body) {
        const Value *const value = statement->value;
        if (statement->kind == STATEMENT_LET)
            lets[statement->variable->number] = statement;
        if (statement->kind == STATEMENT_STORE && !scatters(statement->target) &&
            is_named_value(value) && lifetimes[value->variable->number].uses == 1) {
            Statement *const let = lets[value->variable->number];
            statement->value = let->value;
            *let = *statement;
        } else {
            PUSH(program->arena, body, statement);
        }
    }
    program->body = body;
}
