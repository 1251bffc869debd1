#include "schedule/masks.h"

#include "ir/walks.h"
#include "schedule/halos.h"

typedef struct PlannedLoop {
    const StagePlan *plan;
    const Variable *counter;
} PlannedLoop;

static bool moves_in_tile(const void *context, const Value *read)
{
    const PlannedLoop *const loop = context;
    if (read->kind != VALUE_READ || !tile_for(loop->plan->program->arena, loop->plan, read))
        return false;
    FOR_EACH_DIMENSION (d) {
        const Sum offset = read->access->indices[d].offset;
        for (int k = 0; k < offset.count; k++)
            if (is_counter(offset.terms[k].value) &&
                offset.terms[k].value->variable == loop->counter)
                return true;
    }
    return false;
}

static bool is_window(const StagePlan *plan, const Statement *statement)
{
    return statement->kind == STATEMENT_LOOP &&
           any_in_block(statement->body, moves_in_tile, &(PlannedLoop){plan, statement->variable});
}

bool may_run_in_vain(const StagePlan *plan, Block block)
{
    FOR_EACH (Statement, statement, block) {
        if (statement->kind == STATEMENT_WHILE ||
            (statement->kind == STATEMENT_LOOP && !constant_trips(statement) &&
             !is_window(plan, statement)) ||
            !may_run_in_vain(plan, statement->body) || !may_run_in_vain(plan, statement->otherwise))
            return false;
    }
    return true;
}

/* `is_own` marks the variables that the arm has declared so far. */
static bool assigns_only_its_own(Block block, bool *is_own)
{
    FOR_EACH (Statement, statement, block) {
        if (statement->kind == STATEMENT_LET)
            is_own[statement->variable->number] = true;
        if ((statement->kind == STATEMENT_ASSIGN && !is_own[statement->variable->number]) ||
            !assigns_only_its_own(statement->body, is_own) ||
            !assigns_only_its_own(statement->otherwise, is_own))
            return false;
    }
    return true;
}

static Block with_windows_hoisted(const StagePlan *plan, Block block);

/* Adds to `before` the arm's statements up to its last window, and returns the others. */
static Block hoist(const StagePlan *plan, Block *before, Block arm)
{
    Arena *const arena = plan->program->arena;
    arm = with_windows_hoisted(plan, arm);
    int hoisted = arm.count;
    while (hoisted > 0 && !is_window(plan, arm.items[hoisted - 1]))
        hoisted--;
    const Block part = {arm.items, hoisted};
    if (!hoisted || !may_run_in_vain(plan, part) ||
        !assigns_only_its_own(part, NEW_ARRAY(arena, bool, plan->program->variables.count)))
        return arm;
    FOR_EACH (Statement, statement, part)
        PUSH(arena, *before, statement);
    return (Block){arm.items + hoisted, arm.count - hoisted};
}

static Block with_windows_hoisted(const StagePlan *plan, Block block)
{
    Arena *const arena = plan->program->arena;
    Block result = {0};
    FOR_EACH (Statement, statement, block) {
        if (statement->kind != STATEMENT_IF ||
            !depends_on_position_alone(arena, statement->value)) {
            PUSH(arena, result, statement);
            continue;
        }
        Statement mask = *statement;
        mask.body = hoist(plan, &result, mask.body);
        mask.otherwise = hoist(plan, &result, mask.otherwise);
        add_statement(arena, &result, mask);
    }
    return result;
}

void hoist_out_of_masks(StagePlan *plan) { plan->body = with_windows_hoisted(plan, plan->body); }
