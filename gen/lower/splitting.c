/* A loop whose counter is taken apart, as in a[i + k / 5][j + k % 5], becomes two loops: one over
 * the quotient, and in it one over the remainder. The trips keep their order. */
#include "ir/ranges.h"
#include "ir/walks.h"
#include "lower/loops.h"
#include "lower/passes.h"
#include "lower/rewriting.h"

typedef struct Split {
    Arena *arena;
    const Variable *counter;
    Wide divisor; /* or 0 if there is none */
    Loop *outer, *inner;
} Split;

typedef struct Splitter {
    Program *program;
    Split *splits; /* by the counter's number, since a value's channels share their loop */
    Block *block;
    const Stmt *source;
} Splitter;

/* What the value divides the counter by, or takes its remainder by. Or else 0. */
static Wide divisor_in(const Value *value, const Variable *counter)
{
    if (value->kind != VALUE_OPERATOR || !value->operands[1] ||
        value->operands[1]->kind != VALUE_CONSTANT || !is_counter(value->operands[0]) ||
        value->operands[0]->variable != counter)
        return 0;
    const Wide by = value->operands[1]->range.low;
    const OperatorId id = value->op->id;
    return id == OP_DIV || id == OP_REM               ? by
           : id == OP_SHR && by > 0 && by < 31        ? (Wide)1 << by
           : id == OP_BIT_AND && (by & (by + 1)) == 0 ? by + 1
                                                      : 0;
}

static bool note_divisor(void *context, const Value *value)
{
    Split *const split = context;
    if (split->divisor < 2)
        split->divisor = divisor_in(value, split->counter);
    return true;
}

static Loop *add_loop(Program *program, const Loop *whole, const char *part, Wide trips)
{
    Loop *const loop = memcpy(NEW(program->arena, Loop), whole, sizeof *whole);
    loop->range = (Range){0, trips - 1};
    loop->counter = add_variable(program, *whole->counter);
    loop->counter->name = format(program->arena, "%s_%s", whole->counter->name, part);
    loop->counter->loop = loop;
    return loop;
}

/* NULL unless the loop counts from 0 through a whole number of its divisor's multiples. */
static const Split *split_for(Splitter *splitter, const Statement *loop)
{
    Split *const split = &splitter->splits[loop->variable->number];
    const Wide trips = constant_trips(loop);
    if (split->outer)
        return split;
    if (!trips || loop->value->range.low != 0 || loop->variable->loop->step != 1 ||
        is_cut_short(loop))
        return NULL;
    *split = (Split){splitter->program->arena, .counter = loop->variable};
    walk_block(loop->body, note_divisor, split);
    if (split->divisor < 2 || split->divisor >= trips || trips % split->divisor)
        return NULL;
    split->outer =
        add_loop(splitter->program, loop->variable->loop, "high", trips / split->divisor);
    split->inner = add_loop(splitter->program, loop->variable->loop, "low", split->divisor);
    return split;
}

/* From the top down, since a quotient must be seen before its counter. */
static const Value *with_parts(const Split *split, const Value *value)
{
    Arena *const arena = split->arena;
    if (!value)
        return NULL;
    if (divisor_in(value, split->counter) == split->divisor) {
        const bool is_quotient = value->op->id == OP_DIV || value->op->id == OP_SHR;
        return make_use(arena, (is_quotient ? split->outer : split->inner)->counter);
    }
    if (is_counter(value) && value->variable == split->counter)
        return make_binary(arena, OP_ADD,
                           make_binary(arena, OP_MUL, make_use(arena, split->outer->counter),
                                       make_int64(arena, split->divisor)),
                           make_use(arena, split->inner->counter));
    const Value *operands[MOST_OPERANDS];
    for (int k = 0; k < MOST_OPERANDS; k++)
        operands[k] = with_parts(split, value->operands[k]);
    return remade(arena, value, operands);
}

static void give_parts(const Split *split, Block block)
{
    FOR_EACH (Statement, statement, block) {
        statement->value = with_parts(split, statement->value);
        statement->last = with_parts(split, statement->last);
        statement->plane = with_parts(split, statement->plane);
        give_parts(split, statement->body);
        give_parts(split, statement->otherwise);
    }
}

static Statement loop_over(Arena *arena, const Loop *loop, const Stmt *source)
{
    return (Statement){STATEMENT_LOOP, .source = source, .value = make_int64(arena, 0),
                       .last = make_int64(arena, loop->range.high), .variable = loop->counter};
}

static void split_statement(const Split *split, Statement *loop)
{
    give_parts(split, loop->body);
    Statement inner = loop_over(split->arena, split->inner, loop->source);
    inner.body = loop->body;
    *loop = loop_over(split->arena, split->outer, loop->source);
    add_statement(split->arena, &loop->body, inner);
}

static const Value *fold_over(Arena *arena, const Value *whole, Loop *loop, const Value *term)
{
    Value model = *whole;
    model.loop = loop;
    return with_other_operands(
        arena, &model,
        (const Value *[]){term, make_int64(arena, 0), make_int64(arena, loop->range.high)});
}

/* A sum of sums would round otherwise, so there both loops add to one total. */
static const Value *into_one_total(Splitter *splitter, const Split *split, const Value *folded)
{
    const Value *const total =
        expand_loop(splitter->program, splitter->block, splitter->source, folded);
    split->outer->start = split->inner->start = NULL;
    split_statement(split, splitter->block->items[splitter->block->count - 1]);
    return total;
}

static const Value *split_folds(Splitter *splitter, const Value *value, bool is_in_fold)
{
    Arena *const arena = splitter->program->arena;
    if (!value)
        return NULL;
    const Value *operands[MOST_OPERANDS];
    for (int k = 0; k < MOST_OPERANDS; k++)
        operands[k] =
            split_folds(splitter, value->operands[k],
                        is_in_fold || value->kind == VALUE_LOOP || (k && is_choice(value)));
    value = with_operands(arena, value, operands);
    if (value->kind != VALUE_LOOP)
        return value;
    const bool keeps_order =
        is_real(value->type) && value->loop->fold <= FOLD_PROD && !splitter->program->op->is_fast;
    const Statement loop = as_statement(arena, value);
    const bool can_be_statement = !is_in_fold && !has_kind(operands[LOOP_TERM], VALUE_LOOP);
    const Split *const split = !keeps_order || can_be_statement ? split_for(splitter, &loop) : NULL;
    if (!split)
        return value;
    if (keeps_order)
        return into_one_total(splitter, split, value);
    Value *const inner = copy_value(
        arena, fold_over(arena, value, split->inner, with_parts(split, operands[LOOP_TERM])));
    inner->outermost_loop = inner->operands[LOOP_TERM]->outermost_loop;
    infer_loop_range(inner);
    return fold_over(arena, value, split->outer, inner);
}

static Block split_block(Splitter *splitter, Block block)
{
    Block result = {0};
    FOR_EACH (Statement, statement, block) {
        splitter->block = &result;
        splitter->source = statement->source;
        statement->value = split_folds(splitter, statement->value, false);
        statement->body = split_block(splitter, statement->body);
        statement->otherwise = split_block(splitter, statement->otherwise);
        const Split *const split =
            statement->kind == STATEMENT_LOOP ? split_for(splitter, statement) : NULL;
        if (split)
            split_statement(split, statement);
        PUSH(splitter->program->arena, result, statement);
    }
    return result;
}

void split_loops(Program *program)
{
    Splitter splitter = {program,
                         .splits = NEW_ARRAY(program->arena, Split, program->variables.count)};
    program->body = split_block(&splitter, program->body);
    refresh_named_values(program);
}
