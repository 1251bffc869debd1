/* NaN converts to 0, and an indexed store would then count it in the first bin. This drops each
 * store whose index comes from a converted NaN, through variables and arithmetic. */
#include "lower/passes.h"
#include "lower/twins.h"

static const Type *const boolean = &types[TYPE_BOOL];

static bool converts_a_real(const Value *value)
{
    return (value->kind == VALUE_CONVERT || value->kind == VALUE_SATURATE) &&
           is_real(value->operands[0]->type) && is_number(value->type);
}

static const Value *either(Arena *arena, const Value *a, const Value *b)
{
    return !a || same_value(a, b) ? b : !b ? a : make_binary(arena, OP_OR, a, b);
}

/* What is read at such an index is an ordinary value again, and so is what a loop makes of it. */
static bool passes_on(const Value *value)
{
    return value->kind >= VALUE_BITCAST && value->kind != VALUE_LOOP;
}

static bool may_be_lost(const Twins *twins, const Value *value)
{
    if (value->kind == VALUE_VARIABLE)
        return twins->is_wanted[value->variable->number];
    bool may = converts_a_real(value);
    for (int k = value->kind == VALUE_SELECT;
         passes_on(value) && k < MOST_OPERANDS && value->operands[k]; k++)
        may = may || may_be_lost(twins, value->operands[k]);
    return may;
}

/* That is NaN if and only if the value is, and spares a GPU a slow instruction. */
static const Value *before_rounding(const Value *value)
{
    const bool rounds = value->kind == VALUE_CALL &&
                        is_one_of(value->function->name, "floor ceil round rint nearbyint trunc");
    return rounds ? value->operands[0] : value;
}

static const Value *is_lost(Twins *twins, const Value *value);

/* NULL if it never is. */
static const Value *test_of(Twins *twins, const Value *value)
{
    Arena *const arena = twins->program->arena;
    if (!value || !may_be_lost(twins, value))
        return NULL;
    if (value->kind == VALUE_VARIABLE)
        return make_use(arena, twins->of[value->variable->number]);
    const Value *const *const operands = value->operands;
    if (value->kind == VALUE_SELECT)
        return make_compound(arena, VALUE_SELECT, boolean,
                             (const Value *[]){operands[0], is_lost(twins, operands[1]),
                                               is_lost(twins, operands[2])},
                             3);
    const Value *test = converts_a_real(value)
                            ? make_call(arena, "isnan", before_rounding(operands[0]), NULL)
                            : NULL;
    FOR_EACH_OPERAND (operand, value)
        test = either(arena, test, test_of(twins, operand));
    return test;
}

static const Value *is_lost(Twins *twins, const Value *value)
{
    const Value *const test = test_of(twins, value);
    return test ? test : make_integer(twins->program->arena, boolean, false);
}

/* Returns whether it has found any more. */
static bool find_variables(Twins *twins, Block block)
{
    bool has_found = false;
    FOR_EACH (Statement, statement, block) {
        const bool sets = statement->kind == STATEMENT_LET || statement->kind == STATEMENT_ASSIGN;
        if (sets && !twins->is_wanted[statement->variable->number] &&
            may_be_lost(twins, statement->value))
            has_found = twins->is_wanted[statement->variable->number] = true;
        has_found |= find_variables(twins, statement->body);
        has_found |= find_variables(twins, statement->otherwise);
    }
    return has_found;
}

static void add_guarded(Twins *twins, Block *block, Statement *statement)
{
    Arena *const arena = twins->program->arena;
    const Value *test = NULL;
    if (statement->kind == STATEMENT_AT)
        test = either(
            arena,
            either(arena, test_of(twins, statement->plane), test_of(twins, statement->value)),
            test_of(twins, statement->last));
    if (test)
        block =
            &add_statement(arena, block,
                           (Statement){STATEMENT_IF, .source = statement->source, .value = test})
                 ->otherwise;
    PUSH(arena, *block, statement);
}

void drop_lost_indices(Program *program)
{
    bool has_indexed_store = false;
    FOR_EACH (const Target, target, program->targets)
        has_indexed_store |= target->kind == TARGET_INDEXED;
    if (!has_indexed_store)
        return;
    Twins twins = no_twins(program, "_is_lost");
    twins.form_of = is_lost;
    twins.add = add_guarded;
    while (find_variables(&twins, program->body)) {
    }
    add_twins(&twins);
}
