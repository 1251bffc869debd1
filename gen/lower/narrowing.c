/* Gives each elastic integer the least width that leaves the results as they are. That is one which
 * holds its range, or all the bits of it that anything needs: the low bits of a sum or a product
 * depend only on those of its operands. So `c = a + b` of int32 is one 32-bit addition. */
#include "ir/ranges.h"
#include "ir/walks.h"
#include "lower/passes.h"
#include "lower/state_ranges.h"

enum { MOST_ROUNDS = 8 };

static const Type *const int32 = &types[TYPE_INT32];
static const Type *const all_bits = &types[TYPE_INT128];

typedef struct Narrower {
    Arena *arena;
    /* By the variable's number. The first two are NULL unless it is elastic. */
    const Type **widest; /* that holds its range */
    const Type **needed; /* as far as its uses are known */
    const Range *ranges;
    bool has_raised, rewrites;
} Narrower;

static const Type *narrower_of(const Type *a, const Type *b)
{
    return a->bytes <= b->bytes ? a : b;
}
static const Type *wider_of(const Type *a, const Type *b) { return a->bytes >= b->bytes ? a : b; }

static const Type *least_type_for(Range range)
{
    return fits_type(range, int32)                ? int32
           : fits_type(range, &types[TYPE_INT64]) ? &types[TYPE_INT64]
                                                  : all_bits;
}

static bool has_elastic_type(const Narrower *narrower, const Value *value)
{
    return is_elastic(value) ||
           (value->kind == VALUE_VARIABLE && narrower->widest[value->variable->number]);
}

static const Value *narrowed(Narrower *narrower, const Value *value, const Type *needed);

static const Value *in_type(Narrower *narrower, const Value *value, const Type *type)
{
    if (!value)
        return NULL;
    const Type *const needed = !is_number(type) ? all_bits
                               : type->bytes > 8
                                   ? all_bits
                                   : &types[type->bytes > 4 ? TYPE_INT64 : TYPE_INT32];
    return make_conversion(narrower->arena, narrowed(narrower, value, needed), type);
}

static const Value *in_own_type(Narrower *narrower, const Value *value)
{
    return value ? in_type(narrower, value, value->type) : NULL;
}

static const Value *narrowed_use(Narrower *narrower, const Value *use, const Type *needed)
{
    const int number = use->variable->number;
    needed = narrower_of(needed, narrower_of(least_type_for(use->range), narrower->widest[number]));
    narrower->has_raised |= needed->bytes > narrower->needed[number]->bytes;
    narrower->needed[number] = wider_of(narrower->needed[number], needed);
    Value *const own = copy_value(narrower->arena, use);
    own->type = narrower->needed[number];
    own->range = fits_type(use->range, own->type) ? use->range : full_range(own->type);
    return own;
}

static bool keeps_low_bits(const Value *value)
{
    if (value->kind == VALUE_LOOP)
        return value->loop->fold == FOLD_SUM || value->loop->fold == FOLD_PROD;
    return value->kind == VALUE_SELECT ||
           (value->kind == VALUE_OPERATOR && value->op->id != OP_DIV && value->op->id != OP_REM &&
            (value->op->class == ARITHMETIC || value->op->class == BITWISE));
}

/* Whether the operand has the type in which the value computes. */
static bool computes_with(const Value *value, int k)
{
    return value->kind == VALUE_LOOP ? k == LOOP_TERM
           : value->kind == VALUE_SELECT
               ? k > 0
               : k == 0 || value->kind == VALUE_CALL || value->op->class != SHIFT;
}

/* An operator, call, choice or loop. `least` is the narrowest type that it may compute in. */
static const Value *recomputed(Narrower *narrower, const Value *value, const Type *least)
{
    Value *const own = copy_value(narrower->arena, value);
    const bool is_modular = keeps_low_bits(value);
    const Type *type = least;
    for (int k = 0; k < MOST_OPERANDS && value->operands[k]; k++) {
        const Value *const operand = value->operands[k];
        own->operands[k] = computes_with(value, k)
                               ? narrowed(narrower, operand, is_modular ? least : all_bits)
                               : in_own_type(narrower, operand);
        if (computes_with(value, k) && !is_modular)
            type = wider_of(type, least_type_for(operand->range));
    }
    for (int k = 0; k < MOST_OPERANDS && value->operands[k]; k++)
        if (computes_with(value, k))
            own->operands[k] = make_conversion(narrower->arena, own->operands[k], type);
    own->type = is_number(value->type) ? type : value->type;
    if (value->kind == VALUE_LOOP)
        infer_loop_range(own);
    else if (value->kind != VALUE_SELECT)
        infer_range(own);
    own->range = fits_type(value->range, own->type) ? value->range : full_range(own->type);
    return own;
}

static bool fits_float64(const Value *value) { return magnitude_of(value->range) <= (Wide)1 << 53; }

/* A product of 128 bits takes hundreds of instructions to become a real. One of factors that
 * float64 holds is rounded there instead. NULL for anything else. */
static const Value *as_real_product(Narrower *narrower, const Value *value)
{
    const Type *const float64 = &types[TYPE_FLOAT64];
    if (value->kind != VALUE_OPERATOR || value->op->id != OP_MUL ||
        least_type_for(value->range) != all_bits || !fits_float64(value->operands[0]) ||
        !fits_float64(value->operands[1]))
        return NULL;
    return make_binary(narrower->arena, OP_MUL, in_type(narrower, value->operands[0], float64),
                       in_type(narrower, value->operands[1], float64));
}

/* An integer may come back in another type. It then has the same bits as far as `needed` has any,
 * and the same value if that holds it. */
static const Value *narrowed(Narrower *narrower, const Value *value, const Type *needed)
{
    const Value *const first = value->operands[0];
    const bool is_own = has_elastic_type(narrower, value);
    const Type *const least = is_own ? narrower_of(least_type_for(value->range), needed) : NULL;
    if (is_own && value->kind == VALUE_VARIABLE && narrower->widest[value->variable->number])
        return narrowed_use(narrower, value, needed);
    if (is_own && value->kind == VALUE_CONVERT && !is_real(first->type) &&
        fits_type(first->range, value->type))
        return narrowed(narrower, first, least);
    if (is_own && value->kind >= VALUE_OPERATOR)
        return recomputed(narrower, value, least);
    if (value->kind == VALUE_OPERATOR && is_comparison(value->op) &&
        has_elastic_type(narrower, first))
        return recomputed(narrower, value, int32);
    if (value->kind == VALUE_CONVERT && has_elastic_type(narrower, first)) {
        const Value *const product = is_real(value->type) ? as_real_product(narrower, first) : NULL;
        const Value *const converted = product
                                           ? make_conversion(narrower->arena, product, value->type)
                                           : in_type(narrower, first, value->type);
        if (is_real(value->type) || converted->kind == VALUE_CONSTANT)
            return converted;
        Value *const own = copy_value(narrower->arena, converted);
        own->range = value->range;
        return own;
    }
    const Value *operands[MOST_OPERANDS] = {0};
    for (int k = 0; k < MOST_OPERANDS; k++)
        operands[k] = in_own_type(narrower, value->operands[k]);
    return with_operands(narrower->arena, value, operands);
}

/* From the end, since a variable's uses follow its declaration. */
static void narrow_block(Narrower *narrower, Block block)
{
    for (int k = block.count - 1; k >= 0; k--) {
        Statement *const statement = block.items[k];
        narrow_block(narrower, statement->otherwise);
        narrow_block(narrower, statement->body);
        const bool sets = statement->kind == STATEMENT_LET || statement->kind == STATEMENT_ASSIGN;
        const Type *const type = sets ? narrower->needed[statement->variable->number] : NULL;
        const Value *const values[] = {type ? in_type(narrower, statement->value, type)
                                            : in_own_type(narrower, statement->value),
                                       in_own_type(narrower, statement->last),
                                       in_own_type(narrower, statement->plane)};
        if (narrower->rewrites)
            statement->value = values[0], statement->last = values[1], statement->plane = values[2];
    }
}

static void find_elastic_variables(Narrower *narrower, Block block)
{
    FOR_EACH (Statement, statement, block) {
        if (statement->kind == STATEMENT_LET && declares_elastic(statement)) {
            const int number = statement->variable->number;
            narrower->widest[number] = least_type_for(narrower->ranges[number]);
            narrower->needed[number] = int32;
        }
        find_elastic_variables(narrower, statement->body);
        find_elastic_variables(narrower, statement->otherwise);
    }
}

static bool is_elastic_value(const void *context, const Value *value)
{
    (void)context;
    return is_elastic(value);
}

void narrow_integers(Program *program)
{
    if (!any_in_block(program->body, is_elastic_value, NULL))
        return;
    const int count = program->variables.count;
    Narrower narrower = {.widest = NEW_ARRAY(program->arena, const Type *, count),
                         .needed = NEW_ARRAY(program->arena, const Type *, count),
                         .ranges = refine_ranges(program),
                         .has_raised = true};
    find_elastic_variables(&narrower, program->body);
    for (int round = 0; narrower.has_raised && round < MOST_ROUNDS; round++) {
        Arena scratch = {0};
        narrower.arena = &scratch;
        narrower.has_raised = false;
        narrow_block(&narrower, program->body);
        arena_release(&scratch);
    }
    if (narrower.has_raised)
        narrower.needed = narrower.widest;
    narrower.arena = program->arena;
    narrower.rewrites = true;
    narrow_block(&narrower, program->body);
    FOR_EACH (Variable, variable, program->variables) {
        if (narrower.needed[variable->number])
            variable->type = narrower.needed[variable->number];
    }
    refresh_named_values(program);
}
