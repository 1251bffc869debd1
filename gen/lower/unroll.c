/* Estimates what each statement costs, and unrolls the loops that are constant and cheap. */
#include "lower/passes.h"

/* Costs are rough counts of a GPU's instructions. */
enum {
    ROLLED_LOOP_COST = 312,
    GREATEST_COST = 1 << 20,
    MOST_UNROLLED_TRIPS = 64,
    MOST_UNROLLED_COST = 2500
};

static bool unroll_if_constant(void *context, const Value *value)
{
    (void)context;
    if (value->kind == VALUE_LOOP) {
        const Range range = value->loop->range;
        value->loop->is_unrolled = value->operands[0]->kind == VALUE_CONSTANT &&
                                   value->operands[1]->kind == VALUE_CONSTANT &&
                                   range.high < INT64_MAX &&
                                   range.high - range.low < MOST_UNROLLED_TRIPS;
    }
    return true;
}

/* Rolls up again the loops that turn out too costly. */
static int cost_of(const Value *value, bool is_fast)
{
    int cost = own_cost(value, is_fast);
    FOR_EACH_OPERAND (operand, value)
        cost += cost_of(operand, is_fast);
    if (value->kind == VALUE_LOOP) {
        Loop *const loop = value->loop;
        const Wide unrolled = (loop->range.high - loop->range.low + 1) * cost;
        loop->is_unrolled &= unrolled <= MOST_UNROLLED_COST;
        cost = loop->is_unrolled ? (int)unrolled : cost + ROLLED_LOOP_COST;
    }
    return cost < GREATEST_COST ? cost : GREATEST_COST;
}

void choose_unrolling(Program *program)
{
    walk_block(program->body, unroll_if_constant, NULL);
    FOR_EACH (Statement, statement, program->body)
        statement->cost = 1 + cost_of(statement->value, program->op->is_fast);
}
