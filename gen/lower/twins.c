#include "lower/twins.h"

#include "ir/needs.h"
#include "ir/walks.h"

Twins no_twins(Program *program, const char *suffix)
{
    return (Twins){program, suffix,
                   .is_wanted = NEW_ARRAY(program->arena, bool, program->variables.count),
                   .of = NEW_ARRAY(program->arena, Variable *, program->variables.count)};
}

/* It comes first, since an assignment may change what both read. */
static void add_twin(Twins *twins, Block *block, const Statement *setter)
{
    Arena *const arena = twins->program->arena;
    const Variable *const first = setter->variable;
    const Value *const value = twins->form_of(twins, setter->value);
    const bool is_state = first->role == ROLE_STATE;
    if (setter->kind == STATEMENT_LET)
        twins->of[first->number] = add_variable(
            twins->program,
            (Variable){is_state ? ROLE_STATE : ROLE_LOCAL,
                       format(arena, "%s%s", first->name, twins->suffix), first->channel,
                       .type = value->type, .value = is_state ? NULL : value});
    add_statement(arena, block,
                  (Statement){setter->kind, .source = setter->source, .value = value,
                              .variable = twins->of[first->number]});
}

static Block with_twins(Twins *twins, Block block)
{
    Block result = {0};
    FOR_EACH (Statement, statement, block) {
        const bool sets = statement->kind == STATEMENT_LET || statement->kind == STATEMENT_ASSIGN;
        if (sets && twins->is_wanted[statement->variable->number])
            add_twin(twins, &result, statement);
        statement->body = with_twins(twins, statement->body);
        statement->otherwise = with_twins(twins, statement->otherwise);
        twins->add(twins, &result, statement);
    }
    return result;
}

void add_twins(Twins *twins)
{
    Program *const program = twins->program;
    program->body = needed_part(program, with_twins(twins, program->body), NULL, NULL, NULL);
    refresh_named_values(program);
}
