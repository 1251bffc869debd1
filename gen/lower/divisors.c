/* An integer division takes dozens of instructions. Where the host knows the divisor, as in j / D,
 * it works out the inverse, and each element multiplies by that. */
#include "ir/walks.h"
#include "lower/passes.h"

enum { MOST_DIVISORS = 8 };

static const Function div_with_inverse = {"div_with_inverse", 3, REALS_TO_REAL, IN_RUNTIME};
static const Function rem_with_inverse = {"rem_with_inverse", 3, REALS_TO_REAL, IN_RUNTIME};

/* Of the first size or param in it. */
static const char *name_in(const Value *value)
{
    const char *name = value->kind == VALUE_PARAM  ? value->param->name
                       : value->kind == VALUE_SIZE ? size_name(value->dimension)
                                                   : NULL;
    FOR_EACH_OPERAND (operand, value)
        name = name ? name : name_in(operand);
    return name;
}

/* NULL if there are too many. */
static const Param *inverse_of(Program *program, const Value *divisor)
{
    FOR_EACH (Divisor, known, program->divisors) {
        if (same_value(known->value, divisor))
            return &known->inverse;
    }
    if (program->divisors.count == MOST_DIVISORS)
        return NULL;
    Divisor *const added = NEW(program->arena, Divisor);
    *added =
        (Divisor){divisor,
                  {unused_name(program, format(program->arena, "%s_inverse", name_in(divisor))),
                   .index = INT16_MAX - MOST_DIVISORS + program->divisors.count,
                   .type = &types[TYPE_UINT64]}};
    PUSH(program->arena, program->divisors, added);
    return &added->inverse;
}

static const Value *with_inverses(Program *program, const Value *value)
{
    Arena *const arena = program->arena;
    const Value *operands[MOST_OPERANDS] = {0};
    for (int k = 0; k < MOST_OPERANDS && value->operands[k]; k++)
        operands[k] = with_inverses(program, value->operands[k]);
    const Value *const rebuilt = with_operands(arena, value, operands);
    if (value->kind != VALUE_OPERATOR || (value->op->id != OP_DIV && value->op->id != OP_REM) ||
        is_real(value->type) || value->type->bytes > 8 || !operands[1] ||
        operands[1]->kind == VALUE_CONSTANT || on_host(arena, value->operands[0]))
        return rebuilt;
    const Value *const divisor = on_host(arena, value->operands[1]);
    const Param *const inverse = divisor && name_in(divisor) ? inverse_of(program, divisor) : NULL;
    if (!inverse)
        return rebuilt;
    Value *const call = copy_value(arena, rebuilt);
    Value *const given = make_value(arena, VALUE_PARAM, inverse->type);
    given->param = inverse;
    call->kind = VALUE_CALL;
    call->function = value->op->id == OP_DIV ? &div_with_inverse : &rem_with_inverse;
    call->operands[2] = given;
    return call;
}

static void invert_in(Program *program, Block block)
{
    FOR_EACH (Statement, statement, block) {
        const Value **const values[] = {&statement->value, &statement->last, &statement->plane};
        for (int k = 0; k < COUNT_OF(values); k++)
            *values[k] = *values[k] ? with_inverses(program, *values[k]) : NULL;
        invert_in(program, statement->body);
        invert_in(program, statement->otherwise);
    }
}

void invert_divisors(Program *program)
{
    /* That form has the other's arguments. */
    if (!is_shared_form(program))
        invert_in(program, program->body);
}
