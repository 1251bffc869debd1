/* A recurrence that reads all of the row before its own runs once for each row, and so for columns
 * and planes. This makes its program that of one such slice, whose number is a param. */
#include "ir/ranges.h"
#include "ir/walks.h"
#include "lower/passes.h"
#include "lower/rewriting.h"
#include "lower/sheets.h"

typedef struct Slicer {
    Program *program;
    const Value *number;
} Slicer;

static Domain one_slice_of(const Program *program, Domain domain)
{
    *(program->sliced == ROWS   ? &domain.rows
      : program->sliced == COLS ? &domain.cols
                                : &domain.planes) = program->one;
    return domain;
}

static const Value *in_slice(void *context, const Value *value)
{
    const Slicer *const slicer = context;
    const Program *const program = slicer->program;
    if (is_axis(value, program->sliced))
        return slicer->number;
    if (value->kind == VALUE_VARIABLE && is_named_value(value))
        return use_instead(program->arena, value->variable, value);
    if (value->kind == VALUE_SIZE && value->varies_along[program->sliced] && !value->operands[0])
        return with_other_operands(program->arena, value,
                                   (const Value *[MOST_OPERANDS]){slicer->number});
    if (!runs_along_domain(value))
        return value;
    Reduction model = *value->loop->along;
    model.domain = one_slice_of(program, model.domain);
    return with_traits_of(program->arena,
                          make_reduction(program->arena, model, value->operands[LOOP_TERM]), value);
}

static void slice_block(const Rewriting *rewriting, Block block)
{
    FOR_EACH (Statement, statement, block) {
        const Statement whole = *statement;
        *statement = rewritten_head(rewriting, &whole);
        statement->body = whole.body;
        statement->otherwise = whole.otherwise;
        if (statement->kind == STATEMENT_LET && statement->variable->role != ROLE_STATE)
            statement->variable->value = statement->value;
        slice_block(rewriting, statement->body);
        slice_block(rewriting, statement->otherwise);
    }
}

static void slice_target(const Slicer *slicer, Target *target)
{
    Program *const program = slicer->program;
    const bool had_planes = has_planes(target->domain);
    target->domain = one_slice_of(program, target->domain);
    target->indices[program->sliced] = program->sliced == PLANES ? NULL : slicer->number;
    if (program->sliced != PLANES || !had_planes)
        return;
    Access whole = {.array = target->access->array};
    whole.indices[PLANES] = normal_form(program->arena, slicer->number, PLANES);
    target->access->array = &sheet_for(program, &whole, slicer->number)->array;
}

void take_one_slice(Program *program)
{
    if (!program->slice)
        return;
    Value *const number = make_value(program->arena, VALUE_PARAM, program->slice->type);
    number->param = program->slice;
    number->range = (Range){0, range_of_axis(program->sliced).high};
    Slicer slicer = {program, number};
    slice_block(&(Rewriting){program->arena, in_slice, &slicer}, program->body);
    refresh_named_values(program);
    FOR_EACH (const Target, target, program->targets)
        slice_target(&slicer, (Target *)target);
}
