/* Estimates what each statement costs, and marks the loops that are constant and cheap for the C
 * compiler to unroll. */
#include "ir/walks.h"
#include "lower/passes.h"

/* Costs are rough counts of a GPU's instructions. */
enum {
    ROLLED_LOOP_COST = 312,
    OPEN_LOOP_COST = 1400, /* elements leave it at different times, so a thread should have one */
    SEARCH_COST = 600,     /* of one that reads, whose elements mostly take about as long */
    MOST_UNROLLED_TRIPS = 64,
    MOST_UNROLLED_COST = 2500
};

static bool unroll_if_constant(void *context, const Value *value)
{
    (void)context;
    if (value->kind == VALUE_LOOP) {
        const Range range = value->loop->range;
        value->loop->is_unrolled = value->operands[LOOP_FIRST]->kind == VALUE_CONSTANT &&
                                   value->operands[LOOP_LAST]->kind == VALUE_CONSTANT &&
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

static int cost_of_block(Block block, bool is_fast);

static bool is_gather(const void *context, const Value *value)
{
    (void)context;
    return value->kind == VALUE_READ && !is_axis(value->operands[COLS], COLS);
}

static int cost_of_open_loop(const Statement *loop)
{
    return any_in_statement(loop, is_gather, NULL) ? SEARCH_COST : OPEN_LOOP_COST;
}

static int cost_of_statement(Statement *statement, bool is_fast)
{
    const int head = 1 + (statement->value ? cost_of(statement->value, is_fast) : 0) +
                     (statement->last ? cost_of(statement->last, is_fast) : 0);
    const int inside =
        cost_of_block(statement->body, is_fast) + cost_of_block(statement->otherwise, is_fast);
    if (statement->kind != STATEMENT_LOOP)
        return head + inside +
               (statement->kind == STATEMENT_WHILE ? cost_of_open_loop(statement) : 0);
    Loop *const loop = statement->variable->loop;
    const int64_t trips = constant_trips(statement);
    loop->is_unrolled =
        trips && trips <= MOST_UNROLLED_TRIPS && trips * inside <= MOST_UNROLLED_COST;
    if (loop->is_unrolled)
        return head + (int)trips * inside;
    const bool is_open = has_statement(statement->body, STATEMENT_BREAK, statement->variable);
    return head + inside + (is_open ? cost_of_open_loop(statement) : ROLLED_LOOP_COST);
}

static int cost_of_block(Block block, bool is_fast)
{
    int cost = 0;
    FOR_EACH (Statement, statement, block) {
        statement->cost = cost_of_statement(statement, is_fast);
        cost = cost + statement->cost < GREATEST_COST ? cost + statement->cost : GREATEST_COST;
    }
    return cost;
}

void estimate_costs(Program *program)
{
    walk_block(program->body, unroll_if_constant, NULL);
    cost_of_block(program->body, program->op->is_fast);
}
