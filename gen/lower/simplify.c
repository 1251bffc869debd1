/* Turns divisions and remainders by powers of two into shifts and masks, where the dividend is
 * negative only in the overhang. A C compiler cannot know that those results are dropped. */
#include "ir/walks.h"
#include "lower/passes.h"

static const Value *simplified_division(Arena *arena, const Value *value)
{
    const Value *const dividend = value->operands[0];
    const Wide divisor = value->operands[1]->range.low;
    if (value->type != &types[TYPE_INT64] || value->operands[1]->kind != VALUE_CONSTANT ||
        divisor < 2 || divisor & (divisor - 1) || dividend->range.low >= 0)
        return value;
    const Index form = normal_form(arena, dividend, COLS);
    if (!is_linear(&form) || !dividend_is_natural(&form))
        return value;
    const bool divides = value->op->id == OP_DIV;
    const Value *const cheaper =
        make_binary(arena, divides ? OP_SHR : OP_BIT_AND, dividend,
                    make_integer(arena, value->type,
                                 divides ? __builtin_ctzll((uint64_t)divisor) : divisor - 1));
    /* What uses the value was proved safe for its old range. */
    return cheaper->range.low >= value->range.low && cheaper->range.high <= value->range.high
               ? cheaper
               : value;
}

static const Value *simplified(Arena *arena, const Value *value)
{
    const Value *operands[MOST_OPERANDS] = {0};
    for (int k = 0; k < MOST_OPERANDS && value->operands[k]; k++)
        operands[k] = simplified(arena, value->operands[k]);
    value = with_operands(arena, value, operands);
    const bool is_division =
        value->kind == VALUE_OPERATOR && (value->op->id == OP_DIV || value->op->id == OP_REM);
    return is_division ? simplified_division(arena, value) : value;
}

void simplify(Program *program)
{
    /* A computed array has elements before row 0 and column 0, which count. */
    if (is_shared_form(program))
        return;
    rewrite_block(program->arena, program->body, simplified);
}
