/* Nothing wraps on its way into `sat`. Whatever may have is computed once more, in 128 bits, and
 * narrowing.c then gives each part of that the width that its range needs. */
#include "ir/ranges.h"
#include "ir/walks.h"
#include "lower/lifting.h"
#include "lower/passes.h"
#include "lower/twins.h"

static const Type *const int64 = &types[TYPE_INT64];
static const Type *const int128 = &types[TYPE_INT128];
static const Type *const float64 = &types[TYPE_FLOAT64];

typedef struct Unwrapper {
    Twins twins;                           /* first, so that its functions can find the rest */
    const Value *results[MOST_REDUCTIONS]; /* without wrapping, by the reduction's number */
    ReductionSet wanted;
} Unwrapper;

static const Value *clamped(Arena *arena, const Value *value, const Type *type)
{
    if (value->range.low < lowest_of(type))
        value = make_call(arena, "max", value, make_integer(arena, value->type, lowest_of(type)));
    if (value->range.high > highest_of(type))
        value = make_call(arena, "min", value, make_integer(arena, value->type, highest_of(type)));
    return make_conversion(arena, value, type);
}

static const Type *exact_type(const Type *type) { return is_number(type) ? int128 : type; }

static const Value *unwrapped(Twins *twins, const Value *value);

static const Value *with_unwrapped_operands(Twins *twins, const Value *value)
{
    Value *const own = copy_value(twins->program->arena, value);
    const bool shifts = value->kind == VALUE_OPERATOR && value->op->class == SHIFT;
    own->type = exact_type(value->type);
    own->traits = 0;
    for (int k = 0; k < MOST_OPERANDS && value->operands[k]; k++) {
        const bool is_count = value->kind == VALUE_LOOP ? k != LOOP_TERM
                              : value->kind == VALUE_CALL
                                  ? k == 1 && value->function->signature == REAL_AND_INTEGER
                                  : k == 1 && shifts;
        own->operands[k] = is_count ? value->operands[k] : unwrapped(twins, value->operands[k]);
    }
    if (value->kind == VALUE_SELECT)
        own->range = hull_of_ranges(own->operands[1]->range, own->operands[2]->range);
    else if (value->kind == VALUE_LOOP)
        infer_loop_range(own);
    else
        infer_range(own);
    return own;
}

/* An integer comes back in 128 bits. */
static const Value *unwrapped(Twins *twins, const Value *value)
{
    Arena *const arena = twins->program->arena;
    const Value *const result = value->kind == VALUE_RESULT
                                    ? ((Unwrapper *)twins)->results[value->reduction->number]
                                    : NULL;
    if (!(value->traits & MAY_HAVE_WRAPPED) ||
        (!result && value->kind != VALUE_VARIABLE && value->kind < VALUE_CONVERT))
        return make_conversion(arena, value, exact_type(value->type));
    if (value->kind == VALUE_VARIABLE)
        return make_use(arena, twins->of[value->variable->number]);
    if (result || value->kind == VALUE_CONVERT)
        return make_conversion(arena, result ? result : unwrapped(twins, value->operands[0]),
                               exact_type(value->type));
    return with_unwrapped_operands(twins, value);
}

/* ---- Reductions ---- */

static const Value *add_reduction(Program *program, Block *block, const Statement *like,
                                  const Value *term)
{
    Arena *const arena = program->arena;
    Reduction *const reduction = memcpy(NEW(arena, Reduction), like->reduction, sizeof *reduction);
    reduction->number = program->reductions.count;
    reduction->term_type = term->type;
    reduction->result_type = result_type_of(reduction->fold, term->type);
    PUSH(arena, program->reductions, reduction);
    add_statement(
        arena, block,
        (Statement){STATEMENT_FEED, .source = like->source, .value = term, .reduction = reduction});
    return make_result(arena, reduction);
}

/* A sum or product in int64 has the low bits, and the same in float64 tells how often it wrapped.
 */
static const Value *total_of(Program *program, Block *block, const Statement *feed,
                             const Value *term)
{
    Arena *const arena = program->arena;
    const Value *const low =
        add_reduction(program, block, feed, make_conversion(arena, term, int64));
    if (feed->reduction->fold == FOLD_SUM &&
        fits_type(range_of_total(term->range, LIKELY_TERMS), int64))
        return low;
    const Value *const rough =
        add_reduction(program, block, feed, make_conversion(arena, term, float64));
    Value *const scale = make_value(arena, VALUE_CONSTANT, float64);
    scale->real = 0x1p-64;
    const Value *const turns =
        make_binary(arena, OP_MUL,
                    make_binary(arena, OP_SUB, rough, make_conversion(arena, low, float64)), scale);
    const Value *const high =
        make_conversion(arena, make_compound(arena, VALUE_SATURATE, int64, &turns, 1), int128);
    return make_binary(arena, OP_ADD,
                       make_binary(arena, OP_SHL, high, make_integer(arena, int64, 64)),
                       make_conversion(arena, low, int128));
}

static const Value *result_without_wrapping(Twins *twins, Block *block, const Statement *feed)
{
    Program *const program = twins->program;
    const Fold fold = feed->reduction->fold;
    const Value *term = unwrapped(twins, feed->value);
    if (term->type == int128 && (fold == FOLD_SUM || fold == FOLD_PROD))
        return total_of(program, block, feed, term);
    if (term->type == int128)
        term = fold == FOLD_MEAN
                   ? make_conversion(program->arena, term, float64)
                   : clamped(program->arena, term,
                             feed->value->type == &types[TYPE_UINT64] ? feed->value->type : int64);
    return add_reduction(program, block, feed, term);
}

/* ---- The pass ---- */

static bool is_to_unwrap(const void *context, const Value *value)
{
    (void)context;
    return has_to_unwrap(value);
}

static const Value *saturated(Twins *twins, const Value *value)
{
    Arena *const arena = twins->program->arena;
    if (!value)
        return NULL;
    const Value *operands[MOST_OPERANDS] = {0};
    for (int k = 0; k < MOST_OPERANDS; k++)
        operands[k] = saturated(twins, value->operands[k]);
    if (has_to_unwrap(value))
        operands[0] = unwrapped(twins, operands[0]);
    return value->kind == VALUE_SATURATE && !is_real(operands[0]->type)
               ? clamped(arena, operands[0], value->type)
               : with_operands(arena, value, operands);
}

static const Value *saturated_and_unwrapped(Twins *twins, const Value *value)
{
    return unwrapped(twins, saturated(twins, value));
}

static void add_saturated(Twins *twins, Block *block, Statement *statement)
{
    Unwrapper *const unwrapper = (Unwrapper *)twins;
    statement->value = saturated(twins, statement->value);
    statement->last = saturated(twins, statement->last);
    statement->plane = saturated(twins, statement->plane);
    PUSH(twins->program->arena, *block, statement);
    if (statement->kind == STATEMENT_FEED && unwrapper->wanted & set_of(statement->reduction) &&
        twins->program->reductions.count + 2 <= MOST_REDUCTIONS)
        unwrapper->results[statement->reduction->number] =
            result_without_wrapping(twins, block, statement);
}

static bool note_source(void *context, const Value *value)
{
    Unwrapper *const unwrapper = context;
    if (value->traits & MAY_HAVE_WRAPPED && value->kind == VALUE_VARIABLE)
        unwrapper->twins.is_wanted[value->variable->number] = true;
    if (value->traits & MAY_HAVE_WRAPPED && value->kind == VALUE_RESULT)
        unwrapper->wanted |= set_of(value->reduction);
    return true;
}

void unwrap_saturations(Program *program)
{
    if (!any_in_block(program->body, is_to_unwrap, NULL))
        return;
    Unwrapper unwrapper = {.twins = no_twins(program, "_exact")};
    unwrapper.twins.form_of = saturated_and_unwrapped;
    unwrapper.twins.add = add_saturated;
    walk_block(program->body, note_source, &unwrapper);
    add_twins(&unwrapper.twins);
    renumber_reductions(program);
}
