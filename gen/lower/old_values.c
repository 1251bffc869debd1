/* A store in a branch makes a state that starts as the element's old value, since that goes back
 * where no store is reached. Reading it costs a pass over the array, which this avoids where every
 * path stores, and where the branch only masks a stencil's edge. */
#include "ir/routine.h"
#include "ir/walks.h"
#include "lower/passes.h"

static bool reads_neighbour(const void *context, const Value *value)
{
    (void)context;
    for (Dimension d = ROWS; value->kind == VALUE_READ && d < RANK; d++) {
        const Index *const index = &value->access->indices[d];
        if (follows_axis(index, d) && !is_bare_axis(index))
            return true;
    }
    return false;
}

static bool always_assigns(Block block, const Variable *state)
{
    FOR_EACH (Statement, statement, block) {
        if (statement->kind == STATEMENT_ASSIGN
                ? statement->variable == state
                : statement->kind == STATEMENT_IF && always_assigns(statement->body, state) &&
                      always_assigns(statement->otherwise, state))
            return true;
    }
    return false;
}

static const Value *as_rare(Arena *arena, const Value *read)
{
    Value *const rare = copy_value(arena, read);
    if (read->kind != VALUE_READ) {
        rare->operands[0] = as_rare(arena, read->operands[0]);
        return rare;
    }
    rare->access = memcpy(NEW(arena, Access), read->access, sizeof(Access));
    rare->access->is_rare = true;
    return rare;
}

static void spare_read(Arena *arena, Statement *let, Statement *branch)
{
    const bool in_body = always_assigns(branch->body, let->variable);
    const bool in_otherwise = always_assigns(branch->otherwise, let->variable);
    if (uses_variable((Block){&branch, 1}, let->variable) || (!in_body && !in_otherwise))
        return;
    if (!in_body || !in_otherwise) {
        if (!any_in_statement(branch, reads_neighbour, NULL) ||
            !depends_on_position_alone(arena, branch->value))
            return;
        Block *const arm = in_body ? &branch->otherwise : &branch->body;
        const Block rest = *arm;
        *arm = (Block){0};
        add_statement(arena, arm,
                      (Statement){STATEMENT_ASSIGN, .value = as_rare(arena, let->value),
                                  .variable = let->variable});
        FOR_EACH (Statement, statement, rest)
            PUSH(arena, *arm, statement);
    }
    let->value = make_zero(arena, let->variable->type);
}

static bool declares_old_value(const Program *program, const Statement *let)
{
    if (let->kind != STATEMENT_LET || let->variable->role != ROLE_STATE)
        return false;
    const Value *const read =
        let->value->kind == VALUE_CONVERT ? let->value->operands[0] : let->value;
    FOR_EACH (const Target, target, program->targets) {
        if (read->kind == VALUE_READ &&
            declared_array(read->access->array) == target->access->array &&
            is_own_element(read->access, target->domain))
            return true;
    }
    return false;
}

void spare_old_values(Program *program)
{
    const Block body = program->body;
    for (int k = 0; k < body.count; k++) {
        if (!declares_old_value(program, body.items[k]))
            continue;
        int next = k + 1;
        while (next < body.count && body.items[next]->kind == STATEMENT_LET)
            next++;
        if (next < body.count && body.items[next]->kind == STATEMENT_IF)
            spare_read(program->arena, body.items[k], body.items[next]);
    }
}
