/* Finds the products and quotients of reals that can be written with C's operators.
 *
 * nvcc fuses a product into a sum that it reaches, which `math: exact` forbids, and may turn a
 * quotient into a product. One that provably reaches no sum is marked plain. */
#include "lower/passes.h"

typedef struct Finder {
    Arena *arena;
    bool *may_be_added; /* by the variable's number */
} Finder;

static bool is_product(const Value *value)
{
    return value->kind == VALUE_OPERATOR && is_real(value->type) &&
           (value->op->id == OP_MUL || value->op->id == OP_DIV);
}

/* That of two float16 needs no rounding, so it is the same whether it is fused or not. */
static bool is_exact_product(const Value *product)
{
    bool is = product->op->id == OP_MUL;
    FOR_EACH_OPERAND (operand, product) {
        const Value *const factor = behind_variables(operand);
        is &= factor->kind == VALUE_CONVERT && factor->operands[0]->type == &types[TYPE_FLOAT16];
    }
    return is;
}

static bool may_add_operands(const Value *value, bool may_be_added)
{
    if (value->kind == VALUE_CONVERT || value->kind == VALUE_SATURATE)
        return may_be_added && is_real(value->type) && !is_narrow_real(value->type);
    if (value->kind == VALUE_OPERATOR && is_comparison(value->op))
        return false;
    const bool passes_on = is_product(value) || value->kind == VALUE_SELECT ||
                           (value->kind == VALUE_OPERATOR && value->op->id == OP_NEGATE);
    return may_be_added || !passes_on;
}

static const Value *marked(Finder *finder, const Value *value, bool may_be_added)
{
    if (value->kind == VALUE_VARIABLE)
        finder->may_be_added[value->variable->number] |= may_be_added;
    const Value *operands[MOST_OPERANDS] = {0};
    for (int k = 0; k < MOST_OPERANDS && value->operands[k]; k++)
        operands[k] = marked(finder, value->operands[k], may_add_operands(value, may_be_added));
    value = with_operands(finder->arena, value, operands);
    if (!is_product(value) || (may_be_added && !is_exact_product(value)))
        return value;
    Value *const plain = copy_value(finder->arena, value);
    plain->is_plain = true;
    return plain;
}

static void mark_block(Finder *finder, Block block)
{
    for (int k = block.count - 1; k >= 0; k--) {
        Statement *const statement = block.items[k];
        mark_block(finder, statement->otherwise);
        mark_block(finder, statement->body);
        const bool may_be_added = statement->kind <= STATEMENT_ASSIGN
                                      ? statement->variable->role == ROLE_STATE ||
                                            finder->may_be_added[statement->variable->number]
                                      : statement->kind == STATEMENT_FEED;
        if (statement->value)
            statement->value = marked(finder, statement->value, may_be_added);
        if (statement->last)
            statement->last = marked(finder, statement->last, false);
    }
}

void find_plain_products(Program *program)
{
    Finder finder = {program->arena, NEW_ARRAY(program->arena, bool, program->variables.count)};
    mark_block(&finder, program->body);
}
