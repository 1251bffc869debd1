/* A state changes only within one branch or loop. Where that has gone, since it was written out or
 * its condition was constant, each assignment becomes a variable of its own. */
#include "lower/passes.h"
#include "lower/rewriting.h"

typedef struct Straightener {
    Program *program;
    const Block **homes; /* by the number of a state that its own block assigns */
    Replacements latest;
} Straightener;

static const Value *latest_for(void *context, const Value *value)
{
    const Straightener *const straightener = context;
    const Value *const latest = replacement_for(&straightener->latest, value);
    return latest ? use_instead(straightener->program->arena, latest->variable, value) : value;
}

static void declare(Straightener *straightener, Block *into, const Variable *state, Role role,
                    Statement let)
{
    Program *const program = straightener->program;
    let.kind = STATEMENT_LET;
    let.variable =
        add_variable(program, (Variable){role, state->name, state->channel, .type = state->type,
                                         .value = role == ROLE_STATE ? NULL : let.value});
    straightener->latest.values[state->number] = make_use(program->arena, let.variable);
    add_statement(program->arena, into, let);
}

/* Makes states again of those of `home` that the block assigns. */
static void start_changes(Straightener *straightener, Block *into, const Block *home, Block block)
{
    FOR_EACH (Statement, statement, block) {
        const Variable *const state = statement->variable;
        if (statement->kind == STATEMENT_ASSIGN && straightener->homes[state->number] == home) {
            const Value *const latest = straightener->latest.values[state->number];
            if (!is_state(latest))
                declare(straightener, into, state, ROLE_STATE, (Statement){.value = latest});
        }
        start_changes(straightener, into, home, statement->body);
        start_changes(straightener, into, home, statement->otherwise);
    }
}

static bool find_homes(Straightener *straightener, const Block *block, const Block **declared_in)
{
    bool has_any = false;
    FOR_EACH (Statement, statement, *block) {
        if (statement->kind == STATEMENT_LET)
            declared_in[statement->variable->number] = block;
        if (statement->kind == STATEMENT_ASSIGN &&
            declared_in[statement->variable->number] == block) {
            straightener->homes[statement->variable->number] = block;
            has_any = true;
        }
        has_any |= find_homes(straightener, &statement->body, declared_in);
        has_any |= find_homes(straightener, &statement->otherwise, declared_in);
    }
    return has_any;
}

static Block straightened(Straightener *straightener, const Block *block)
{
    Arena *const arena = straightener->program->arena;
    Block result = {0};
    FOR_EACH (Statement, statement, *block) {
        start_changes(straightener, &result, block, statement->body);
        start_changes(straightener, &result, block, statement->otherwise);
        Statement own = rewritten_head(&(Rewriting){arena, latest_for, straightener}, statement);
        const Block *const home =
            own.kind <= STATEMENT_ASSIGN ? straightener->homes[own.variable->number] : NULL;
        if (home == block) {
            declare(straightener, &result, own.variable, ROLE_LOCAL, own);
            continue;
        }
        if (home)
            own.variable = straightener->latest.values[own.variable->number]->variable;
        own.body = straightened(straightener, &statement->body);
        own.otherwise = straightened(straightener, &statement->otherwise);
        add_statement(arena, &result, own);
    }
    return result;
}

void straighten_states(Program *program)
{
    const int count = program->variables.count;
    Straightener straightener = {program, NEW_ARRAY(program->arena, const Block *, count),
                                 no_replacements(program)};
    if (!find_homes(&straightener, &program->body, NEW_ARRAY(program->arena, const Block *, count)))
        return;
    program->body = straightened(&straightener, &program->body);
    fold_constants(program); /* of which more show now */
}
