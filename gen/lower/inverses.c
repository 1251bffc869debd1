/* Under `math: fast` a GPU multiplies by the divisor's inverse, which the elements of a pack share.
 * Within an arm the compiler would work that out again for each, so it is named before. */
#include "lower/passes.h"

enum { MOST_INVERSES = 8 };

static const Function div_with_inverse = {"div_with_inverse", 3, REALS_TO_REAL, IN_RUNTIME};

typedef struct Inverter {
    Program *program;
    Block inverses;
} Inverter;

static const Value *inverse_of(Inverter *inverter, const Value *divisor)
{
    Arena *const arena = inverter->program->arena;
    FOR_EACH (Statement, let, inverter->inverses) {
        if (same_value(let->value->operands[1], divisor))
            return make_use(arena, let->variable);
    }
    if (inverter->inverses.count == MOST_INVERSES)
        return NULL;
    Value *const one = make_zero(arena, divisor->type);
    one->real = 1;
    const Value *const inverse = make_binary(arena, OP_DIV, one, divisor);
    Variable *const variable =
        add_variable(inverter->program, (Variable){ROLE_LOCAL, "inverse", -1, .type = divisor->type,
                                                   .value = inverse});
    add_statement(arena, &inverter->inverses,
                  (Statement){STATEMENT_LET, .value = inverse, .variable = variable});
    return make_use(arena, variable);
}

static const Value *with_inverses(Inverter *inverter, const Value *value, bool is_in_arm)
{
    Arena *const arena = inverter->program->arena;
    const Value *operands[MOST_OPERANDS] = {0};
    for (int k = 0; k < MOST_OPERANDS && value->operands[k]; k++)
        operands[k] =
            with_inverses(inverter, value->operands[k], is_in_arm || (is_choice(value) && k > 0));
    const Value *const rebuilt = with_operands(arena, value, operands);
    if (!is_in_arm || value->kind != VALUE_OPERATOR || value->op->id != OP_DIV ||
        value->type != &types[TYPE_FLOAT32] || !operands[1] || operands[1]->varies_along[COLS])
        return rebuilt;
    const Value *const divisor = without_variables(arena, operands[1]);
    Value *const call = copy_value(arena, rebuilt);
    call->kind = VALUE_CALL;
    call->function = &div_with_inverse;
    call->operands[2] = divisor ? inverse_of(inverter, divisor) : NULL;
    return call->operands[2] ? call : rebuilt;
}

static void invert_in(Inverter *inverter, Block block, bool is_in_arm)
{
    FOR_EACH (Statement, statement, block) {
        if (statement->value)
            statement->value = with_inverses(inverter, statement->value, is_in_arm);
        invert_in(inverter, statement->body, is_in_arm || statement->kind == STATEMENT_IF);
        invert_in(inverter, statement->otherwise, true);
    }
}

void name_inverses(Program *program)
{
    if (!program->op->is_fast)
        return;
    Inverter inverter = {program, {0}};
    invert_in(&inverter, program->body, false);
    FOR_EACH (Statement, statement, program->body)
        PUSH(program->arena, inverter.inverses, statement);
    program->body = inverter.inverses;
}
